import { mean, sum } from "../core/lists.ts";
import { TOLERANCE } from "../core/rollout.ts";

export type Interval = [low: number, high: number];

export const Z_95 = 1.959964;
/** Until the data say otherwise, rewards are taken to be as spread as they can be, with this many tasks' weight. */
const PRIOR_TASKS = 2;

/**
 * A 95% interval for the mean of values from 0 to 1, in groups that are not independent (the samples of one task).
 * It is Wilson's interval at the effective sample size, so it stays honest for few tasks and at a mean of 0 or 1.
 */
export function meanInterval(groups: readonly (readonly number[])[], z = Z_95): Interval {
  const count = sum(groups.map((group) => group.length));
  const centre = sum(groups.map(sum)) / count;
  const tasks = groups.length;
  const variance = sum(groups.map((group) => (sum(group) - centre * group.length) ** 2)) / count ** 2;
  const sizeOfTasks = count ** 2 / sum(groups.map((group) => group.length ** 2));
  const widest = (centre * (1 - centre)) / sizeOfTasks;
  const share = widest > TOLERANCE ** 2 ? Math.min(1, variance / widest) : 1;
  const size = sizeOfTasks / ((tasks * share + PRIOR_TASKS) / (tasks + PRIOR_TASKS));
  const pull = z ** 2 / size;
  const half = z * Math.sqrt((centre * (1 - centre)) / size + pull / (4 * size));
  return [
    Math.max(0, Math.min(centre, (centre + pull / 2 - half) / (1 + pull))),
    Math.min(1, Math.max(centre, (centre + pull / 2 + half) / (1 + pull))),
  ];
}

export interface Difference {
  difference: number;
  interval: Interval;
}

/** The mean of paired differences, each from -1 to 1, with its 95% interval. */
export function pairedDifference(differences: readonly number[]): Difference {
  const [low, high] = meanInterval(differences.map((difference) => [(difference + 1) / 2]));
  return { difference: mean(differences), interval: [2 * low - 1, 2 * high - 1] };
}

/** The chance that `k` of these rollouts, drawn without replacement, hold a pass. */
export function passAtK(rollouts: number, passes: number, k: number): number {
  let allFail = 1;
  for (let drawn = 0; drawn < k; drawn++) allFail *= Math.max(0, rollouts - passes - drawn) / (rollouts - drawn);
  return 1 - allFail;
}

/** A group that can teach nothing. */
export function isFlat(rewards: readonly number[]): boolean {
  return rewards.every((reward) => Math.abs(reward - rewards[0]) <= TOLERANCE);
}

/** Each reward minus its group's mean. An unscored rollout (null) has none, and a flat group has exactly 0. */
export function advantages(rewards: readonly (number | null)[]): (number | null)[] {
  const scored = rewards.filter((reward) => reward !== null);
  const baseline = isFlat(scored) ? undefined : mean(scored);
  return rewards.map((reward) => (reward === null ? null : reward - (baseline ?? reward)));
}

/** The sample standard deviation. Undefined for fewer than two. */
export function spreadOf(values: readonly number[]): number | undefined {
  const centre = mean(values);
  return values.length < 2
    ? undefined
    : Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

/** The advantages over the spread of the rewards. */
export function standardised(rewards: readonly (number | null)[]): (number | null)[] {
  const spread = spreadOf(rewards.filter((reward) => reward !== null)) as number;
  return advantages(rewards).map((value) => value && value / spread);
}
