import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generate, report, run, say, scoreToRun } from "../../src/index.ts";
import { adding, counter, doubling, withTasks } from "../support/environments.ts";
import { collect, jsonLines, readLines, workspace } from "../support/tools.ts";

/** A run in which each task's samples pass (1), fail (0), are cut off ("cut") or are lost to a fault (null). */
async function runOf(out, outcomes, options = {}) {
  const { env, tasks } = await withTasks(doubling, outcomes.length);
  const responses = tasks.flatMap((task, index) =>
    outcomes[index].map((outcome) => ({
      task: task.id,
      response: `Answer: ${outcome ? task.secret.answer : 1}`,
      ending: { null: "fault", cut: "token-limit" }[outcome],
      usage: { inputTokens: 10, outputTokens: 1 },
    })),
  );
  await scoreToRun({ env, tasks, responses, out, ...options });
  return out;
}

test("rewards of 1, 0 and unscored have a mean of 0.5", async () => {
  const [found] = await report({ runs: [await runOf(workspace().path("run"), [[1, 0, null]])] });
  expect(found).toMatchObject({ scored: 2, unscored: 1, mean: 0.5 });
});

test("a run with nothing scored has no mean", async () => {
  const [found] = await report({ runs: [await runOf(workspace().path("run"), [[null]])] });
  expect(found).toMatchObject({ scored: 0, unscored: 1, mean: null, interval: null, passAtK: null });
});

test("gives avg@k, pass@k, flat groups, truncation, causes and tokens", async () => {
  const runs = [
    await runOf(workspace().path("run"), [
      [1, 1, 1],
      [0, 1, "cut"],
      [0, 0, 0],
      [1, null, null],
    ]),
  ];
  const [found] = await report({ runs });
  expect(found).toMatchObject({ tasks: 4, scored: 10, unscored: 2, truncated: 1, missing: 0, mean: 0.5, k: 3 });
  expect(found).toMatchObject({
    avgAtK: expect.closeTo(7 / 12),
    passAtK: 2 / 3,
    flatGroups: 2 / 3,
    tokens: { inputTokens: 120, outputTokens: 12 },
  });
  expect(found.causes.map(({ cause, count }) => [cause, count])).toEqual([
    ["wrong-answer", 4],
    ["token-limit", 1],
  ]);
  expect((await report({ runs, k: 1 }))[0].passAtK).toBeCloseTo(7 / 12);
});

test("pairs two runs on the tasks that both have scored", async () => {
  const { path } = workspace();
  const runs = [
    await runOf(path("a"), [[0], [0], [1], [1], [null]]),
    await runOf(path("b"), [[1], [1, 0], [1], [0], [1], [1]]),
  ];
  const [first, second] = await report({ runs });
  expect(first.paired).toBeUndefined();
  expect(second.paired).toMatchObject({ tasks: 4, difference: 0.125, wins: 2, losses: 1, ties: 1 });
});

test("the last line of a retried rollout stands, and a torn line is passed over", async () => {
  const out = await runOf(workspace().path("run"), [[0]]);
  const [rollout] = readLines(`${out}/rollouts.jsonl`);
  appendFileSync(`${out}/rollouts.jsonl`, `${jsonLines([{ ...rollout, reward: 1 }])}{"format":1,"ta`);
  expect(await report({ runs: [out] })).toMatchObject([{ scored: 1, mean: 1 }]);
});

test("never averages or compares rewards of two versions", async () => {
  const { path } = workspace();
  const reward = { root: "r", nodes: { r: { type: "measure", measure: "answer" } } };
  const runs = [await runOf(path("a"), [[1]]), await runOf(path("b"), [[1]], { reward })];
  await expect(report({ runs })).rejects.toThrow(/cannot be compared; rescore/);
  appendFileSync(path("a/rollouts.jsonl"), jsonLines(readLines(path("b/rollouts.jsonl"))));
  await expect(report({ runs: [path("a")] })).rejects.toThrow(/line 2: .* never averaged/);
});

test("splits a gain into what more use of a tool explains, and the rest", async () => {
  const { path } = workspace();
  const { env, tasks } = await withTasks(counter, 4);
  const play = async (out, kinds) => {
    const turns = ({ secret }, kind) => [
      ...(kind === "idle" ? [] : [adding(kind === "right" ? secret.target : 1)]),
      say("Done."),
    ];
    await scoreToRun({
      env,
      tasks,
      out,
      responses: tasks.map((task, index) => ({ task: task.id, messages: turns(task, kinds[index]) })),
    });
    return out;
  };
  const runs = [
    await play(path("a"), ["right", "wrong", "idle", "idle"]),
    await play(path("b"), Array(4).fill("right")),
  ];
  expect((await report({ runs }))[1].paired).toMatchObject({
    difference: 0.75,
    tools: [{ tool: "add", use: [0.5, 1], explained: 0.25, rest: 0.5 }],
  });
});

test("groups by environment, level and family, and sets the variants of one instance side by side", async () => {
  const { path } = workspace();
  const corpus = (lang) =>
    collect(generate({ env: "history/warehouse,history/tickets", count: 28, level: "1-2", set: { lang } }));
  const policy = { name: "half", complete: async () => say("") };
  for (const lang of ["en", "zh"])
    await run({ tasks: await corpus(lang), policy: lang === "en" ? "reference" : policy, out: path(lang) });
  const [{ by }] = await report({ runs: [path("en")] });
  expect([by.env, by.level, by.family].map((part) => Object.values(part).map(({ scored }) => scored))).toEqual([
    [14, 14],
    [14, 14],
    Array(7).fill(4),
  ]);

  const tasks = [...(await corpus("en")), ...(await corpus("zh"))];
  const responses = tasks.map(({ id, options, secret }) => ({
    task: id,
    response: options.lang === "en" ? `Answer: ${secret.answer}` : "",
  }));
  await scoreToRun({ tasks, responses, out: path("both") });
  const [{ variants }] = await report({ runs: [path("both")] });
  expect(variants).toMatchObject([
    { option: "lang", values: ["en", "zh"], instances: 28, means: { all: [1, 0] }, gaps: [{ difference: -1 }] },
  ]);
});
