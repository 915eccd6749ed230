import { z } from "zod";
import { assistantSchema } from "../core/formats.ts";
import { LIMITS } from "../core/rollout.ts";

/** What clients send. Keys that we do not know are passed over, as stock clients add their own. */

const count = z.int().min(0);

export const resetSchema = z.object({
  task: z.string().nullish(),
  seed: count.nullish(),
  split: z.string().nullish(),
  index: count.nullish(),
  episode_id: z.string().max(255).nullish(),
  tools: z.enum(["native", "text"]).nullish(),
});
export type Reset = z.infer<typeof resetSchema>;

/** Text is taken as the model wrote it, so that bad arguments get the environment's answer and are scored. */
const callArguments = z
  .unknown()
  .optional()
  .transform((given) => (typeof given === "string" ? given : JSON.stringify(given ?? {})));

export const actionSchema = z.discriminatedUnion(
  "type",
  [
    z.object({ type: z.literal("message"), message: assistantSchema, truncated: z.boolean().nullish() }),
    z.object({ type: z.literal("call_tool"), tool_name: z.string(), arguments: callArguments }),
    z.object({ type: z.literal("list_tools") }),
    z.object({ type: z.literal("finish"), ending: z.enum(LIMITS).nullish() }),
  ],
  { error: 'expected an action of the type "message", "call_tool", "list_tools" or "finish"' },
);
export type Action = z.infer<typeof actionSchema>;

export const rpcSchema = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.union([z.string(), z.number()]).nullish(),
  method: z.string(),
  params: z.record(z.string(), z.unknown()).default({}),
});
export const rpcSessionSchema = z.object({ session_id: z.string() });
export const rpcCallSchema = z.object({ name: z.string(), arguments: callArguments });

export const splitSchema = z.object({ split: z.string() });
export const indexSchema = splitSchema.extend({ index: count });
export const rangeSchema = splitSchema.extend({ start: z.int().nullish(), stop: z.int().nullish() });
