import { breathe } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { InputError, messageOf, quote, unknownChoice } from "../core/errors.ts";
import { parseTask } from "../core/formats.ts";
import { canonicalJson } from "../core/hash.ts";
import { type Entry, readJsonLines } from "../core/jsonl.ts";
import type { Task } from "../core/task.ts";
import { Spool } from "./spool.ts";

/** The path of a JSON Lines file, or the items themselves. */
export type Source<T> = string | Iterable<T> | AsyncIterable<T>;

export async function* entriesOf(source: Source<unknown>, noun: string): AsyncGenerator<Entry> {
  if (typeof source === "string") return yield* readJsonLines(source);
  let number = 0;
  for await (const value of source) yield { place: `${noun} ${++number}`, value };
}

/** Checked tasks and their environments. Only the ids are held in memory. */
export class TaskSet {
  readonly spool = new Spool<Task>();
  readonly environments = new Map<string, Environment>();
  readonly #indexes = new Map<string, number>();
  #last: { index: number; prompt: Task["prompt"]; rest?: string } | undefined;

  static async load(
    source: Source<Task>,
    environmentOf: (task: Task) => Promise<Environment>,
    signal?: AbortSignal,
  ): Promise<TaskSet> {
    const tasks = new TaskSet();
    try {
      for await (const entry of entriesOf(source, "task")) {
        const task = parseTask(entry);
        try {
          tasks.#add(task, tasks.environments.get(task.env) ?? (await environmentOf(task)));
        } catch (error) {
          throw new InputError(`${entry.place}: ${messageOf(error)}`);
        }
        tasks.spool.push(task);
        await breathe(signal);
      }
      if (tasks.spool.length === 0)
        throw new InputError(`${typeof source === "string" ? source : "the list"} holds no tasks`);
      return tasks;
    } catch (error) {
      tasks.close();
      throw error;
    }
  }

  #add(task: Task, env: Environment): void {
    if (this.#indexes.has(task.id))
      throw new Error(`the id ${quote(task.id)} is used twice; remove one of the two tasks`);
    if (task.envVersion > env.version) {
      throw new Error(
        `made by version ${task.envVersion} of ${env.name}, and this is version ${env.version}; upgrade it`,
      );
    }
    if (task.source && canonicalJson(task.source) !== canonicalJson(env.source))
      throw new Error(`an earlier task has another version of ${task.env}; give each version its own name or file`);
    env.checkSecret?.(task.secret);
    this.environments.set(task.env, env);
    this.#indexes.set(task.id, this.spool.length);
  }

  find(id: string): number | undefined {
    return this.#indexes.get(id);
  }

  indexOf(id: string, place: string): number {
    const index = this.#indexes.get(id);
    if (index === undefined) throw new InputError(`${place}: ${unknownChoice("task", id, this.#indexes.keys())}`);
    return index;
  }

  /** The samples of a task share its messages. All else is new each time, in case an episode changes it. */
  #read(index: number): Task {
    if (this.#last?.index === index) {
      this.#last.rest ??= JSON.stringify({ ...this.spool.at(index), prompt: undefined });
      return { prompt: this.#last.prompt.slice(), ...JSON.parse(this.#last.rest) };
    }
    const task = this.spool.at(index);
    this.#last = { index, prompt: task.prompt.map((message) => Object.freeze(message)) };
    return task;
  }

  at(index: number): { task: Task; env: Environment } {
    const task = this.#read(index);
    return { task, env: this.environments.get(task.env) as Environment };
  }

  close(): void {
    this.spool.close();
  }
}
