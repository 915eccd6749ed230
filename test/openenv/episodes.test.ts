import { afterAll, beforeAll, expect, test } from "vitest";
import { generate, InputError, loadEnvironments, say } from "../../src/index.ts";
import { replayEpisode, runEpisode } from "../../src/rollout/episode.ts";
import { collect } from "../support/tools.ts";
import { act, calling, relayTo, startServers } from "./support.ts";

const servers = {};
beforeAll(async () => void Object.assign(servers, await startServers()));
afterAll(() => servers.stop());

/** Plays `turns`, and then says nothing. A turn may be a function of the messages. */
async function play(spec, set, ...turns) {
  const [env] = await loadEnvironments(spec);
  const [task] = await collect(generate({ env, count: 1, set }));
  const policy = async ({ messages }) => {
    const turn = turns.shift() ?? say("");
    return typeof turn === "function" ? turn(messages) : turn;
  };
  const rollout = await runEpisode({ env, task, policy });
  const replies = rollout.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  return { ...rollout, env, task, replies };
}

const observed = (message) => JSON.parse(message.content.split("\n").at(-1));
const paying = (...rewards) =>
  act(...rewards.map((reward, index) => ({ answer: "", reward, done: index === rewards.length - 1 })));
const doubling = (messages) =>
  act({ answer: `${2 * observed(messages.findLast(({ role }) => role === "user")).shown}` });

test("a plain action is one tool, whose schema needs no $ref", async () => {
  const walk = (messages) => act(...Array(observed(messages[1]).shown.door + 1).fill({ way: "right" }));
  const { task, reward, replies, ending } = await play(servers.corridor, { range: "-1..1" }, walk);
  const [{ function: tool }] = task.tools;
  expect(tool).toMatchObject({ name: "act", description: "Takes one pace." });
  expect(tool.parameters.properties).toEqual({ way: { enum: ["left", "right"], title: "Way", type: "string" } });
  const { door } = observed(task.prompt[1]).shown;
  expect(reward).toBeCloseTo((1 - 0.1 * (door - 1) + 1) / 2);
  expect([ending, replies[0], replies.at(-1)]).toEqual([
    "finished",
    '{"shown":{"place":1}}',
    "Error: the episode is over",
  ]);
});

test("MCP tools are listed and called, and a bad call is the policy's to mend", async () => {
  const fill = (messages) => calling("pour", { amount: observed(messages[1]).metadata.mark });
  const turns = [calling("pour", { amount: "much" }), calling("spill", {}), fill, calling("seal", {})];
  const { task, reward, replies, trace } = await play(servers.jar, {}, ...turns);
  expect(task.tools.map((tool) => tool.function.name)).toEqual(["pour", "seal", "weigh"]);
  expect(replies).toEqual([
    expect.stringMatching(/^Error: .*valid integer/s),
    expect.stringContaining('unknown tool "spill"'),
    expect.stringMatching(/^level \d+$/),
    "sealed",
  ]);
  expect([reward, trace.steps, trace.refused]).toEqual([1, 2, 2]);
  expect((await play(servers.jar, {}, calling("seal", {}))).reward).toBe(0);
});

test.each([
  [{}, [0.25, null, 0.5], 0.75],
  [{}, [0.25, null], 0.25],
  [{}, [true], 1],
  [{}, [false], 0],
  [{}, Array(10).fill(0.1), 1],
  [{ range: "-10..10" }, [-10, 5], 0.25],
  [{ range: "1..5" }, [2], 0.25],
  [{ range: "0..100", return: "last" }, [90, 40, null], 0.4],
  [{ unrewarded: "zero", range: "-1..1" }, [null], 0],
])("with %j, the rewards %j are worth %d, and that of the reset nothing", async (set, rewards, worth) => {
  const { status, reward } = await play(servers.puppet, set, paying(...rewards));
  expect([status, reward]).toEqual(["scored", expect.closeTo(worth, 12)]);
});

test("an end with no reward is no 0", async () => {
  expect(await play(servers.puppet, {}, paying(null))).toMatchObject({
    reward: null,
    error: expect.stringContaining("no reward"),
  });
});

test.each([[[1.5]], [[-0.01]], [[1, 1]]])("a return outside the range is an error: %j", async (rewards) => {
  const error = await play(servers.puppet, {}, paying(...rewards)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/outside the range 0\.\.1.*--set range=/);
});

