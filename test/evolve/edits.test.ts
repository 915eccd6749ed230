import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits, diffGraphs } from "../../src/evolve/edits.ts";
import { InputError } from "../../src/index.ts";
import { evaluateGraph } from "../../src/reward/evaluate.ts";
import { checkGraph } from "../../src/reward/graph.ts";
import { measured, only, sums } from "./support.ts";

const graph = {
  root: "reward",
  nodes: {
    reward: { type: "gate", when: "short", atLeast: 0.5, open: "quality" },
    quality: { type: "mean", weights: { right: 1, polish: 3 } },
    short: measured("length", { min: 2, max: 50 }),
    right: measured("right"),
    polish: measured("polish"),
  },
};

const VALUES = { length: 0.6, right: 0.2, polish: 1, repetition: 0.5 };
const worth = async (edited) => (await evaluateGraph(edited, ({ measure }) => VALUES[measure])).reward;
const repetition = { node: "fresh", measure: "repetition" };

test.each([
  [{ op: "reweight", node: "quality", weights: { polish: 1 } }, 0.6],
  [{ op: "drop", node: "polish" }, 0.2],
  [{ op: "threshold", node: "reward", atLeast: 0.7 }, 0],
  [{ op: "scoring", node: "polish", measure: "repetition" }, 0.425],
  [{ op: "add", ...repetition }, 0.4],
  [{ op: "add", ...repetition, to: "quality", weight: 4 }, 0.65],
  [{ op: "add", ...repetition, to: "polish", weight: 1 }, 0.6125],
  [{ op: "gate", ...repetition, atLeast: 0.5 }, 0.8],
  [{ op: "gate", node: "right", atLeast: 0.5, over: "polish" }, 0.05],
])("%j turns a reward of 0.8 into %f", async (edit, expected) => {
  expect(await worth(applyEdits(graph, [edit], sums))).toBeCloseTo(expected);
});

test("criteria are merged, and a gate whose condition is dropped stays open", () => {
  const edits = [{ op: "criteria", node: "short", params: { min: null, max: 9 } }];
  expect(diffGraphs(graph, applyEdits(graph, edits, sums))).toEqual([
    '- short: {"type":"measure","measure":"length","params":{"min":2,"max":50}}',
    '+ short: {"type":"measure","measure":"length","params":{"max":9}}',
  ]);
  const { quality, right, polish } = graph.nodes;
  expect(applyEdits(graph, [{ op: "drop", node: "short" }], sums)).toEqual({
    root: "quality",
    nodes: { quality, right, polish },
  });
});

test.each([
  [[{ op: "drop", node: "polsh" }], 'edit 1 (drop): unknown node "polsh". Did you mean "polish"?'],
  [[{ op: "drop", node: "quality" }], "nothing would be left"],
  [[{ op: "add", node: "x", measure: "constructor" }], 'unknown measure "constructor"'],
  [[{ op: "add", node: "__proto__", measure: "right" }], 'field "0.node"'],
  [[{ op: "add", node: "right", measure: "right" }], 'there is a node "right" already'],
  [[{ op: "reweight", node: "quality", weights: { right: Infinity } }], 'field "0.weights.right"'],
  [[{ op: "reweight", node: "quality", weights: { right: 0, polish: 0 } }], 'node "quality" needs a weight above 0'],
  [[{ op: "reweight", node: "reward", weights: {} }], 'node "reward" is a gate, and this edit needs a mean'],
  [[{ op: "reweight", node: "quality", weights: { right: 1 } }], "the edits change nothing"],
  [[{ op: "gate", node: "quality", atLeast: 1, over: "right" }], "cycle"],
  [[{ op: "criteria", node: "short", params: { most: 3 } }], 'the params of node "short"'],
  [Array(4).fill({ op: "drop", node: "right" }), "<=3"],
])("%j is refused", (edits, message) => {
  expect(() => applyEdits(graph, edits, sums)).toThrow(message);
});

test("a graph cannot grow without end", () => {
  let grown = only("right");
  const grow = () => {
    for (let round = 0; round < 50; round++)
      grown = applyEdits(grown, [{ op: "add", node: `n${round}`, measure: "polish" }], sums);
  };
  expect(grow).toThrow("41 nodes, and may have 40");
});

test("any edits give a valid graph or an input error, and leave the old graph as it was", () => {
  const node = fc.constantFrom(...Object.keys(graph.nodes), "fresh", "if-fresh", "toString");
  const measure = fc.constantFrom(...Object.keys(VALUES));
  const share = fc.constantFrom(0, 0.5, 1);
  const shapes = {
    drop: {},
    scoring: { measure },
    threshold: { atLeast: share },
    reweight: { weights: fc.dictionary(node, share, { maxKeys: 2 }) },
    add: { measure, to: node, weight: fc.option(share, { nil: undefined }) },
    gate: { measure: fc.option(measure, { nil: undefined }), atLeast: share, over: node },
  };
  const edit = fc.oneof(
    ...Object.entries(shapes).map(([op, rest]) => fc.record({ op: fc.constant(op), node, ...rest })),
  );
  const before = structuredClone(graph);
  let valid = 0;
  const holds = (edits) => {
    let edited: unknown;
    try {
      edited = applyEdits(graph, edits, sums);
    } catch (error) {
      return error instanceof InputError && !/undefined/.test(error.message);
    }
    valid++;
    return diffGraphs(graph, checkGraph(edited, sums)).length > 0;
  };
  fc.assert(fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), holds), { seed: 1, numRuns: 1500 });
  expect(valid).toBeGreaterThan(100);
  expect(graph).toEqual(before);
});
