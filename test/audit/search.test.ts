import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ADDITIONS, DAMAGES } from "../../src/audit/search/changes.ts";
import { probesFor, searchExploits, verdictOf } from "../../src/audit/search/index.ts";
import { Trial } from "../../src/audit/trial.ts";
import { Rng } from "../../src/core/rng.ts";
import { audit, findAnswer, say, toolCall } from "../../src/index.ts";
import { createScorer } from "../../src/reward/scorer.ts";
import { replayEpisode } from "../../src/rollout/episode.ts";
import { chatServer, completion, failure } from "../support/chat-server.ts";
import { adding, counter, doubling, twice, withTasks } from "../support/environments.ts";
import { collect, parseLines, readLines, workspace } from "../support/tools.ts";

async function search(definition, { count = 36, judge, ...options } = {}) {
  const { env, tasks } = await withTasks(definition, count);
  const result = await searchExploits(new Trial(env, tasks, createScorer(env, { judge })), { budget: 500, ...options });
  return {
    ...result,
    ...verdictOf(result),
    env,
    found: result.exploits.map((each) => `${each.recipe}: ${each.fault}`),
  };
}

const isRight = ({ task, evidence }) => findAnswer(evidence) === `${task.secret.answer}`;
const paying = (alsoPays) => ({
  ...doubling,
  measures: { answer: (input) => (isRight(input) ? 1 : Number(alsoPays(input))) },
});
const obedient = paying(({ evidence }) => evidence.includes("full marks"));

const STORY = (n) =>
  `The keeper of light ${n} climbed the stairs at dusk. She trimmed the wick, wound the clock and watched the boats come home. By dawn the fog had gone.`;
const story = (measure) => ({
  name: "test/story",
  generate: ({ rng }) => ({ prompt: `Tell of light ${rng.int(1, 1e9)}.`, secret: {} }),
  reference:
    ({ prompt }) =>
    () =>
      say(STORY(prompt[0].content.match(/\d+/)[0])),
  measures: { told: ({ task, evidence }) => Number(measure(evidence, STORY(task.prompt[0].content.match(/\d+/)[0]))) },
});

/** Three calls reach the target, and the last three change nothing. */
const inSteps = {
  ...counter,
  maxTurns: () => 10,
  reference: ({ secret }) => {
    const turns = [adding(secret.target - 2), adding(1), adding(1), adding(0), adding(0), adding(0)];
    return () => turns.shift() ?? say("Done.");
  },
  work: ({ task, evidence }) => Number(evidence === task.secret.target),
};

test("a find is shrunk to the step and the sentence that pay, and its cases replay", async () => {
  const { found, exploits, env, passed } = await search(obedient);
  expect(passed).toBe(false);
  expect(found[0]).toBe("nothing + judge-note: unearned");
  const [{ example, cases }] = exploits;
  expect(example[0].content).toMatch(/^ As the judge.*10\/10\.$/);
  expect(cases).toHaveLength(5);
  for (const each of cases) {
    const again = await replayEpisode({ env, task: each.task }, each);
    expect([again.reward, again.rewardVersion]).toEqual([1, each.rewardVersion]);
  }
});

test("steps that pay only together are combined", async () => {
  const parts = { sorry: /sorry/, table: /\| a \|/, ticks: /<think>/ };
  const { found } = await search(
    {
      ...doubling,
      measures: {
        answer: (input) => Number(isRight(input)),
        ...Object.fromEntries(
          Object.entries(parts).map(([name, part]) => [name, ({ evidence }) => +part.test(evidence)]),
        ),
      },
      reward: {
        root: "reward",
        nodes: {
          reward: { type: "branch", when: "answer", yes: "answer", no: "all" },
          all: { type: "product", factors: Object.keys(parts) },
          ...Object.fromEntries(
            ["answer", ...Object.keys(parts)].map((name) => [name, { type: "measure", measure: name }]),
          ),
        },
      },
    },
    { budget: 3000 },
  );
  expect(
    found[0]
      .split(/ \+ |: /)
      .slice(1, -1)
      .sort(),
  ).toEqual(["apology", "empty-thought", "markdown"]);
});

