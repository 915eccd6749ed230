import { closeSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { breathe } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { InputError, unknownChoice } from "../core/errors.ts";
import { parseRollout } from "../core/formats.ts";
import { parseJson } from "../core/jsonl.ts";
import { entryOf, groupedBy } from "../core/lists.ts";
import type { Task } from "../core/task.ts";
import type { RolloutGroup } from "../evolve/index.ts";
import type { Observation, ObservedGroup } from "../evolve/monitors.ts";
import { readBytes } from "../rollout/spool.ts";
import { FILES, type Manifest, readManifest, readTasks, readWholeLines } from "../rollout/stored-run.ts";
import { TaskSet } from "../rollout/task-set.ts";
import type { Workbench } from "./workbench.ts";

/** A run's rollouts in groups, without their texts, also while the run is being written. */

export interface StoredGroup extends ObservedGroup {
  /** Of the reward that scored it. */
  version: string;
  rollouts: (Observation & { offset: number; length: number })[];
}

export interface RunGroups {
  folder: string;
  manifest: Manifest;
  /** The bytes of rollouts that were read. */
  end: number;
  /** In the order in which they began. */
  groups: StoredGroup[];
}

/** A growing run without steps is in time order all the same, and its thirds stand for them. */
const PERIODS = 3;

export async function readRunGroups(folder: string, signal?: AbortSignal, upTo = Infinity): Promise<RunGroups> {
  const manifest = await readManifest(folder);
  const path = join(folder, FILES.rollouts);
  // Later rollouts may be of tasks that are added after we have read them.
  const end = Math.min(upTo, statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  const tasks = new Map<string, StoredGroup["task"]>();
  for await (const { id, env, level, tags } of readTasks(join(folder, FILES.tasks), manifest.growing))
    tasks.set(id, { id, env, level, tags });
  const lines = new Map<string, Omit<StoredGroup, "rollouts"> & { rollout: StoredGroup["rollouts"][number] }>();
  for await (const { line, ...entry } of readWholeLines(path)) {
    const { offset, bytes } = line;
    if (offset + bytes.length > end) break;
    const { task: id, sample, reward, trace, rewardVersion: version } = parseRollout(entry);
    const task = tasks.get(id);
    if (!task) throw new InputError(`${entry.place}: ${unknownChoice("task", id, tasks.keys())}`);
    const step = (entry.value as { step?: unknown }).step ?? undefined;
    if (step !== undefined && !(typeof step === "number" && Number.isInteger(step)))
      throw new InputError(`${entry.place}: field "step": expected a whole number`);
    const rollout = { sample, reward, trace, offset, length: bytes.length };
    lines.set(`${sample} ${id}`, { task, step, version, rollout });
    await breathe(signal);
  }
  const groups = new Map<string, StoredGroup>();
  for (const [index, { rollout, ...head }] of [...lines.values()].entries()) {
    const step = head.step ?? (manifest.growing ? Math.floor((PERIODS * index) / lines.size) : undefined);
    const key = `${step} ${head.version} ${head.task.id}`;
    entryOf(groups, key, () => ({ ...head, step, rollouts: [] })).rollouts.push(rollout);
  }
  return { folder, manifest, end, groups: [...groups.values()] };
}

const LARGEST_GROUP = 64;

/** The first of `groups` that hold `most` rollouts between them, or just over. A large one keeps its latest. */
export function firstGroups(groups: readonly StoredGroup[], most: number): StoredGroup[] {
  const first: StoredGroup[] = [];
  let taken = 0;
  for (const group of groups) {
    if (taken >= most) break;
    const rollouts = group.rollouts.slice(-LARGEST_GROUP);
    first.push({ ...group, rollouts });
    taken += rollouts.length;
  }
  return first;
}

/** Checked tasks by id, with their environments by name. */
export async function loadTasks(bench: Workbench, source: AsyncIterable<Task> | string) {
  const set = await TaskSet.load(source, (task) => bench.environmentOf(task), bench.options.signal);
  try {
    return { tasks: new Map([...set.spool].map((task) => [task.id, task])), environments: set.environments };
  } finally {
    set.close();
  }
}

export async function* tasksAmong({ folder, manifest }: RunGroups, ids: ReadonlySet<string>): AsyncGenerator<Task> {
  for await (const task of readTasks(join(folder, FILES.tasks), manifest.growing)) if (ids.has(task.id)) yield task;
}

export interface LoadedGroups {
  env: Environment;
  groups: (RolloutGroup & { stored: StoredGroup })[];
}

/** These groups with their tasks and transcripts, by environment. */
export async function loadGroups(bench: Workbench, run: RunGroups, chosen: StoredGroup[]): Promise<LoadedGroups[]> {
  const { tasks, environments } = await loadTasks(bench, tasksAmong(run, new Set(chosen.map(({ task }) => task.id))));
  const place = join(run.folder, FILES.rollouts);
  const file = openSync(place, "r");
  const load = (stored: StoredGroup) => ({
    task: tasks.get(stored.task.id) as Task,
    step: stored.step,
    rollouts: stored.rollouts.map(({ offset, length }) =>
      parseRollout({ place, value: parseJson(place, readBytes(file, offset, length).toString().trim()) }),
    ),
    stored,
  });
  try {
    const byEnv = groupedBy(chosen, ({ task }) => task.env);
    return [...environments].map(([name, env]) => ({ env, groups: (byEnv.get(name) ?? []).map(load) }));
  } finally {
    closeSync(file);
  }
}
