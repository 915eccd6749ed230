import { statSync } from "node:fs";
import { join } from "node:path";
import { breathe } from "../../core/concurrency.ts";
import { InputError, unknownChoice } from "../../core/errors.ts";
import { lookup } from "../../core/lists.ts";
import { callsOf } from "../../core/messages.ts";
import type { Rollout } from "../../core/rollout.ts";
import type { Task } from "../../core/task.ts";
import { FILES, type Manifest, readManifest, readRolloutLines, readTasks } from "../stored-run.ts";

/** A run without its texts, small enough to hold in memory. */

export type Result = Pick<Rollout, "reward" | "ending" | "trace" | "notes" | "usage" | "judgeUsage"> & {
  error?: string;
  /** The names of the tools that it called. */
  called: string[];
};

export interface Group {
  task: Omit<Task, "prompt" | "tools" | "secret">;
  offered: string[];
  rewardVersion: string;
  /** By sample. */
  results: Map<number, Result>;
}

export interface Results {
  folder: string;
  manifest: Manifest;
  /** By the task's id. */
  groups: Map<string, Group>;
}

export function rewardsOf({ results }: Group): number[] {
  const rewards: number[] = [];
  for (const { reward } of results.values()) if (reward !== null) rewards.push(reward);
  return rewards;
}

export async function readResults(folder: string, signal?: AbortSignal): Promise<Results> {
  const manifest = await readManifest(folder);
  // Later rollouts may be of tasks that are added after we have read them.
  const end = statSync(join(folder, FILES.rollouts), { throwIfNoEntry: false })?.size ?? 0;
  const groups = new Map<string, Group>();
  for await (const { prompt: _, secret: __, tools, ...task } of readTasks(
    join(folder, FILES.tasks),
    manifest.growing,
  )) {
    const rewardVersion = lookup(manifest.rewards, task.env)?.version ?? "none";
    groups.set(task.id, { task, offered: tools.map((tool) => tool.function.name), rewardVersion, results: new Map() });
  }
  for await (const { rollout, line } of readRolloutLines(folder)) {
    if (manifest.growing && line.offset >= end) break;
    const group = groups.get(rollout.task);
    if (!group) throw new InputError(`${line.place}: ${unknownChoice("task", rollout.task, groups.keys())}`);
    if (rollout.status === "scored" && rollout.rewardVersion !== group.rewardVersion) {
      throw new InputError(
        `${line.place}: reward version ${rollout.rewardVersion}, in a run of version ${group.rewardVersion}. ` +
          `Rewards of different versions are never averaged; rescore with "gymsmith score ${folder} --out DIR".`,
      );
    }
    const { reward, ending, trace, notes, usage, judgeUsage, messages } = rollout;
    const calls = messages.flatMap(callsOf);
    const called = group.offered.filter((name) => calls.some((call) => call.function.name === name));
    const error = rollout.status === "unscored" ? rollout.error : undefined;
    group.results.set(rollout.sample, { reward, ending, trace, notes, usage, judgeUsage, error, called });
    await breathe(signal);
  }
  return { folder, manifest, groups };
}
