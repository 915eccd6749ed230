import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "../../src/core/lists.ts";
import { generate, loadEnvironments, say } from "../../src/index.ts";
import { runEpisode } from "../../src/rollout/episode.ts";
import { counter, doubling, twice, withTasks } from "../support/environments.ts";
import { collect, until } from "../support/tools.ts";
import { calling, eventually, playOut, saying, serving } from "./support.ts";

const servingTasks = async (definition, count = 1, options = {}) => {
  const { env, tasks, task } = await withTasks(definition, count);
  return { task, tasks, ...(await serving({ env, tasks, ...options })) };
};

test("an episode of tool actions has no reward until its end, and counts its turns", async () => {
  const { task, connect } = await servingTasks(counter);
  const session = await connect();
  expect(await session.reset({ task: task.id, episode_id: "first", unknown: 1 })).toEqual({
    observation: { task: task.id, messages: task.prompt, tools: task.tools },
    reward: null,
    done: false,
  });
  expect((await session.step({ type: "list_tools" })).observation.tools).toEqual([
    { name: "add", description: "Adds to the counter.", input_schema: task.tools[0].function.parameters },
  ]);
  expect((await session.step(calling("add", "{not json"))).observation.result).toMatch(/^Error: /);
  expect(await session.step(calling("add", { n: task.secret.target }))).toEqual({
    observation: { tool_name: "add", result: `{"total":${task.secret.target}}`, error: null },
    reward: null,
    done: false,
  });
  expect(await session.step(saying("Done."))).toMatchObject({
    observation: { messages: [], status: "scored", ending: "finished" },
    reward: 1,
    done: true,
  });
  expect((await session.send({ type: "state" })).data).toEqual({ episode_id: "first", step_count: 3 });
});

test("each wrong frame gets its error, and leaves the session and its episode as they were", async () => {
  const { task, connect } = await servingTasks(counter);
  const session = await connect();
  const errorOf = async (frame) => {
    const { type, data } = await session.send(frame);
    return `${type} ${data.code}: ${data.message}`;
  };
  const step = (data) => ({ type: "step", data });
  expect(await errorOf(step(saying("")))).toMatch(/^error SESSION_ERROR: .*reset first/);
  await session.reset({});
  await session.step(calling("add", { n: task.secret.target }));
  const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
  for (const [frame, error] of [
    ["{", /INVALID_JSON/],
    ["null", /VALIDATION_ERROR/],
    [{ type: "setp" }, /UNKNOWN_TYPE.*"step"/],
    [{ type: "step" }, /VALIDATION_ERROR/],
    [step({ type: "dance" }), /VALIDATION_ERROR: field "type"/],
    [step({ type: "message", message: { role: "user", content: "" } }), /field "message.role"/],
    [step({ type: "finish", ending: "fault" }), /field "ending"/],
    [`{"type":"step","data":{"type":"call_tool","tool_name":"add","arguments":${deep}}}`, /nested too deeply/],
    [{ type: "reset", data: { task: "none" } }, /VALIDATION_ERROR: field "task": unknown task "none"/],
    [{ type: "reset", data: { seed: 2 ** 63 } }, /field "seed"/],
    [{ type: "reset", data: { split: "eval" } }, /field "split"/],
    [{ type: "reset", data: { index: 1 } }, /field "index"/],
  ])
    expect(await errorOf(frame)).toMatch(error);
  expect((await session.step(saying("Done."))).reward).toBe(1);
  for (const action of [saying(""), calling("add"), { type: "finish" }])
    expect(await errorOf(step(action))).toMatch(/^error SESSION_ERROR: the episode is over/);
  expect((await session.reset({})).done).toBe(false);
});

test("any frames, sent without waiting, get one reply each and in order", async () => {
  const { connect } = await servingTasks(counter);
  const session = await connect();
  const typed = (type, data) => fc.record({ type: fc.constant(type), data });
  const frame = fc.oneof(
    fc.string(),
    fc.jsonValue(),
    fc.constant({ type: "state" }),
    fc.constantFrom(calling("add"), saying(""), { type: "finish" }).map((data) => ({ type: "step", data })),
    typed("reset", fc.oneof(fc.constant({}), fc.jsonValue())),
    typed("step", fc.record({ type: fc.constantFrom("message", "call_tool"), message: fc.jsonValue() })),
    typed("mcp", fc.jsonValue()),
  );
  const frames = fc.sample(frame, { numRuns: 1000, seed: 1 });
  const marker = (id) => ({ type: "mcp", data: { jsonrpc: "2.0", id, method: "tools/list" } });
  const replies = await Promise.all(frames.flatMap((sent, id) => [session.send(sent), session.send(marker(id))]));
  expect(replies.filter((_, at) => at % 2 === 1).map(({ data }) => data.id)).toEqual([...frames.keys()]);
  expect(replies.filter(({ data }) => data.code === "EXECUTION_ERROR")).toEqual([]);
  expect(replies.some(({ data }) => data.done)).toBe(true);
});

