import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "../../src/core/lists.ts";
import { Rng } from "../../src/core/rng.ts";
import { Dialogue } from "../../src/models/learner/dialogue.ts";
import { gainOf } from "../../src/rollout/cascade.ts";
import { turnAdvantages } from "../../src/train/credit.ts";
import { adamAt, update } from "../../src/train/update.ts";

const credit = (rewards, how = {}, isPerStep = false) =>
  turnAdvantages(rewards, isPerStep, { divideBySpread: false, jitter: 0, ...how }, new Rng(1));
const near = (values) => values.map((value) => (Array.isArray(value) ? near(value) : expect.closeTo(value, 9)));

test("advantages, with and without the spread", () => {
  const rewards = [[1], [0, 0.5], [0]];
  expect(credit(rewards)).toEqual([[0.5], [0, 0], [-0.5]]);
  expect(credit(rewards, { divideBySpread: true })).toEqual([[1], [0, 0], [-1]]);
  for (const flat of [[[0.1], [0.1], [0.1]], [[0.3], [0.1, 0.2]], [[1]]])
    expect(
      credit(flat, { divideBySpread: true })
        .flat()
        .every((value) => value === 0),
    ).toBe(true);
});

test("by step, a turn is not blamed for the mistakes before it", () => {
  // The first throws 0.6 away at once and then plays well. The second plays well until its last turn.
  const rewards = [
    [-0.6, 0, 1],
    [0, 0, 0.8],
    [0, 0.9],
  ];
  expect(credit(rewards, {}, true)).toEqual(
    near([
      [-0.3, 0.1, 0.1],
      [0.1, -0.1, -0.1],
      [0.2, 0],
    ]),
  );
});

test("jitter breaks ties, is bounded, and adds no drift", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(0, 0.5, 1), { minLength: 2, maxLength: 16 }), (values) => {
      const rewards = values.map((value) => [value]);
      const [plain, shaken] = [credit(rewards).flat(), credit(rewards, { jitter: 0.03 }).flat()];
      expect(new Set(shaken).size).toBe(values.length);
      expect(sum(shaken)).toBeCloseTo(0, 9);
      for (const [index, value] of shaken.entries()) expect(Math.abs(value - plain[index])).toBeLessThan(0.06);
    }),
    { seed: 1 },
  );
});

test("the saturation-aware gain has the paper's values, and adds up along a path", () => {
  expect([gainOf(0.9, 0.95), gainOf(0.1, 0.15)]).toEqual([expect.closeTo(0.288, 3), expect.closeTo(0.051, 3)]);
  expect(gainOf(0.2, 0.7) + gainOf(0.7, 0.4)).toBeCloseTo(-gainOf(0.4, 0.2), 12);
  expect(gainOf(0.9, 0.95, "linear")).toBeCloseTo(0.05, 12);
});

/** Stands in for the weights, so that what `update` sends can be held against the objective. */
function recorder() {
  const calls = [];
  const call = async (name, ...args) => {
    calls.push([name, ...args]);
    if (name === "reference") return args[0].map(({ targets }) => targets.map((at) => -at / 3));
    return name === "backward" ? { loss: 0, logprobs: args[0].map(({ logprobs }) => logprobs) } : 1;
  };
  return { calls, call };
}

const rollout = (advantages, turns) => ({
  advantages,
  dialogue: {
    sequences: [
      { ids: [], group: "a", turns, targets: turns.map((_, at) => at + 1), logprobs: turns.map((turn) => -1 - turn) },
    ],
  },
});

test.for(["tokens", "rollouts"])(
  "the weights are the slopes of GRPO's objective, averaged over %s",
  async (average) => {
    const groups = [[rollout([0.5, -0.25], [0, 0, 1]), rollout([-0.5], [0])], [rollout([0], [0, 0])]];
    const rollouts = groups.flat();
    const objective = (shift) => {
      const terms = rollouts.map(
        (
          {
            advantages,
            dialogue: {
              sequences: [{ turns, logprobs, targets }],
            },
          },
          index,
        ) =>
          turns.map((turn, at) => {
            const now = logprobs[at] + shift(index, at);
            const toReference = -targets[at] / 3 - now;
            return advantages[turn] * Math.exp(now - logprobs[at]) - 0.1 * (Math.exp(toReference) - toReference - 1);
          }),
      );
      return average === "tokens" ? sum(terms.flat()) / 6 : sum(terms.map((own) => sum(own) / own.length)) / 3;
    };
    const learner = recorder();
    await update(learner, groups, { kl: 0.1, clip: [0.2, 0.28], average, temperature: 0.7, epochs: 2 }, {});
    expect(learner.calls.map(([name]) => name)).toEqual(["reference", "backward", "step", "backward", "step"]);
    const [, examples, loss] = learner.calls[1];
    expect(loss).toEqual({ name: "ppo", low: 0.8, high: 1.28, temperature: 0.7 });
    expect(examples).toHaveLength(3);
    for (const [index, { weights }] of examples.entries())
      for (const [at, weight] of weights.entries()) {
        const moved = (by) => objective((i, a) => (i === index && a === at ? by : 0));
        expect(weight).toBeCloseTo((moved(1e-5) - moved(-1e-5)) / 2e-5, 7);
      }
  },
);

test("flat groups alone take no step", async () => {
  const learner = recorder();
  await update(
    learner,
    [[rollout([0], [0]), rollout([0], [0])]],
    { kl: 0, clip: 0.2, average: "tokens", epochs: 1 },
    {},
  );
  expect(learner.calls.map(([name]) => name)).toEqual(["reference"]);
});

test("the learning rate rises and falls, and is never 0", () => {
  const stage = { learningRate: 1, warmup: 2, decay: "linear", betas: [0.9, 0.99] };
  expect([1, 2, 3, 4, 5, 6].map((step) => adamAt(stage, step, 6).learningRate)).toEqual([0.5, 1, 1, 0.75, 0.5, 0.25]);
});

test("later turns are added to the ids that were sampled, until the prefix breaks", () => {
  const dialogue = new Dialogue("g", [0]);
  const turn = (ids, continues, sampled, text) => {
    const rendered = { text: "", ids, continues };
    dialogue.record(rendered, dialogue.prompt(rendered, 9, 99), {
      ids: sampled,
      logprobs: sampled,
      text,
      stopped: true,
    });
  };
  turn([1, 2], false, [3, 4], "<tool_call>{ raw");
  turn([5], true, [6], "b");
  turn([7, 8], false, [9], "c");
  expect(dialogue.sequences).toMatchObject([
    { ids: [1, 2, 3, 4, 5, 6], targets: [2, 3, 5], logprobs: [3, 4, 6], turns: [0, 0, 1] },
    { ids: [7, 8, 9], targets: [2], turns: [2] },
  ]);
  const messages = ["shown", "x", "y", "z"].flatMap((content) => [
    { role: "user", content: "?" },
    { role: "assistant", content },
  ]);
  const { messages: seen } = dialogue.conversation({ messages, tools: [] });
  expect(seen.map(({ content }) => content).join("")).toBe("?shown?<tool_call>{ raw?b?c");
});
