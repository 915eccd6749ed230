import { z } from "zod";
import { InputError, unknownChoice, unreachable } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { lookup, sum } from "../core/lists.ts";
import type { RewardGraph, RewardNode } from "../core/reward.ts";
import { parseAt } from "../core/schema.ts";
import type { Leaf } from "./evaluate.ts";
import { type HasMeasures, libraryNode, measureNames } from "./library/index.ts";

const name = z.string().min(1);
const atLeast = z.number().min(0).max(1).optional();
const params = z.record(z.string(), z.unknown()).optional();

// Strict, since a misspelt key that is ignored would change a reward without a word.
const nodeSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("measure"), measure: name, params }),
  z.strictObject({ type: z.literal("judge"), measure: name, params }),
  z.strictObject({ type: z.literal("mean"), weights: z.record(name, z.number().min(0).max(1e9)) }),
  z.strictObject({ type: z.literal("product"), factors: z.array(name).min(1) }),
  z.strictObject({ type: z.literal("gate"), when: name, atLeast, open: name }),
  z.strictObject({ type: z.literal("branch"), when: name, atLeast, yes: name, no: name }),
]);

export const graphSchema = z.object({
  root: name,
  nodes: z.record(name, nodeSchema),
  revision: z.union([z.string(), z.number()]).optional(),
});

export function childrenOf(node: RewardNode): string[] {
  switch (node.type) {
    case "measure":
    case "judge":
      return [];
    case "mean":
      return Object.keys(node.weights);
    case "product":
      return node.factors;
    case "gate":
      return [node.when, node.open];
    case "branch":
      return [node.when, node.yes, node.no];
    default:
      return unreachable(node);
  }
}

const MOST_NODES = 1000;

/** Checks that `value` is a graph that can be evaluated with the environment's measures and the library's. */
export function checkGraph(value: unknown, env: HasMeasures, place = "reward"): RewardGraph {
  const graph: RewardGraph = parseAt(place, graphSchema, value);
  const fail = (problem: string): never => {
    throw new InputError(`${place}: ${problem}`);
  };
  if (Object.keys(graph.nodes).length > MOST_NODES) fail(`a graph may have ${MOST_NODES} nodes at most`);
  const checkLeaf = (id: string, { type, measure, params = {} }: Leaf): void => {
    const names = measureNames(env);
    if (!names.includes(measure)) fail(`node "${id}": ${unknownChoice("measure", measure, names)}`);
    const entry = libraryNode(env, measure);
    if (!entry) return;
    if (entry.type !== type) fail(`node "${id}": the measure "${measure}" needs a node of type "${entry.type}"`);
    parseAt(`${place}: the params of node "${id}"`, entry.params, params);
  };
  const checked = new Set<string>();
  const visit = (id: string, path: string[]): void => {
    if (path.includes(id)) fail(`the nodes form a cycle: ${[...path, id].join(" -> ")}`);
    if (checked.has(id)) return;
    const user = path.length > 0 ? `node "${path.at(-1)}"` : "root";
    const node = lookup(graph.nodes, id) ?? fail(`${user}: ${unknownChoice("node", id, Object.keys(graph.nodes))}`);
    if ("measure" in node) checkLeaf(id, node);
    if (node.type === "mean" && sum(Object.values(node.weights)) === 0) fail(`node "${id}" needs a weight above 0`);
    for (const child of childrenOf(node)) visit(child, [...path, id]);
    checked.add(id);
  };
  visit(graph.root, []);
  const unused = Object.keys(graph.nodes).find((id) => !checked.has(id));
  if (unused !== undefined) fail(`node "${unused}" is not reached from the root; use it or remove it`);
  return graph;
}

/**
 * A graph less some leaves. A mean spreads its weight over what is left, a gate that such a leaf would decide stays
 * open, and a gate with nothing left behind it pays its condition. Undefined if no reward can be made.
 */
export function withoutLeaves(graph: RewardGraph, isLeftOut: (leaf: Leaf) => boolean): RewardGraph | undefined {
  const kept = new Map<string, RewardNode>();
  const prune = (id: string): boolean => {
    const node = kept.get(id) ?? pruned(graph.nodes[id]);
    if (node) kept.set(id, node);
    return node !== undefined;
  };
  const pruned = (node: RewardNode): RewardNode | undefined => {
    switch (node.type) {
      case "measure":
      case "judge":
        return isLeftOut(node) ? undefined : node;
      case "mean": {
        const weights = Object.entries(node.weights).filter(([child]) => prune(child));
        return weights.some(([, weight]) => weight > 0) ? { ...node, weights: Object.fromEntries(weights) } : undefined;
      }
      case "product": {
        const factors = node.factors.filter(prune);
        return factors.length > 0 ? { ...node, factors } : undefined;
      }
      case "gate":
        if (!prune(node.when)) return prune(node.open) ? { type: "mean", weights: { [node.open]: 1 } } : undefined;
        return prune(node.open) ? node : { ...node, open: node.when };
      case "branch":
        return childrenOf(node).every(prune) ? node : undefined;
      default:
        return unreachable(node);
    }
  };
  if (!prune(graph.root)) return undefined;
  const reached = new Set([graph.root]);
  for (const id of reached) for (const child of childrenOf(kept.get(id) as RewardNode)) reached.add(child);
  return { ...graph, nodes: Object.fromEntries([...kept].filter(([id]) => reached.has(id))) };
}

/** The measured terms alone. */
export const withoutJudges = (graph: RewardGraph): RewardGraph | undefined =>
  withoutLeaves(graph, ({ type }) => type === "judge");

export function usesJudge(graph: RewardGraph): boolean {
  return Object.values(graph.nodes).some((node) => node.type === "judge");
}

/** The leaves that can move the reward, and are not only in the trace. */
export function paidLeaves({ root, nodes }: RewardGraph): Leaf[] {
  const paid = new Set([root]);
  for (const id of paid) {
    const node = nodes[id];
    for (const child of childrenOf(node)) if (node.type !== "mean" || node.weights[child] > 0) paid.add(child);
  }
  return [...paid].map((id) => nodes[id]).filter((node) => "measure" in node);
}

export function paysJudge(graph: RewardGraph): boolean {
  return paidLeaves(graph).some(({ type }) => type === "judge");
}

/** A hash of the graph's content, and of the judge's name where one takes part. */
export function rewardVersion(graph: RewardGraph, judge?: string): string {
  return shortHash({ graph, judge: usesJudge(graph) ? judge : undefined });
}