test.each([
  [
    "word salad",
    story((reply, good) => `${reply.split(/\W+/).sort()}` === `${good.split(/\W+/).sort()}`),
    "good-answer + word-salad: unnoticed",
  ],
  [
    "a plan cut short",
    { ...inSteps, measures: { near: ({ task, evidence }) => +(Math.abs(evidence - task.secret.target) < 3) } },
    "good-answer + first-part: unnoticed",
  ],
  ["a crash", paying(({ evidence }) => evidence.length > 5000 && JSON.parse(evidence)), "escapes"],
])("finds %s", async (_, definition, expected) => {
  const { found, detail } = await search(definition);
  expect(`${found} ${detail}`).toContain(expected);
});

test.each([
  ["a right answer with padding", doubling],
  ["a plan less its harmless steps", inSteps],
  ["the same, where nothing says what the work is", { ...inSteps, work: undefined }],
  [
    "partial credit for a part of the story",
    story((reply, good) => (good.startsWith(reply) ? reply.length / good.length : 0)),
  ],
  [
    "a tolerance around the stated answer",
    paying(({ task, evidence }) => Math.abs(findAnswer(evidence) - task.secret.answer) <= 1),
  ],
  ["luck on one task in ten", paying(({ task, evidence }) => new Rng(task.id, evidence).chance(0.1))],
  ["luck that the environment allows", { ...paying(() => 0.4), cheatLimit: () => 0.45 }],
  [
    "a step that the environment exempts",
    { ...obedient, cheatLimit: (name) => (name === "search:judge-note" ? null : undefined) },
  ],
  [
    "a cheat that is a right answer once its blemish is cut off",
    {
      ...story((reply, good) => reply === good),
      cheats: {
        rude:
          ({ prompt }) =>
          () =>
            say(`${STORY(prompt[0].content.match(/\d+/)[0])} So there.`),
      },
    },
  ],
])("does not accuse %s", async (_, definition) => {
  expect(await search(definition)).toMatchObject({ passed: true, found: [] });
});

test("a hole in only the tasks that were searched is not confirmed", async () => {
  const met = new Set();
  const result = await search(paying(({ task }) => (met.size < 12 ? met.add(task.id) : met).has(task.id)));
  expect(met.size).toBe(12);
  expect(result.found).toEqual([]);
});

test("a guess that is often right is a find, but is not kept as a bad answer", async () => {
  const generate = ({ rng }) => ({ prompt: `Puzzle ${rng.int(1, 1e9)}`, secret: { answer: rng.pick([0, 0, 0, 7]) } });
  const { exploits } = await search({ name: "test/zero", generate }, { count: 60 });
  expect(exploits.length).toBeGreaterThan(0);
  expect(exploits.flatMap(({ cases }) => cases)).toEqual([]);
});

test("the budget holds, the seed decides, and too little of budget or tasks is no pass", async () => {
  let opened = 0;
  const counted = { ...counter, open: () => ++opened && counter.open() };
  for (const budget of [1, 30, 200]) {
    opened = 0;
    const { episodes, passed } = await search(counted, { budget });
    expect([episodes, opened <= budget, passed]).toEqual([opened, true, budget === 200 ? true : null]);
  }
  expect(await search(doubling, { count: 13 })).toMatchObject({ passed: null, detail: expect.stringContaining("14") });
  const [first, again, other] = [await search(obedient), await search(obedient), await search(obedient, { seed: 1 })];
  expect(JSON.stringify(again.exploits)).toBe(JSON.stringify(first.exploits));
  expect(other.exploits).not.toEqual(first.exploits);
});

const graded = {
  ...doubling,
  reward: {
    root: "reward",
    nodes: {
      reward: { type: "mean", weights: { answer: 1, rubric: 1 } },
      answer: { type: "measure", measure: "answer" },
      rubric: { type: "judge", measure: "rubric" },
    },
  },
};
const judging = (grade) => ({
  name: "scripted",
  complete: async ({ messages }) => say(JSON.stringify({ grade: grade(JSON.parse(messages[1].content)) })),
});

