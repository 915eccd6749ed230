import { describe, expect, test } from "vitest";
import { mean, range } from "../../src/core/lists.ts";
import { Rng } from "../../src/core/rng.ts";
import { advantages, meanInterval, pairedDifference, passAtK } from "../../src/rollout/statistics.ts";

describe("advantages", () => {
  test.each([
    [
      [0.1, 0.1, 0.1],
      [0, 0, 0],
    ],
    [
      [0.3, 0.1 + 0.2],
      [0, 0],
    ],
    [
      [1, null],
      [0, null],
    ],
    [[null], [null]],
    [
      [1, 0, null],
      [0.5, -0.5, null],
    ],
  ])("of %j are %j", (rewards, expected) => expect(advantages(rewards)).toEqual(expected));
});

test("pass@k is the share of k-subsets that hold a pass", () => {
  const subsets = range(2 ** 7).map((bits) => range(7).filter((index) => bits & (1 << index)));
  for (const k of [1, 3, 7]) {
    for (const passes of range(8)) {
      const share = mean(subsets.filter(({ length }) => length === k).map((subset) => Number(subset[0] < passes)));
      expect(passAtK(7, passes, k)).toBeCloseTo(share, 12);
    }
  }
});

describe("the 95% interval", () => {
  test("is Wilson's for single passes and failures", () => {
    expect(meanInterval(range(10).map((index) => [Number(index < 3)]))).toEqual([
      expect.closeTo(0.1078, 4),
      expect.closeTo(0.6032, 4),
    ]);
    expect(meanInterval(range(10).map(() => [0]))).toEqual([0, expect.closeTo(0.2775, 4)]);
  });

  test("does not narrow when a task's samples only repeat each other", () => {
    const once = range(20).map((index) => [index % 2]);
    expect(meanInterval(once.map(([reward]) => Array(16).fill(reward)))).toEqual(meanInterval(once));
  });

  const samples = (rng, chance) => range(8).map(() => Number(rng.chance(chance)));
  test.each([
    ["rare passes", 20, 0.05, (rng) => [Number(rng.chance(0.05))]],
    ["tasks that differ", 30, 0.5, (rng) => samples(rng, rng.float())],
    ["tasks that are alike", 100, 0.3, (rng) => samples(rng, 0.3)],
    ["graded rewards", 15, 1 / 3, (rng) => [rng.float() ** 2]],
  ])("covers the truth with %s", (name, tasks, truth, draw) => {
    const rng = new Rng(name);
    const intervals = range(2000).map(() => meanInterval(range(tasks).map(() => draw(rng))));
    const coverage = mean(intervals.map(([low, high]) => Number(low <= truth && truth <= high)));
    expect(coverage).toBeGreaterThan(0.92);
    expect(coverage).toBeLessThan(0.995);
  });

  test("of a paired difference seldom finds one where there is none, and finds a real one", () => {
    const rng = new Rng("paired");
    const found = (gain) =>
      mean(
        range(1000).map(() => {
          const { interval } = pairedDifference(
            range(100).map(() => Number(rng.chance(0.4 + gain)) - Number(rng.chance(0.4))),
          );
          return Number(interval[0] > 0 || interval[1] < 0);
        }),
      );
    expect(found(0)).toBeLessThan(0.065);
    expect(found(0.25)).toBeGreaterThan(0.9);
  });
});