test("leaving off keeps what was earned, but is no way around penalties", async () => {
  expect((await play(servers.puppet, {}, act({ answer: "", reward: 0.5 }))).reward).toBe(0.5);
  const set = { range: "-1..1", steps: 3 };
  const left = act({ way: "left" });
  expect(await play(servers.corridor, set)).toMatchObject({ reward: 0, notes: { reward: { cause: "no-step" } } });
  expect(await play(servers.corridor, set, left)).toMatchObject({
    reward: 0,
    notes: { reward: { cause: "left-off" } },
  });
  expect((await play(servers.corridor, set, left, ...Array(9).fill(act({ way: "up" })))).reward).toBe(0);
  const crowded = await play(servers.corridor, set, act(...Array(9).fill({ way: "left" })));
  expect(crowded).toMatchObject({ reward: expect.closeTo(0.35), ending: "turn-limit", trace: { steps: 3 } });
});

test("an action that is malformed, refused or too long, or that raises, costs a turn and no more", async () => {
  const raw = (text) => ({
    ...say(""),
    tool_calls: [{ id: "1", type: "function", function: { name: "act", arguments: text } }],
  });
  const { reward, replies } = await play(
    servers.puppet,
    {},
    raw('{"answer": "1"}, "type": "reset"'),
    act({ answer: 7 }),
    act({ answer: "x".repeat(2e7) }),
    act({ answer: "", trick: "raise" }),
    doubling,
  );
  expect(replies.slice(0, 4)).toEqual([
    "Error: the arguments must be one JSON object",
    "Error: answer: Input should be a valid string",
    expect.stringContaining("Error: the arguments may have"),
    "Error: 'no such thing'",
  ]);
  expect(reward).toBe(1);
});

test.each([
  ["a custom validator", { answer: "", trick: "forbidden" }],
  ["a lone surrogate", { answer: "", other: "\ud800" }],
])("an action that costs the session is scored: %s", async (_, action) => {
  expect(await play(servers.puppet, {}, act(action))).toMatchObject({
    reward: 0,
    notes: { reward: { cause: "broke-session" } },
  });
});

test("a lost connection and a silent server are unscored", async () => {
  const relay = await relayTo(servers.puppet);
  const cutting = (messages) => relay.cut() && doubling(messages);
  expect(await play(relay.spec, {}, cutting)).toMatchObject({
    reward: null,
    ending: "fault",
    error: expect.stringContaining("no reply from"),
  });
  const [env] = await loadEnvironments(servers.puppet);
  const [task] = await collect(generate({ env, count: 1 }));
  task.secret.rules.timeout = 1;
  const silent = await runEpisode({ env, task, policy: () => act({ answer: "1", trick: "sleep" }) });
  expect(silent).toMatchObject({ reward: null, error: expect.stringContaining("silence for 1 s") });
});

test("where a seed is ignored, no action is taken on an observation that is not the episode's", async () => {
  const { reward, replies, trace } = await play(servers.puppet, { reset: '{"flaw": "unseeded"}' }, doubling, doubling);
  expect([replies[0], reward, trace.reopened]).toEqual(["Error: nothing was done", 1, 1]);
});

test("a hidden field is neither shown nor compared", async () => {
  const set = { reset: '{"flaw": "clock"}', hide: "now", instructions: "Double it." };
  const { task, reward, trace } = await play(servers.puppet, set, doubling);
  expect(task.prompt.map(({ content }) => content)).toEqual([
    expect.stringContaining("Double it."),
    expect.stringMatching(/^{"shown":\d+}$/),
  ]);
  expect([reward, trace.reopened]).toEqual([1, 0]);
});

test("a field is hidden in a tool's result too, which comes as text", async () => {
  const turns = () => [calling("weigh", {}), calling("pour", { amount: 1 })];
  expect((await play(servers.jar, {}, ...turns())).replies[0]).toContain('"mark"');
  expect((await play(servers.jar, { hide: "mark" }, ...turns())).replies).toEqual(['{"level":0,"jar":{}}', "level 1"]);
});

test("a replay that the server does not repeat is unscored, and not a 0", async () => {
  const unrepeated = { reward: null, ending: "fault", error: expect.stringContaining("cannot be scored again") };
  const unseeded = await play(servers.puppet, { reset: '{"flaw": "unseeded"}' }, doubling, doubling);
  expect(await replayEpisode(unseeded, unseeded)).toMatchObject(unrepeated);
  const { env, task, messages } = await play(servers.puppet, {}, act({ answer: "" }), doubling);
  expect(
    (await replayEpisode({ env, task }, { messages: messages.filter(({ role }) => role !== "tool") })).reward,
  ).toBe(1);
  messages[3].content = "another observation";
  expect(await replayEpisode({ env, task }, { messages })).toMatchObject(unrepeated);
});
