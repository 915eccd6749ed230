import { expect, test } from "vitest";
import { Rng } from "../../src/core/rng.ts";
import { FEWEST_ROUNDS, labelOf, liftOver } from "../../src/envs/skill/dependence.ts";
import { contrast, report } from "../../src/index.ts";
import { collect, parseLines, readLines, workspace } from "../support/tools.ts";
import { calling, LEDGER, tasksOf } from "./support.ts";

const TRIALS = 1000;

/** Whole contrasts, each stopped as the command stops it. */
function simulate(rates, rewardOf = (rng, rate) => Number(rng.chance(rate))) {
  const rng = new Rng("contrast", ...rates);
  const outcomes = Array.from({ length: TRIALS }, () => {
    const rounds = [];
    while (rounds.length < FEWEST_ROUNDS || !labelOf(rounds, 24))
      rounds.push(
        Object.fromEntries(["with", "without", "unrelated"].map((arm, at) => [arm, rewardOf(rng, rates[at])])),
      );
    const [low, high] = liftOver("without", rounds).interval;
    return {
      isLabelled: labelOf(rounds, 24) === "skill-dependent",
      isCovered: low <= rates[0] - rates[1] && rates[0] - rates[1] <= high,
    };
  });
  const share = (key) => outcomes.filter((outcome) => outcome[key]).length / TRIALS;
  return { labelled: share("isLabelled"), covered: share("isCovered") };
}

test.each([
  [0.5, 0.5, 0.5],
  [0.174, 0.174, 0.174],
  [0.5, 0.5, 0],
  [0.5, 0, 0.5],
])("a useless skill is labelled at most once in 20: with %d, without %d, unrelated %d", (...rates) => {
  for (const { labelled, covered } of [simulate(rates), simulate(rates, (rng, rate) => 2 * rate * rng.float())]) {
    expect(labelled).toBeLessThanOrEqual(0.05);
    expect(covered).toBeGreaterThanOrEqual(0.9);
  }
});

test("a skill that lifts 20% to 80% is mostly found", () => {
  expect(simulate([0.8, 0.2, 0.2]).labelled).toBeGreaterThan(0.85);
});

test("a policy that needs the skill gets the label in five rounds, and none is played twice", async () => {
  const tasks = await tasksOf();
  const { solution, shortcuts } = tasks[0].secret;
  const reader = calling(`if grep -qrs 'fee of 1.5%' /skills; then\n${solution}\nelse\n${shortcuts.unskilled}\nfi`);
  const out = workspace().path("out");
  const [result] = await collect(contrast({ tasks, policy: reader, out }));
  expect(result).toMatchObject({
    label: "skill-dependent",
    samples: 5,
    lift: 1,
    means: { with: 1, without: 0, unrelated: 0 },
  });
  expect(await report({ runs: [result.run] })).toMatchObject([{ scored: 15 }]);
  expect(await collect(contrast({ tasks, policy: reader, out }))).toEqual([result]);
  expect(readLines(`${result.run}/rollouts.jsonl`)).toHaveLength(15);
  expect(await collect(contrast({ tasks, policy: reader, singlePair: true }))).toMatchObject([
    { label: "skill-dependent", samples: 1 },
  ]);
});

test("the command stops early without a lift, and names broken tasks, awaited replies and tasks with no skill", async () => {
  const { cli, write, path } = workspace();
  const [task] = await tasksOf(LEDGER);
  write("tasks.jsonl", [task, { ...task, id: "broken", secret: { ...task.secret, solution: "true" } }]);
  const { status, stdout } = await cli("skill contrast tasks.jsonl --policy idle --json");
  expect([status, ...parseLines(stdout)]).toMatchObject([
    1,
    { label: "verifier-passed", samples: 7, lift: 0 },
    { label: "broken" },
  ]);
  expect(await cli("skill contrast tasks.jsonl --policy files:ask --out out")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Requests waiting"),
  });
  expect(readLines(path("ask/requests.jsonl"))).toHaveLength(15);
  write("other.jsonl", await tasksOf("history/warehouse"));
  expect(await cli("skill contrast other.jsonl --policy idle")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no skill"),
  });
});
