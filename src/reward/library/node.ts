import { z } from "zod";
import { withoutReasoning } from "../../core/answer.ts";
import { InputError, quote } from "../../core/errors.ts";
import { lookup } from "../../core/lists.ts";
import { type AssistantMessage, callsOf } from "../../core/messages.ts";
import type { Ended, MeasureInput, Measurement } from "../../core/reward.ts";
import { parseAt } from "../../core/schema.ts";
import type { Task } from "../../core/task.ts";
import { wordsOf } from "./words.ts";

type Input = MeasureInput<unknown, unknown>;
export type Transcript = Pick<Ended, "messages"> & { task: Pick<Task, "prompt"> };

export interface LibraryNode {
  summary: string;
  /** The type of the node that holds it. */
  type: "measure" | "judge";
  params: z.ZodType;
  /** Sensible settings, for a search. */
  presets: Record<string, unknown>[];
  needsGroup?: boolean;
  measure(input: Input): Measurement | Promise<Measurement>;
}

const EMPTY: Measurement = { value: 0, cause: "empty", reason: "the policy said nothing" };

/** The policy's turns that reached the environment. */
export function turnsPlayed({ task, messages }: Transcript): AssistantMessage[] {
  return messages
    .slice(task.prompt.length)
    .flatMap((message) => (message.role === "assistant" && !message.truncated ? [message] : []));
}

/** What the policy said in each turn that has words, without its reasoning. */
export const repliesOf = (transcript: Transcript): string[] =>
  turnsPlayed(transcript).flatMap(({ content }) => withoutReasoning(content).trim() || []);

export const isSilent = (transcript: Transcript): boolean =>
  !repliesOf(transcript).some((reply) => /[\p{L}\p{N}]/u.test(reply)) &&
  turnsPlayed(transcript).flatMap(callsOf).length === 0;

/** What was asked for: the prompt's user messages, or all of it where it has none. */
export function briefOf({ prompt }: Pick<Task, "prompt">): string {
  const asked = prompt.filter(({ role }) => role === "user");
  return (asked.length > 0 ? asked : prompt).map(({ content }) => content).join("\n\n");
}

/** All that the policy said, as one text. */
export interface Said {
  text: string;
  words: string[];
}

/** Silence gets 0 from every node, or a graph of nodes that look for faults would pay it in full. */
export function defineNode<Schema extends z.ZodType>(
  node: Omit<LibraryNode, "measure" | "params" | "presets"> & {
    params: Schema;
    presets: (z.input<Schema> & Record<string, unknown>)[];
    measure(said: Said, params: z.output<Schema>, input: Input): Measurement | Promise<Measurement>;
  },
): LibraryNode {
  return {
    ...node,
    measure(input) {
      const params = parseAt("params", node.params, input.params) as z.output<Schema>;
      if (isSilent(input)) return EMPTY;
      const text = repliesOf(input).join("\n\n");
      return node.measure({ text, words: wordsOf(text) }, params, input);
    },
  };
}

/** 1 up to `allow`, 0 from `limit` on, and a straight line between. */
export function fade(amount: number, allow: number, limit: number): number {
  return amount <= allow ? 1 : Math.max(0, (limit - amount) / (limit - allow));
}

/** A value, with the cause and reason only if it falls short. */
export const measured = (value: number, cause: string, reason: string): Measurement =>
  value < 1 ? { value, cause, reason } : { value };

export const texts = (longest: number) => z.array(z.string().trim().min(1).max(longest)).min(1);

/** The list that each task has of its own, in a field of its secret. */
export function listFrom(task: Task, field: string): string[] {
  const list = z.array(z.string()).safeParse(lookup(Object(task.secret), field));
  if (list.success) return list.data;
  throw new InputError(`task ${task.id} has no list of texts in its secret under ${quote(field)}, which "from" names`);
}
