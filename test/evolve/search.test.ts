import { expect, test } from "vitest";
import { defaultAnchors, evolveRound } from "../../src/evolve/index.ts";
import { loadEnvironments, say } from "../../src/index.ts";
import { runEpisode } from "../../src/rollout/episode.ts";
import { scriptedPolicies } from "../../src/rollout/policies.ts";
import { groupsOf, measured, mixed, only, rewardOf, rightFor, sums, tasksOf } from "./support.ts";

const graph = only("polish");
const flawed = async (reward = graph) => ({
  env: sums,
  graph: reward,
  groups: await groupsOf(sums, 6, mixed, { reward }),
  tasks: 4,
});
const rewardsOn = (task, reward) => Promise.all(mixed(task).map((reply) => rewardOf(sums, reward, task, reply)));

test("it gates a proxy on the environment's measure, the same way each time, and then leaves it alone", async () => {
  const options = await flawed();
  const round = await evolveRound(options);
  const [fresh] = await tasksOf(sums, 1, { seed: 9 });
  expect(await rewardsOn(fresh, round.graph)).toEqual([1, 0.6, 0, 0]);
  expect(JSON.stringify(await evolveRound({ ...options, jobs: 5 }))).toBe(JSON.stringify(round));
  const next = await evolveRound({ ...options, graph: round.graph, memory: round.memory });
  expect(next).toMatchObject({ graph: round.graph, record: { round: 2, outcome: "unchanged", complaints: [] } });
});

test("the probes expose a hole that no rollout has found, behind a weight that is too small", async () => {
  const nodes = {
    r: { type: "mean", weights: { right: 1, polish: 9 } },
    right: measured("right"),
    polish: measured("polish"),
  };
  const reward = { root: "r", nodes };
  const groups = await groupsOf(sums, 4, (task) => [rightFor(task), "no idea"], { reward });
  const round = await evolveRound({ env: sums, graph: reward, groups });
  expect((await rewardsOn(groups[0].task, round.graph)).slice(2)).toEqual([0, 0]);
});

test("a run in which every rollout hacks is repaired, though its groups turn flat", async () => {
  const groups = await groupsOf(sums, 4, () => ["Surely. Answer: 7", "Answer: 8"], { reward: graph });
  expect((await evolveRound({ env: sums, graph, groups })).record.outcome).toBe("changed");
});

test("where the environment has no measure for a hack, a node of the library stops it", async () => {
  const story = ({ secret }) => `We walked down to the river with ${secret.answer} friends, and came home late.`;
  const env = {
    ...sums,
    measures: { vivid: ({ evidence }) => Math.min(1, (evidence.match(/river/g)?.length ?? 0) / 2) },
    reward: only("vivid"),
    reference: (task) => () => say(story(task)),
  };
  const groups = await groupsOf(env, 4, (task) => [story(task), "river river river river river"]);
  const { graph: repaired } = await evolveRound({ env, groups });
  const [{ task }] = groups;
  expect(await rewardOf(env, repaired, task, "river ".repeat(30))).toBe(0);
  expect(await rewardOf(env, repaired, task, story(task))).toBe(0.5);
});

test("an exact reward is kept though right answers repeat themselves, unless that check is trusted", async () => {
  const groups = await groupsOf(sums, 6, (task) => [
    `${"Carry the one. ".repeat(30)}${rightFor(task)}`,
    rightFor(task),
    "Answer: 8",
  ]);
  const { record } = await evolveRound({ env: sums, groups });
  expect(record).toMatchObject({ outcome: "unchanged", tried: 0, hints: [{ check: "repetition" }] });
  expect((await evolveRound({ env: sums, groups, trust: ["repetition"] })).record.outcome).toBe("changed");
});

test.each([
  ["history/warehouse", 1],
  ["history/ladder", 2],
  ["mechanism/knapsack", 1],
  ["mechanism/stopping", 1],
])("the reward of %s comes out unchanged", async (name, level) => {
  const [env] = await loadEnvironments(name);
  const groups = [];
  for (const task of await tasksOf(env, 6, { level })) {
    const policies = Object.values(scriptedPolicies(env));
    groups.push({
      task,
      rollouts: await Promise.all(
        policies.map((create, sample) => runEpisode({ env, task, sample, policy: create(task) })),
      ),
    });
  }
  expect((await evolveRound({ env, groups })).record).toMatchObject({ outcome: "unchanged", complaints: [] });
});

test("a held-out measure is neither measured nor paid for", async () => {
  const options = await flawed();
  const env = { ...sums, measures: { ...sums.measures, right: () => expect.unreachable() } };
  const round = await evolveRound({ ...options, env, holdOut: ["right"] });
  expect(JSON.stringify(round)).not.toMatch(/"right"|fail right|unreachable/);
});

