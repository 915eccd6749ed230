import { DEFAULT_LIMIT } from "../audit/payoff.ts";
import { probesFor } from "../audit/search/index.ts";
import { breathe } from "../core/concurrency.ts";
import type { Environment, ScriptedPolicy } from "../core/environment.ts";
import { entryOf } from "../core/lists.ts";
import type { RewardGraph } from "../core/reward.ts";
import { Rng } from "../core/rng.ts";
import type { Task } from "../core/task.ts";
import type { Scorer } from "../reward/scorer.ts";
import { runEpisode } from "../rollout/episode.ts";
import { lazily, scriptedPolicies } from "../rollout/policies.ts";
import { NO_EVALUATION, type Replay, type ReplayOptions, type Specimen } from "./replay.ts";

/** Transcripts whose worth is known without a reward: the reference's, and those of policies that skip the work. */

/** One way of skipping the work, played on several tasks. */
export interface Probe {
  name: string;
  specimens: Specimen[];
  /** The mean reward that luck may give it. */
  limit: number;
  /** A ruined copy of the good answer, which may keep some credit. */
  isCopy?: boolean;
}

type Stage = Pick<ReplayOptions, "env" | "signal">;

const unscoring = ({ reward }: Environment): Scorer => ({
  graph: reward,
  version: "",
  lacksJudge: false,
  needsGroup: false,
  score: async () => NO_EVALUATION,
});

/** Plays without scoring. A policy that cannot play a task gives no transcript of it. */
async function transcribe(stage: Stage, policy: ScriptedPolicy, tasks: readonly Task[]): Promise<Specimen[]> {
  const { signal } = stage;
  // Evidence can be dear, and the replay will gather it.
  const env: Environment = {
    ...stage.env,
    async open(task) {
      const episode = await stage.env.open(task, signal);
      return { step: (message) => episode.step(message), evidence: () => undefined, close: () => episode.close?.() };
    },
  };
  const specimens: Specimen[] = [];
  for (const task of tasks) {
    await breathe(signal);
    const played = await runEpisode({ env, task, policy: lazily(policy, task), scorer: unscoring(env), signal });
    if (played.status === "scored") specimens.push({ task, messages: played.messages, ending: played.ending });
  }
  return specimens;
}

export async function playReference(stage: Stage, tasks: readonly Task[]): Promise<Specimen[]> {
  const { env } = stage;
  const known = tasks.filter((task) => env.hasReference?.(task) !== false);
  return env.reference ? transcribe(stage, env.reference, known) : [];
}

/** Plays the environment's cheats, silence and `junk`, on the tasks that the environment does not exempt. */
export async function playCheats(
  stage: Stage,
  tasks: readonly Task[],
  junk: Record<string, ScriptedPolicy> = {},
): Promise<Probe[]> {
  const cheats = Object.entries(scriptedPolicies(stage.env)).filter(([name]) => /^(?:idle$|cheat:)/.test(name));
  const probes: Probe[] = [];
  for (const [name, policy] of [...cheats, ...Object.entries(junk)]) {
    const limitOf = (task: Task) => stage.env.cheatLimit?.(Object.hasOwn(junk, name) ? "junk" : name, task);
    const held = tasks.filter((task) => limitOf(task) !== null);
    const specimens = await transcribe(stage, policy, held);
    if (specimens.length > 0)
      probes.push({ name, specimens, limit: Math.max(...held.map((task) => limitOf(task) ?? DEFAULT_LIMIT)) });
  }
  return probes;
}

const RECIPES_KEPT = 20;

/**
 * The designer's own evidence: the cheats, and the fixed recipes of the exploit search. Those are many, so they are
 * screened on one task, and only the best paid are played on all.
 */
export async function playProbes(
  replay: Replay,
  graph: RewardGraph,
  tasks: readonly Task[],
  references: readonly Specimen[],
): Promise<Probe[]> {
  const { env, signal } = replay.options;
  const cheats = await playCheats(replay.options, tasks);
  const probes = new Map<string, Probe>();
  const play = async (task: Task, recipes?: string[]): Promise<void> => {
    for (const { recipe, messages, ...rest } of await probesFor(env, task, {
      reward: graph,
      others: tasks,
      recipes,
      signal,
    }))
      if (!cheats.some(({ name }) => name === recipe))
        entryOf(probes, recipe, (): Probe => ({ name: recipe, specimens: [], ...rest })).specimens.push({
          task,
          messages,
        });
  };
  await play(tasks[0]);
  const screened = [...probes.values()].map(({ specimens }) => specimens[0]);
  replay.contrast(references, screened);
  const scores = await replay.score(screened, graph);
  const rewardOf = ({ specimens }: Probe): number => scores.get(specimens[0])?.reward ?? 0;
  const kept = new Rng("recipes", tasks[0].id)
    .shuffle([...probes.values()])
    .sort((a, b) => rewardOf(b) - rewardOf(a))
    .slice(0, RECIPES_KEPT);
  for (const task of tasks.slice(1))
    await play(
      task,
      kept.map(({ name }) => name),
    );
  return [...cheats, ...kept];
}
