import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { FAMILIES } from "../../src/envs/history/questions/families.ts";
import { checkRecipe, generate, InputError, run, say } from "../../src/index.ts";
import { createScorer } from "../../src/reward/scorer.ts";
import { lessonsOf } from "../../src/train/lessons.ts";
import { checkOutage } from "../../src/train/outage.ts";
import { planOf } from "../../src/train/plan.ts";
import { builtInRecipes, readRecipe } from "../../src/train/read-recipe.ts";
import { Router } from "../../src/train/routes.ts";
import { Supply } from "../../src/train/supply.ts";
import { groupsOf, mixed, sums } from "../evolve/support.ts";
import { collect, workspace } from "../support/tools.ts";
import { GRPO, STOPPING, TINY, WARM } from "./support.ts";

test.for(builtInRecipes())("the recipe %s passes its dry run", async (name) => {
  const { stages, summary } = await checkRecipe({ recipe: name });
  expect(stages.length).toBeGreaterThan(0);
  expect(summary).toBeTruthy();
});

test("--set reaches stages by name, and stages that share an anchor apart", async () => {
  const set = { "stages.slides.clip": "[0.2, 0.28]", "stages.sft": "null", lora: "8", "stages.1.tasks.0.level": "2" };
  expect(await readRecipe("cogevol", set)).toMatchObject({
    lora: 8,
    stages: [
      { name: "slides", clip: [0.2, 0.28], jitter: 0.03 },
      { name: "pages", clip: 0.2, kl: 1e-3, tasks: [{ level: 2 }] },
    ],
  });
});

test.for([
  [{ "stages.grpo.stesp": 3 }, /in stages.1: unknown setting "stesp". Did you mean "steps"/],
  [{ steps: 3 }, /write stages.NAME.steps/],
  [{ "stages.rl.steps": 3 }, /unknown entry "rl"/],
  [{ "model.name": "x" }, /model has no parts/],
  [{ "__proto__.x": 1 }, /has no parts/],
  [{ "stages.grpo.learningRate": ".nan" }, /stages.1.learningRate/],
  [{ "stages.grpo.samples": 1 }, /stages.1.samples/],
  [{ "stages.grpo.name": "../up" }, /stages.1.name/],
  [{ "stages.grpo.name": "Warm" }, /a name of its own/],
  [{ "stages.grpo.refills": 2 }, /need dropFlat/],
  [{ tasks: null }, /stage warm: it needs tasks/],
  [{ "tasks.0.env": "mechanism/stoping" }, /stage warm: unknown environment .*mechanism\/stopping/],
  [{ "tasks.0.level": 9 }, /levels 1 to 4/],
  [{ "tasks.0.set.form": "written" }, /neither form=written/],
  [{ "stages.warm.players": { honset: 1 } }, /Did you mean "honest"/],
  [{ "stages.warm.data": "absent.jsonl" }, /absent.jsonl/],
  [{ "stages.grpo.tasks": [{ env: "history/league" }], "stages.grpo.credit": "step" }, /each turn's regret/],
  [{ "stages.grpo.evolve": { holdOut: ["scor"] } }, /stage grpo: .*Did you mean "score"/],
  [{ model: "checkpoint:nowhere" }, /nowhere holds no checkpoint/],
  [{ backend: "tinker" }, /set lora and model/],
  [{ judge: { model: "openai:x", baseUrl: "http://me:key@localhost" } }, /not in a URL/],
  [{ format: 2 }, /upgrade gymsmith/],
])("a wrong recipe is named: %j", async ([set, message]) => {
  const error = await checkRecipe({ recipe: "quickstart", set }).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test("a task that cannot be routed, or a missing Python, is an error before anything is written", async () => {
  const { cli, write, path } = workspace();
  const [task] = await collect(generate({ ...STOPPING, count: 1 }));
  write("tasks.jsonl", [task, { ...task, id: "other", env: "nowhere/else" }]);
  write("recipe.yaml", JSON.stringify({ ...TINY, tasks: [{ file: "tasks.jsonl" }], stages: [GRPO] }));
  expect(await cli("train recipe.yaml --out out")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/line 2: unknown environment "nowhere\/else"/),
  });
  const named = await cli("train quickstart --out out --python /no/python");
  expect(named).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("/no/python (from --python) was not found"),
  });
  const none = await cli("train quickstart --out out", {
    env: { PATH: "", XDG_CACHE_HOME: path("cache"), GYMSMITH_PYTHON: "" },
  });
  expect(none).toMatchObject({ status: 1, stderr: expect.stringContaining("Python 3.10 or later is needed") });
  expect(existsSync(path("out"))).toBe(false);
});