test("a cut-off turn never reaches the environment, and finish scores an episode as it stands", async () => {
  const { task, connect } = await servingTasks(counter);
  const session = await connect();
  const tool_calls = [{ function: { name: "add", arguments: { n: task.secret.target } } }];
  const endOf = async (...actions) => {
    let last = await session.reset({});
    for (const action of actions) last = await session.step(action);
    return [last.done, last.reward, last.observation.ending];
  };
  const right = saying("", { tool_calls });
  expect(await endOf({ ...right, truncated: true })).toEqual([true, 0, "token-limit"]);
  expect(await endOf(saying("", { tool_calls, truncated: true }))).toEqual([true, 0, "token-limit"]);
  expect(await endOf({ type: "finish", ending: "context-limit" })).toEqual([true, 0, "context-limit"]);
  expect(await endOf(right, { type: "finish" })).toEqual([true, 1, "turn-limit"]);
});

test("with text tools, the prompt describes them and calls are read from the text", async () => {
  const { task, connect } = await servingTasks(counter);
  const session = await connect();
  const { messages, tools } = (await session.reset({ task: task.id, tools: "text" })).observation;
  expect(tools).toEqual([]);
  expect(messages).toEqual([{ role: "system", content: expect.stringContaining('"name":"add"') }, ...task.prompt]);
  const call = (n) => `<tool_call>{"name": "add", "arguments": {"n": ${n}}}</tool_call>`;
  const result = (total) => `<tool_response>\n{"total":${total}}\n</tool_response>`;
  expect((await session.step(saying(call(1) + call(task.secret.target - 1)))).observation.messages).toEqual([
    { role: "user", content: `${result(1)}\n${result(task.secret.target)}` },
  ]);
  expect((await session.step(saying("Done."))).reward).toBe(1);
});

test("a fault of the environment is unscored, never a 0", async () => {
  const measures = { broken: () => Promise.reject(new Error("the gauge broke")) };
  const session = await (await servingTasks({ ...counter, measures })).connect();
  await session.reset({});
  expect(await session.step(saying(""))).toMatchObject({
    observation: { status: "unscored", error: "the gauge broke" },
    reward: null,
    done: true,
  });
  const open = () => Promise.reject(new Error("no room"));
  const other = await (await servingTasks({ ...counter, open })).connect();
  expect(await other.reset({})).toMatchObject({ code: "FACTORY_ERROR", message: expect.stringContaining("no room") });
});

test("an endless supply gives the tasks that generate gives, and scores them by their ids", async () => {
  const corpus = { env: "history", seed: 7, level: "1-2" };
  const tasks = await collect(generate({ ...corpus, count: 31 }));
  const { connect, post } = await serving(corpus);
  const session = await connect();
  const { id, prompt, secret } = tasks[30];
  expect((await post("/score", { task: id, response: "" })).body.field).toBe("task");
  expect((await session.reset({ seed: 30 })).observation).toEqual({ task: id, messages: prompt, tools: [] });
  expect((await post("/score", { task: id, response: `Answer: ${secret.answer}` })).body.reward).toBe(1);
  for (const task of tasks.slice(0, 2)) expect((await session.reset({})).observation.task).toBe(task.id);
  expect((await post("/gymsmith/num_tasks", { split: "train" })).status).toBe(501);
  const { body } = await post("/gymsmith/task_range", { split: "train", start: 3, stop: 6 });
  expect(body.tasks.map(({ task }) => task)).toEqual(tasks.slice(3, 6).map(({ id }) => id));
});

