import { join, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { addUsage } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import type { Rollout } from "../core/rollout.ts";
import { checkInteger } from "../core/schema.ts";
import type { Task } from "../core/task.ts";
import { weightsOf } from "../models/learner/checkpoint.ts";
import type { ModelSettings } from "../models/settings.ts";
import type { Membership } from "../rollout/group.ts";
import { fillStore, type Slot, type Tally } from "../rollout/runner.ts";
import { MOST_SAMPLES, RunStore } from "../rollout/store.ts";
import type { Source } from "../rollout/task-set.ts";
import { Cascade, GROUPS_FILE } from "./critic.ts";
import {
  AGENT,
  isScripted,
  localPlayer,
  type Player,
  type PlayerOptions,
  partnerNameOf,
  policyNameOf,
  scriptOf,
} from "./player.ts";
import { coordinating, remotePlayer } from "./remote.ts";
import { recordedSettings, type ScoringOptions, Workbench } from "./workbench.ts";

export interface RunOptions extends ScoringOptions, PlayerOptions {
  tasks: Source<Task>;
  /** The run's folder. One that holds this run already is resumed. */
  out: string;
  /** Rollouts a task. The default is 1. */
  samples?: number;
  /** Episodes at a time. The default is 8, or with `redis` 1000, which wait on the queue until a worker is free. */
  jobs?: number;
  /** The URL of a Redis or Valkey, through which workers get the rollouts to play. */
  redis?: string;
  /** Makes each sample a retry, from a critique of its own of one first attempt. */
  critic?: string | Model;
  criticSettings?: ModelSettings;
}

export interface RunResult extends Tally {
  /** What to do next, where replies through files are awaited. */
  next?: string;
  /** With a critic: the file of both groups, with their advantages. */
  groups?: string;
}

/** Sample by sample within a task, so that a server can reuse the prompt that it has just read. */
function* slotsOf(tasks: number, samples: number): Generator<Slot> {
  for (let index = 0; index < tasks; index++) for (let sample = 0; sample < samples; sample++) yield { index, sample };
}

/** Plays every task, and stores each rollout as it ends. The same call again does only what is missing or unscored. */
export async function run(options: RunOptions): Promise<RunResult> {
  const { policy, out, redis, critic, samples = 1, maxTurns, signal, onProgress } = options;
  const { jobs = redis === undefined ? 8 : 1000 } = options;
  checkInteger("--samples", samples, 1, MOST_SAMPLES);
  checkInteger("--jobs", jobs, 1, 100_000);
  checkInteger("--max-turns", maxTurns ?? 1, 1);
  const policyName = policyNameOf(policy);
  if (policyName.startsWith("files:") && resolve(policyName.slice("files:".length)) === resolve(out)) {
    throw new InputError(`${policyName} and --out need a folder each`);
  }
  if (critic !== undefined && redis !== undefined)
    throw new InputError("workers have no --critic; leave out that or --redis");
  const agent = policyName.startsWith(AGENT)
    ? await (await import("./skill-agent.ts")).openAgent(policyName, options)
    : undefined;
  const bench = await Workbench.open(redis === undefined ? options : coordinating(options));
  let store: RunStore | undefined;
  let player: Player | undefined;
  let cascade: Cascade | undefined;
  try {
    const tasks = await bench.tasks(options.tasks);
    agent?.checkEnvironments(tasks.environments.values());
    if (!agent && isScripted(policy)) for (const env of tasks.environments.values()) scriptOf(env, policy);
    if (redis !== undefined) bench.needsGroups("workers score each episode alone");
    if (critic !== undefined) bench.needsGroups("the attempt that a critic reads is played alone");
    const reviewer = critic === undefined ? undefined : await bench.model(critic, options.criticSettings);
    const inGroups = bench.needsGroups(samples < 2 ? "this run has one sample a task" : undefined);
    const partner = partnerNameOf(options, tasks.environments.values());
    const settings = {
      ...recordedSettings(options.settings),
      maxTurns,
      partner,
      agent: agent?.settings,
      weights: weightsOf(policyName),
      critic: reviewer && {
        model: reviewer.name,
        weights: weightsOf(reviewer.name),
        ...recordedSettings(options.criticSettings),
      },
    };
    const manifest = bench.manifest(tasks, { policy: policyName, samples, settings });
    player = agent?.player(bench);
    player ??= await (redis === undefined ? localPlayer(options, bench) : remotePlayer(redis, out, manifest, bench));
    const opened = await RunStore.open(out, manifest, tasks);
    store = opened;
    cascade = reviewer && (await Cascade.open(out, manifest, reviewer, player, signal));
    for (const usage of [store.spentByPolicy, store.spentByJudge, cascade?.spent]) addUsage(bench.budget.spent, usage);

    const [playing, onFailure] = [cascade ?? player, player.stop];
    const salvage = (rollout: Rollout): void => opened.append(rollout);
    const make = ({ index, sample }: Slot, group?: Membership): Promise<Rollout> =>
      playing.play({ sample, group, played: opened.played(index, sample), salvage, ...tasks.at(index) });
    const total = tasks.spool.length * samples;
    const slots = slotsOf(tasks.spool.length, samples);
    const tally = await fillStore(store, { slots, total, jobs, inGroups, signal, onProgress, onFailure }, make);
    await cascade?.exportGroups();
    return { ...tally, ...(cascade && { groups: join(out, GROUPS_FILE) }), next: await bench.close() };
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    await player?.close?.();
    cascade?.close();
    store?.close();
  }
}
