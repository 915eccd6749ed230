import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { noUsage } from "../../src/core/messages.ts";
import { defineEnvironment, say } from "../../src/index.ts";
import { evaluateGraph } from "../../src/reward/evaluate.ts";
import { checkGraph, rewardVersion, withoutJudges } from "../../src/reward/graph.ts";
import { createScorer } from "../../src/reward/scorer.ts";
import { doubling } from "../support/environments.ts";

const leaf = (measure, type = "measure") => ({ type, measure });
const graph = {
  root: "reward",
  nodes: {
    reward: { type: "gate", when: "valid", open: "quality" },
    quality: { type: "branch", when: "long", atLeast: 0.5, yes: "both", no: "a" },
    both: { type: "mean", weights: { a: 3, b: 1 } },
    ...Object.fromEntries(["valid", "long", "a", "b"].map((name) => [name, leaf(name)])),
  },
};

async function evaluate(values, given = graph) {
  const asked = [];
  const result = await evaluateGraph(given, ({ measure }) => asked.push(measure) && values[measure]);
  return { ...result, asked };
}

describe("evaluation", () => {
  test("traces every node", async () => {
    const { reward, trace } = await evaluate({ valid: 1, long: 0.5, a: 1, b: 0 });
    expect(reward).toBe(0.75);
    expect(trace).toEqual({ reward: 0.75, quality: 0.75, both: 0.75, valid: 1, long: 0.5, a: 1, b: 0 });
  });

  test("skips what is behind a closed gate, and the branch not taken", async () => {
    expect(await evaluate({ valid: 0.99 })).toMatchObject({
      reward: 0,
      asked: ["valid"],
      trace: { quality: null, a: null },
    });
    expect(await evaluate({ valid: 1, long: 0.4, a: 0.2 })).toMatchObject({
      reward: 0.2,
      asked: ["valid", "long", "a"],
    });
  });

  test("keeps the reward when a node that pays nothing fails", async () => {
    const watched = { root: "m", nodes: { m: { type: "mean", weights: { a: 1, b: 0 } }, a: leaf("a"), b: leaf("b") } };
    expect(await evaluate({ a: 0 }, watched)).toMatchObject({
      reward: 0,
      trace: { b: null },
      notes: { b: { cause: "not-measured" } },
    });
  });

  test("multiplies factors, and stops at the first zero", async () => {
    const product = { root: "p", nodes: { p: { type: "product", factors: ["a", "b"] }, a: leaf("a"), b: leaf("b") } };
    expect(await evaluate({ a: 0.5, b: 0.4 }, product)).toMatchObject({ reward: 0.2 });
    expect(await evaluate({ a: 0 }, product)).toMatchObject({ reward: 0, asked: ["a"] });
  });

  test("measures a shared node once", async () => {
    const shared = { root: "g", nodes: { g: { type: "gate", when: "a", atLeast: 0.1, open: "a" }, a: leaf("a") } };
    expect(await evaluate({ a: 0.3 }, shared)).toMatchObject({ reward: 0.3, asked: ["a"] });
  });

  test.each([Number.NaN, 1.5, -0.1, undefined, null, "1", true])("refuses %s from a measure", async (valid) => {
    await expect(evaluate({ valid })).rejects.toThrow(/measure "valid" gave .* not a number from 0 to 1/);
  });

  test("a mean of full marks is exactly 1, whatever the weights", async () => {
    const weights = fc.dictionary(
      fc.constantFrom("a", "b", "c", "d"),
      fc.double({ min: 0.001, max: 100, noNaN: true }),
      { minKeys: 1 },
    );
    const property = fc.asyncProperty(weights, async (given) => {
      const nodes = {
        m: { type: "mean", weights: given },
        ...Object.fromEntries(Object.keys(given).map((name) => [name, leaf("one")])),
      };
      expect((await evaluate({ one: 1 }, { root: "m", nodes })).reward).toBe(1);
    });
    await fc.assert(property, { seed: 4 });
  });
});

