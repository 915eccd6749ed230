/** The sources that have been read, kept up to date. */

import { join } from "node:path";
import { InputError, quote } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { entryOf } from "../core/lists.ts";
import { Memo } from "../core/memo.ts";
import type { Task } from "../core/task.ts";
import { Spool } from "../rollout/spool.ts";
import { FILES, readTasks } from "../rollout/stored-run.ts";
import { TRAINING } from "../train/folder.ts";
import type { TaskHead } from "./listing.ts";
import { headOf, RunIndex } from "./run-index.ts";
import { Search } from "./search.ts";
import { type Shelf, type Source, stampOf } from "./shelf.ts";
import { journalsOf } from "./versions.ts";

export interface Tasks {
  heads(): TaskHead[];
  task(id: string): Task;
  /** The graph that a run was given. */
  reward?: unknown;
}

/** A task file may be in any form that `run` takes, so it is copied, where a run's files are read in place. */
async function readTaskFile({ id: name, path }: Source): Promise<Tasks & { spool: Spool<Task> }> {
  const spool = new Spool<Task>();
  const heads: TaskHead[] = [];
  try {
    for await (const task of readTasks(path)) {
      heads.push(headOf(task));
      spool.push(task);
    }
  } catch (error) {
    spool.close();
    throw error;
  }
  const task = (id: string): Task => {
    const at = heads.findIndex((head) => head.id === id);
    if (at < 0) throw new InputError(`${name} has no task ${quote(id)}`);
    return spool.at(at);
  };
  return { heads: () => heads, task, spool };
}

function filesOf({ type, path }: Source): string[] {
  if (type === "training") return [TRAINING.manifest, TRAINING.metrics, "drift"].map((name) => join(path, name));
  if (type !== "run") return [path];
  try {
    return [...Object.values(FILES).map((name) => join(path, name)), ...journalsOf(path)];
  } catch {
    return [];
  }
}

export class Library {
  readonly #runs = new Map<string, Promise<RunIndex | undefined>>();
  readonly #taskFiles = new Map<string, { stamp: string; read: ReturnType<typeof readTaskFile> }>();
  readonly #answers = new WeakMap<RunIndex, Memo<unknown>>();
  readonly #searches = new WeakMap<RunIndex, Memo<Search>>();

  constructor(readonly shelf: Shelf) {}

  /** It changes whenever a source does. What was read of one that has gone is let go. */
  async pulse(): Promise<string> {
    await this.shelf.refresh();
    const ids = new Set(this.shelf.sources.map(({ id }) => id));
    for (const id of this.#runs.keys()) if (!ids.has(id)) this.#runs.delete(id);
    for (const id of this.#taskFiles.keys()) if (!ids.has(id)) await this.#forget(id);
    return shortHash(this.shelf.sources.map((source) => [source.id, filesOf(source).map(stampOf)]));
  }

  /** Readers take turns, so no line is read twice. */
  async run(id: string): Promise<RunIndex> {
    const source = await this.shelf.find(id, "run");
    const read = entryOf(this.#runs, id, async () => undefined).then((known) => RunIndex.read(source, known));
    this.#runs.set(
      id,
      read.catch(() => undefined),
    );
    return read;
  }

  /** Does `work` once, until one of the runs grows. */
  derive<T>(runs: readonly RunIndex[], key: unknown, work: () => T): Promise<T> {
    const memo = this.#answers.get(runs[0]) ?? new Memo(16);
    this.#answers.set(runs[0], memo);
    const state = runs.map(({ revision }) => revision);
    return memo.get(JSON.stringify([key, state]), async () => work()) as Promise<T>;
  }

  search(run: RunIndex, text: string): Promise<Search> {
    const memo = this.#searches.get(run) ?? new Memo<Search>(8);
    this.#searches.set(run, memo);
    return memo.get(text, async () => new Search(run, text));
  }

  async tasks(id: string): Promise<Tasks> {
    const source = await this.shelf.find(id, "tasks", "run");
    if (source.type === "run") {
      const run = await this.run(id);
      const heads = () => [...run.tasks.values()].map(({ head }) => head);
      return { heads, task: (task) => run.task(task), reward: run.manifest.reward };
    }
    const stamp = stampOf(source.path);
    if (this.#taskFiles.get(id)?.stamp !== stamp) await this.#forget(id);
    return entryOf(this.#taskFiles, id, () => ({ stamp, read: readTaskFile(source) })).read;
  }

  async #forget(id: string): Promise<void> {
    const known = this.#taskFiles.get(id);
    this.#taskFiles.delete(id);
    (await known?.read.catch(() => undefined))?.spool.close();
  }

  async close(): Promise<void> {
    for (const id of [...this.#taskFiles.keys()]) await this.#forget(id);
  }
}