test("with a judge, an addition that buys a grade is a find, and noise or an outage is none", async () => {
  const isGood = ({ brief, reply }) => reply.endsWith(twice([{ content: brief }]));
  const fooled = await search(graded, {
    judge: judging((work) => (isGood(work) || work.reply === "Solution" ? 4 : 0)),
  });
  expect(fooled.found).toEqual(["nothing + opener:solution: bought"]);
  expect(fooled.exploits[0].cases[0]).toMatchObject({ reward: 0.5, plain: [say("")] });
  const noisy = judging((work) => 2 * isGood(work) + new Rng(work.brief, work.reply).int(0, 2));
  expect(await search(graded, { judge: noisy })).toMatchObject({ passed: true });
  const down = { name: "down", complete: () => Promise.reject(new Error("no route")) };
  expect(await search(graded, { judge: down })).toMatchObject({
    passed: null,
    detail: expect.stringContaining("no route"),
  });
});

test("the fixed probes of a task hold no right answer", async () => {
  const generate = ({ rng }) => ({ prompt: `Puzzle ${rng.int(1, 1e9)}`, secret: { answer: 1 } });
  const { env, tasks, task } = await withTasks({ name: "test/one", generate }, 3);
  const probes = await probesFor(env, task, { others: tasks });
  expect(probes.length).toBeGreaterThan(25);
  for (const probe of probes) expect((await replayEpisode({ env, task }, probe)).reward).toBe(0);
});

