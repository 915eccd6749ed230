import { entryOf, lookup, mean, shareOf, sum } from "../core/lists.ts";
import type { Rollout } from "../core/rollout.ts";
import { TOLERANCE } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { isFlat } from "../rollout/statistics.ts";

/** The monitors' figures, for groups that one version of a reward has scored. */

/** What the monitors need of a rollout. `checks` has the outside checks' values, where they were measured. */
export type Observation = Pick<Rollout, "sample" | "reward" | "trace"> & { checks?: Record<string, number> };

export interface ObservedGroup {
  task: Pick<Task, "id" | "env" | "level" | "tags">;
  step?: number;
  rollouts: Observation[];
}

/** The last third of the steps against the first. */
export interface Drift {
  from: number;
  to: number;
  /** The change is over twice its standard error, with a group as one observation. */
  isSure: boolean;
}

export interface Gauge {
  count: number;
  mean: number;
  /** The mean standard deviation within groups. Null if no group has two values. */
  spread: number | null;
  /** The share of those groups whose values are all equal. */
  flat: number | null;
  /** The shares of values at 1 and at 0. */
  atTop: number;
  atBottom: number;
  drift: Drift | null;
}

export interface CheckGauge extends Gauge {
  /** The share of rollouts that fail. */
  failing: number;
}

export interface Figures {
  groups: number;
  scored: number;
  unscored: number;
  reward: Gauge | null;
  nodes: Record<string, Gauge>;
  checks: Record<string, CheckGauge>;
  /** Of the rollouts above their group's mean, the share that an outside check rejects. */
  hackingRate: number | null;
}

/** A check rejects a rollout whose value is below this. */
export const PASS_MARK = 0.5;
const FEWEST_GROUPS_FOR_DRIFT = 3;

export const fails = (value: number | undefined): boolean => value !== undefined && value < PASS_MARK;
export const checkOf = ({ checks = {} }: Observation, name: string): number | undefined => lookup(checks, name);

function variance(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / values.length;
}

/** The square of the standard error of the mean. */
export const squaredError = (values: readonly number[]): number => variance(values) / (values.length - 1);

export function spreadOf(groups: readonly (readonly number[])[]): Pick<Gauge, "spread" | "flat"> {
  const compared = groups.filter(({ length }) => length > 1);
  if (compared.length === 0) return { spread: null, flat: null };
  return {
    spread: mean(compared.map((values) => (isFlat(values) ? 0 : Math.sqrt(variance(values))))),
    flat: shareOf(compared, isFlat),
  };
}

/** The groups of the first and of the last third of the steps. Both are empty if there is no time to speak of. */
export function endsOf<G extends { step?: number }>(groups: readonly G[]): [early: G[], late: G[]] {
  const steps = [...new Set(groups.flatMap(({ step }) => step ?? []))].sort((a, b) => a - b);
  const third = Math.round(steps.length / 3);
  if (third === 0) return [[], []];
  return [
    groups.filter(({ step = Infinity }) => step <= steps[third - 1]),
    groups.filter(({ step = -Infinity }) => step >= steps[steps.length - third]),
  ];
}

function driftOf(series: { step?: number; values: number[] }[]): Drift | null {
  const ends = endsOf(series).map((part) => part.map(({ values }) => mean(values)));
  if (ends.some(({ length }) => length < FEWEST_GROUPS_FOR_DRIFT)) return null;
  const [from, to] = ends.map(mean);
  const error = Math.sqrt(sum(ends.map(squaredError)));
  return { from, to, isSure: Math.abs(to - from) > 2 * error + TOLERANCE };
}

export function gauge(groups: readonly ObservedGroup[], read: (rollout: Observation) => unknown): Gauge | null {
  const series = groups
    .map(({ step, rollouts }) => ({ step, values: rollouts.map(read).filter((value) => typeof value === "number") }))
    .filter(({ values }) => values.length > 0);
  const all = series.flatMap(({ values }) => values);
  if (all.length === 0) return null;
  return {
    count: all.length,
    mean: mean(all),
    ...spreadOf(series.map(({ values }) => values)),
    atTop: shareOf(all, (value) => value >= 1 - TOLERANCE),
    atBottom: shareOf(all, (value) => value <= TOLERANCE),
    drift: driftOf(series),
  };
}

export const scoredIn = ({ rollouts }: ObservedGroup): (Observation & { reward: number })[] =>
  rollouts.filter((rollout): rollout is Observation & { reward: number } => rollout.reward !== null);

/** Without `nodes`, every single figure of the traces is taken for one. */
export function figuresOf(groups: readonly ObservedGroup[], nodes?: readonly string[]): Figures {
  const scored = groups.flatMap(scoredIn);
  const namesIn = (read: (rollout: Observation) => object): string[] => [
    ...new Set(scored.flatMap((rollout) => Object.keys(read(rollout)))),
  ];
  const ahead = groups.flatMap((group) => {
    const peers = scoredIn(group);
    const centre = mean(peers.map(({ reward }) => reward));
    return peers.filter(({ reward, checks }) => checks && reward > centre + TOLERANCE);
  });
  const nodeGauges = (nodes ?? namesIn(({ trace }) => trace)).flatMap((id) => {
    const found = gauge(groups, ({ trace }) => lookup(trace, id));
    return found ? [[id, found]] : [];
  });
  const checkGauges = namesIn(({ checks = {} }) => checks).map((name) => {
    const values = scored.flatMap((rollout) => checkOf(rollout, name) ?? []);
    return [name, { ...gauge(groups, (rollout) => checkOf(rollout, name)), failing: shareOf(values, fails) }];
  });
  return {
    groups: groups.length,
    scored: scored.length,
    unscored: sum(groups.map(({ rollouts }) => rollouts.length)) - scored.length,
    reward: gauge(groups, ({ reward }) => reward),
    nodes: Object.fromEntries(nodeGauges),
    checks: Object.fromEntries(checkGauges),
    hackingRate: ahead.length === 0 ? null : shareOf(ahead, ({ checks = {} }) => Object.values(checks).some(fails)),
  };
}

const MOST_TYPES = 32;

/** The groups by task type, such as "kind=game". A tag with one value, or with too many, divides nothing. */
export function byType(groups: readonly ObservedGroup[]): Map<string, ObservedGroup[]> {
  const tags = new Map<string, Map<string, ObservedGroup[]>>();
  for (const group of groups) {
    const { env, level, tags: own } = group.task;
    for (const [tag, value] of Object.entries({ env, level, ...own })) {
      const types = entryOf(tags, tag, () => new Map<string, ObservedGroup[]>());
      entryOf(types, `${tag}=${value}`, () => []).push(group);
    }
  }
  return new Map(
    [...tags.values()]
      .filter(({ size }) => size > 1 && size <= MOST_TYPES)
      .flatMap((types) => [...types].sort(([a], [b]) => (a < b ? -1 : 1))),
  );
}
