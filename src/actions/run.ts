import { resolve } from "node:path";
import type { Environment, Policy, ScriptedPolicy } from "../core/environment.ts";
import { InputError, unknownChoice } from "../core/errors.ts";
import { digest } from "../core/hash.ts";
import { lookup } from "../core/lists.ts";
import { addUsage } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import type { Rollout } from "../core/rollout.ts";
import { checkInteger } from "../core/schema.ts";
import type { Task } from "../core/task.ts";
import { isModelSpec, MODEL_FORMS, modelName } from "../models/model.ts";
import type { ModelSettings } from "../models/settings.ts";
import { replayEpisode, runEpisode } from "../rollout/episode.ts";
import { lazily, scriptedPolicies } from "../rollout/policies.ts";
import { fillStore, type Slot, type Tally } from "../rollout/runner.ts";
import { MOST_SAMPLES, RunStore } from "../rollout/store.ts";
import type { Source, TaskSet } from "../rollout/task-set.ts";
import { recordedSettings, type ScoringOptions, Workbench } from "./workbench.ts";

export interface RunOptions extends ScoringOptions {
  tasks: Source<Task>;
  /** As `--policy` takes it, or a model of your own. */
  policy: string | Model;
  /** The run's folder. One that holds this run already is resumed. */
  out: string;
  /** Rollouts a task. The default is 1. */
  samples?: number;
  /** Episodes at a time. The default is 8. */
  jobs?: number;
  /** Cuts episodes short before the environment's own limit. */
  maxTurns?: number;
  settings?: ModelSettings;
}

export interface RunResult extends Tally {
  /** What to do next, where replies through files are awaited. */
  next?: string;
}

type PolicyMaker = (env: Environment, task: Task, sample: number) => Policy;

async function policyMaker({ policy, settings }: RunOptions, bench: Workbench, tasks: TaskSet): Promise<PolicyMaker> {
  if (typeof policy !== "string" || isModelSpec(policy)) {
    const model = await bench.model(policy, settings);
    return (_, task, sample) => (view) => model.complete({ key: `${task.id} ${sample}`, ...view });
  }
  const scripts = new Map<Environment, ScriptedPolicy>();
  for (const env of tasks.environments.values()) {
    const known = scriptedPolicies(env);
    const script = lookup(known, policy);
    if (!script)
      throw new InputError(`${env.name}: ${unknownChoice("policy", policy, [...Object.keys(known), ...MODEL_FORMS])}`);
    scripts.set(env, script);
  }
  const seeded = (sample: number): number =>
    settings?.seed === undefined ? sample : digest([settings.seed, sample]).readUInt32LE(0);
  return (env, task, sample) => lazily(scripts.get(env) as ScriptedPolicy, task, seeded(sample));
}

/** Sample by sample within a task, so that a server can reuse the prompt that it has just read. */
function* slotsOf(tasks: number, samples: number): Generator<Slot> {
  for (let index = 0; index < tasks; index++) for (let sample = 0; sample < samples; sample++) yield { index, sample };
}

/** Plays every task, and stores each rollout as it ends. The same call again does only what is missing or unscored. */
export async function run(options: RunOptions): Promise<RunResult> {
  const { policy, out, samples = 1, jobs = 8, maxTurns, signal, onProgress } = options;
  checkInteger("--samples", samples, 1, MOST_SAMPLES);
  checkInteger("--jobs", jobs, 1, 100_000);
  const cut =
    maxTurns === undefined
      ? undefined
      : ({ turns: checkInteger("--max-turns", maxTurns, 1), ending: "turn-limit" } as const);
  const policyName = typeof policy === "string" ? modelName(policy) : policy.name;
  if (policyName.startsWith("files:") && resolve(policyName.slice("files:".length)) === resolve(out)) {
    throw new InputError(`${policyName} and --out need a folder each`);
  }
  const bench = await Workbench.open(options);
  let store: RunStore | undefined;
  try {
    const tasks = await bench.tasks(options.tasks);
    const makePolicy = await policyMaker(options, bench, tasks);
    const settings = { ...recordedSettings(options.settings), maxTurns };
    const opened = await RunStore.open(out, bench.manifest(tasks, { policy: policyName, samples, settings }), tasks);
    store = opened;
    for (const usage of [store.spentByPolicy, store.spentByJudge]) addUsage(bench.budget.spent, usage);

    const salvage = (rollout: Rollout): void => opened.append(rollout);
    const make = async ({ index, sample }: Slot): Promise<Rollout> => {
      const { task, env } = tasks.at(index);
      const episode = { env, task, policyName, sample, scorer: bench.scorer(env), signal };
      const played = opened.played(index, sample);
      if (played) return { ...(await replayEpisode(episode, played)), usage: played.usage };
      // In Node 20, a spread that comes first and is then added to costs several microseconds.
      return runEpisode({ policy: makePolicy(env, task, sample), cut, salvage, ...episode });
    };
    const total = tasks.spool.length * samples;
    const tally = await fillStore(
      store,
      { slots: slotsOf(tasks.spool.length, samples), total, jobs, signal, onProgress },
      make,
    );
    return { ...tally, next: await bench.close() };
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    store?.close();
  }
}
