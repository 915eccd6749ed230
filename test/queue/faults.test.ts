import { beforeAll, expect, test } from "vitest";
import { chatServer, completion } from "../support/chat-server.ts";
import { ensureRedis } from "../support/redis.mjs";
import { until, workspace } from "../support/tools.ts";
import { cluster, eventually, gatedModel, JUDGED } from "./support.ts";

beforeAll(ensureRedis);

/** A run of 20 rollouts with five stored, four in flight on one worker, and the rest waiting. */
async function midRun({ flags = "", ...options } = {}) {
  const c = await cluster({ count: 10, ...options });
  const model = await gatedModel(5);
  const hire = () => c.worker(`--base-url ${model.baseUrl} --jobs 4`);
  const start = () => c.run(`--policy openai:m --samples 2 ${flags}`.trim());
  const [worker, run] = [hire(), start()];
  await until(() => model.requests.length === 9 && c.lines().length === 5);
  return { c, model, worker, run, hire, start };
}

test.each(["SIGKILL", "SIGTERM"])("a worker's episodes go to another after %s", async (signal) => {
  const { c, model, worker, run, hire } = await midRun();
  worker.child.kill(signal);
  expect((await worker.ended).status).toBe(signal === "SIGTERM" ? 0 : null);
  hire();
  model.release();
  expect((await run.ended).status).toBe(0);
  c.expectEachOnce(20);
  expect(model.requests).toHaveLength(24);
});

test("a worker that was taken for dead and wakes up adds no second rollout", async () => {
  const { c, model, worker, run } = await midRun();
  worker.child.kill("SIGSTOP");
  // The last request stays open, so that the run is still there for the late replies.
  const second = await gatedModel(14);
  c.worker(`--base-url ${second.baseUrl}`);
  await until(() => second.requests.length === 15 && c.lines().length === 19);
  model.release();
  worker.child.kill("SIGCONT");
  expect((await run.ended).status).toBe(0);
  c.expectEachOnce(20);
});

test("what workers finish after the coordinator is killed is not paid for twice", async () => {
  const { c, model, run, start } = await midRun();
  run.child.kill("SIGKILL");
  await run.ended;
  model.release();
  await eventually(async () => (await c.redis.llen((await c.redis.keys("*:replies"))[0] ?? "")) === 15);
  expect((await start().ended).status).toBe(0);
  c.expectEachOnce(20);
  expect(model.requests).toHaveLength(20);
});

test("a run that is resumed at once takes over its jobs in flight", async () => {
  const { c, model, run, start } = await midRun();
  run.child.kill("SIGKILL");
  await run.ended;
  const { ended } = start();
  const events = async () => (await c.redis.xrange("bull:gymsmith:events", "-", "+")).flat(2);
  await eventually(async () => (await events()).filter((word) => word === "duplicated").length === 15);
  model.release();
  expect((await ended).status).toBe(0);
  c.expectEachOnce(20);
  expect(model.requests).toHaveLength(20);
});

test.each([
  ["empty", () => []],
  ["with its data", () => ["--appendonly", "yes", "--dir", workspace().path("")]],
])("Redis is killed and comes back %s", async (_, redisArgs) => {
  const { c, model, run } = await midRun({ redisArgs: redisArgs() });
  await c.server.kill();
  model.release();
  await until(() => model.load.now === 0);
  await c.server.start();
  expect(await run.ended).toMatchObject({ status: 0, stderr: expect.stringContaining("out of reach") });
  c.expectEachOnce(20);
});

test("a cap outlives a Redis that comes back empty", async () => {
  const { c, model, run } = await midRun({ flags: "--max-total-tokens 1100" });
  await c.server.kill();
  await c.server.start();
  model.release();
  expect(await run.ended).toMatchObject({ status: 1, stderr: expect.stringContaining("the cap of 1100") });
  expect(model.requests.length).toBeLessThanOrEqual(10 + 3);
});

test("Ctrl-C calls off the episodes in flight, and the run can be finished without Redis", async () => {
  const { c, model, run } = await midRun();
  run.child.kill("SIGINT");
  expect(await run.ended).toMatchObject({ status: 1, stderr: expect.stringContaining("the same command resumes") });
  await eventually(async () => (await c.redis.llen("bull:gymsmith:active")) === 0);
  expect([model.requests.length, await c.redis.llen("bull:gymsmith:wait")]).toEqual([9, 0]);
  model.release();
  const local = await c.cli(`run tasks.jsonl --policy openai:m --samples 2 --base-url ${model.baseUrl} --out out`);
  expect(local.status).toBe(0);
  c.expectEachOnce(20);
});

test("both ends can be stopped while Redis is down", async () => {
  const { c, worker, run } = await midRun();
  await c.server.kill();
  for (const { child } of [worker, run]) child.kill("SIGINT");
  expect(await run.ended).toMatchObject({ status: 1, stderr: expect.stringContaining("the same command resumes") });
  expect((await worker.ended).status).toBe(0);
  c.expectEachOnce(5);
});

test("a full Redis stops the run with the cause", async () => {
  const { c, run } = await midRun();
  await c.redis.config("SET", "maxmemory", "1");
  expect(await run.ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/Redis at .*OOM/) });
  c.expectEachOnce(5);
});

test.each(["worker", "run"])(
  "an episode that awaits its judge is not played again when the %s is stopped",
  async (who) => {
    const c = await cluster({ env: JUDGED, count: 2 });
    const [model, judge] = [
      await chatServer([completion("text")]),
      await gatedModel(0, () => completion('{"grade": 1}')),
    ];
    const start = {
      worker: () => c.worker(`--env env.mjs --base-url ${model.baseUrl} --judge-base-url ${judge.baseUrl}`),
      run: () => c.run("--policy openai:m --judge openai:j"),
    };
    const running = { worker: start.worker(), run: start.run() };
    await until(() => judge.requests.length === 2);
    running[who].child.kill("SIGINT");
    await running[who].ended;
    await eventually(async () => (await c.redis.llen("bull:gymsmith:active")) === 0);
    judge.release();
    running[who] = start[who]();
    expect((await running.run.ended).status).toBe(0);
    c.expectEachOnce(2);
    expect(model.requests).toHaveLength(2);
  },
);

test("an episode that keeps killing its workers is left unscored", async () => {
  const c = await cluster({ count: 1 });
  const { ended } = c.run("--policy reference");
  await eventually(async () => (await c.redis.llen("bull:gymsmith:wait")) === 1);
  // BullMQ's count of stalls, which five real deaths would take a minute to reach.
  await c.redis.hset(`bull:gymsmith:${await c.redis.lindex("bull:gymsmith:wait", 0)}`, "stc", 5);
  c.worker();
  expect((await ended).status).toBe(1);
  expect(c.rollouts()).toMatchObject([{ reward: null, error: "5 workers died or hung during this episode" }]);
});
