import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { generate, say, score, z } from "../../src/index.ts";
import { doubling, twice, withTasks } from "../support/environments.ts";
import { collect, until } from "../support/tools.ts";
import { eventually, saying, serving } from "./support.ts";

test("/score gives the rollouts that score gives, one or many, as its OpenAPI document says", async () => {
  const { env, tasks } = await withTasks(doubling, 2);
  const { get, post, metric } = await serving({ env, tasks });
  const [first, second] = tasks;
  const responses = [
    { task: first.id, response: twice(first.prompt) },
    { task: second.id, messages: [...second.prompt, say("Answer: 1")] },
    { task: first.id, response: twice(first.prompt), finish_reason: "length" },
    { task: second.id, response: null, error: "timeout" },
  ];
  const expected = await collect(score({ env, tasks, responses }));
  expect(expected.map(({ reward }) => reward)).toEqual([1, 0, 0, null]);
  expect((await post("/score", responses)).body).toEqual(expected);
  expect((await post("/score", responses[0])).body).toEqual(expected[0]);
  expect((await post("/score", { ...responses[0], truncated: true })).body).toEqual({ ...expected[2], sample: 0 });
  expect((await post("/score", [])).body).toEqual([]);
  expect([await metric("gymsmith_rollouts_total"), await metric("gymsmith_reward_sum")]).toEqual([6, 2]);

  const { components, paths } = (await get("/openapi.json")).body;
  const fits = (name) => (value) => z.fromJSONSchema(components.schemas[name]).safeParse(value).success;
  expect([...responses, { response: "" }].map(fits("Response"))).toEqual([true, true, true, true, false]);
  expect([...expected, responses[0]].map(fits("Rollout"))).toEqual([true, true, true, true, false]);
  const body = { ...responses[0], split: "train", index: 0 };
  for (const [path, { get: isGet }] of Object.entries(paths).filter(([path]) => path !== "/metrics"))
    expect([path, (await (isGet ? get(path) : post(path, body))).status]).toEqual([path, 200]);
});

test("a bad request gets a 4xx and the field's name, and no part of its batch is scored", async () => {
  const { env, tasks, task } = await withTasks(doubling);
  const { url, post, metric } = await serving({ env, tasks, maxQueue: 2, maxBytes: 1000 });
  const good = { task: task.id, response: "" };
  for (const [body, status, field, error] of [
    ["{", 400, undefined, /not valid JSON/],
    [`${JSON.stringify(good)}\n`.repeat(2), 400, undefined, /as one JSON array/],
    [{ response: "" }, 400, "task", /missing/],
    [{ task: "none", response: "" }, 400, "task", /unknown task "none"/],
    [{ task: task.id }, 400, undefined, /"response"/],
    [{ task: task.id, response: 4 }, 400, "response", /string/],
    [[good, { task: task.id, messages: [{ role: "robot" }] }], 400, "1.messages.0.role", /^item 1: /],
    [[good, good, good], 413, undefined, /--max-queue/],
    [{ ...good, response: "x".repeat(1000) }, 413, undefined, /--max-bytes/],
  ]) {
    const reply = await post("/score", body);
    expect([reply.status, reply.body.field, reply.body.error]).toEqual([status, field, expect.stringMatching(error)]);
  }
  const unsized = { method: "POST", duplex: "half", body: new Blob(["x".repeat(2000)]).stream() };
  expect((await fetch(`${url}/score`, unsized)).status).toBe(413);
  expect(await metric("gymsmith_rollouts_total")).toBe(0);
});

test("a full queue refuses at once, holds up no other environment, and forgets a client that has left", async () => {
  const waiting = [];
  const measures = { slow: () => new Promise((resolve) => waiting.push(resolve)) };
  const slow = await withTasks({ ...doubling, name: "test/slow", measures });
  const quick = await withTasks(doubling);
  const { post, connect, metric } = await serving({
    env: [slow.env, quick.env],
    tasks: [slow.task, quick.task],
    jobs: 1,
    maxQueue: 3,
  });
  const queueIs = (length) => eventually(async () => (await metric("gymsmith_scoring_queue")) === length);
  const heavy = { task: slow.task.id, response: "" };
  const first = post("/score", heavy);
  await until(() => waiting.length === 1);
  const leaving = new AbortController();
  post("/score", heavy, { signal: leaving.signal }).catch(() => {});
  const session = await connect();
  await session.reset({ task: slow.task.id });
  void session.step(saying(""));
  await queueIs(3);

  const refused = await post("/score", heavy);
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
  expect((await post("/score", { task: quick.task.id, response: twice(quick.task.prompt) })).body.reward).toBe(1);
  leaving.abort();
  session.socket.terminate();
  await queueIs(1);
  waiting[0](0.5);
  expect((await first).body.reward).toBe(0.5);
  expect([waiting.length, await metric("gymsmith_scoring_queue")]).toEqual([1, 0]);
});