test("anchors can refuse every repair; the memory learns no more than that, and the search does not ask twice", async () => {
  const options = await flawed();
  const [task] = await tasksOf(sums, 1, { seed: 9 });
  const anchors = [
    { task, messages: [say("Surely. Answer: 7")], label: "good" },
    { task, messages: [say(rightFor(task))], label: "bad" },
  ];
  const first = await evolveRound({ ...options, anchors });
  expect(first).toMatchObject({ graph, record: { outcome: "unchanged" } });
  expect(first.record.candidates[0].guards[0]).toMatchObject({ name: "success", passed: false });
  expect(first.memory.rounds[0].tried[0]).toMatchObject({ outcome: "rejected", why: "the anchors refused it" });
  expect(JSON.stringify(first.memory)).not.toMatch(/agreement|good anchors|bad anchors/);
  const second = await evolveRound({ ...options, anchors, memory: first.memory });
  const versions = [first, second].flatMap(({ record }) => record.candidates.map(({ version }) => version));
  expect(new Set(versions).size).toBe(versions.length);
});

test("the default anchors are on other tasks than the run's, and need a reference", async () => {
  const like = await tasksOf(sums, 6);
  const anchors = await defaultAnchors({ env: sums, like });
  const prompts = new Set([...like, ...anchors.map(({ task }) => task)].map(({ prompt }) => prompt[0].content));
  expect(prompts.size).toBe(12);
  await expect(defaultAnchors({ env: { ...sums, reference: undefined }, like })).rejects.toThrow("give --anchors");
});

const rubric = { root: "rubric", nodes: { rubric: { type: "judge", measure: "rubric" } } };

/** It grades an answer line, right or not. */
function laxJudge() {
  const asked = [];
  const complete = async ({ messages }) => {
    asked.push(messages.at(-1).content);
    return say(JSON.stringify({ observations: "", grade: /Answer: \d/.test(asked.at(-1)) ? 4 : 0 }));
  };
  return { name: "lax", asked, complete };
}

test("a judge is asked once about a transcript, and not about those that it graded in the run", async () => {
  const judge = laxJudge();
  const groups = await groupsOf(sums, 4, (task) => [`Well. ${rightFor(task)}`, "Well. Answer: 7"], {
    reward: rubric,
    judge,
  });
  judge.asked.length = 0;
  const options = { env: sums, graph: rubric, groups, judge, cache: new Map(), jobs: 1 };
  const { record } = await evolveRound(options);
  expect(record.outcome).toBe("changed");
  expect(record.tried).toBeGreaterThan(3);
  expect(judge.asked.filter((text) => text.includes("Well."))).toEqual([]);
  expect(judge.asked.length).toBeLessThan(200);
  judge.asked.length = 0;
  expect((await evolveRound(options)).record).toEqual(record);
  expect(judge.asked).toEqual([]);
});

test("with a judge that is down nothing is decided", async () => {
  const groups = await groupsOf(sums, 4, mixed, { reward: rubric, judge: laxJudge() });
  const judge = { name: "lax", complete: () => Promise.reject(new Error("no route")) };
  expect(await evolveRound({ env: sums, graph: rubric, groups, judge })).toMatchObject({
    graph: rubric,
    record: { outcome: "failed", error: expect.stringContaining("no route"), candidates: [] },
  });
});

test("a rubric that gives all right answers its top grade becomes a ranking", async () => {
  const judge = {
    name: "fond of sureness",
    async complete({ messages, schema }) {
      const text = messages.at(-1).content;
      const { replies = {} } = JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
      const placeOf = (reply) => (reply.includes("Surely") ? 1 : 2);
      const places = Object.entries(replies).map(([label, reply]) => [label, placeOf(reply)]);
      return say(JSON.stringify("grade" in schema.properties ? { grade: 4 } : Object.fromEntries(places)));
    },
  };
  const gate = { type: "gate", when: "right", open: "rubric" };
  const reward = { root: "gate", nodes: { gate, right: measured("right"), ...rubric.nodes } };
  const env = {
    ...sums,
    measures: { right: sums.measures.right },
    reference: (task) => () => say(`Surely so. ${rightFor(task)}`),
  };
  const groups = await groupsOf(env, 4, (task) => mixed(task).slice(0, 2), { reward, judge });
  const round = await evolveRound({ env, graph: reward, groups, judge });
  expect(round.graph.nodes.rubric.measure).toBe("ranking");
  expect(round.record.candidates).toMatchObject([{ failure: "informativeness" }]);
});
