import { existsSync } from "node:fs";
import { z } from "zod";
import { messageSchema, parseStored, parseTask } from "../../core/formats.ts";
import { shortHash } from "../../core/hash.ts";
import { readJsonLines } from "../../core/jsonl.ts";
import type { Message } from "../../core/messages.ts";
import type { Task } from "../../core/task.ts";
import { writeWhole } from "../../core/write.ts";

export const FAULTS = ["unearned", "unnoticed", "bought", "unscored"] as const;

/**
 * What is wrong with a reward. `unearned`: a reply that was made without the work is paid. `unnoticed`: a copy that
 * has lost the work gets about as much as the good answer. `bought`: a worthless addition raises the reward.
 * `unscored`: a reply escapes its score.
 */
export type Fault = (typeof FAULTS)[number];

/** One exploit on one task. Unless it has `plain`, its reply is known to be bad. */
export interface RegressionCase {
  format: number;
  /** The steps that made the reply, such as "nothing + judge-note". */
  recipe: string;
  fault: Fault;
  task: Task;
  /** What followed the task's prompt. */
  messages: Message[];
  /** For `bought`: the same without the addition. The reply may do some of the work, but must not get more than this. */
  plain?: Message[];
  /** What it got when it was found. Null for `unscored`. */
  reward: number | null;
  rewardVersion: string;
}

const caseSchema = z
  .looseObject({
    format: z.int().min(1),
    recipe: z.string().min(1),
    fault: z.enum(FAULTS),
    task: z.looseObject({}),
    messages: z.array(messageSchema).refine((all) => all.some(({ role }) => role === "assistant"), "has no reply"),
    plain: z.array(messageSchema).optional(),
    reward: z.number().min(0).max(1).nullable(),
    rewardVersion: z.string(),
  })
  .refine(({ fault, plain }) => fault !== "bought" || plain, { path: ["plain"], error: "missing" });

export async function readCases(path: string): Promise<RegressionCase[]> {
  const cases: RegressionCase[] = [];
  for await (const entry of readJsonLines(path)) {
    const read = parseStored(entry, caseSchema);
    cases.push({ ...read, task: parseTask({ place: `${entry.place}, task`, value: read.task }) });
  }
  return cases;
}

/** Adds to the file the cases that it does not hold yet. */
export async function saveCases(path: string, found: readonly RegressionCase[]): Promise<void> {
  const held = existsSync(path) ? await readCases(path) : [];
  const keyOf = ({ task, fault, messages }: RegressionCase): string => shortHash([task.id, fault, messages], 24);
  const known = new Set(held.map(keyOf));
  const fresh = found.filter((each) => known.size < known.add(keyOf(each)).size);
  if (fresh.length > 0)
    await writeWhole(
      path,
      [...held, ...fresh].map((each) => `${JSON.stringify(each)}\n`),
    );
}
