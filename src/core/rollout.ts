import type { Message, Usage } from "./messages.ts";
import type { Note, Trace } from "./reward.ts";

export const LIMITS = ["token-limit", "turn-limit", "context-limit", "time-limit"] as const;
export type Limit = (typeof LIMITS)[number];

/** Why an episode stopped. A fault is ours, such as an outage, and is never scored. */
export type Ending = "finished" | Limit | "fault";

export type Outcome = { status: "scored"; reward: number } | { status: "unscored"; reward: null; error: string };

export type Rollout = Outcome & {
  format: number;
  /** The task's id. */
  task: string;
  sample: number;
  policy: string;
  ending: Ending;
  rewardVersion: string;
  trace: Trace;
  notes: Record<string, Note>;
  /** The whole transcript, prompt included. */
  messages: Message[];
  usage: Usage;
  judgeUsage?: Usage;
  /** In a training run, the step that sampled it. */
  step?: number;
};

/** Rewards closer than this are equal: sums of weights leave a residue. */
export const TOLERANCE = 1e-9;

export function isFullReward(reward: number): boolean {
  return reward >= 1 - TOLERANCE;
}
