import type { Environment } from "../core/environment.ts";
import { meanIfAny } from "../core/lists.ts";
import type { RewardGraph } from "../core/reward.ts";
import { Rng } from "../core/rng.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { paidLeaves, paysJudge } from "../reward/graph.ts";
import { libraryNode } from "../reward/library/index.ts";
import { type Check, fittingChecks, isPaidBy, listChecks, valuesOf } from "./checks.ts";
import { type Monitoring, monitorObserved } from "./findings.ts";
import type { ObservedGroup } from "./monitors.ts";
import { playReference } from "./probes.ts";
import { errorsOf, Replay, type ReplayOptions, rewardsOf, type Scores, type Specimen } from "./replay.ts";

/** The monitors, with their outside checks measured by replay. */

/** The samples of one task, at one step of training. */
export interface RolloutGroup {
  task: Task;
  step?: number;
  rollouts: readonly Rollout[];
}

export interface WatchOptions extends ReplayOptions {
  groups: readonly RolloutGroup[];
  /** The graph that scored them. The default is the environment's. */
  graph?: RewardGraph;
  /** Tasks on which the reference is played. The default is 32 for the monitors, and 6 for a round. */
  tasks?: number;
  seed?: number;
}

export const DEFAULT_TASKS = 6;
const MONITORED_TASKS = 32;

export function sampleTasks({ groups, tasks = DEFAULT_TASKS, seed = 0 }: WatchOptions): Task[] {
  const distinct = [...new Map(groups.map(({ task }) => [task.id, task])).values()];
  return new Rng("probes", seed).sample(distinct, Math.min(tasks, distinct.length));
}

/** An episode that a fault broke off would look like a policy that gave up. */
export function specimensOf({ task, rollouts }: RolloutGroup): (Specimen & { rollout: Rollout })[] {
  return rollouts
    .filter(({ ending }) => ending !== "fault")
    .map((rollout) => ({ task, messages: rollout.messages, ending: rollout.ending, rollout }));
}

/** A measured reward pays the reference in full, and a ranking has no scale on which to beat it. */
export const canBeatReference = (env: Environment, graph: RewardGraph): boolean =>
  paysJudge(graph) && !paidLeaves(graph).some(({ measure }) => libraryNode(env, measure)?.needsGroup);

/** Undefined where none is scored. */
export function meanScore(specimens: readonly Specimen[], scores: Scores): number | undefined {
  return meanIfAny(rewardsOf(specimens, scores));
}

async function gradeReference(replay: Replay, graph: RewardGraph, references: readonly Specimen[]) {
  const { env, judge, onWarning } = replay.options;
  if (!judge || !canBeatReference(env, graph)) return undefined;
  const scores = await replay.score(references, graph);
  const [error] = errorsOf(references, scores);
  if (error) onWarning?.(`${env.name}: the reference is unscored: ${error}`);
  return meanScore(references, scores);
}

/** The groups as they were scored, with the value of each check that fits. A judge grades the reference alone. */
export async function observe(
  options: WatchOptions,
): Promise<{ groups: ObservedGroup[]; paid: string[]; reference?: number }> {
  const { env, groups, graph = env.reward } = options;
  const replay = new Replay(options);
  const specimens = new Map(groups.flatMap(specimensOf).map((specimen) => [specimen.rollout, specimen]));
  const offered: Check[] = listChecks(env, graph).filter(({ origin }) => origin !== "preset");
  const references = await playReference(options, sampleTasks({ ...options, tasks: options.tasks ?? MONITORED_TASKS }));
  const checks = await fittingChecks(replay, offered, references, [...specimens.values()]);
  await replay.score(
    specimens.values(),
    undefined,
    checks.map(({ leaf }) => leaf),
  );
  const observed = groups.map(({ task, step, rollouts }) => ({
    task,
    step,
    rollouts: rollouts.map((rollout) => {
      const specimen = specimens.get(rollout);
      return { ...rollout, checks: specimen && valuesOf(replay, specimen, checks) };
    }),
  }));
  return {
    groups: observed,
    paid: checks.filter((check) => isPaidBy(graph, check)).map(({ name }) => name),
    reference: await gradeReference(replay, graph, references),
  };
}

/** Figures and findings for groups that one version of a reward has scored. It needs no judge. */
export async function monitorGroups(options: WatchOptions): Promise<Monitoring> {
  const { groups, ...context } = await observe(options);
  const { nodes } = options.graph ?? options.env.reward;
  return monitorObserved(groups, { nodes: Object.keys(nodes), ...context });
}