test("nothing of the secret or the seed reaches a client, not through the trace or the notes either", async () => {
  const generate = (draw) => ({ ...doubling.generate(draw), tags: { hint: "MARKER" }, secret: "MARKER" });
  const measures = { telling: ({ task }) => ({ value: 0, reason: task.secret, figures: { [task.secret]: 1 } }) };
  const { connect, get, post } = await servingTasks({ ...doubling, generate, measures });
  const session = await connect();
  const seen = [await session.reset({}), await session.send({ type: "state" })];
  for (const path of ["/schema", "/metadata", "/openapi.json"]) seen.push((await get(path)).body);
  for (const route of ["task", "tasks", "task_range"]) {
    const { status, body } = await post(`/test-doubling/${route}`, { split: "train", index: 0 });
    expect(status).toBe(200);
    expect(JSON.stringify(body)).not.toMatch(/"seed"|"index"|"options"/);
    seen.push(body);
  }
  seen.push(await session.step(saying("")));
  expect(seen.at(-1).reward).toBe(0);
  expect(JSON.stringify(seen)).not.toContain("MARKER");
});

test("mechanisms pay what they pay in a run, and the turns' rewards add up to it and follow the regrets", async () => {
  const envs = await loadEnvironments("mechanism");
  const tasks = await collect(generate({ env: "mechanism", count: envs.length }));
  const session = await (await serving({ tasks, turnRewards: true })).connect();
  let blamed = 0;
  for (const [index, task] of tasks.entries()) {
    const env = envs[index];
    for (const script of [env.reference, env.players.random, env.cheats.default]) {
      const local = await runEpisode({ env, task, policy: script(task) });
      const { reward, observation, messages, replies } = await playOut(session, { task: task.id }, script(task));
      expect([reward, messages]).toEqual([local.reward, local.messages]);
      expect(replies.slice(0, -1).filter((reply) => reply.reward !== null || reply.metadata)).toEqual([]);
      const { turnRewards } = observation;
      const { regrets } = local.trace;
      expect(sum(turnRewards)).toBeCloseTo(reward, 9);
      expect(turnRewards).toHaveLength(replies.length - 1);
      for (const [turn, paid] of turnRewards.slice(0, -1).entries()) {
        expect(paid * sum(regrets)).toBeCloseTo((reward - 1) * regrets[turn], 6);
        blamed += Number(paid < 0);
      }
    }
  }
  expect(blamed).toBeGreaterThan(5);
  await session.reset({});
  const { observation, reward } = await session.step({ type: "finish", ending: "token-limit" });
  expect(observation.turnRewards).toEqual([reward]);
});

/** Notes what each episode still holds. A call of `hang` lasts until the episode's signal aborts. */
function holding() {
  const held = { open: 0, hanging: 0 };
  const open = (_, signal) => {
    held.open++;
    return {
      async step({ content }) {
        if (content !== "hang") return { messages: [], done: false };
        held.hanging++;
        await new Promise((resolve) => signal.addEventListener("abort", resolve));
        held.hanging--;
        throw signal.reason;
      },
      evidence: () => 0,
      close: () => void held.open--,
    };
  };
  return { held, definition: { ...counter, open } };
}

test("a reset, a drop, and a drop in the middle of a step each free the episode", async () => {
  const { held, definition } = holding();
  const { connect, metric } = await servingTasks(definition);
  const [waiting, stepping] = [await connect(), await connect()];
  for (const session of [waiting, waiting, stepping]) await session.reset({});
  await until(() => held.open === 2);
  void stepping.step(saying("hang"));
  await until(() => held.hanging === 1);
  for (const { socket } of [waiting, stepping]) socket.terminate();
  await until(() => held.open === 0);
  expect([held.hanging, await metric("gymsmith_sessions")]).toEqual([0, 0]);
});

test("an idle session is closed and freed, but not one that waits for us", async () => {
  const { held, definition } = holding();
  const { connect, post, metric } = await servingTasks(definition, 1, { idle: 1.5 });
  const stepping = await connect();
  void stepping.reset({});
  void stepping.step(saying("hang"));
  const idle = await connect();
  void idle.reset({});
  await post("/mcp", { jsonrpc: "2.0", id: 1, method: "openenv/session/create" });
  expect(await idle.closed).toEqual({ code: 1001, why: "the session was idle for 1.5 s" });
  await eventually(async () => (await metric("gymsmith_sessions")) === 1);
  expect(held).toEqual({ open: 1, hanging: 1 });
});

test("past the limits, a session and a frame are refused at once", async () => {
  const { connect, metric } = await servingTasks(doubling, 1, { maxSessions: 1, maxBytes: 1000 });
  const first = await connect();
  expect((await (await connect()).next()).data.code).toBe("CAPACITY_REACHED");
  void first.step(saying("x".repeat(1000)));
  expect((await first.closed).code).toBe(1009);
  await eventually(async () => (await metric("gymsmith_sessions")) === 0);
  const last = await playOut(await connect(), {}, ({ messages }) => say(twice(messages)));
  expect(last.reward).toBe(1);
});
