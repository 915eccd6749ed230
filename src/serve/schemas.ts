import { z } from "zod";
import { endingSchema, messageSchema } from "../core/formats.ts";
import { actionSchema } from "./protocol.ts";

/** JSON Schemas, for clients to read. Those of requests come from the schemas that check them. */

export function jsonSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return rest;
}

export const promptSchema = z.object({
  task: z.string().describe("The task's id."),
  messages: z.array(messageSchema),
  tools: z.array(z.looseObject({})),
});

const observationSchema = z
  .object({
    ...promptSchema.shape,
    tool_name: z.string(),
    result: z.string(),
    status: z.enum(["scored", "unscored"]).describe("At the end. An unscored episode has no reward, which is no 0."),
    ending: endingSchema,
    rewardVersion: z.string(),
    error: z.string().nullable(),
    turnRewards: z.array(z.number()),
  })
  .partial();

export const SCHEMAS = {
  action: { type: "object", ...jsonSchema(actionSchema) },
  observation: jsonSchema(observationSchema),
  reset_observation: jsonSchema(promptSchema),
  state: jsonSchema(z.object({ episode_id: z.string().nullable(), step_count: z.int().min(0) })),
};
