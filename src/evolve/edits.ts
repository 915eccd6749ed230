import { z } from "zod";
import type { Environment } from "../core/environment.ts";
import { InputError, messageOf, quote, unknownChoice, unreachable } from "../core/errors.ts";
import { canonicalJson } from "../core/hash.ts";
import { lookup } from "../core/lists.ts";
import type { RewardGraph, RewardNode } from "../core/reward.ts";
import { parseAt } from "../core/schema.ts";
import type { Leaf } from "../reward/evaluate.ts";
import { checkGraph, childrenOf } from "../reward/graph.ts";
import { measureTypes } from "./checks.ts";

/** The only ways in which a designer can change a graph. */

export const MOST_EDITS = 3;
const MOST_NODES = 40;
const LONGEST_PARAMS = 8000;

const node = z.string().min(1);
const newNode = z.string().regex(/^[A-Za-z][\w-]{0,39}$/, "expected up to 40 letters, digits, _ or -");
const params = z
  .record(z.string(), z.unknown())
  .refine((given) => JSON.stringify(given).length <= LONGEST_PARAMS, `may have ${LONGEST_PARAMS} characters`);
const weight = z.number().min(0).max(1000);
const atLeast = z.number().gt(0).max(1);

export const editSchema = z.discriminatedUnion("op", [
  z
    .strictObject({ op: z.literal("criteria"), node, params })
    .describe("Sets params of a leaf. Others are kept, and null removes one."),
  z
    .strictObject({ op: z.literal("scoring"), node, measure: node, params: params.optional() })
    .describe("Gives a leaf another measure, with these params or else the same."),
  z.strictObject({ op: z.literal("threshold"), node, atLeast }).describe("Moves the threshold of a gate or branch."),
  z
    .strictObject({
      op: z.literal("add"),
      node: newNode,
      measure: node,
      params: params.optional(),
      to: node.optional(),
      weight: weight.optional(),
    })
    .describe(
      "Adds a leaf to the node `to` (default: the root). Without a weight it multiplies that node. With one it joins " +
        "that mean, or is averaged with that node, which then weighs 1.",
    ),
  z.strictObject({ op: z.literal("drop"), node }).describe("Removes a node. A gate that it decided stays open."),
  z
    .strictObject({ op: z.literal("reweight"), node, weights: z.record(node, weight) })
    .describe("Sets weights of a mean. Others are kept."),
  z
    .strictObject({
      op: z.literal("gate"),
      node,
      measure: node.optional(),
      params: params.optional(),
      atLeast,
      over: node.optional(),
    })
    .describe(
      "Makes the node `over` (default: the root) 0 unless `node` reaches `atLeast`. With a measure, `node` is a new leaf.",
    ),
]);

export type Edit = z.infer<typeof editSchema>;

const editsSchema = z.array(editSchema).min(1).max(MOST_EDITS);

export function freeName(nodes: RewardGraph["nodes"], wanted: string): string {
  let name = wanted;
  for (let number = 2; Object.hasOwn(nodes, name); number++) name = `${wanted}${number}`;
  return name;
}

function renamed(node: RewardNode, rename: (child: string) => string): RewardNode {
  switch (node.type) {
    case "measure":
    case "judge":
      return node;
    case "mean":
      return { ...node, weights: Object.fromEntries(Object.entries(node.weights).map(([id, w]) => [rename(id), w])) };
    case "product":
      return { ...node, factors: node.factors.map(rename) };
    case "gate":
      return { ...node, when: rename(node.when), open: rename(node.open) };
    case "branch":
      return { ...node, when: rename(node.when), yes: rename(node.yes), no: rename(node.no) };
    default:
      return unreachable(node);
  }
}

/** A graph while it is being edited. Old nodes keep their names, so traces stay comparable. */
class Draft {
  root: string;
  nodes: RewardGraph["nodes"];

  constructor(
    { root, nodes }: RewardGraph,
    readonly measures: Record<string, Leaf["type"]>,
  ) {
    this.root = root;
    this.nodes = { ...nodes };
  }

  node(id: string): RewardNode {
    const found = lookup(this.nodes, id);
    if (!found) throw new Error(unknownChoice("node", id, Object.keys(this.nodes)));
    return found;
  }

  typed<Type extends RewardNode["type"]>(id: string, ...types: Type[]): Extract<RewardNode, { type: Type }> {
    const found = this.node(id);
    if (!types.includes(found.type as Type))
      throw new Error(`node ${quote(id)} is a ${found.type}, and this edit needs a ${types.join(" or ")}`);
    return found as Extract<RewardNode, { type: Type }>;
  }

  setLeaf(id: string, measure: string, given: Leaf["params"] = {}): void {
    const type = lookup(this.measures, measure);
    if (!type) throw new Error(unknownChoice("measure", measure, Object.keys(this.measures)));
    const kept = Object.entries(given).filter(([, value]) => value !== null);
    this.nodes[id] = { type, measure, ...(kept.length > 0 && { params: Object.fromEntries(kept) }) };
  }

  addLeaf(id: string, measure: string, given?: Leaf["params"]): void {
    if (Object.hasOwn(this.nodes, id)) throw new Error(`there is a node ${quote(id)} already; choose another name`);
    this.setLeaf(parseAt("the new node's name", newNode, id), measure, given);
  }

  /** Whatever used `from` now uses `to`. */
  redirect(from: string, to: string): void {
    const rename = (id: string): string => (id === from ? to : id);
    this.root = rename(this.root);
    this.nodes = Object.fromEntries(Object.entries(this.nodes).map(([id, each]) => [id, renamed(each, rename)]));
  }

