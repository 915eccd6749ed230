import { z } from "zod";
import { FAILURES } from "./findings.ts";

/** What a designer knows of earlier rounds. Of the anchors, it holds only that they refused a candidate. */

const OUTCOMES = ["accepted", "rejected", "unscored", "invalid", "rolled-back"] as const;

export const memorySchema = z.object({
  rounds: z.array(
    z.object({
      round: z.int().min(1),
      found: z.array(z.string()),
      tried: z.array(
        z.object({
          failure: z.enum(FAILURES).optional(),
          reason: z.string(),
          edits: z.unknown().optional(),
          /** Of the graph that the edits made. */
          version: z.string().optional(),
          outcome: z.enum(OUTCOMES),
          why: z.string().optional(),
        }),
      ),
    }),
  ),
});

export type Memory = z.infer<typeof memorySchema>;

export type Trial = Memory["rounds"][number]["tried"][number];

const ROUNDS_KEPT = 20;

export const nextRound = ({ rounds }: Memory): number => (rounds.at(-1)?.round ?? 0) + 1;

/** Quiet rounds are forgotten first. */
export function remember({ rounds }: Memory, round: Memory["rounds"][number]): Memory {
  return { rounds: [...rounds.filter(({ tried }) => tried.length > 0), round].slice(-ROUNDS_KEPT) };
}

/** What the search does not offer again. */
export function refusedTrials({ rounds }: Memory): Trial[] {
  return rounds
    .flatMap(({ tried }) => tried)
    .filter(({ outcome }) => outcome === "rejected" || outcome === "rolled-back");
}

/** After a rollback: these versions no longer stand, and the one that is `restored` does. */
export function withRollback({ rounds }: Memory, undone: readonly string[], restored: string): Memory {
  const outcomeOf = ({ version = "", outcome }: Trial) => {
    if (outcome === "accepted" && undone.includes(version)) return "rolled-back";
    return outcome === "rolled-back" && version === restored ? "accepted" : outcome;
  };
  return {
    rounds: rounds.map((round) => ({
      ...round,
      tried: round.tried.map((trial) => ({ ...trial, outcome: outcomeOf(trial) })),
    })),
  };
}
