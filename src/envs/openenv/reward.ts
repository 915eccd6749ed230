import { InputError } from "../../core/errors.ts";
import { sum } from "../../core/lists.ts";
import type { Measure } from "../../core/reward.ts";
import { TOLERANCE } from "../../core/rollout.ts";
import type { Secret } from "./rules.ts";

export interface Outcome {
  /** Of the steps that gave one. */
  rewards: number[];
  steps: number;
  /** Calls that were no step. */
  refused: number;
  /** By the server, by the limit on steps, or by an action that cost the session. Undefined if the policy left off. */
  end: "done" | "steps" | "broken" | undefined;
  /** The first observation was not that of the prompt. */
  reopened?: boolean;
}

/** The episode's return, with the task's range mapped to 0-1. */
export const measureReturn: Measure<Secret, Outcome> = ({ task, evidence }) => {
  const { rewards, steps, refused, end, reopened = false } = evidence;
  const { low, high, unrewarded, return: kind } = task.secret.rules;
  const total = sum(kind === "sum" ? rewards : rewards.slice(-1));
  const figures = { ...(rewards.length > 0 && { return: total }), steps, refused, reopened: Number(reopened) };
  const zero = (cause: string, reason: string) => ({ value: 0, figures, cause, reason });

  if (end === "broken") return zero("broke-session", "the server ended the session over an action");
  if (rewards.length === 0) {
    if (end === "done" && unrewarded === "unscored")
      throw new Error("the server ended the episode with no reward; if that means failure, --set unrewarded=zero");
    return steps === 0 ? zero("no-step", "the policy took no step") : zero("no-reward", "no step gave a reward");
  }
  // The protocol has no way to leave an episode, so ours must not be a way around its penalties.
  if (!end && low < 0) return zero("left-off", "the policy left off before the end");
  const value = (total - low) / (high - low);
  if (value >= -TOLERANCE && value <= 1 + TOLERANCE) return { value, figures };
  // Left unscored, the best or the worst episodes would drop out of the mean.
  throw new InputError(
    `${task.id} got a return of ${+total.toPrecision(10)} in ${steps} step${steps === 1 ? "" : "s"}, outside the range ` +
      `${low}..${high}. Generate the tasks with a --set range=LOW..HIGH that holds every return, ` +
      "or with --set return=last if the server's reward is a running score.",
  );
};
