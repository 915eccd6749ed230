import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { breathe } from "../core/concurrency.ts";
import { unknownChoice } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import type { Metrics } from "./metrics.ts";
import { indexSchema, rangeSchema, splitSchema } from "./protocol.ts";
import { badField, parse, parseJson, Refusal, refusalOf } from "./refusal.ts";
import { answerRpc } from "./rpc.ts";
import { scoreRequest } from "./score-route.ts";
import type { Sessions } from "./sessions.ts";
import { positionOfIndex, type Row, rowOf, type Supply } from "./supply.ts";

export interface RouteLimits {
  maxBytes: number;
  maxQueue: number;
}

/** For one reply. A file's tasks are read, while the others must be made. */
const MOST_TASKS = { read: 10_000, made: 1000 };

const bodyOf = async ({ req }: Context): Promise<unknown> => parseJson(await req.text());

/** OpenEnv's task routes. They give nothing that would rebuild a task: no seed, no index and no options. */
function taskRoutes(supply: Supply, name: string): Hono {
  const show = async (row: Row, index: number) => {
    const { id, env, level, split, prompt, tools } = (await supply.at(positionOfIndex(row, index))).task;
    return { task: id, env, level, split, messages: prompt, tools };
  };
  const lengthOf = ({ length }: Row): number => {
    if (length < Infinity) return length;
    const message = 'the supply of tasks is endless; ask task_range with "start" and "stop" of 0 or more';
    throw new Refusal("VALIDATION_ERROR", message, { status: 501 });
  };
  const slice = async (row: Row, start: number, stop: number, signal: AbortSignal) => {
    const [from, to] = [start, stop].map((end) =>
      end < 0 ? Math.max(0, lengthOf(row) + end) : Math.min(end, row.length),
    );
    const most = row.length === Infinity ? MOST_TASKS.made : MOST_TASKS.read;
    if (to - from > most) throw badField("stop", `one reply may have ${most} tasks; page through them with task_range`);
    const tasks = [];
    for (let index = from; index < to; index++) {
      await breathe(signal);
      tasks.push(await show(row, index));
    }
    return tasks;
  };
  return new Hono()
    .use("/:env/:route{splits|num_tasks|tasks?|task_range}", (c, next) => {
      const env = c.req.param("env");
      if (env.toLowerCase() === name.toLowerCase()) return next();
      throw new Refusal("VALIDATION_ERROR", unknownChoice("environment", env, [name]), { status: 404 });
    })
    .get("/:env/splits", (c) =>
      c.json([...supply.splits.keys()].map((name) => ({ name, type: name === "train" ? "train" : "validation" }))),
    )
    .post("/:env/num_tasks", async (c) =>
      c.json({ num_tasks: lengthOf(rowOf(supply, parse(splitSchema, await bodyOf(c)).split)) }),
    )
    .post("/:env/task", async (c) => {
      const { split, index } = parse(indexSchema, await bodyOf(c));
      return c.json({ task: await show(rowOf(supply, split), index) });
    })
    .post("/:env/task_range", async (c) => {
      const { split, start, stop } = parse(rangeSchema, await bodyOf(c));
      const row = rowOf(supply, split);
      return c.json({ tasks: await slice(row, start ?? 0, stop ?? lengthOf(row), c.req.raw.signal) });
    })
    .post("/:env/tasks", async (c) => {
      const row = rowOf(supply, parse(splitSchema, await bodyOf(c)).split);
      return c.json({ tasks: await slice(row, 0, lengthOf(row), c.req.raw.signal), env_name: name });
    });
}

export function routesOf(sessions: Sessions, metrics: Metrics, { maxBytes, maxQueue }: RouteLimits): Hono {
  const { service } = sessions;
  const envs = [...service.supply.environments.values()];
  // A server has one name in OpenEnv, and it is one segment of a path.
  const name = envs.length === 1 ? envs[0].name.replace(/[^\w.]+/g, "-") : "gymsmith";
  const description = envs.map((env) => `${env.name}: ${env.summary}`).join("\n");
  const tooLarge = (): never => {
    throw new Refusal("VALIDATION_ERROR", `a request may have ${maxBytes} bytes (--max-bytes)`, { status: 413 });
  };
  return new Hono()
    .use(bodyLimit({ maxSize: maxBytes, onError: tooLarge }))
    .get("/health", (c) => (sessions.isDraining ? c.json({ status: "unhealthy" }, 503) : c.json({ status: "healthy" })))
    .get("/metrics", async (c) =>
      c.text(await metrics.registry.metrics(), 200, { "Content-Type": metrics.registry.contentType }),
    )
    .get("/metadata", (c) => c.json({ name, description, version: VERSION }))
    .get("/list_environments", (c) => c.json([name]))
    .get("/schema", async (c) => c.json((await import("./schemas.ts")).SCHEMAS))
    .get("/openapi.json", async (c) => c.json((await import("./openapi.ts")).openApi(name)))
    .post("/score", async (c) => {
      sessions.checkNotDraining();
      const stopClock = metrics.scoreSeconds.startTimer();
      const scored = await scoreRequest(service, await c.req.text(), { maxQueue, signal: c.req.raw.signal });
      stopClock();
      return c.json(scored);
    })
    .post("/mcp", async (c) => {
      const text = await c.req.text();
      return c.json(await answerRpc(sessions, () => parseJson(text)));
    })
    .route("/", taskRoutes(service.supply, name))
    .notFound((c) => c.json({ error: "no such route; GET /openapi.json lists them, and sessions are on /ws" }, 404))
    .onError((error, c) => {
      const { code, message, field, status } = refusalOf(error);
      if (!c.req.raw.signal.aborted) metrics.refused(code);
      if (status === 503) c.header("Retry-After", "1");
      return c.json({ error: message, code, field }, status as ContentfulStatusCode);
    });
}
