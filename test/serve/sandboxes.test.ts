import { expect, test } from "vitest";
import { generate, loadEnvironments } from "../../src/index.ts";
import { collect } from "../support/tools.ts";
import { calling, eventually, playOut, saying, serving } from "./support.ts";

async function servingCourseware(options) {
  const envs = await loadEnvironments("courseware/slide,courseware/page");
  const tasks = await collect(generate({ env: envs, count: 2 }));
  const lessons = tasks.map((task, index) => ({ task: task.id, reference: envs[index].reference(task) }));
  return { lessons, ...(await serving({ tasks, ...options })) };
}

test("slides and pages are scored by both ways in", async () => {
  const { lessons, connect, post } = await servingCourseware();
  for (const { task, reference } of lessons) {
    const { reward, messages } = await playOut(await connect(), { task }, reference);
    const { body } = await post("/score", [
      { task, messages },
      { task, response: "Here it is." },
    ]);
    expect([reward, ...body.map((rollout) => rollout.reward)]).toEqual([1, 1, 0]);
  }
});

test("pages that hang fill their own queue and no other, and leave it when their sessions drop", async () => {
  const { lessons, connect, post, metric } = await servingCourseware({ jobs: 1, maxQueue: 2 });
  const [slide, page] = lessons;
  const queueIs = (length) => eventually(async () => (await metric("gymsmith_scoring_queue")) === length);
  const scoreOf = async ({ task, reference }) => post("/score", { task, response: (await reference()).content });
  const sessions = [await connect(), await connect()];
  for (const [index, session] of sessions.entries()) {
    await session.reset({ task: page.task });
    void session.step(saying(`<html><p>${index}</p><script>for (;;);</script></html>`));
    await queueIs(index + 1);
  }
  const refused = await scoreOf(page);
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
  for (const { socket } of sessions) socket.terminate();
  expect((await scoreOf(slide)).body.reward).toBe(1);
  await queueIs(0);
  expect((await scoreOf(page)).body.reward).toBe(1);
  expect(await metric("gymsmith_sessions")).toBe(0);
});

test("a session that drops frees the sandbox that its script holds or waits for", async () => {
  const { connect, metric } = await serving({ env: "mechanism/knapsack", set: { code: "true" }, threads: 0 });
  // Left to their time limit, so many would hold the pool for longer than a test may take.
  const sessions = await Promise.all(Array.from({ length: 16 }, () => connect()));
  for (const session of sessions) await session.reset({ seed: 0 });
  for (const session of sessions)
    void session.step(calling("run_code", { code: "const a = new Float64Array(1e6); for (;;) a.sort()" }));
  await eventually(async () => (await metric("gymsmith_frames_total")) === 2 * sessions.length);
  for (const { socket } of sessions) socket.terminate();
  const next = await connect();
  await next.reset({ seed: 0 });
  expect((await next.step(calling("run_code", { code: "6 * 7" }))).observation.result).toContain('"output":"42"');
  await eventually(async () => (await metric("gymsmith_rollouts_total")) === sessions.length);
});
