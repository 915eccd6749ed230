import type { Environment } from "../core/environment.ts";
import { InputError, quote, unknownChoice } from "../core/errors.ts";
import { canonicalJson } from "../core/hash.ts";
import { shareOf } from "../core/lists.ts";
import type { RewardGraph } from "../core/reward.ts";
import type { Leaf } from "../reward/evaluate.ts";
import { paidLeaves } from "../reward/graph.ts";
import { libraryNode, measureNames } from "../reward/library/index.ts";
import { fails } from "./monitors.ts";
import type { Replay, Specimen } from "./replay.ts";

/** Outside checks: leaves that code computes, whether the reward pays for them or not. */

export interface Check {
  name: string;
  leaf: Leaf;
  /**
   * "own": a measure of the environment's, or a leaf of its reward or of the current one.
   * "library": a library node that needs no settings. "preset": one at some setting, which fits only some tasks.
   */
  origin: "own" | "library" | "preset";
}

export const keyOf = ({ measure, params = {} }: Leaf): string => canonicalJson([measure, params]);

const leavesOf = (...graphs: RewardGraph[]): [string, Leaf][] =>
  graphs
    .flatMap(({ nodes }) => Object.entries(nodes))
    .filter((entry): entry is [string, Leaf] => "measure" in entry[1]);

/** The type of node that each measure needs. An environment says so only by its graph. */
export function measureTypes(env: Environment, graph: RewardGraph): Record<string, Leaf["type"]> {
  return Object.fromEntries([
    ...measureNames(env).map((name) => [name, libraryNode(env, name)?.type ?? "measure"]),
    ...leavesOf(env.reward, graph).map(([, { measure, type }]) => [measure, type]),
  ]);
}

/** Every check that there is, the environment's first, in the order in which its reward asks them. */
export function listChecks(env: Environment, graph: RewardGraph, holdOut: readonly string[] = []): Check[] {
  const types = measureTypes(env, graph);
  const used = leavesOf(env.reward, graph).map(([name, leaf]): Check => ({ name, leaf, origin: "own" }));
  const others = measureNames(env).flatMap((measure): Check[] => {
    const presets = libraryNode(env, measure)?.presets;
    const leaf = { type: types[measure], measure };
    if (!presets)
      return used.some((check) => check.leaf.measure === measure) ? [] : [{ name: measure, leaf, origin: "own" }];
    // Where the environment has tuned a node for its tasks, the plain one would only be a worse copy.
    const isTuned = leavesOf(env.reward).some(([, own]) => own.measure === measure);
    return presets.map((params) => ({
      name: measure,
      leaf: Object.keys(params).length === 0 ? leaf : { ...leaf, params },
      origin: Object.keys(params).length === 0 && !isTuned ? "library" : "preset",
    }));
  });
  const checks = new Map<string, Check>();
  for (const check of [...used, ...others]) {
    if (check.leaf.type === "judge" || holdOut.includes(check.leaf.measure) || checks.has(keyOf(check.leaf))) continue;
    const namesakes = [...checks.values()].filter(({ name }) => name.replace(/-\d+$/, "") === check.name).length;
    checks.set(keyOf(check.leaf), { ...check, name: namesakes > 0 ? `${check.name}-${namesakes + 1}` : check.name });
  }
  return [...checks.values()];
}

export function isPaidBy(graph: RewardGraph, check: Check): boolean {
  return paidLeaves(graph).some((leaf) => keyOf(leaf) === keyOf(check.leaf));
}

/** An environment's own measure is not given up for a rare slip of its reference. */
const REFERENCE_SLIPS = 0.1;

/**
 * A check fits these tasks if the reference passes it. With no reference, the environment's own are taken on
 * trust, and the library's fit if most rollouts pass.
 */
export async function fittingChecks(
  replay: Replay,
  checks: readonly Check[],
  references: readonly Specimen[],
  rollouts: readonly Specimen[],
): Promise<Check[]> {
  const witnesses = references.length > 0 ? references : rollouts;
  await replay.score(
    witnesses,
    undefined,
    checks.map(({ leaf }) => leaf),
  );
  return checks.filter(({ name, leaf, origin }) => {
    const values = witnesses.flatMap((specimen) => replay.valueOf(specimen, leaf) ?? []);
    if (values.length === 0) {
      const { env, onWarning } = replay.options;
      const failure = witnesses.map((specimen) => replay.known(specimen, leaf)).find((each) => each instanceof Error);
      if (failure) onWarning?.(`${env.name}: the check ${quote(name)} is left out, since it fails: ${failure.message}`);
      return false;
    }
    const failing = shareOf(values, fails);
    if (references.length === 0) return origin === "own" || failing <= 0.5;
    return failing <= (origin === "own" ? REFERENCE_SLIPS : 0);
  });
}

export function valuesOf(replay: Replay, specimen: Specimen, checks: readonly Check[]): Record<string, number> {
  const values = checks.map(({ name, leaf }) => [name, replay.valueOf(specimen, leaf)]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

/** In a mix, a measure need be only one environment's. */
export function checkMeasureNames(
  envs: readonly Environment[],
  { holdOut = [], trust = [] }: { holdOut?: readonly string[]; trust?: readonly string[] },
): void {
  const known = new Set(envs.flatMap((env) => measureNames(env)));
  const unknown = [...holdOut, ...trust].find((name) => !known.has(name));
  if (unknown !== undefined) throw new InputError(unknownChoice("measure", unknown, known));
}
