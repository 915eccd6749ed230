import { shortHash } from "../core/hash.ts";
import { sum } from "../core/lists.ts";
import type { RewardGraph } from "../core/reward.ts";
import { checkInteger } from "../core/schema.ts";
import { monitorObserved } from "../evolve/findings.ts";
import type { LeafCache, Monitoring } from "../evolve/index.ts";
import { observe } from "../evolve/watch.ts";
import { checkGraph } from "../reward/graph.ts";
import { RewardHistory } from "./reward-history.ts";
import { firstGroups, groupedBy, loadGroups, type RunGroups, readRunGroups, type StoredGroup } from "./run-groups.ts";
import { type ScoringOptions, Workbench } from "./workbench.ts";

export interface MonitorOptions extends Pick<ScoringOptions, "env" | "signal" | "onWarning"> {
  run: string;
  /** For each version of the reward, how many rollouts get the outside checks. The default is 512. */
  rollouts?: number;
  jobs?: number;
  /** Give the same Map to every look at a live run, and nothing is measured twice. */
  cache?: LeafCache;
}

export interface RunMonitoring extends Monitoring {
  run: string;
  rewardVersion: string;
  environments: string[];
  /** Rollouts that got the outside checks. */
  checked: number;
}

/** The run's first graph is in its manifest, and those that evolved from it are beside it. */
async function graphOf({ folder, manifest }: RunGroups, version: string): Promise<unknown> {
  const histories = await RewardHistory.allOf(folder);
  const known = [...Object.values(manifest.rewards), ...histories.flatMap(({ events }) => events)];
  return known.find((each) => each.version === version)?.graph;
}

async function monitorVersion(
  bench: Workbench,
  run: RunGroups,
  [version, groups]: [string, StoredGroup[]],
  { rollouts = 512, jobs, cache, signal, onWarning }: MonitorOptions,
): Promise<RunMonitoring> {
  // By hash, so that the sample falls in step with no task type, and changes little as the run grows.
  const keys = new Map(groups.map((group) => [group, shortHash([group.task.id, group.step ?? null])]));
  const shuffled = [...keys].sort(([, a], [, b]) => (a < b ? -1 : 1)).map(([group]) => group);
  const sampled = firstGroups(shuffled, rollouts);
  const stored = await graphOf(run, version);
  const paid: string[] = [];
  let graph: RewardGraph | undefined;
  for (const { env, groups: loaded } of sampled.length > 0 ? await loadGroups(bench, run, sampled) : []) {
    graph = stored === undefined ? undefined : checkGraph(stored, env, `${run.folder}: reward ${version}`);
    const observed = await observe({ env, graph, groups: loaded, jobs, cache, signal, onWarning });
    paid.push(...observed.paid);
    for (const [index, { stored: group }] of loaded.entries())
      for (const [at, { checks }] of observed.groups[index].rollouts.entries()) group.rollouts[at].checks = checks;
  }
  return {
    run: run.folder,
    rewardVersion: version,
    environments: [...new Set(groups.map(({ task }) => task.env))],
    checked: sum(sampled.map((group) => group.rollouts.length)),
    ...monitorObserved(groups, { nodes: graph && Object.keys(graph.nodes), paid }),
  };
}

/** Figures and findings for each version of the reward, oldest first. The run may still be growing. */
export async function monitor(options: MonitorOptions): Promise<RunMonitoring[]> {
  checkInteger("--rollouts", options.rollouts ?? 0, 0);
  checkInteger("--jobs", options.jobs ?? 1, 1, 100_000);
  const run = await readRunGroups(options.run, options.signal);
  const bench = await Workbench.open({ env: options.env, signal: options.signal });
  const found: RunMonitoring[] = [];
  for (const part of groupedBy(run.groups, ({ version }) => version))
    found.push(await monitorVersion(bench, run, part, options));
  return found;
}
