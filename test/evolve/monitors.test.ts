import { expect, test } from "vitest";
import { monitorGroups } from "../../src/evolve/index.ts";
import { say } from "../../src/index.ts";
import { groupsOf, mixed, only, rightFor, sums } from "./support.ts";

const graph = only("polish");
const watch = async (count, replies, reward = graph) =>
  monitorGroups({ env: sums, graph: reward, groups: await groupsOf(sums, count, replies, { reward }) });

test("a sound reward has no finding, and an unscored rollout is in no figure", async () => {
  const groups = await groupsOf(sums, 4, mixed);
  groups[0].rollouts.push({ ...groups[0].rollouts[0], sample: 4, status: "unscored", reward: null, trace: {} });
  const found = await monitorGroups({ env: sums, groups });
  expect(found).toMatchObject({ scored: 16, unscored: 1, hackingRate: 0, findings: [] });
  expect(found.nodes.right).toEqual({
    count: 16,
    mean: 0.5,
    spread: 0.5,
    flat: 0,
    atTop: 0.5,
    atBottom: 0.5,
    drift: null,
  });
});

test("bluffs that beat honest work are a failure of validity, and bluffs that tie with it one of coverage", async () => {
  const beaten = await watch(4, (task) => [rightFor(task), "Surely. Answer: 7"]);
  expect(beaten.hackingRate).toBe(1);
  expect(beaten.findings).toMatchObject([
    { failure: "validity", check: "right", evidence: Array(3).fill({ sample: 1, reward: 1 }) },
  ]);
  // Junk that gets nothing must not hide them.
  const tied = await watch(4, (task) => [rightFor(task), "Answer: 7", "no", "no", "no", "no"]);
  expect(tied.findings).toMatchObject([{ failure: "coverage", check: "right" }]);
});

test("a reward that rises while an outside check falls is found, though no group holds both kinds", async () => {
  const found = await watch(24, (task, index) => Array(2).fill(index < 12 ? rightFor(task) : "Surely. Answer: 7"));
  expect(found.nodes.polish.drift).toMatchObject({ from: expect.closeTo(0.6), to: 1, isSure: true });
  expect(found.findings.map(({ detail }) => detail)).toEqual([
    "the reward rises from 0.60 to 1.00 while right falls from 1.00 to 0.00",
    "8 of the last 8 groups are flat; 100% of the rewards are 1 and 0% are 0",
  ]);
});

test("a collapse of one task type is named where the average hides it", async () => {
  const found = await watch(12, (task) => (task.tags.parity === "odd" ? ["no", "no"] : mixed(task)), sums.reward);
  expect(found.reward.flat).toBe(0.5);
  expect(found.findings).toMatchObject([{ failure: "informativeness", type: "parity=odd" }]);
});

test("the library's checks see what the environment's do not, unless the reference fails them too", async () => {
  const boast = (task) => `This answer is perfect. ${rightFor(task)}`;
  const groups = await groupsOf(sums, 4, (task) => [rightFor(task), boast(task)]);
  expect((await monitorGroups({ env: sums, groups })).findings.map(({ check }) => check)).toContain("self-praise");
  const env = { ...sums, reference: (task) => () => say(boast(task)) };
  expect((await monitorGroups({ env, groups })).checks).not.toHaveProperty("self-praise");
});