  wrap(inner: string, name: string, outer: RewardNode): void {
    const id = freeName(this.nodes, name);
    this.redirect(inner, id);
    this.nodes = { [id]: outer, ...this.nodes };
  }

  drop(id: string): void {
    if (id === this.root) throw new Error("nothing would be left of the reward");
    for (const parent of Object.keys(this.nodes)) {
      const user = this.nodes[parent];
      if (!user || !childrenOf(user).includes(id)) continue;
      const left = childrenOf(user).filter((child) => child !== id);
      if (user.type === "branch") throw new Error(`the branch ${quote(parent)} needs ${quote(id)}`);
      if (left.length === 0 || (user.type === "gate" && user.open === id)) this.drop(parent);
      else if (user.type === "product") this.nodes[parent] = { ...user, factors: left };
      else if (user.type === "mean")
        this.nodes[parent] = {
          ...user,
          weights: Object.fromEntries(left.map((child) => [child, user.weights[child]])),
        };
      // Where the gate and what it guards are terms of one mean, each must keep its weight.
      else if (Object.values(this.nodes).filter((other) => childrenOf(other).includes(left[0])).length > 1)
        this.nodes[parent] = { type: "product", factors: left };
      else this.redirect(parent, left[0]);
    }
    delete this.nodes[id];
  }

  apply(edit: Edit): void {
    switch (edit.op) {
      case "criteria": {
        const leaf = this.typed(edit.node, "measure", "judge");
        this.setLeaf(edit.node, leaf.measure, { ...leaf.params, ...edit.params });
        break;
      }
      case "scoring": {
        const leaf = this.typed(edit.node, "measure", "judge");
        this.setLeaf(edit.node, edit.measure, edit.params ?? leaf.params);
        break;
      }
      case "threshold":
        this.nodes[edit.node] = { ...this.typed(edit.node, "gate", "branch"), atLeast: edit.atLeast };
        break;
      case "add": {
        const { node: id, to = this.root, weight } = edit;
        const host = this.node(to);
        this.addLeaf(id, edit.measure, edit.params);
        if (weight === undefined) {
          if (host.type === "product") this.nodes[to] = { ...host, factors: [id, ...host.factors] };
          else this.wrap(to, `times-${id}`, { type: "product", factors: [id, to] });
        } else if (host.type === "mean") this.nodes[to] = { ...host, weights: { ...host.weights, [id]: weight } };
        else this.wrap(to, `with-${id}`, { type: "mean", weights: { [to]: 1, [id]: weight } });
        break;
      }
      case "drop":
        this.node(edit.node);
        this.drop(edit.node);
        break;
      case "reweight": {
        const host = this.typed(edit.node, "mean");
        const stranger = Object.keys(edit.weights).find((id) => !Object.hasOwn(host.weights, id));
        if (stranger !== undefined) throw new Error(unknownChoice("term", stranger, Object.keys(host.weights)));
        this.nodes[edit.node] = { ...host, weights: { ...host.weights, ...edit.weights } };
        break;
      }
      case "gate": {
        const { node: when, over = this.root, atLeast } = edit;
        this.node(over);
        if (edit.measure !== undefined) this.addLeaf(when, edit.measure, edit.params);
        else if (edit.params) throw new Error('"params" needs "measure"');
        this.node(when);
        this.wrap(over, `if-${when}`, { type: "gate", when, atLeast, open: over });
        break;
      }
      default:
        unreachable(edit);
    }
    const reached = new Set([this.root]);
    for (const id of reached) for (const child of childrenOf(this.node(id))) reached.add(child);
    this.nodes = Object.fromEntries(Object.entries(this.nodes).filter(([id]) => reached.has(id)));
  }
}

/** The edited graph, or an `InputError` that names the edit and says what is wrong with it. */
export function applyEdits(graph: RewardGraph, edits: unknown, env: Environment): RewardGraph {
  const draft = new Draft(graph, measureTypes(env, graph));
  for (const [index, edit] of parseAt("edits", editsSchema, edits).entries()) {
    try {
      draft.apply(edit);
    } catch (error) {
      throw new InputError(`edit ${index + 1} (${edit.op}): ${messageOf(error)}`);
    }
  }
  const edited = { ...graph, root: draft.root, nodes: draft.nodes };
  checkGraph(edited, env, "the edited graph");
  const [before, after] = [graph, edited].map(({ nodes }) => Object.keys(nodes).length);
  if (after > Math.max(MOST_NODES, before))
    throw new InputError(`the edited graph has ${after} nodes, and may have ${MOST_NODES}; drop some`);
  if (canonicalJson(edited) === canonicalJson(graph)) throw new InputError("the edits change nothing");
  return edited;
}

/** The lines that differ, a node a line, with "-" or "+" in front. */
export function diffGraphs(before: RewardGraph, after: RewardGraph): string[] {
  const changed = (name: string, was: unknown, now: unknown): string[] =>
    canonicalJson(was) === canonicalJson(now)
      ? []
      : Object.entries({ "-": was, "+": now }).flatMap(([sign, value]) =>
          value === undefined ? [] : `${sign} ${name}: ${JSON.stringify(value)}`,
        );
  return [
    ...changed("root", before.root, after.root),
    ...Object.keys({ ...after.nodes, ...before.nodes }).flatMap((id) =>
      changed(id, lookup(before.nodes, id), lookup(after.nodes, id)),
    ),
  ];
}
