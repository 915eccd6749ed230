import { describe, expect, test } from "vitest";
import { ContextLimitError } from "../../src/core/errors.ts";
import { InputError, say } from "../../src/index.ts";
import { replayEpisode, runEpisode } from "../../src/rollout/episode.ts";
import { adding, counter, doubling, withTasks } from "../support/environments.ts";

const scripted =
  (...turns) =>
  () => {
    const turn = turns.shift() ?? say("Done.");
    if (turn instanceof Error) throw turn;
    return turn;
  };
const call = (id, name, args) => ({ id, type: "function", function: { name, arguments: args } });
const toolReplies = ({ messages }) => messages.filter(({ role }) => role === "tool");

describe("a malformed call", () => {
  test.each([
    ["add", '{"n":'],
    ["add", "[1]"],
    ["add", "null"],
    ["add", JSON.stringify('{"n":1}')],
    ["add", '{"n":"1"}'],
    ["add", '{"n":1.5}'],
    ["add", `{"n":1,"deep":${"[".repeat(6000)}${"]".repeat(6000)}}`],
    ["ad", '{"n":1}'],
    ["constructor", "{}"],
    ["x".repeat(1e5), "{}"],
  ])("%# gets a short error under its id, changes nothing, and cancels no other call", async (name, args) => {
    const { env, task } = await withTasks(counter);
    const turn = { ...say(""), tool_calls: [call("bad", name, args), ...adding(task.secret.target).tool_calls] };
    const rollout = await runEpisode({ env, task, policy: scripted(turn) });
    expect(rollout).toMatchObject({ status: "scored", reward: 1, ending: "finished" });
    expect(toolReplies(rollout)[0]).toMatchObject({
      tool_call_id: "bad",
      content: expect.stringMatching(/^Error: .{1,400}$/),
    });
  });

  test("is not one with empty arguments, which mean none", async () => {
    const { env, task } = await withTasks(counter);
    const rollout = await runEpisode({
      env,
      task,
      policy: scripted({ ...say(""), tool_calls: [call("a", "add", "")] }),
    });
    expect(toolReplies(rollout)[0].content).toBe('{"total":1}');
  });
});

describe("a limit is an outcome", () => {
  test("a call that the token limit cut off does not run", async () => {
    const { env, task } = await withTasks(counter);
    const rollout = await runEpisode({
      env,
      task,
      policy: scripted({ ...adding(task.secret.target), truncated: true }),
    });
    expect(rollout).toMatchObject({ status: "scored", reward: 0, ending: "token-limit" });
    expect(toolReplies(rollout)).toEqual([]);
  });

  test("an answer that may have been cut in the middle earns nothing", async () => {
    const { env, task } = await withTasks(doubling);
    const policy = scripted({ ...say(`Answer: ${task.secret.answer}`), truncated: true });
    expect(await runEpisode({ env, task, policy })).toMatchObject({ reward: 0, ending: "token-limit" });
  });

  test("an endless loop is scored, never dropped", async () => {
    const { env, task } = await withTasks(counter);
    const rollout = await runEpisode({ env, task, policy: () => adding(1) });
    expect(rollout).toMatchObject({ status: "scored", reward: 0, ending: "turn-limit" });
    expect(toolReplies(rollout)).toHaveLength(4);
  });

  test("work that was done before the window filled keeps its reward, also when replayed", async () => {
    const { env, task } = await withTasks(counter);
    const rollout = await runEpisode({
      env,
      task,
      policy: scripted(adding(task.secret.target), new ContextLimitError("full")),
    });
    expect(rollout).toMatchObject({ reward: 1, ending: "context-limit" });
    expect(await replayEpisode({ env, task }, rollout)).toEqual(rollout);
  });

  test("but a first prompt that does not fit is an error of the set-up", async () => {
    const { env, task } = await withTasks(counter);
    await expect(runEpisode({ env, task, policy: scripted(new ContextLimitError("full")) })).rejects.toThrow(
      InputError,
    );
  });
});

describe("a fault of ours is unscored, never 0, and the episode is closed", () => {
  const broken = () => {
    throw new Error("lost");
  };
  test.each([
    ["the provider", {}, broken, "fault"],
    ["the environment", { step: broken }, () => say(""), "fault"],
    ["the evidence", { evidence: broken }, () => say(""), "finished"],
  ])("%s", async (_, parts, policy, ending) => {
    let closed = 0;
    const { env, task } = await withTasks({
      ...counter,
      open: () => ({ ...counter.open(), ...parts, close: () => void closed++ }),
    });
    expect(await runEpisode({ env, task, policy })).toMatchObject({
      status: "unscored",
      reward: null,
      error: "lost",
      ending,
    });
    expect(closed).toBe(1);
  });
});

test("a policy sees the messages and the tools, and nothing of the secret", async () => {
  const { env, task } = await withTasks(counter);
  const views = [];
  await runEpisode({
    env,
    task: { ...task, secret: { ...task.secret, key: "MARKER" } },
    policy: (view) => views.push(view) && adding(1),
  });
  expect(Object.keys(views[0])).toEqual(["messages", "tools", "signal"]);
  expect(JSON.stringify(views)).not.toMatch(new RegExp(`MARKER|${task.id}`));
});

test("reasoning is stored, and never scored", async () => {
  const { env, task } = await withTasks(doubling);
  const reasoning = `Answer: ${task.secret.answer}`;
  const rollout = await runEpisode({ env, task, policy: () => ({ ...say(""), reasoning }) });
  expect(rollout).toMatchObject({
    reward: 0,
    notes: { answer: { cause: "no-answer" } },
    messages: [{}, { reasoning }],
  });
});

test("a replay does not believe the tool results of a transcript", async () => {
  const { env, task } = await withTasks(counter);
  const forged = { role: "tool", tool_call_id: "call_1", content: JSON.stringify({ total: task.secret.target }) };
  const rollout = await replayEpisode({ env, task }, { messages: [adding(1), forged, say("Done.")] });
  expect(rollout.reward).toBe(0);
  expect(toolReplies(rollout)[0].content).toBe('{"total":1}');
});