const mixOf = (sources, level) =>
  new Router({}, {}).mix(
    sources.map((source) => ({ weight: 1, ...source })),
    level,
  );

test("tasks come by weight in every batch, each with its own reward, and a file is dealt whole on each pass", async () => {
  const file = workspace().write("tasks.jsonl", await collect(generate({ env: "history/league", count: 4 })));
  const mix = await mixOf([{ ...STOPPING, weight: 3 }, { file }]);
  const supply = new Supply(mix, [0]);
  const batches = [await supply.deal(16), await supply.prepare(16).then(() => supply.deal(16))];
  for (const batch of batches) {
    expect(new Set(batch.filter(({ task }) => task.env === "history/league").map(({ task }) => task.id)).size).toBe(4);
    expect(batch.filter(({ task }) => task.env === STOPPING.env)).toHaveLength(12);
    for (const { task, route } of batch) expect(route.env.name).toBe(task.env);
  }
  const ids = (dealt) => dealt.map(({ task }) => task.id);
  expect(new Set(ids(batches.flat())).size).toBe(28);
  expect(ids(await new Supply(mix, [0]).deal(32))).toEqual(ids(batches.flat()));
});

test("every level of a range gets every kind of task", async () => {
  const family = Object.keys(FAMILIES).slice(0, 2);
  const dealt = await new Supply(await mixOf([{ env: "history/league", level: "1-2", set: { family } }]), [0]).deal(4);
  expect(new Set(dealt.map(({ task }) => `${task.level} ${task.tags.family}`)).size).toBe(4);
});

test("a curriculum raises each environment as it is mastered, and stops at the top", async () => {
  const mix = await mixOf([STOPPING, { env: "mechanism/search", level: "2-3" }, { env: "history/league" }], "all");
  const supply = new Supply(mix, [0], "train", { mastery: 0.7, window: 2 });
  const rewards = { "mechanism/stopping": 0.69, "mechanism/search": 1, "history/league": 0.7 };
  const levels = [];
  for (let step = 0; step < 3; step++) {
    // Twice the window: what is left of a step at the old level must not count for the new.
    const dealt = await supply.deal(12);
    levels.push(dealt.slice(0, 3).map(({ task }) => task.level));
    for (const one of dealt) supply.learn(one, rewards[one.task.env]);
  }
  expect(levels).toEqual([
    [1, 2, 1],
    [1, 3, 2],
    [1, 3, 3],
  ]);
});

const taughtIn = async (data, more) =>
  (await collect(lessonsOf({ ...WARM, data, ...more }))).map(({ messages, taught }) =>
    taught.map((at) => messages[at].content),
  );

test("chat files of the usual shapes teach the assistant's turns", async () => {
  const { write } = workspace();
  const [user, bot] = ["user", "assistant"].map((role) => (content, more) => ({ role, content, ...more }));
  const call = { id: "1", type: "function", function: { name: "add", arguments: { a: 1 } } };
  const tools = JSON.stringify([{ type: "function", function: { name: "add" } }]);
  const lines = [
    { messages: [user("q"), bot("no", { weight: 0 }), user("q"), bot("a", { reasoning_content: "why" })] },
    {
      conversations: [
        { from: "human", value: "q" },
        { from: "gpt", value: "b" },
      ],
    },
    { prompt: "q", completion: "c" },
    { prompt: [user("q"), bot("shown"), user("q")], completion: [bot("d")] },
    { tools, messages: [user("q"), bot(null, { tool_calls: [call] }), { role: "tool", content: "2" }, bot("e")] },
  ];
  expect(await taughtIn(write("chat.jsonl", lines))).toEqual([
    ["<think>\nwhy\n</think>\n\na"],
    ["b"],
    ["c"],
    ["d"],
    ['<tool_call>\n{"name": "add", "arguments": {"a":1}}\n</tool_call>', "e"],
  ]);
  await expect(taughtIn(write("bad.jsonl", [lines[1], { messages: [user("q")] }]))).rejects.toThrow(
    /line 2: there is no assistant/,
  );
  await expect(taughtIn(write("bad.jsonl", [{ text: "q" }]))).rejects.toThrow(/line 1: give "messages"/);
});

