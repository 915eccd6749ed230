import { isInterruption, messageOf, unreachable } from "../core/errors.ts";
import type { Measurement, Note, RewardGraph, RewardNode, Trace } from "../core/reward.ts";
import { TOLERANCE } from "../core/rollout.ts";

export type Leaf = Extract<RewardNode, { measure: string }>;

/** The cause on an unpaid node that failed. */
const NOT_MEASURED = "not-measured";

export interface Evaluation {
  reward: number;
  trace: Trace;
  notes: Record<string, Note>;
}

/** Evaluates each node at most once, and only if the root needs it. */
export async function evaluateGraph(
  graph: RewardGraph,
  measure: (leaf: Leaf) => number | Measurement | Promise<number | Measurement>,
): Promise<Evaluation> {
  const values = new Map<string, number>();
  const figures: Trace = {};
  const notes: Record<string, Note> = {};

  const leafValue = async (id: string, leaf: Leaf): Promise<number> => {
    const result = await measure(leaf);
    const {
      value,
      figures: own,
      ...note
    } = result && typeof result === "object" ? result : { value: result as number, figures: {} };
    // Clipping would hide a broken measure, and NaN would be stored as null.
    if (typeof value !== "number" || !(value >= -TOLERANCE && value <= 1 + TOLERANCE)) {
      throw new RangeError(`measure "${leaf.measure}" gave ${value}, which is not a number from 0 to 1`);
    }
    Object.assign(figures, own);
    if (Object.keys(note).length > 0) notes[id] = note;
    return Math.min(1, Math.max(0, value));
  };
  const holds = async ({ when, atLeast = 1 }: { when: string; atLeast?: number }): Promise<boolean> =>
    (await nodeValue(when)) >= atLeast - TOLERANCE;
  // A node that pays nothing must not cost a rollout its score: a policy could shed its zeros by making the node fail.
  const observe = (id: string): Promise<unknown> =>
    nodeValue(id).catch((error) => {
      if (isInterruption(error)) throw error;
      notes[id] = { cause: NOT_MEASURED, reason: messageOf(error) };
    });
  const compute = async (id: string, node: RewardNode): Promise<number> => {
    switch (node.type) {
      case "measure":
      case "judge":
        return leafValue(id, node);
      case "mean": {
        let paid = 0;
        let total = 0;
        // Sorted, so that graphs of one version add in one order.
        for (const child of Object.keys(node.weights).sort()) {
          const weight = node.weights[child];
          if (weight === 0) await observe(child);
          else paid += weight * (await nodeValue(child));
          total += weight;
        }
        return paid / total;
      }
      case "product": {
        let value = 1;
        for (const factor of node.factors) if (value > 0) value *= await nodeValue(factor);
        return value;
      }
      case "gate":
        return (await holds(node)) ? nodeValue(node.open) : 0;
      case "branch":
        return nodeValue((await holds(node)) ? node.yes : node.no);
      default:
        return unreachable(node);
    }
  };
  const nodeValue = async (id: string): Promise<number> => {
    const value = values.get(id) ?? (await compute(id, graph.nodes[id]));
    values.set(id, value);
    return value;
  };

  const reward = await nodeValue(graph.root);
  const nodes = Object.fromEntries(Object.keys(graph.nodes).map((id) => [id, values.get(id) ?? null]));
  return { reward, trace: Object.assign(figures, nodes), notes };
}
