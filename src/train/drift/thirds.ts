/** A stage in three parts, and how far the failures moved from one to another. */

import { range, sum } from "../../core/lists.ts";
import type { Rng } from "../../core/rng.ts";

export const THIRDS = ["early", "middle", "late"] as const;
export type Third = (typeof THIRDS)[number];

export function inThirds<T>(items: readonly T[]): T[][] {
  return THIRDS.map((_, third) => items.filter((_, at) => Math.floor((3 * at) / items.length) === third));
}

/** The failures of one step: how many, and the sum of their vectors. */
export interface Tally {
  count: number;
  total: number[];
}

/** Null where a third has no failure. */
export interface Moved {
  earlyToMiddle: number | null;
  middleToLate: number | null;
  earlyToLate: number | null;
  /** What earlyToLate stays within, 19 times in 20, when the steps are shuffled. */
  byChance: number | null;
}

export type Distance = (from: number[], to: number[]) => number;

/** The share of failures that would have to change their cause. */
export const totalVariation: Distance = (from, to) => sum(from.map((share, at) => Math.abs(share - to[at]))) / 2;
export const euclidean: Distance = (from, to) => Math.hypot(...from.map((value, at) => value - to[at]));

export function centreOf(tallies: readonly Tally[]): number[] | undefined {
  const count = sum(tallies.map((tally) => tally.count));
  if (count === 0) return undefined;
  return tallies[0].total.map((_, at) => tallies.reduce((all, { total }) => all + total[at], 0) / count);
}

const SHUFFLES = 200;

/** Any two samples differ. Whole steps are shuffled, since the rollouts of a step share their tasks. */
export function movement([early, middle, late]: Tally[][], distance: Distance, rng: Rng): Moved {
  const between = (...parts: Tally[][]): number | null => {
    const [from, to] = parts.map(centreOf);
    return from && to ? distance(from, to) : null;
  };
  const earlyToLate = between(early, late);
  const shuffled = range(earlyToLate === null ? 0 : SHUFFLES)
    .map(() => rng.shuffle([...early, ...middle, ...late]))
    .flatMap((steps) => between(steps.slice(0, early.length), steps.slice(-late.length)) ?? [])
    .sort((a, b) => a - b);
  const byChance = shuffled[Math.floor(0.95 * shuffled.length)] ?? null;
  return { earlyToMiddle: between(early, middle), middleToLate: between(middle, late), earlyToLate, byChance };
}