test("the task routes index each split, and slice as Python does", async () => {
  const { env, tasks: train } = await withTasks(doubling, 3);
  const held = await collect(generate({ env, count: 2, split: "eval" }));
  const { get, post, connect } = await serving({ env, tasks: [held[0], ...train, held[1]] });
  expect((await get("/list_environments")).body).toEqual(["test-doubling"]);
  expect((await get("/test-doubling/splits")).body).toEqual([
    { name: "eval", type: "validation" },
    { name: "train", type: "train" },
  ]);
  const ask = async (route, body) => (await post(`/test-doubling/${route}`, { split: "train", ...body })).body;
  const ids = async (route, body) => (await ask(route, body)).tasks.map(({ task }) => task);
  expect(await ask("num_tasks")).toEqual({ num_tasks: 3 });
  expect((await ask("task", { split: "eval", index: 1 })).task.messages).toEqual(held[1].prompt);
  expect(await ids("tasks")).toEqual(train.map(({ id }) => id));
  expect(await ids("task_range", { start: -2, stop: 99 })).toEqual([train[1].id, train[2].id]);
  expect([(await ask("task", { index: 3 })).field, (await ask("tasks", { split: "x" })).field]).toEqual([
    "index",
    "split",
  ]);
  for (const route of ["task", "tasks", "task_range", "num_tasks"])
    expect((await post(`/other/${route}`, { split: "train", index: 0 })).status).toBe(404);
  expect((await (await connect()).reset({ split: "eval", seed: 3 })).observation.task).toBe(held[1].id);
});

async function statusOf(url, headers) {
  const [response] = await once(request(url, { headers }).end(), "response");
  return response.resume().statusCode;
}

test("on loopback, a foreign Host or Origin is refused, by HTTP and by WebSocket", async () => {
  const { url, connect } = await serving(await withTasks(doubling));
  for (const headers of [
    { Host: "example.com" },
    { Host: "localhost.example.com" },
    { Origin: "https://example.com" },
    { Origin: "http://127.0.0.1.example.com" },
    { Origin: "null" },
  ]) {
    expect(await statusOf(`${url}/schema`, headers)).toBe(403);
    await expect(connect({ headers })).rejects.toThrow("403");
  }
  expect(await statusOf(`${url}/schema`, { Host: "localhost:1", Origin: "http://[::1]:2" })).toBe(200);
});

test("a request that offers HTTP/2, as Java's client does, is answered in HTTP/1.1", async () => {
  const { env, tasks } = await withTasks(doubling);
  const { url } = await serving({ env, tasks });
  const headers = { Connection: "Upgrade", Upgrade: "h2c" };
  const sent = request(`${url}/score`, { method: "POST", headers });
  const [response] = await once(
    sent.end(JSON.stringify({ task: tasks[0].id, response: twice(tasks[0].prompt) })),
    "response",
  );
  expect(response.statusCode).toBe(200);
  expect(await json(response)).toMatchObject({ reward: 1 });
  expect(await statusOf(`${url}/schema`, { ...headers, Host: "example.com" })).toBe(403);
});

test("a token may end in a newline, as one from a file does", async () => {
  const { env, tasks } = await withTasks(doubling);
  const { url } = await serving({ env, tasks, token: "t0ken\n" });
  const statuses = ["", "Bearer t0ken"].map((Authorization) => statusOf(`${url}/schema`, { Authorization }));
  expect(await Promise.all(statuses)).toEqual([401, 200]);
});

test("any other address needs a token, which then guards all but /health", async () => {
  const { env, tasks } = await withTasks(doubling);
  await expect(serving({ env, tasks, host: "0.0.0.0", token: "" })).rejects.toThrow("GYMSMITH_TOKEN");
  const url = (await serving({ env, tasks, host: "0.0.0.0", token: "t0ken" })).url.replace("0.0.0.0", "127.0.0.1");
  const statuses = ["", "Bearer t0ke", "t0ken", "Bearer t0ken"].map((Authorization) =>
    statusOf(`${url}/metrics`, { Host: "trainer.example.com", Authorization }),
  );
  expect(await Promise.all([...statuses, statusOf(`${url}/health`)])).toEqual([401, 401, 401, 200, 200]);
});
