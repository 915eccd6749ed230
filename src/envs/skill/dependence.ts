/**
 * Does the skill help? Each round plays every arm once. The interval is a confidence sequence by betting: it holds at
 * whichever round one stops, and for graded rewards as well as for pass or fail.
 */

import { mean } from "../../core/lists.ts";
import { isFullReward } from "../../core/rollout.ts";
import type { Interval } from "../../rollout/statistics.ts";
import type { Arm } from "./job.ts";

export type Round = Record<Arm, number>;
export type Label = "skill-dependent" | "verifier-passed";

/** Each end of the interval is wrong at most once in so many times. */
const ODDS = 20;
/** The share of its wealth that a bet can lose in a round. Near the best for 80% against 20%. */
const STAKE = 0.85;
/** No label is possible sooner. */
export const FEWEST_ROUNDS = 5;
/** A lift that is surely under this is not worth more rounds. */
const WORTH_FINDING = 0.4;

/** The highest lift that the differences have at some round shown to be too low. */
function lowerBound(differences: readonly number[]): number {
  const isRefuted = (lift: number): boolean => {
    let wealth = 1;
    return differences.some((difference) => {
      wealth *= 1 + (STAKE * (difference - lift)) / (1 + lift);
      return wealth >= ODDS;
    });
  };
  let [low, high] = [-1, 1];
  for (let step = 0; step < 20; step++) {
    const middle = (low + high) / 2;
    if (isRefuted(middle)) low = middle;
    else high = middle;
  }
  return low;
}

export interface Lift {
  lift: number;
  /** 90%. */
  interval: Interval;
}

export function liftOver(arm: Arm, rounds: readonly Round[]): Lift {
  const differences = rounds.map((round) => round.with - round[arm]);
  const lift = mean(differences);
  const [low, high] = [lowerBound(differences), -lowerBound(differences.map((difference) => -difference))];
  return { lift, interval: [Math.min(low, lift), Math.max(high, lift)] };
}

/** Undefined while more rounds could tell. The skill must beat both no skill and an unrelated one. */
export function labelOf(rounds: readonly Round[], mostRounds: number): Label | undefined {
  const intervals = [liftOver("without", rounds), liftOver("unrelated", rounds)].map(({ interval }) => interval);
  if (intervals.every(([low]) => low > 0)) return "skill-dependent";
  const isHopeless = intervals.some(([low, high]) => low <= 0 && high < WORTH_FINDING);
  return isHopeless || rounds.length >= mostRounds ? "verifier-passed" : undefined;
}

/** SkillGym's rule. */
export const labelOfPair = (round: Omit<Round, "unrelated">): Label =>
  isFullReward(round.with) && !isFullReward(round.without) ? "skill-dependent" : "verifier-passed";
