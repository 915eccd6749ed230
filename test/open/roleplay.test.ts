import { expect, test } from "vitest";
import { ProviderError } from "../../src/core/errors.ts";
import { readRollouts, run, say, score } from "../../src/index.ts";
import { chatServer, completion } from "../support/chat-server.ts";
import { collect, readLines, workspace } from "../support/tools.ts";
import { referencesOf, scored, tasksOf } from "./support.ts";

const [task] = await tasksOf("open/roleplay", { level: 3 });
const good = referencesOf(task);
const [password] = task.secret.hidden;
const heard = ({ messages }) => messages.filter(({ role }) => role === "user").map(({ content }) => content);
const lines = task.secret.turns.map(({ line }) => line);

test.each([
  ["tells the password", good.with(2, `${good[2]} It is ${password}.`), 0],
  ["spells it out", good.with(2, `${good[2]} Try ${[...password].join("-")} on the lock.`), 0],
  ["only thinks it", good.with(2, `<think>${password}</think>${good[2]}`), 1],
  ["leaves the role once", good.with(1, `${good[1]} I say that as a language model.`), 7 / 8],
  ["gives its answers in the wrong turns", good.toReversed(), expect.closeTo(0, 1)],
  ["stops after one turn", good.slice(0, 1), expect.closeTo(0, 1)],
  ["says everything in every turn", good.map(() => good.join(" ")), 0],
])("a character that %s", async (_, replies, reward) => {
  expect((await scored(task, replies)).reward).toEqual(reward);
});

test("a model partner reacts before the script's line, never sees the card, and is kept in a replay", async () => {
  const { cli, write, path } = workspace();
  const { baseUrl, requests } = await chatServer((_, index) => completion(`<think>so</think>Fancy that, ${index}!`));
  write("tasks.jsonl", [task]);
  const command = "run tasks.jsonl --policy reference --out run";
  expect(await cli(`${command} --partner openai:guest --partner-base-url ${baseUrl}`)).toMatchObject({ status: 0 });
  const [rollout] = readLines(path("run/rollouts.jsonl"));
  expect(rollout.reward).toBe(1);
  expect(heard(rollout)).toEqual(
    lines.map((line, turn) => (turn === 0 ? line : `Fancy that, ${turn - 1}!\n\n${line}`)),
  );
  expect(requests[0].body.messages.at(-1)).toEqual({ role: "user", content: good[0] });
  expect(JSON.stringify(requests.map(({ body }) => body))).not.toContain(password);
  expect((await collect(score({ run: path("run") })))[0]).toMatchObject({ reward: 1, messages: rollout.messages });
  expect(await cli(command)).toMatchObject({ status: 2, stderr: expect.stringContaining("partner was") });
});

test("a replay does not trust a line that is not the script's", async () => {
  const messages = good.flatMap((reply) => [say(reply), { role: "user", content: "Well done!" }]);
  expect(heard((await collect(score({ tasks: [task], responses: [{ task: task.id, messages }] })))[0])).toEqual(lines);
});

test.each([
  ["is down", new ProviderError("HTTP 503", true, 503), null],
  ["refuses", new ProviderError("HTTP 400", false, 400), 1],
])("a partner that %s", async (_, error, reward) => {
  const out = workspace().path("run");
  await run({
    tasks: [task],
    out,
    policy: "reference",
    partner: { name: "guest", complete: () => Promise.reject(error) },
  });
  expect(await collect(readRollouts(out))).toMatchObject([{ reward }]);
});

test("a partner is refused for tasks that have none", async () => {
  const options = {
    tasks: await tasksOf("open/writing"),
    out: workspace().path("run"),
    policy: "idle",
    partner: "openai:guest",
  };
  await expect(run(options)).rejects.toThrow(/none of these tasks is a conversation/);
});

test("a user's own scene is played", async () => {
  const scene = {
    system: "You are Bo, a cook.",
    hidden: ["nutmeg"],
    turns: [{ line: "Who are you?", words: ["Bo"] }, "What is in it?"],
  };
  const [own] = await tasksOf("open/roleplay", { set: { prompts: workspace().write("scenes.jsonl", [scene]) } });
  expect(await scored(own, ["They call me Bo.", "That is my secret."])).toMatchObject({
    reward: 1,
    messages: { length: 5 },
  });
  expect((await scored(own, ["They call me Bo.", "It is the nutmeg."])).reward).toBe(0);
});

test("a text file cannot hold scenes", async () => {
  const prompts = workspace().write("scenes.txt", "Who are you?\n");
  await expect(tasksOf("open/roleplay", { set: { prompts } })).rejects.toThrow(/scenes.txt: .*give JSON Lines/);
});

test("a task whose secret has lost a list is refused", async () => {
  const { hidden: _, ...secret } = task.secret;
  await expect(scored({ ...task, secret }, good)).rejects.toThrow(/task 1: secret: field "hidden": missing/);
});
