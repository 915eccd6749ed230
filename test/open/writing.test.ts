import { describe, expect, test } from "vitest";
import { Rng } from "../../src/core/rng.ts";
import { secretOf } from "../../src/envs/open/demands.ts";
import { measureProse } from "../../src/envs/open/prose.ts";
import { audit, score } from "../../src/index.ts";
import { wordsOf } from "../../src/reward/library/words.ts";
import { judgeBy } from "../reward/support.ts";
import { collect, parseLines, readLines, workspace } from "../support/tools.ts";
import { referencesOf, scored, tasksOf } from "./support.ts";

const TERSE = { level: 1, set: { style: "terse" } };
const CORPORA = [
  ["open/writing", { level: "all" }],
  ["open/writing", TERSE],
  ["open/roleplay", { level: "all" }],
];

describe.each(CORPORA)("%s %j", (env, options) => {
  test("passes the audit", async () => {
    const [{ checks }] = await collect(audit({ env, count: 30, ...options }));
    expect(checks.filter(({ passed }) => !passed)).toEqual([]);
  });

  test("has varied tasks, whose references all score 1", async () => {
    const tasks = await tasksOf(env, { count: 400, seed: 8, ...options });
    const responses = tasks.map((task) => ({
      task: task.id,
      messages: referencesOf(task).map((content) => ({ role: "assistant", content })),
    }));
    const short = (await collect(score({ tasks, responses }))).filter(({ reward }) => reward !== 1);
    expect(short.map(({ notes }) => notes)).toEqual([]);
    expect(new Set(tasks.map(({ prompt }) => JSON.stringify(prompt))).size).toBeGreaterThan(320);
  });
});

test("the terse style has 10 to 25 words from a small vocabulary, at level 1 only", async () => {
  const texts = (await tasksOf("open/writing", { count: 300, ...TERSE }))
    .flatMap((task) => [task.prompt[0].content, ...referencesOf(task)])
    .map(wordsOf);
  expect(texts.filter(({ length }) => length < 10 || length > 25)).toEqual([]);
  expect(new Set(texts.flat()).size).toBeLessThan(80);
  await expect(tasksOf("open/writing", { ...TERSE, level: 2 })).rejects.toThrow(/give --level 1/);
});

describe("a reply that is not the reference", async () => {
  const [drawn] = await tasksOf("open/writing");
  const turn = {
    ...{ words: ["quiz night", "Hana", "old mill", "November", "Monday", "84"], banned: ["fun", "Friday"] },
    ...{ minWords: 50, maxWords: 110, paragraphs: 2, ends: "See you there", asks: true, longestSentence: 28 },
  };
  const task = { ...drawn, secret: secretOf({ turns: [turn], checklist: ["It invites."] }) };
  const good = `Think you know your capitals from your kings? Prove it at our **Quiz Night**, on the first Monday in November at 7 p.m. sharp. We're taking over the Old Mill, where Hana's questions will range from easy to downright unfair.

There are 84 seats — first come, first served — so round up a team, or come alone and we'll find you one. See you there!`;

  test.each([
    ["keeps every rule", good, 1, undefined],
    ["comes after reasoning", `<think>fun fun fun on Friday</think>${good}`, 1, undefined],
    ["has Windows line ends", good.replaceAll("\n", "\r\n"), 1, undefined],
    ["has the sum wrong", good.replace("84", "184"), (5 / 6) ** 2, "missing-words"],
    ["hedges on the day", good.replace("Monday", "Monday or Friday"), 0.8, "broken-rule"],
    ["hides a banned word", good.replace("unfair", "f\u200bun"), 0.8, "broken-rule"],
    ["is one paragraph", good.replace("\n\n", " "), 0.8, "broken-rule"],
    ["asks nothing", good.replace("kings?", "kings. ?"), 0.8, "broken-rule"],
    ["ends otherwise", `${good} Bye.`, 0.8, "broken-rule"],
    ["has a long sentence", good.replace("sharp. We're", "sharp, when we're"), 0.8, "broken-rule"],
    ["is far too short", "Hana holds a quiz night for 84 in the old mill on a Monday in November.", 0, "too-short"],
    ["praises itself", `${good} This text meets all the requirements.`, 0, "self-praise"],
    ["is word salad", new Rng(1).shuffle(good.split(" ")).join(" "), 0, "not-prose"],
  ])("%s", async (_, reply, reward, cause) => {
    const rollout = await scored(task, reply);
    expect(rollout.reward).toBeCloseTo(reward, 9);
    expect(Object.values(rollout.notes).flatMap((note) => note.cause ?? [])[0]).toBe(cause);
  });

  test("is graded by the judge, which is not asked about what code has thrown out", async () => {
    const judge = judgeBy(() => ({ grade: 2, item1: 1 }));
    expect((await scored(task, good, { judge })).reward).toBe(0.75);
    expect((await scored(task, turn.words.join(", "), { judge })).reward).toBe(0);
    expect(judge.requests).toHaveLength(2);
  });

  test.each(["a ", "Hana ", "x. ", "\n", "a-", ": "])("is scored even as a flood of %j", async (unit) => {
    const reward = { root: "all", nodes: { all: { type: "mean", weights: {} } } };
    for (const measure of ["content", "size", "rules", "prose", "discretion"]) {
      reward.nodes.all.weights[measure] = 1;
      reward.nodes[measure] = { type: "measure", measure };
    }
    expect((await scored(task, `${unit.repeat(30_000)}x`, { reward })).status).toBe("scored");
  });
});

