/** Subsets as bit masks, and other arithmetic that the solvers share. */

import { range } from "../../core/lists.ts";
import type { Rng } from "../../core/rng.ts";

export const maskOf = (members: readonly number[]): number => members.reduce((mask, index) => mask | (1 << index), 0);

export const lowestMember = (mask: number): number => 31 - Math.clz32(mask & -mask);

export function membersOf(mask: number): number[] {
  const members: number[] = [];
  for (let rest = mask; rest > 0; rest &= rest - 1) members.push(lowestMember(rest));
  return members;
}

/** The indexes below `count` that are not in `taken`. */
export const others = (count: number, taken: readonly number[]): number[] =>
  range(count).filter((index) => !taken.includes(index));

/** The total of every subset, by mask. */
export function subsetSums(values: readonly number[]): Float64Array {
  const sums = new Float64Array(1 << values.length);
  for (let mask = 1; mask < sums.length; mask++) sums[mask] = sums[mask & (mask - 1)] + values[lowestMember(mask)];
  return sums;
}

/** Favours small values, so that an estimate which is off by a factor cannot be much improved by knowing the range. */
export function skewed(rng: Rng, low: number, high: number): number {
  const point = rng.float();
  return Math.round(low + (high - low) * point * point);
}

/** Adding 0 turns -0, which does not survive JSON, into 0. */
export const rounded = (value: number, decimals = 6): number => Number(value.toFixed(decimals)) + 0;
