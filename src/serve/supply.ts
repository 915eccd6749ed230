import type { BatchResult } from "../actions/generate-worker.ts";
import type { TaskOrigin } from "../actions/workbench.ts";
import type { Environment } from "../core/environment.ts";
import { InputError, messageOf, quote, unknownChoice } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { entryOf } from "../core/lists.ts";
import { Memo } from "../core/memo.ts";
import type { Task } from "../core/task.ts";
import { type CorpusOptions, corpusOf } from "../envs/corpus.ts";
import { type EnvironmentSource, environmentsFrom } from "../envs/registry.ts";
import type { TaskSet } from "../rollout/task-set.ts";
import { badField, Refusal } from "./refusal.ts";
import type { Threads } from "./threads.ts";

export interface Supplied {
  task: Task;
  env: Environment;
}

/** A row of tasks. */
export interface Row {
  /** Infinity where tasks are made on demand. */
  length: number;
  /** The position in the whole supply of the row's task with this index. */
  positionOf(index: number): number;
}

/** The tasks that are served. Each call gives a copy of its own. */
export interface Supply extends TaskOrigin {
  all: Row;
  splits: Map<string, Row>;
  find(id: string): number | undefined;
  at(position: number): Supplied | Promise<Supplied>;
}

export function supplyFromTasks(tasks: TaskSet): Supply {
  const positions = new Map<string, number[]>();
  let position = 0;
  for (const { split } of tasks.spool) entryOf(positions, split, () => []).push(position++);
  const rowOf = (list: number[]): Row => ({ length: list.length, positionOf: (index) => list[index] });
  return {
    environments: tasks.environments,
    spool: tasks.spool,
    all: { length: position, positionOf: (index) => index },
    splits: new Map([...positions].map(([split, list]) => [split, rowOf(list)])),
    find: (id) => tasks.find(id),
    at: (position) => tasks.at(position),
  };
}

const TASKS_KEPT = 1024;

/** The tasks that `generate` makes with the same options, in its order and without end. */
export async function endlessSupply(
  source: EnvironmentSource,
  { seed = 0, level = 1, split = "train", set = {} }: CorpusOptions,
  threads: Threads,
): Promise<Supply> {
  const corpus = { seed, level, split, set };
  const envs = await environmentsFrom(source);
  const environments = new Map(envs.map((env) => [env.name, env]));
  const taskAt = corpusOf(envs, corpus);
  const draw = async (from: number): Promise<string> => {
    if (typeof source !== "string" || threads.count === 0) return JSON.stringify(await taskAt(from));
    const batch = { env: source, corpus, from, to: from + 1 };
    const result = await threads.run<BatchResult>("actions/generate-worker", batch);
    if ("error" in result) throw result.isInput ? new InputError(result.error) : new Error(result.error);
    return new TextDecoder().decode(result.lines);
  };
  const kept = new Memo<string>(TASKS_KEPT);
  const json = (position: number) => kept.get(`${position}`, () => draw(position));
  // What would fail for every client fails at the start.
  await json(0);

  const positions = new Map<string, number>();
  const all: Row = { length: Infinity, positionOf: (index) => index };
  return {
    environments,
    spool: { length: 0, hash: shortHash([envs.map(({ name, version }) => [name, version]), corpus]) },
    all,
    splits: new Map([[split, all]]),
    find: (id) => positions.get(id),
    async at(position) {
      const text = await json(position).catch((error) => {
        throw new Refusal("FACTORY_ERROR", `task ${position} could not be made: ${messageOf(error)}`);
      });
      const task: Task = JSON.parse(text);
      positions.set(task.id, position);
      return { task, env: environments.get(task.env) as Environment };
    },
  };
}

export function positionOfId(supply: Supply, id: string): number {
  const position = supply.find(id);
  if (position !== undefined) return position;
  const hint = supply.all.length === Infinity ? "; this server knows an id once it has handed the task out" : "";
  throw badField("task", `unknown task ${quote(id)}${hint}`);
}

export function rowOf(supply: Supply, split: string | null | undefined): Row {
  if (split === null || split === undefined) return supply.all;
  const row = supply.splits.get(split);
  if (row) return row;
  throw badField("split", unknownChoice("split", split, supply.splits.keys()));
}

export function positionOfIndex(row: Row, index: number): number {
  if (index < row.length) return row.positionOf(index);
  throw badField("index", `must be less than ${row.length}`);
}
