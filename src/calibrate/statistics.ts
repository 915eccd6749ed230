import { dot, mean, range } from "../core/lists.ts";
import { Rng } from "../core/rng.ts";
import { type Interval, meanInterval, Z_95 } from "../rollout/statistics.ts";

/** A figure with its 95% interval. A figure that the data cannot give is null. */
export interface Estimate {
  value: number;
  interval: Interval;
}

type Values = readonly number[];

const isConstant = (values: Values): boolean => values.every((value) => value === values[0]);

/** NaN where either side never varies. */
export function pearson(xs: Values, ys: Values): number {
  if (isConstant(xs) || isConstant(ys)) return Number.NaN;
  const [dx, dy] = [xs, ys].map((values) => {
    const centre = mean(values);
    return values.map((value) => value - centre);
  });
  return Math.max(-1, Math.min(1, dot(dx, dy) / Math.sqrt(dot(dx, dx) * dot(dy, dy))));
}

/** The indexes, from the lowest value up, with those of equal values together. */
function tiers(values: Values): number[][] {
  const found: number[][] = [];
  for (const index of range(values.length).sort((a, b) => values[a] - values[b])) {
    const last = found.at(-1);
    if (last && values[last[0]] === values[index]) last.push(index);
    else found.push([index]);
  }
  return found;
}

/** From 1. Equal values share the mean of their ranks. */
function ranks(values: Values): number[] {
  const ranked = values.map(() => 0);
  let below = 0;
  for (const tier of tiers(values)) {
    for (const index of tier) ranked[index] = below + (tier.length + 1) / 2;
    below += tier.length;
  }
  return ranked;
}

export const spearman = (xs: Values, ys: Values): number => pearson(ranks(xs), ranks(ys));

/** Spearman's correlation of `xs` and `ys`, less what `given` explains. */
export function partialSpearman(xs: Values, ys: Values, given: Values): number {
  const [xy, xg, yg] = [spearman(xs, ys), spearman(xs, given) || 0, spearman(ys, given) || 0];
  const left = (1 - xg ** 2) * (1 - yg ** 2);
  return left < 1e-12 ? Number.NaN : Math.max(-1, Math.min(1, (xy - xg * yg) / Math.sqrt(left)));
}

/** Of the pairs whose labels differ, how many there are, and how many the grades put in order. A tie counts half. */
export function orderedPairs(labels: Values, grades: Values): { right: number; pairs: number } {
  const places = grades.map(() => 0);
  for (const [place, tier] of tiers(grades).entries()) for (const index of tier) places[index] = place + 1;
  // A Fenwick tree over the grades of the items with lower labels, since there may be too many pairs to visit.
  const tree = new Int32Array(grades.length + 1);
  const upTo = (place: number): number => (place > 0 ? tree[place] + upTo(place & (place - 1)) : 0);
  let [right, pairs, lower] = [0, 0, 0];
  for (const tier of tiers(labels)) {
    for (const index of tier) right += (upTo(places[index]) + upTo(places[index] - 1)) / 2;
    pairs += lower * tier.length;
    lower += tier.length;
    for (const index of tier) for (let at = places[index]; at < tree.length; at += at & -at) tree[at]++;
  }
  return { right, pairs };
}

/** By Fisher's z. For ranks, its variance is Bonett and Wright's. */
export function correlation(value: number, count: number, isOfRanks: boolean): Estimate | null {
  if (Number.isNaN(value)) return null;
  if (count <= 3) return { value, interval: [-1, 1] };
  const half = Z_95 * Math.sqrt((isOfRanks ? 1 + value ** 2 / 2 : 1) / (count - 3));
  return { value, interval: [Math.tanh(Math.atanh(value) - half), Math.tanh(Math.atanh(value) + half)] };
}

/** The mean of values from 0 to 1. */
export const share = (values: Values): Estimate | null =>
  values.length === 0 ? null : { value: mean(values), interval: meanInterval(values.map((value) => [value])) };

/** Of two independent shares, with Newcombe's interval. */
export function difference(a: Estimate, b: Estimate): Estimate {
  const value = a.value - b.value;
  const below = Math.hypot(a.value - a.interval[0], b.interval[1] - b.value);
  const above = Math.hypot(a.interval[1] - a.value, b.value - b.interval[0]);
  return { value, interval: [value - below, value + above] };
}

const RESAMPLES = 1000;

/** The percentile bootstrap. Resamples that give no figure are left out. */
export function bootstrap<T>(items: readonly T[], figure: (sample: readonly T[]) => number): Estimate | null {
  const value = figure(items);
  if (Number.isNaN(value)) return null;
  const rng = new Rng("bootstrap");
  const found = range(RESAMPLES)
    .map(() => figure(items.map(() => rng.pick(items))))
    .filter((each) => !Number.isNaN(each))
    .sort((a, b) => a - b);
  const at = (quantile: number): number => found[Math.round(quantile * (found.length - 1))];
  return { value, interval: [at(0.025), at(0.975)] };
}