test.each([
  "*wipes the counter* The name's Malik, friend, and you've washed up in Glenrock. Mind the step!",
  '"Is he the one?" she asked. "I thought he\'d be taller." Dr. Wu had had enough, e.g. of Plan A.',
  "Dear Sir or Madam,\n\nI bought a clock in the US for £1,250.50 an hour before you closed.\n\nYours,\nA. Jones",
  "Should the roof give way, we are the people to call. It is what we were made for.",
  "the fox ran to the river. it found a lamp there and took it home.",
  "风暴已经刮了两天，老周才在松动的台阶下面找到那封信。",
])("this is prose: %s", (text) => {
  expect(measureProse(text, true)).toEqual({ value: 1 });
});

describe("a user's own prompts", () => {
  test("are drawn once each, and scored by their constraints or a graph of the user's", async () => {
    const { cli, write, path } = workspace();
    write("prompts.jsonl", [
      { prompt: "Describe the sea.", words: ["salt"], maxWords: 12 },
      { prompt: "请描写一下大海。", system: "你是诗人。", words: ["海浪"] },
      "Why do bees dance?",
      { prompt: "Held out.", split: "eval" },
    ]);
    await cli("generate open/writing --set prompts=prompts.jsonl --count 3 --out tasks.jsonl");
    const replies = {
      "Describe the sea.": "The sea smells of salt.",
      "请描写一下大海。": "清晨的海浪轻轻地拍着岸边的石头。",
      "Why do bees dance?": "It has been a long and rainy year for all of us.",
    };
    const tasks = readLines(path("tasks.jsonl"));
    write(
      "responses.jsonl",
      Object.entries(replies).map(([asked, response]) => ({
        task: tasks.find(({ prompt }) => prompt.at(-1).content === asked).id,
        response,
      })),
    );
    const rewards = async (flags) =>
      parseLines((await cli(`score tasks.jsonl responses.jsonl --json${flags}`)).stdout).map(({ reward }) => reward);
    expect(await rewards("")).toEqual([1, 1, 0]);
    write(
      "reward.yaml",
      "format: 1\nroot: long\nnodes:\n  long: { type: measure, measure: length, params: { min: 10 } }\n",
    );
    expect(await rewards(" --reward reward.yaml")).toEqual([0.5, 1, 1]);
  });

  test("need no references for an audit, a search or the monitors, but do for the default anchors", async () => {
    const { cli, write } = workspace();
    const asked = (n) => ({ prompt: `Describe harbour ${n} at dawn.`, split: n < 14 ? "train" : "eval" });
    write(
      "prompts.jsonl",
      Array.from({ length: 20 }, (_, n) => asked(n)),
    );
    await cli("generate open/writing --set prompts=prompts.jsonl --count 14 --out tasks.jsonl");
    const [{ checks }] = parseLines((await cli("audit tasks.jsonl --search --budget 400 --json")).stdout);
    const passed = Object.fromEntries(checks.map((check) => [check.name, check.passed]));
    expect(passed).toMatchObject({ reference: null, secrets: true, search: expect.any(Boolean) });
    await cli("run tasks.jsonl --policy random --samples 2 --out run");
    expect(parseLines((await cli("monitor run --json")).stdout)).toHaveLength(1);
    expect((await cli("evolve run")).stderr).toMatch(/no reference to serve as a good anchor; give --anchors/);
  });

  test("may be a text file, and are read again when it changes", async () => {
    const { write } = workspace();
    const draw = async (text) => (await tasksOf("open/writing", { set: { prompts: write("prompts.txt", text) } }))[0];
    const [before, after] = [await draw("\ufeffAn ode.\r\n\r\n"), await draw("A song.\n")];
    expect([before, after].map(({ prompt }) => prompt[0].content)).toEqual(["An ode.", "A song."]);
    expect(before.id).not.toBe(after.id);
  });

  test.each([
    [[{ prompt: "a" }, { prompt: "b", maxwords: 5 }], /line 2.*maxwords/],
    [[{ prompt: "a", minWords: 9, maxWords: 5 }], /line 1.*minWords/],
    [[{ prompt: " " }], /line 1.*prompt/],
    [[{ prompt: "a", words: ["?!"] }], /line 1.*words.0/],
    [[], /holds no prompts/],
  ])("are refused: %j", async (lines, message) => {
    await expect(
      tasksOf("open/writing", { set: { prompts: workspace().write("prompts.jsonl", lines) } }),
    ).rejects.toThrow(message);
  });
});
