import { z } from "zod";
import { responseSchema } from "../actions/score.ts";
import { rolloutSchema } from "../core/formats.ts";
import { VERSION } from "../core/version.ts";
import { indexSchema, rangeSchema, rpcSchema, splitSchema } from "./protocol.ts";
import { jsonSchema, promptSchema } from "./schemas.ts";

const content = (schema: object) => ({ "application/json": { schema } });
const named = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const oneOrMany = (name: string) => ({ anyOf: [named(name), { type: "array", items: named(name) }] });
const failure = (description: string) => ({ description, content: content(named("Error")) });

const GUARDED = { 401: failure("The token is missing or wrong."), 403: failure("A foreign Host or Origin.") };
const BAD_BODY = { 400: failure("A bad request. `field` names the place."), 413: failure("Too large.") };
const ENDLESS = { 501: failure("The supply of tasks has no end.") };
const BUSY = {
  503: {
    ...failure("The queue is full, or the server is shutting down. Nothing was scored."),
    headers: { "Retry-After": { description: "Seconds.", schema: { type: "integer" } } },
  },
};

function operation(summary: string, reply: object, body?: object, more?: object) {
  const responses = { 200: { description: summary, content: content(reply) }, ...GUARDED, ...more };
  if (!body) return { get: { summary, responses } };
  const requestBody = { required: true, content: content(body) };
  return { post: { summary, requestBody, responses: { ...responses, ...BAD_BODY } } };
}

/** `name` is the one that `/list_environments` gives. */
export function openApi(name: string): object {
  const shape = (fields: z.ZodRawShape) => jsonSchema(z.object(fields));
  const task = promptSchema.extend({ env: z.string(), level: z.int(), split: z.string() });
  const tasks = shape({ tasks: z.array(task) });
  const split = jsonSchema(splitSchema);
  const health = shape({ status: z.enum(["healthy", "unhealthy"]) });
  const object = { type: "object" };
  return {
    openapi: "3.1.0",
    info: { title: `gymsmith: ${name}`, version: VERSION, description: "Episodes are played on /ws, as in OpenEnv." },
    security: [{}, { token: [] }],
    paths: {
      "/score": operation("A rollout for each response, in order", oneOrMany("Rollout"), oneOrMany("Response"), BUSY),
      "/health": operation("Whether the server takes work", health, undefined, {
        503: { description: "It is shutting down.", content: content(health) },
      }),
      "/metrics": {
        get: {
          summary: "Metrics for Prometheus",
          responses: { 200: { description: "The metrics.", content: { "text/plain": {} } }, ...GUARDED },
        },
      },
      "/schema": operation("JSON Schemas of the action, the observation and the state", object),
      "/metadata": operation("What is served", shape({ name: z.string(), description: z.string() })),
      "/mcp": operation("A session's tools, by JSON-RPC", object, jsonSchema(rpcSchema)),
      "/list_environments": operation("The name in the task routes", jsonSchema(z.array(z.string()))),
      [`/${name}/splits`]: operation("The splits", jsonSchema(z.array(z.object({ name: z.string() })))),
      [`/${name}/num_tasks`]: operation("The size of a split", shape({ num_tasks: z.int() }), split, ENDLESS),
      [`/${name}/task`]: operation("One task", shape({ task }), jsonSchema(indexSchema)),
      [`/${name}/task_range`]: operation("A slice of a split, as in Python", tasks, jsonSchema(rangeSchema), ENDLESS),
      [`/${name}/tasks`]: operation("A whole split", tasks, split, ENDLESS),
    },
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: {
        Response: {
          ...jsonSchema(responseSchema),
          required: ["task"],
          anyOf: [{ required: ["response"] }, { required: ["messages"] }],
        },
        Rollout: jsonSchema(rolloutSchema),
        Error: shape({ error: z.string(), code: z.string().optional(), field: z.string().optional() }),
      },
    },
  };
}
