/** A run without its texts, and where each text lies. It catches up with a run that is being written. */

import { InputError, messageOf, quote } from "../core/errors.ts";
import { endingSchema, parseRollout, parseTask } from "../core/formats.ts";
import { isJsonObject, tryJson } from "../core/json.ts";
import { entryOf, lookup } from "../core/lists.ts";
import type { Rollout } from "../core/rollout.ts";
import { FORMAT, type Task } from "../core/task.ts";
import type { Group, Result, Results } from "../rollout/report/results.ts";
import { FILES, type Manifest, readManifest } from "../rollout/stored-run.ts";
import type { Row, TaskHead } from "./listing.ts";
import { fileIn, type Source, stampOf } from "./shelf.ts";
import { type Span, Tail } from "./tail.ts";

export type IndexedRow = Row & Result & { span: Span };

interface IndexedTask {
  head: TaskHead;
  span: Span;
  /** By sample. */
  rows: Map<number, IndexedRow>;
}

const [MESSAGES, PROMPT] = [',"messages":[', ',"prompt":['].map((text) => Buffer.from(text));
/** Only a comparison of the use of tools needs these, and the viewer makes none. */
const [offered, called]: string[][] = [[], []];
const ENDINGS = new Set<unknown>(endingSchema.options);
const FAULTS_KEPT = 5;
let revisions = 0;

/** The fields before `key`. We write the texts last, and not to parse them is what makes a large run open fast. */
function fieldsBefore(key: Buffer, bytes: Buffer): Record<string, unknown> | undefined {
  const at = bytes.indexOf(key);
  const fields = at < 0 ? undefined : tryJson(`${bytes.toString("utf8", 0, at)}}`);
  return isJsonObject(fields) ? fields : undefined;
}

const isText = (value: unknown): boolean => typeof value === "string";
const isCount = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;
const isUsage = (value: unknown): boolean =>
  isJsonObject(value) && isCount(value.inputTokens) && isCount(value.outputTokens);
const isNote = (value: unknown): boolean => isJsonObject(value) && Object.values(value).every(isText);

/** A scored rollout as we write it. The schema, which takes longer than the reading, gets all other lines. */
function isUsual(fields: object): fields is Rollout {
  const { format, task, sample, status, reward, ending, rewardVersion, trace, notes, usage, judgeUsage, step } =
    fields as Record<string, unknown>;
  return (
    format === FORMAT &&
    status === "scored" &&
    ENDINGS.has(ending) &&
    typeof reward === "number" &&
    reward >= 0 &&
    reward <= 1 &&
    isText(task) &&
    isText(rewardVersion) &&
    isCount(sample) &&
    isCount(step ?? 0) &&
    isUsage(usage) &&
    isUsage(judgeUsage ?? usage) &&
    isJsonObject(trace) &&
    isJsonObject(notes) &&
    Object.values(notes).every(isNote)
  );
}

export function headOf({ id, env, envVersion, format, seed, index, level, split, options, tags }: Task): TaskHead {
  return { id, env, envVersion, format, seed, index, level, split, options, tags };
}

export class RunIndex {
  readonly tasks = new Map<string, IndexedTask>();
  /** The rollouts that stand, in the order of their first lines. */
  readonly rows: IndexedRow[] = [];
  /** By environment, in the order of their first use. */
  readonly versions = new Map<string, Set<string>>();
  /** By environment: the version of its latest scored line, which after a rollback is not the last to appear. */
  readonly #latest = new Map<string, string>();
  /** Lines that could not be read. */
  readonly skipped = { count: 0, first: [] as string[] };
  /** New with each line, and no other index has it: a file may be replaced by one with as many lines. */
  revision = ++revisions;
  /** Rollouts that came before their tasks were read. */
  readonly #early: [Rollout, Span][] = [];

  private constructor(
    readonly source: Source,
    readonly manifest: Manifest,
    readonly manifestStamp: string,
    readonly taskFile: Tail,
    readonly rolloutFile: Tail,
  ) {}