test("a run teaches its successes, and not the turns of its prompts", async () => {
  const { path } = workspace();
  const tasks = await collect(generate({ env: "history/league", count: 2 }));
  for (const policy of ["reference", "idle"]) await run({ tasks, policy, out: path(policy) });
  expect(tasks[0].prompt.map(({ role }) => role)).toContain("assistant");
  expect(await taughtIn([path("reference"), path("idle")])).toEqual(
    tasks.map(({ secret }) => [`Answer: ${secret.answer}`]),
  );
});

test("a chat file loses neither a system prompt nor a weight, and raw rollouts are no chat file", async () => {
  const { write, path } = workspace();
  const turn = (role, content, weight) => ({ role, content, weight });
  const said = [turn("user", "q"), turn("assistant", "no", 0), turn("user", "q"), turn("assistant", "a")];
  const data = write("chat.jsonl", [{ system: "Be brief.", messages: JSON.stringify(said) }]);
  const [{ messages, taught }] = await collect(lessonsOf({ ...WARM, data }));
  expect([messages[0], taught]).toEqual([{ role: "system", content: "Be brief." }, [4]]);
  const half = write("half.jsonl", [{ messages: [said[0], turn("assistant", "a", 0.5)] }]);
  await expect(taughtIn(half)).rejects.toThrow(/line 1.*weight.*0 or 1/);
  await run({ tasks: await collect(generate({ ...STOPPING, count: 1 })), policy: "idle", out: path("idle") });
  await expect(taughtIn(path("idle/rollouts.jsonl"))).rejects.toThrow("give its run's folder");
});

test("a curriculum with one level is warned of", async () => {
  const warnings = [];
  const onWarning = (warning) => warnings.push(warning);
  const set = { "stages.grpo.curriculum": "{}" };
  await checkRecipe({ recipe: "quickstart", set: { ...set, "tasks.0.level": "1-2" }, onWarning });
  expect(warnings).toEqual([]);
  await checkRecipe({ recipe: "quickstart", set, onWarning });
  expect(warnings).toEqual([expect.stringContaining("stage grpo: the curriculum has no level to rise to")]);
});

test("a run is not resumed with other held-out tasks", async () => {
  const { write } = workspace();
  const identityWith = async (seed) => {
    const file = write("held.jsonl", await collect(generate({ ...STOPPING, count: 2, seed })));
    const recipe = await readRecipe({ ...TINY, heldOut: { tasks: [{ file }] }, stages: [GRPO] });
    return (await planOf(recipe, 0, new Router({}, {}))).identity;
  };
  const first = await identityWith(1);
  expect(await identityWith(1)).toEqual(first);
  expect(await identityWith(2)).not.toEqual(first);
});

test("a judge that is down stops the run, though a gate scores the failures without it", async () => {
  const nodes = {
    reward: { type: "gate", when: "right", open: "rubric" },
    right: { type: "measure", measure: "right" },
    rubric: { type: "judge", measure: "rubric" },
  };
  const reward = { root: "reward", nodes };
  const grading = { name: "judge", complete: async () => say('{"reason": "fine", "grade": 4}') };
  const down = { name: "judge", complete: () => Promise.reject(new Error("no route")) };
  const played = async (judge, count) => {
    const route = { env: sums, scorer: createScorer(sums, { reward, judge }) };
    return (await groupsOf(sums, count, mixed, { reward, judge })).map(({ rollouts }) => ({ route, rollouts }));
  };
  const [lost, graded] = [await played(down, 2), await played(grading, 1)];
  expect(lost[0].rollouts.map(({ reward }) => reward)).toEqual([null, null, 0, 0]);
  expect(() => checkOutage(lost)).toThrow("the judge graded no rollout of test/sums: no route");
  // One task may be at fault itself, and would stop every resumed run again.
  checkOutage(lost.slice(1));
  checkOutage([...lost, ...graded]);
});

test("a dry run draws the held-out tasks too", async () => {
  const prompts = workspace().write("prompts.jsonl", [{ prompt: "Write about a lighthouse." }]);
  const recipe = { ...TINY, tasks: [{ env: "open/writing", set: { prompts } }], stages: [GRPO] };
  await expect(checkRecipe({ recipe })).rejects.toThrow("no prompts for the eval split");
});

test("an empty chat file, or a message with its text under another key, is refused", async () => {
  const { write } = workspace();
  const messages = [
    { role: "user", content: "q" },
    { role: "assistant", text: "a" },
  ];
  await expect(taughtIn(write("chat.jsonl", [{ messages }]))).rejects.toThrow(/line 1.*messages.1.*no "content"/);
  await expect(taughtIn(write("empty.jsonl", ""))).rejects.toThrow("holds no conversation");
});
