import { z } from "zod";
import { InputError } from "./errors.ts";
import type { Entry } from "./jsonl.ts";
import type { AssistantMessage, Message, ToolCall } from "./messages.ts";
import { LIMITS, type Rollout } from "./rollout.ts";
import { parseAt } from "./schema.ts";
import { FORMAT, type Task } from "./task.ts";

/** What stored files must hold. Keys that we do not know are let through. */

/** Text, no text, or the text parts of a list. */
const content = z
  .union([z.string(), z.array(z.object({ type: z.string().default("text"), text: z.string().default("") }))], {
    error: "expected text",
  })
  .nullish()
  .transform((given) => {
    if (!Array.isArray(given)) return given ?? "";
    // A part of reasoning is kept, in the tags that scoring passes over.
    return given
      .map(({ type, text }) => (text && /reason|think/.test(type) ? `<think>${text}</think>` : text))
      .join("");
  });

const toolCall = z.object({
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }),
});

/** An assistant's message, as servers and other tools write it. */
export const assistantSchema = z
  .object({
    role: z.literal("assistant").default("assistant"),
    content,
    refusal: z.string().nullish(),
    tool_calls: z.array(toolCall).nullish(),
    reasoning: z.string().nullish(),
    reasoning_content: z.string().nullish(),
    reasoning_blocks: z.array(z.record(z.string(), z.unknown())).nullish(),
    truncated: z.boolean().nullish(),
  })
  .transform((given): AssistantMessage => {
    const reasoning = given.reasoning || given.reasoning_content;
    const calls = given.tool_calls?.map(
      ({ id, function: { name, arguments: args } }, index): ToolCall => ({
        id: id || `call_${index}`,
        type: "function",
        function: { name: name ?? "", arguments: typeof args === "string" ? args : (JSON.stringify(args) ?? "") },
      }),
    );
    return {
      role: "assistant",
      content: given.content || (given.refusal ?? ""),
      ...(calls?.length ? { tool_calls: calls } : {}),
      ...(reasoning ? { reasoning } : {}),
      ...(given.reasoning_blocks?.length ? { reasoning_blocks: given.reasoning_blocks } : {}),
      ...(given.truncated ? { truncated: true } : {}),
    };
  });

export const messageSchema: z.ZodType<Message> = z.discriminatedUnion("role", [
  z.object({ role: z.enum(["system", "user"]), content }),
  z
    .object({ role: z.literal("developer"), content })
    .transform(({ content }) => ({ role: "system" as const, content })),
  z.object({ role: z.literal("tool"), tool_call_id: z.string().default(""), content }),
  assistantSchema,
]);

const count = z.int().min(0);

const taskSchema: z.ZodType<Task> = z.looseObject({
  format: z.int().min(1),
  id: z.string().min(1),
  env: z.string().min(1),
  envVersion: z.int().min(1),
  module: z.string().optional(),
  source: z.looseObject({}).optional(),
  seed: z.int(),
  index: count.optional(),
  level: z.int().min(1),
  split: z.enum(["train", "eval"]),
  options: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])).optional(),
  tags: z.record(z.string(), z.string()).optional(),
  prompt: z.array(messageSchema).min(1),
  tools: z
    .array(z.looseObject({ type: z.literal("function"), function: z.looseObject({ name: z.string() }) }))
    .default([]),
  secret: z.unknown().refine((secret) => secret !== undefined, "missing"),
});

const usage = z.object({ inputTokens: z.number().min(0), outputTokens: z.number().min(0) });
export const endingSchema = z.enum(["finished", ...LIMITS, "fault"]);

export const traceSchema = z.record(z.string(), z.union([z.number(), z.array(z.number()), z.null()]));

const rolloutFields = {
  format: z.int().min(1),
  task: z.string(),
  sample: count,
  policy: z.string(),
  ending: endingSchema,
  rewardVersion: z.string(),
  trace: traceSchema.default({}),
  notes: z
    .record(z.string(), z.object({ reason: z.string(), cause: z.string(), answer: z.string() }).partial())
    .default({}),
  messages: z.array(messageSchema),
  usage: usage.default({ inputTokens: 0, outputTokens: 0 }),
  judgeUsage: usage.optional(),
  step: count.optional(),
};

export const rolloutSchema: z.ZodType<Rollout> = z.discriminatedUnion("status", [
  z.object({ ...rolloutFields, status: z.literal("scored"), reward: z.number().min(0).max(1) }),
  z.object({ ...rolloutFields, status: z.literal("unscored"), reward: z.null(), error: z.string().default("unknown") }),
]);

/** Checks the format first: a newer file may differ in any other way. */
export function parseStored<T>({ place, value }: Entry, schema: z.ZodType<T>): T {
  const { format } = Object(value) as { format?: unknown };
  if (typeof format === "number" && format > FORMAT) {
    throw new InputError(`${place}: format ${format} is newer than this gymsmith reads (${FORMAT}); upgrade gymsmith`);
  }
  return parseAt(place, schema, value);
}

export const parseTask = (entry: Entry): Task => parseStored(entry, taskSchema);
export const parseRollout = (entry: Entry): Rollout => parseStored(entry, rolloutSchema);
