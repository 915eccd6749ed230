import type { Policy } from "../core/environment.ts";
import { answerTurns, type Decoding, type Dialogue, type Turn } from "../models/learner/dialogue.ts";
import type { Learner } from "../models/learner/learner.ts";

/** A member calls `leave` when it will take no more turns. */
export type Member<Result> = (policy: Policy, leave: () => void) => Promise<Result>;

/**
 * Runs members whose turns are all answered together, once each has asked or left. So a batch never depends on timing,
 * which would change its sums in the last bit, and with them the rest of the run.
 */
export async function inLockstep<Result>(
  learner: Learner,
  decoding: Decoding,
  members: readonly { dialogue: Dialogue; play: Member<Result> }[],
): Promise<Result[]> {
  const playing = new Set(members.keys());
  const waiting = new Map<number, Turn>();
  const flush = (): void => {
    if (waiting.size === 0 || waiting.size < playing.size) return;
    const turns = [...playing].map((index) => waiting.get(index) as Turn);
    waiting.clear();
    void answerTurns(learner, turns, decoding);
  };
  const results = await Promise.allSettled(
    members.map(({ dialogue, play }, index) => {
      const leave = (): void => void (playing.delete(index) && flush());
      const policy: Policy = (view) =>
        new Promise((resolve, reject) => {
          waiting.set(index, { dialogue, view, resolve, reject });
          flush();
        });
      return play(policy, leave).finally(leave);
    }),
  );
  return results.map((result) => {
    if (result.status === "rejected") throw result.reason;
    return result.value;
  });
}
