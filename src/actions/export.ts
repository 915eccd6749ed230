import { statSync } from "node:fs";
import { extname, join } from "node:path";
import { breathe } from "../core/concurrency.ts";
import { InputError, unknownChoice } from "../core/errors.ts";
import type { Task } from "../core/task.ts";
import { writeWhole } from "../core/write.ts";
import { checkIsFree, writeTree } from "../export/folder.ts";
import { FORMATS, RUN_FORMATS, type RunFormat, type TaskFormat } from "../export/formats.ts";
import { type Group, readGroups } from "../export/groups.ts";
import { type RunChoices, runTable } from "../export/runs.ts";
import { type Columns, type Row, type Table, wellFormed } from "../export/table.ts";
import { taskTable } from "../export/tasks.ts";
import { csvLines, jsonLines } from "../export/text.ts";
import { Spool } from "../rollout/spool.ts";
import { FILES, isRun } from "../rollout/stored-run.ts";
import type { Source } from "../rollout/task-set.ts";
import { fileEntry } from "../sandbox/tree.ts";
import { exportHarbor } from "./skill-harbor.ts";

export type ExportOptions = RunChoices & {
  /**
   * A path, whose ending `.parquet` asks for Parquet; or a function that takes the text piece by piece.
   * A folder for "harbor", and for "atif" unless it ends in `.jsonl`.
   */
  out: string | ((chunk: string | Uint8Array) => void | Promise<void>);
  signal?: AbortSignal;
} & (
    | { format: TaskFormat | "harbor"; inputs: readonly Source<Task>[] }
    | { format: RunFormat; inputs: readonly string[] }
  );

export interface ExportResult {
  rows: number;
  /** For runs: how many of their rollouts have a reward, and how many have none. */
  scored?: number;
  unscored?: number;
}

const CHOICES = [
  ["minReward", "--min-reward", ["sft", "dpo"]],
  ["minGap", "--min-gap", ["dpo"]],
  ["tools", "--tools", ["sft", "dpo"]],
] as const;

function checkChoices(options: ExportOptions): void {
  const known: string[] = [...FORMATS];
  if (!known.includes(options.format)) throw new InputError(unknownChoice("format", String(options.format), known));
  for (const [name, flag, formats] of CHOICES) {
    const value = options[name];
    if (value !== undefined && !formats.some((format) => format === options.format))
      throw new InputError(`${flag} is for --format ${formats.join(" and ")}, not ${options.format}`);
    if (typeof value === "number" && !(value >= 0 && value <= 1))
      throw new InputError(`${flag} must be from 0 to 1, as rewards are`);
  }
}

function identityOf(path: string): string | undefined {
  try {
    const found = statSync(path, { bigint: true });
    return found.isFile() ? `${found.dev} ${found.ino}` : undefined;
  } catch {
    return undefined; // Reading or writing it will name the cause.
  }
}

/** An export holds no secrets, so the tasks that it replaced would be lost. */
function checkPaths({ inputs, out }: ExportOptions): void {
  const taken = new Set<string>();
  for (const input of inputs) {
    if (typeof input !== "string") continue;
    const files = isRun(input) ? Object.values(FILES).map((name) => join(input, name)) : [input];
    const identities = files.flatMap((file) => identityOf(file) ?? []);
    if (identities.some((identity) => taken.has(identity))) throw new InputError(`${input} is given twice`);
    for (const identity of identities) taken.add(identity);
  }
  if (typeof out === "string" && taken.has(identityOf(out) ?? ""))
    throw new InputError(`--out ${out} is a file of the input; choose another name`);
}

type Writer = (columns: Columns, rows: Iterable<Row>) => Iterable<string> | AsyncIterable<Uint8Array>;

async function writerOf({ format, out }: ExportOptions): Promise<Writer> {
  const ending = typeof out === "string" ? extname(out).toLowerCase() : "";
  if (format === "atif" && [".parquet", ".csv", ".json"].includes(ending))
    throw new InputError("--format atif gives many trajectories; --out is a folder, or ends in .jsonl");
  if (ending === ".parquet") return (await import("../export/parquet.ts")).parquetChunks;
  if (format === "csv") return ending === ".jsonl" ? jsonLines : csvLines;
  if (ending === ".csv")
    throw new InputError(`--format ${format} does not fit in CSV; end --out in .jsonl or .parquet`);
  return jsonLines;
}

const isOfRuns = (options: ExportOptions): options is ExportOptions & { format: RunFormat } =>
  RUN_FORMATS.some((format) => format === options.format);

const taskSources = (inputs: readonly Source<Task>[]): Source<Task>[] =>
  inputs.map((input) => (typeof input === "string" && isRun(input) ? join(input, FILES.tasks) : input));

function tableOf(options: ExportOptions, result: ExportResult): Table {
  if (!isOfRuns(options)) return taskTable(options.format as TaskFormat, taskSources(options.inputs));
  async function* counting(groups: AsyncIterable<Group>): AsyncGenerator<Group> {
    const counts = { scored: 0, unscored: 0 };
    for await (const group of groups) {
      for (const { status } of group.rollouts) counts[status]++;
      yield group;
    }
    Object.assign(result, counts);
  }
  return runTable(options.format, counting(readGroups(options.inputs, options.signal)), options);
}

/** Writes tasks or runs in a trainer's format. All of the input is checked before the first byte is written. */
export async function exportData(options: ExportOptions): Promise<ExportResult> {
  const { out, signal } = options;
  checkChoices(options);
  checkPaths(options);
  if (options.format === "harbor") {
    if (typeof out !== "string") throw new InputError("--format harbor writes a folder for each task; give --out DIR");
    return { rows: await exportHarbor(taskSources(options.inputs), out, signal) };
  }
  const write = await writerOf(options);
  const isFolder = options.format === "atif" && typeof out === "string" && extname(out).toLowerCase() !== ".jsonl";
  if (isFolder) checkIsFree(out);
  const result: ExportResult = { rows: 0 };
  const table = tableOf(options, result);
  const rows = new Spool<Row>();
  async function* chunks(): AsyncGenerator<string | Uint8Array> {
    for await (const chunk of write(table.columns, rows)) {
      yield chunk;
      await breathe(signal);
    }
  }
  try {
    for await (const row of table.rows) {
      rows.push(wellFormed(row) as Row);
      await breathe(signal);
    }
    if (isFolder) {
      for (const row of rows) {
        writeTree(out, new Map([[`/${row.trajectory_id}.json`, fileEntry(`${JSON.stringify(row, null, 2)}\n`)]]));
        await breathe(signal);
      }
    } else if (typeof out === "string") await writeWhole(out, chunks());
    else for await (const chunk of chunks()) await out(chunk);
    return { ...result, rows: rows.length };
  } finally {
    rows.close();
  }
}
