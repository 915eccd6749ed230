import { InputError } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { groupedBy, mean, sum } from "../core/lists.ts";
import type { RewardGraph } from "../core/reward.ts";
import { checkInteger } from "../core/schema.ts";
import { monitorObserved } from "../evolve/findings.ts";
import type { LeafCache, Monitoring } from "../evolve/index.ts";
import { canBeatReference, observe } from "../evolve/watch.ts";
import { checkGraph } from "../reward/graph.ts";
import { RewardHistory } from "./reward-history.ts";
import { firstGroups, loadGroups, type RunGroups, readRunGroups, type StoredGroup } from "./run-groups.ts";
import { type ScoringOptions, Workbench } from "./workbench.ts";

export interface MonitorOptions extends Omit<ScoringOptions, "reward" | "onProgress"> {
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
async function recordsOf({ folder, manifest }: RunGroups, version: string) {
  const events = (await RewardHistory.allOf(folder)).flatMap(({ events }) => events);
  const graph: unknown = [...Object.values(manifest.rewards), ...events].find(
    (each) => each.version === version,
  )?.graph;
  const graded = events.flatMap(({ env, record }) => {
    const reward = record?.reference?.[version];
    return reward === undefined ? [] : [[env, reward] as const];
  });
  return { graph, references: new Map(graded) };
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
  const { graph: stored, references } = await recordsOf(run, version);
  const judgeName = run.manifest.judge?.model;
  const paid: string[] = [];
  let graph: RewardGraph | undefined;
  for (const { env, groups: loaded } of sampled.length > 0 ? await loadGroups(bench, run, sampled) : []) {
    graph = stored === undefined ? undefined : checkGraph(stored, env, `${run.folder}: reward ${version}`);
    const judge = graph && bench.judge;
    const observed = await observe({ env, graph, groups: loaded, judge, jobs, cache, signal, onWarning });
    if (observed.reference !== undefined) references.set(env.name, observed.reference);
    else if (graph && !judge && judgeName && env.reference && canBeatReference(env, graph) && !references.has(env.name))
      onWarning?.(`${env.name}: to see whether the rollouts beat the reference, give --judge ${judgeName}`);
    paid.push(...observed.paid);
    for (const [index, { stored: group }] of loaded.entries())
      for (const [at, { checks }] of observed.groups[index].rollouts.entries()) group.rollouts[at].checks = checks;
  }
  const reference = references.size > 0 ? mean([...references.values()]) : undefined;
  return {
    run: run.folder,
    rewardVersion: version,
    environments: [...new Set(groups.map(({ task }) => task.env))],
    checked: sum(sampled.map((group) => group.rollouts.length)),
    ...monitorObserved(groups, { nodes: graph && Object.keys(graph.nodes), paid, reference }),
  };
}

/** Figures and findings for each version of the reward, oldest first. The run may still be growing. */
export async function monitor(options: MonitorOptions): Promise<RunMonitoring[]> {
  checkInteger("--rollouts", options.rollouts ?? 0, 0);
  checkInteger("--jobs", options.jobs ?? 1, 1, 100_000);
  const run = await readRunGroups(options.run, options.signal);
  const bench = await Workbench.open(options);
  try {
    const [given, used] = [bench.judge?.name, run.manifest.judge?.model];
    if (given && used && given !== used)
      throw new InputError(`${run.folder} was judged by ${used}, and not by ${given}`);
    const found: RunMonitoring[] = [];
    for (const part of groupedBy(run.groups, ({ version }) => version))
      found.push(await monitorVersion(bench, run, part, options));
    return found;
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    await bench.close();
  }
}
