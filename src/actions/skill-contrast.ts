import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mapInOrder } from "../core/concurrency.ts";
import { InputError, WaitingError } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { mean, range } from "../core/lists.ts";
import { checkInteger } from "../core/schema.ts";
import type { Task } from "../core/task.ts";
import {
  FEWEST_ROUNDS,
  type Label,
  type Lift,
  labelOf,
  labelOfPair,
  liftOver,
  type Round,
} from "../envs/skill/dependence.ts";
import { contentOf, isWorkspace, type WorkspaceEnvironment } from "../envs/skill/environment.ts";
import { solved } from "../envs/skill/episode.ts";
import { ARMS, type Arm, type Job } from "../envs/skill/job.ts";
import { BrokenTask } from "../envs/skill/workspace.ts";
import { isRun, readManifest, readRollouts } from "../rollout/stored-run.ts";
import type { Source } from "../rollout/task-set.ts";
import { isScripted, type PlayerOptions } from "./player.ts";
import { run } from "./run.ts";
import { type ScoringOptions, Workbench } from "./workbench.ts";

export interface ContrastOptions extends Omit<ScoringOptions, "reward" | "judge">, Omit<PlayerOptions, "partner"> {
  tasks: Source<Task>;
  /** Gets a run for each task, from which the same call resumes. Without it, nothing is kept. */
  out?: string;
  /** The most rollouts of each arm. The default is 24. */
  samples?: number;
  /** SkillGym's rule: one rollout with the skill, and one without. */
  singlePair?: boolean;
  /** Tasks at a time. The default is 2. */
  jobs?: number;
}

export interface Contrast extends Partial<Lift> {
  task: string;
  /** Null where some rollouts could not be scored. */
  label: Label | "broken" | null;
  error?: string;
  /** Rollouts of each arm. */
  samples: number;
  means: Partial<Round>;
  /** `lift` and `interval` are over no skill, and these over an unrelated one. */
  overUnrelated?: Lift;
  run?: string;
}

export const AWAITED = "replies are awaited";

function armOf({ index: _, options, ...task }: Task<Job>, skill: Arm): Task {
  const { tags, ...content } = contentOf(task.secret, { skill });
  return {
    ...task,
    ...content,
    id: `${task.id}-${skill}`,
    tags: { ...task.tags, ...tags },
    options: { ...options, skill },
  };
}

async function roundsIn(out: string, arms: readonly Arm[], id: string, samples: number): Promise<Round[]> {
  const rewards = new Map<string, number | null>();
  for await (const { task, sample, reward } of readRollouts(out)) rewards.set(`${task} ${sample}`, reward);
  return range(samples).map(
    (sample) => Object.fromEntries(arms.map((arm) => [arm, rewards.get(`${id}-${arm} ${sample}`)])) as Round,
  );
}

async function contrastTask(
  env: WorkspaceEnvironment,
  task: Task<Job>,
  out: string,
  options: ContrastOptions,
): Promise<Contrast> {
  const { policy, settings, maxTurns, signal, singlePair, samples: most = 24 } = options;
  const undecided = { task: task.id, samples: 0, means: {} };
  try {
    if (task.secret.solution !== undefined) await solved(task.secret, env.grade, signal);
  } catch (error) {
    if (!(error instanceof BrokenTask)) throw error;
    return { ...undecided, label: "broken", error: error.message };
  }
  const arms = singlePair ? ARMS.slice(0, 2) : ARMS;
  const tasks = arms.map((arm) => armOf(task, arm));
  const first = isRun(out) ? (await readManifest(out)).samples : singlePair ? 1 : FEWEST_ROUNDS;
  for (let samples = first; ; samples++) {
    const { waiting, unscored, error } = await run({
      env,
      tasks,
      policy,
      settings,
      maxTurns,
      samples,
      out,
      jobs: arms.length,
      signal,
    });
    if (waiting + unscored > 0) return { ...undecided, label: null, error: unscored > 0 ? error : AWAITED };
    const rounds = await roundsIn(out, arms, task.id, samples);
    const label = singlePair ? labelOfPair(rounds[0]) : labelOf(rounds, most);
    if (!label) continue;
    const means = Object.fromEntries(arms.map((arm) => [arm, mean(rounds.map((round) => round[arm]))]));
    const overUnrelated = singlePair ? undefined : liftOver("unrelated", rounds);
    return {
      task: task.id,
      label,
      samples,
      means,
      ...liftOver("without", rounds),
      overUnrelated,
      run: options.out && out,
    };
  }
}

/** Plays each task with its skill, without it and with an unrelated one, until it is clear whether the skill helps. */
export async function* contrast(options: ContrastOptions): AsyncGenerator<Contrast> {
  const { policy, settings, samples, singlePair, jobs = 2, onProgress } = options;
  if (singlePair && samples !== undefined)
    throw new InputError("--single-pair has one sample an arm; leave out --samples");
  checkInteger("--samples", samples ?? FEWEST_ROUNDS, FEWEST_ROUNDS, 1000);
  checkInteger("--jobs", jobs, 1, 1000);
  if (options.out === undefined && `${policy}`.startsWith("files:"))
    throw new InputError("files: needs --out, to go on from");
  const bench = await Workbench.open(options);
  const folder = options.out ?? mkdtempSync(join(tmpdir(), "gymsmith-contrast-"));
  try {
    const tasks = await bench.tasks(options.tasks);
    const at = (index: number) => {
      const { env, task } = tasks.at(index);
      if (!isWorkspace(env) || (task.secret as Job).skills.length === 0)
        throw new InputError(`task ${task.id} has no skill to leave out`);
      return { env, task: task as Task<Job> };
    };
    const indexes = range(tasks.spool.length);
    indexes.forEach(at);
    const shared = { ...options, policy: isScripted(policy) ? policy : await bench.model(policy, settings) };
    let done = 0;
    yield* mapInOrder(indexes, jobs, async (index) => {
      const { env, task } = at(index);
      const name = /^\w[\w.-]{0,150}$/.test(task.id) ? task.id : shortHash(task.id);
      const result = await contrastTask(env, task, join(folder, name), shared);
      onProgress?.(++done, indexes.length);
      return result;
    });
    const next = await bench.close();
    if (next) throw new WaitingError(next);
  } finally {
    await bench.close();
    if (options.out === undefined) rmSync(folder, { recursive: true, force: true });
  }
}
