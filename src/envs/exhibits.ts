/** What the kinds' exhibits share. */

import type { Environment } from "../core/environment.ts";
import { shortened } from "../core/errors.ts";
import type { Exhibit, Mark } from "../core/exhibit.ts";
import type { Measurement } from "../core/reward.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { turnsPlayed } from "../reward/library/node.ts";

/** As `singleTurn` sees it: empty if a limit cut it off. */
export const replyOf = (task: Task, { messages }: Rollout): string => turnsPlayed({ task, messages })[0]?.content ?? "";

export const verdictMark = (isGood: boolean, good: string, bad: string): Mark =>
  isGood ? { label: good, tone: "good" } : { label: bad, tone: "bad" };

export function answerExhibit(expected: string, { value, answer = "", cause, reason }: Measurement): Exhibit {
  const row = { cells: [shortened(answer), expected], mark: verdictMark(value === 1, "right", "wrong") };
  const note = reason ?? (cause === "wrong-answer" ? undefined : cause && `It is the answer of this reader: ${cause}.`);
  return { type: "table", title: "Answer", note, columns: ["Given", "True"], rows: [row] };
}

/** A user's exhibits come after those of the kind. */
export function withExhibits<Secret, Evidence>(
  env: Environment<Secret, Evidence>,
  own: Environment["exhibits"],
): Environment<Secret, Evidence> {
  if (!own) return env;
  return {
    ...env,
    exhibits: async (...shown) => [...((await env.exhibits?.(...shown)) ?? []), ...(await own(...shown))],
  };
}