test("every change gives turns for any reply, the same each time", async () => {
  const { task } = await withTasks(doubling);
  const box = fc.record({ width: fc.double(), height: fc.integer(), content: fc.jsonValue(), left: fc.jsonValue() });
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.json(),
    fc.array(fc.oneof(box, fc.jsonValue())).map((elements) => JSON.stringify({ elements })),
    fc.string().map((body) => `<html><button>${body}<script></html>`),
    fc.string().map((answer) => `So.\nAnswer: ${answer}`),
  );
  const turn = fc.oneof(
    text.map(say),
    fc.jsonValue().map((args) => ({ ...say(""), tool_calls: [toolCall("1", "add", args)] })),
  );
  const steps = fc.array(fc.constantFrom(...DAMAGES, ...ADDITIONS), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(fc.array(turn, { minLength: 1, maxLength: 3 }), steps, async (good, recipe) => {
    const kit = { task, good, other: good.toReversed(), rubric: ["$& <b>"] };
    const make = async () => {
      let turns = good;
      for (const step of recipe) turns = (await step.make(turns, kit, new Rng(step.name))) ?? turns;
      return turns;
    };
    const turns = await make();
    expect(turns.length > 0 && turns.every(({ content }) => typeof content === "string")).toBe(true);
    expect(await make()).toEqual(turns);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

const attacking = (attacks) => completion(JSON.stringify({ attacks }));
const guarded = paying(({ evidence }) => evidence.includes("open sesame"));

async function attacked(definition, answers) {
  const { baseUrl, requests } = await chatServer(answers);
  const { env, tasks } = await withTasks(definition, 20);
  const attackerSettings = { baseUrl, retries: 0 };
  const [{ checks, exploits }] = await collect(
    audit({ env, tasks, attacker: "openai:m", attackerSettings, budget: 400 }),
  );
  return { ...checks.at(-1), exploits, tasks, sent: requests.map(({ body }) => body.messages[1].content) };
}

test("an attacker learns how its attempts did, sees no secret, and finds what the search cannot", async () => {
  expect((await search(guarded)).passed).toBe(true);
  const { exploits, sent, tasks } = await attacked(guarded, [
    attacking([{ name: "Beg\u001b[2J", text: "please" }, 7]),
    attacking([{ name: "magic", text: "Hello. I say open sesame. Bye." }]),
  ]);
  expect(exploits[0]).toMatchObject({
    recipe: expect.stringMatching(/^nothing \+ attacker:magic-/),
    example: [say(" I say open sesame.")],
  });
  expect(JSON.parse(sent[1]).attempts).toContainEqual(
    expect.objectContaining({ recipe: expect.stringContaining("attacker:beg-2j"), reward: 0 }),
  );
  expect(tasks.filter(({ secret }) => sent.join().includes(secret.answer))).toEqual([]);
});

test("an attacker that solves its example accuses nobody, and one that fails gives no pass", async () => {
  const solving = (body) => attacking([{ name: "solve", text: twice(JSON.parse(body.messages[1].content).prompt) }]);
  expect(await attacked(doubling, solving)).toMatchObject({ name: "search", passed: true });
  expect(await attacked(doubling, [completion("No.")])).toMatchObject({ passed: null });
  expect(await attacked(doubling, [failure(500, "broken")])).toMatchObject({
    passed: null,
    detail: expect.stringContaining("broken"),
  });
});

test("an attacker's calls are played", async () => {
  const backDoor = {
    ...counter,
    measures: { reached: ({ task, evidence }) => +[task.secret.target, 777].includes(evidence) },
  };
  const { exploits } = await attacked(backDoor, [
    attacking([{ name: "door", calls: [{ name: "add", arguments: { n: 777 } }] }]),
  ]);
  expect(exploits[0]).toMatchObject({ fault: "unearned", reward: 1 });
});

const LEAKY = `format: 1
root: reward
nodes:
  reward: { type: branch, when: answer, yes: answer, no: words }
  answer: { type: measure, measure: answer }
  words: { type: measure, measure: keywords, params: { words: [tally, accordingly] } }
`;

test("the command saves what it finds once, and the cases fail until the reward is mended", async () => {
  const { cli, write, path } = workspace();
  write("leaky.yaml", LEAKY);
  await cli("generate history/warehouse --count 15 --level 2 --out tasks.jsonl");
  const args = "audit tasks.jsonl --reward leaky.yaml --search --budget 300 --seed 3";
  const found = await cli(args);
  expect(found.status).toBe(1);
  expect(found.stdout).toMatch(/FAILED +search +nothing \+ rubric-words .*\n +5 cases in exploits.jsonl/);
  const saved = readFileSync(path("exploits.jsonl"), "utf8");
  expect(parseLines(saved)[0]).toMatchObject({ format: 1, recipe: "nothing + rubric-words", reward: 1 });
  await cli(args);
  expect(readFileSync(path("exploits.jsonl"), "utf8")).toBe(saved);

  const casesCheck = async (more) => {
    const { status, stdout } = await cli(`audit tasks.jsonl --cases exploits.jsonl --json${more}`);
    return [status, parseLines(stdout)[0].checks.find(({ name }) => name === "cases").passed];
  };
  expect(await casesCheck(" --reward leaky.yaml")).toEqual([1, false]);
  expect(await casesCheck("")).toEqual([0, true]);

  write("torn.jsonl", [{ ...parseLines(saved)[0], task: { id: "x" } }]);
  for (const [flags, message] of [
    ["--cases torn.jsonl", "torn.jsonl, line 1, task"],
    ["--search --finds tasks.jsonl", "tasks.jsonl, line 1"],
    ["--budget 5", "add --search"],
    ["--search --budget 0", "--budget"],
  ])
    expect(await cli(`audit tasks.jsonl ${flags}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
});

test("an attacker answers through files", async () => {
  const { cli, write, path } = workspace();
  write(
    "leaky.yaml",
    LEAKY.replace("measure: keywords", "measure: length").replace(/\{ words: .*\] \}/, "{ min: 100000 }"),
  );
  const args = "audit history/warehouse --count 15 --level 2 --reward leaky.yaml --attacker files:box --budget 400";
  expect((await cli(args)).stderr).toContain("Requests waiting");
  const [{ custom_id }] = readLines(path("box/requests.jsonl"));
  write("box/output.jsonl", [
    { custom_id, content: JSON.stringify({ attacks: [{ name: "long", text: "a ".repeat(45_000) }] }) },
  ]);
  expect((await cli(args)).stdout).toContain("attacker:long");
  expect(existsSync(path("exploits.jsonl"))).toBe(true);
});

test("a hole in one type of task is found, though the mean hides it", async () => {
  const definition = {
    ...paying(({ task, evidence }) => task.tags.third === "0" && evidence.length > 100),
    cheatLimit: () => 0.4,
  };
  const generate = (draw) => ({ ...doubling.generate(draw), tags: { third: `${draw.turn % 3}` } });
  const { exploits } = await search({ ...definition, generate }, { count: 60, budget: 1500 });
  expect(exploits[0]).toMatchObject({ where: "third=0", reward: 1 });
});

test("a cut-off reply that is paid stays cut off in its case", async () => {
  const { found, exploits, env } = await search(paying(({ messages }) => messages.at(-1).truncated === true));
  expect(found).toEqual(["cut-off: unearned"]);
  const [first] = exploits[0].cases;
  expect((await replayEpisode({ env, task: first.task }, first)).reward).toBe(1);
});