describe("a graph as data", () => {
  const edited = (nodes) => ({ ...graph, nodes: { ...graph.nodes, ...nodes } });

  test("has a version that follows its content and not its order", () => {
    const reordered = { nodes: Object.fromEntries(Object.entries(graph.nodes).reverse()), root: "reward" };
    expect(rewardVersion(reordered)).toBe(rewardVersion(graph));
    expect(rewardVersion(graph, "an unused judge")).toBe(rewardVersion(graph));
    expect(rewardVersion(edited({ both: { type: "mean", weights: { a: 2, b: 1 } } }))).not.toBe(rewardVersion(graph));
  });

  test.each([
    [{ a: { type: "gate", when: "valid", open: "reward" } }, /cycle: reward -> quality -> both -> a -> reward/],
    [{ reward: { type: "gate", when: "vallid", open: "quality" } }, /unknown node "vallid". Did you mean "valid"/],
    [{ reward: { type: "gate", when: "constructor", open: "quality" } }, /unknown node/],
    [{ reward: { type: "gate", when: "valid", open: "quality", atleast: 0.5 } }, /nodes.reward.*atleast/],
    [{ a: leaf("lonng") }, /unknown measure "lonng". Did you mean "long"/],
    [{ both: { type: "mean", weights: { a: 0, b: 0 } } }, /needs a weight above 0/],
    [{ both: { type: "mean", weights: { a: -1, b: 2 } } }, /nodes.both.weights.a/],
    [{ both: { type: "mean", weights: { a: Number.POSITIVE_INFINITY, b: 2 } } }, /nodes.both.weights.a/],
    [{ both: { type: "mean", weights: { a: 1, b: Number.NaN } } }, /nodes.both.weights.b/],
    [{ both: { type: "mean", weights: { a: 1, b: 1, c: 1 } } }, /node "both": unknown node "c"/],
    [{ a: { ...leaf("length"), params: { min: 9, max: 3 } } }, /params of node "a".*min.*max/],
    [{ a: { ...leaf("length"), params: { mx: 3 } } }, /params of node "a".*mx/],
    [{ a: leaf("rubric") }, /node "a".*type "judge"/],
    [{ a: leaf("checklist", "judge") }, /params of node "a".*items/],
    [{ spare: leaf("a") }, /"spare" is not reached/],
  ])("is refused with %j", (nodes, message) => {
    expect(() => checkGraph(edited(nodes), { measures: { valid: 1, long: 1, a: 1, b: 1 } })).toThrow(message);
  });

  test("keeps its measured terms when there is no judge", async () => {
    const values = { valid: 1, long: 1, a: 0.4 };
    expect(await evaluate(values, withoutJudges(edited({ b: leaf("b", "judge") })))).toMatchObject({
      reward: expect.closeTo(0.4),
    });
    expect(
      await evaluate({ ...values, valid: 0, b: 0.4 }, withoutJudges(edited({ valid: leaf("v", "judge") }))),
    ).toMatchObject({ reward: expect.closeTo(0.4) });
    expect(withoutJudges({ root: "j", nodes: { j: leaf("j", "judge") } })).toBeUndefined();
  });
});

test("the version follows the code of an environment's measures", () => {
  const versionOf = (measure) => createScorer(defineEnvironment({ ...doubling, measures: { measure } })).version;
  expect(versionOf(() => 1)).toBe(versionOf(() => 1));
  expect(versionOf(() => 1)).not.toBe(versionOf(() => 0));
});

describe("a judge", () => {
  const question = { messages: [], schema: { type: "object" }, read: (json) => json.grade.valueOf() };
  const env = defineEnvironment({
    ...doubling,
    measures: { measured: () => 1, judged: ({ judge }) => judge(question) },
    reward: {
      root: "r",
      nodes: { r: { type: "mean", weights: { m: 1, j: 1 } }, m: leaf("measured"), j: leaf("judged", "judge") },
    },
  });
  const judging = (name, ...replies) =>
    createScorer(env, { judge: { name, complete: async () => say(replies.shift()) } });

  test("is part of the version, and so is its absence", () => {
    expect(new Set([createScorer(env), judging("a"), judging("b")].map(({ version }) => version)).size).toBe(3);
    expect(createScorer(env).lacksJudge).toBe(true);
  });

  test("is read tolerantly and asked again, but never guessed at", async () => {
    expect(await judging("a", "Hm.", 'So:\n```json\n{"grade": 0.5}\n```').score({}, noUsage())).toMatchObject({
      reward: 0.75,
    });
    await expect(judging("a", "Good!", '{"grade": 1', "1/1").score({}, noUsage())).rejects.toThrow(
      /no verdict in 3 tries/,
    );
  });
});