  /** Reads what `known` lacks, or all if its files have been replaced. */
  static async read(source: Source, known?: RunIndex): Promise<RunIndex> {
    const [manifest, tasks, rollouts] = Object.values(FILES).map((name) => fileIn(source.path, name));
    const stamp = stampOf(manifest);
    const index =
      known?.manifestStamp === stamp && !known.taskFile.isStale && !known.rolloutFile.isStale
        ? known
        : new RunIndex(source, await readManifest(source.path), stamp, new Tail(tasks), new Tail(rollouts));
    const readTasks = () => index.taskFile.follow((bytes, span) => index.#try(() => index.#addTask(bytes, span)));
    await readTasks();
    await index.rolloutFile.follow((bytes, span) => index.#try(() => index.#addRollout(bytes, span)));
    if (index.#early.length > 0) await readTasks();
    for (const [rollout, span] of index.#early.splice(0)) index.#try(() => index.#place(rollout, span));
    return index;
  }

  #try(read: () => void): void {
    this.revision = ++revisions;
    try {
      read();
    } catch (error) {
      if (this.skipped.count++ < FAULTS_KEPT) this.skipped.first.push(messageOf(error));
    }
  }

  #addTask(bytes: Buffer, span: Span): void {
    const fields = fieldsBefore(PROMPT, bytes);
    // Where the tags come before the prompt, all else that a report needs does.
    const task =
      fields?.tags && fields.options && fields.split
        ? parseTask({
            place: this.taskFile.placeOf(span),
            value: Object.assign(fields, { prompt: [{ role: "user" }], secret: null }),
          })
        : parseTask(this.taskFile.entry(span, bytes));
    if (!this.tasks.has(task.id)) this.tasks.set(task.id, { head: headOf(task), span, rows: new Map() });
  }

  #addRollout(bytes: Buffer, span: Span): void {
    // A line that ends so has no field after its messages, and has not been cut off.
    const fields = bytes.toString("latin1", bytes.length - 3) === "}]}" ? fieldsBefore(MESSAGES, bytes) : undefined;
    const rollout =
      fields && isUsual(fields) ? fields : { ...parseRollout(this.rolloutFile.entry(span, bytes)), messages: [] };
    if (this.tasks.has(rollout.task) && this.#early.length === 0) this.#place(rollout, span);
    else this.#early.push([rollout, span]);
  }

  #place(rollout: Rollout, span: Span): void {
    const task = this.tasks.get(rollout.task);
    if (!task) throw new InputError(`${this.rolloutFile.placeOf(span)}: the run has no task ${quote(rollout.task)}`);
    const { sample, reward, ending, trace, notes, usage, judgeUsage, rewardVersion, step } = rollout;
    const error = rollout.status === "unscored" ? rollout.error : undefined;
    const { head } = task;
    const row = {
      task: head,
      sample,
      reward,
      ending,
      trace,
      notes,
      usage,
      judgeUsage,
      rewardVersion,
      step,
      error,
      span,
      called,
    };
    const retried = task.rows.get(sample);
    if (retried) Object.assign(retried, row);
    else {
      task.rows.set(sample, row);
      this.rows.push(row);
    }
    if (reward === null) return;
    entryOf(this.versions, head.env, () => new Set<string>()).add(rewardVersion);
    this.#latest.set(head.env, rewardVersion);
  }

  /** The version of the environment's reward that was the last to score a rollout. */
  versionOf(env: string): string {
    return this.#latest.get(env) ?? lookup(this.manifest.rewards, env)?.version ?? "none";
  }

  /** As `report` takes a run, with one version of each environment's reward: `version` alone, or else the latest. */
  results(version?: string, isWanted: (task: TaskHead) => boolean = () => true): Results {
    const groups = new Map<string, Group>();
    for (const [id, { head: task, rows }] of this.tasks) {
      if (!isWanted(task)) continue;
      const rewardVersion = version ?? this.versionOf(task.env);
      const isMixed = version !== undefined || (this.versions.get(task.env)?.size ?? 0) > 1;
      const results = isMixed ? new Map([...rows].filter(([, row]) => row.rewardVersion === rewardVersion)) : rows;
      if (!isMixed || results.size > 0) groups.set(id, { task, offered, rewardVersion, results });
    }
    return { folder: this.source.id, manifest: this.manifest, groups };
  }

  #indexed(id: string): IndexedTask {
    const task = this.tasks.get(id);
    if (!task) throw new InputError(`${this.source.id} has no task ${quote(id)}`);
    return task;
  }

  task(id: string): Task {
    return parseTask(this.taskFile.entry(this.#indexed(id).span));
  }

  row(task: string, sample: number): IndexedRow {
    const row = this.#indexed(task).rows.get(sample);
    if (!row) throw new InputError(`${this.source.id} has no sample ${sample} of the task ${quote(task)}`);
    return row;
  }

  rollout({ span }: IndexedRow): Rollout {
    return parseRollout(this.rolloutFile.entry(span));
  }
}
