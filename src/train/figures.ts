/** What a step logs of its rollouts. */

import { entryOf, mean, meanIfAny, sum, tally } from "../core/lists.ts";
import { isFullReward, type Rollout } from "../core/rollout.ts";
import type { Played } from "./play.ts";

export const rewardsOf = (rollouts: readonly Rollout[]): number[] => rollouts.flatMap(({ reward }) => reward ?? []);

/** The mean reward, and that of each environment, since an average hides a collapse. */
export function rewardFigures(groups: readonly { env: string; rollouts: readonly Rollout[] }[]) {
  const byType = new Map<string, number[]>();
  for (const { env, rollouts } of groups) entryOf(byType, env, () => []).push(...rewardsOf(rollouts));
  const scored = [...byType].filter(([, rewards]) => rewards.length > 0);
  return {
    all: meanIfAny([...byType.values()].flat()),
    byType: Object.fromEntries(scored.map(([env, rewards]) => [env, mean(rewards)])),
  };
}

/** Entropy is estimated by the mean surprise of the sampled tokens, which every back end can give. */
export function tokenFigures(played: readonly Played<unknown>[]): { entropy?: number; length?: number } {
  const logprobs = played.map(({ dialogue }) => dialogue.sequences.flatMap((sequence) => sequence.logprobs));
  const tokens = sum(logprobs.map((own) => own.length));
  return tokens === 0 ? {} : { entropy: -sum(logprobs.map(sum)) / tokens, length: tokens / played.length };
}

/** Why a rollout fell short, as its reward measured it. */
export function causeOf({ reward, ending, notes }: Rollout): string | undefined {
  if (reward === null || isFullReward(reward)) return undefined;
  if (ending !== "finished") return ending;
  return Object.values(notes).find(({ cause }) => cause !== undefined)?.cause ?? "other";
}

export function countCauses(rollouts: readonly Rollout[]): Record<string, number> {
  return Object.fromEntries(tally(rollouts.flatMap((rollout) => causeOf(rollout) ?? [])));
}

/** A line of metrics.jsonl. A figure that a step does not have is left out. */
export interface Metrics {
  format: number;
  /** Over all stages, from 1. */
  step: number;
  stage: string;
  stageStep: number;
  /** Episodes and critiques sampled for training so far. */
  generations: number;
  seconds: number;
  learningRate?: number;
  loss?: number;
  gradNorm?: number;
  reward?: number;
  rewardByType?: Record<string, number>;
  heldOut?: number;
  heldOutByType?: Record<string, number>;
  /** On the first line: the held-out score of the untrained model. */
  heldOutBefore?: number;
  flatGroups?: number;
  /** The mean standard deviation of a group's rewards. */
  spread?: number;
  entropy?: number;
  length?: number;
  kl?: number;
  samplerGap?: number;
  unscored?: number;
  /** Why the first of them is. */
  fault?: string;
  heldOutUnscored?: number;
  causes?: Record<string, number>;
  levels?: Record<string, number>;
  /** Where the reward evolves. Rewards of different versions cannot be compared. */
  rewardVersions?: Record<string, string>;
  /** ECHO: the reward of the retries. `reward` is that of the unaided attempts. */
  retryReward?: number;
  critic?: Record<string, number | undefined>;
}

export type StepFigures = Partial<Metrics> & { generations: number };
