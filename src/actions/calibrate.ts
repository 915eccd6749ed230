import { existsSync } from "node:fs";
import { askJudge, type JudgePrompt, promptOf } from "../calibrate/ask.ts";
import { type Comparison, compare, figuresOf, findingsOf, type JudgeFigures } from "../calibrate/figures.ts";
import { type Items, readItems } from "../calibrate/items.ts";
import { type Column, readOutputs, type Scale, scaleSchema } from "../calibrate/outputs.ts";
import { InputError, WaitingError } from "../core/errors.ts";
import { readText } from "../core/jsonl.ts";
import { checkInteger, parseAt } from "../core/schema.ts";
import { FORMAT } from "../core/task.ts";
import { writeWhole } from "../core/write.ts";
import { readYaml } from "../core/yaml.ts";
import type { Source } from "../rollout/task-set.ts";
import { type ScoringOptions, Workbench } from "./workbench.ts";

export interface CalibrateOptions extends Omit<ScoringOptions, "env" | "reward"> {
  /** Graded replies, or preference pairs. */
  items: Source<object>;
  /** For `judge`: each a `rubric` or `ranking` node or its params, or a file with one. The default is the library's. */
  prompts?: (string | object)[];
  /** Verdicts that were stored, here or elsewhere. */
  outputs?: Source<object>[];
  /** Of the stored grades. The default is the range that they cover. */
  scale?: Scale;
  /** Times that `judge` is asked each question. The default is 3. */
  repeats?: number;
  /** Requests at a time. The default is 8. */
  jobs?: number;
  /** A new file for the verdicts of `judge`, which `outputs` can read. */
  out?: string;
}

export interface Calibration {
  format: number;
  kind: Items["kind"];
  items: number;
  /** The stored outputs first, then the prompts. */
  judges: JudgeFigures[];
  /** Each further judge against the first. */
  comparisons: Comparison[];
  findings: string[];
}

async function readPrompts({ prompts }: CalibrateOptions, judge: string, kind: Items["kind"]): Promise<JudgePrompt[]> {
  if (!prompts?.length) return [promptOf(judge, {}, kind)];
  const read = (path: string) => (/\.(?:ya?ml|json)$/i.test(path) ? readYaml(path) : readText(path));
  return Promise.all(
    prompts.map(async (given, place) =>
      typeof given === "string"
        ? promptOf(given, await read(given), kind)
        : promptOf(`prompt ${place + 1}`, given, kind),
    ),
  );
}

const linesOf = (columns: Column[]): string[] =>
  columns.flatMap(({ name, scale, outputs }) =>
    outputs.map((output) => `${JSON.stringify({ format: FORMAT, judge: name, scale, ...output })}\n`),
  );

async function ask(
  source: NonNullable<CalibrateOptions["judge"]>,
  options: CalibrateOptions,
  { kind, items }: Items,
): Promise<Column[]> {
  const { repeats = 3, jobs = 8, out, judgeSettings, signal, onProgress } = options;
  checkInteger("--repeats", repeats, 1, 100);
  checkInteger("--jobs", jobs, 1, 100_000);
  if (out !== undefined && existsSync(out))
    throw new InputError(`${out} exists; read it with --outputs, or choose another --out`);
  // Not the workbench's own judge, whose cache would answer the repeats.
  const bench = await Workbench.open({ ...options, judge: undefined });
  try {
    const judge = await bench.model(source, judgeSettings);
    const prompts = await readPrompts(options, judge.name, kind);
    const { columns, failure } = await askJudge(items, prompts, { judge, repeats, jobs, signal, onProgress });
    const lines = linesOf(columns);
    if (out !== undefined && lines.length > 0 && !(failure instanceof WaitingError)) await writeWhole(out, lines);
    if (failure) throw failure;
    return columns;
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    await bench.close();
  }
}

/** How well a judge agrees with labels, and with itself, and what sways it. */
export async function calibrate(options: CalibrateOptions): Promise<Calibration> {
  const { judge, outputs = [], prompts, out } = options;
  if (judge === undefined && (outputs.length === 0 || prompts?.length || out !== undefined))
    throw new InputError(
      outputs.length === 0
        ? "give --judge MODEL, or --outputs FILE with a judge's stored verdicts"
        : "--prompt and --out need a --judge",
    );
  const scale = parseAt("--scale", scaleSchema.optional(), options.scale);
  const items = await readItems(options.items);
  const columns: Column[] = [];
  for (const source of outputs) columns.push(...(await readOutputs(source, items, scale)));
  if (judge !== undefined) columns.push(...(await ask(judge, options, items)));
  const judges = columns.map((column) => figuresOf(column, items));
  return {
    format: FORMAT,
    kind: items.kind,
    items: items.items.length,
    judges,
    comparisons: columns.slice(1).map((column) => compare(columns[0], column, items)),
    findings: judges.flatMap(findingsOf),
  };
}
