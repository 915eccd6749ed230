import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { parseRollout, parseStored, parseTask } from "../core/formats.ts";
import { type Entry, type Line, parseJson, readJsonLines, readLines, readText, textOf } from "../core/jsonl.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";

/** Reads a run's folder, also while it is being written. */

export const FILES = { manifest: "run.json", tasks: "tasks.jsonl", rollouts: "rollouts.jsonl" } as const;

const settings = z.record(z.string(), z.unknown());

const manifestSchema = z.looseObject({
  format: z.int().min(1),
  /** The release that began the run. */
  gymsmith: z.string(),
  policy: z.string(),
  samples: z.int().min(1),
  settings,
  judge: z.object({ model: z.string(), settings }).optional(),
  /** The graph that was given in place of the environments' own. */
  reward: z.unknown().optional(),
  tasks: z.object({ count: z.int(), hash: z.string() }),
  /** For scored responses: a hash of them, and how many there are. */
  responses: z.object({ count: z.int(), hash: z.string() }).optional(),
  /** Nothing was planned: rollouts are added as they come, each with its task. */
  growing: z.boolean().optional(),
  /** By environment. */
  rewards: z.record(z.string(), z.object({ envVersion: z.int(), version: z.string(), graph: z.unknown() })),
});

/** What was asked for. */
export type Manifest = z.infer<typeof manifestSchema>;

export function isRun(folder: string): boolean {
  return existsSync(join(folder, FILES.manifest));
}

function whyNoRun(path: string): string {
  const advice = 'Give the folder that "run --out" named.';
  if (!existsSync(path)) return `there is no such folder. ${advice}`;
  if (!statSync(path).isDirectory()) return `it is a file. ${advice}`;
  // Training keeps a run for each stage in runs/.
  const inner = [path, join(path, "runs")]
    .filter((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .find(isRun);
  return inner ? `give one that it holds, such as ${inner}` : `it has no ${FILES.manifest}. ${advice}`;
}

export async function readManifest(folder: string): Promise<Manifest> {
  if (!isRun(folder)) throw new InputError(`${folder} is no run: ${whyNoRun(folder)}`);
  const place = join(folder, FILES.manifest);
  return parseStored({ place, value: parseJson(place, await readText(place)) }, manifestSchema);
}

/** The values of a file that grows, without a last line that a crash has torn. */
export async function* readWholeLines(path: string): AsyncGenerator<Entry & { line: Line }> {
  if (!existsSync(path)) return;
  for await (const line of readLines(path)) {
    let value: unknown;
    try {
      const text = textOf(line);
      if (text === "") continue;
      value = parseJson(line.place, text);
    } catch (error) {
      if (line.isEnded) throw error;
      return;
    }
    yield { place: line.place, value, line };
  }
}

export async function* readTasks(path: string, isGrowing = false): AsyncGenerator<Task> {
  for await (const entry of isGrowing ? readWholeLines(path) : readJsonLines(path)) yield parseTask(entry);
}

/** Every line in the order written, retried ones too. */
export async function* readRolloutLines(folder: string): AsyncGenerator<{ rollout: Rollout; line: Line }> {
  for await (const entry of readWholeLines(join(folder, FILES.rollouts)))
    yield { rollout: parseRollout(entry), line: entry.line };
}

/** The rollouts that stand: for each task and sample, the last line. */
export async function* readRollouts(folder: string): AsyncGenerator<Rollout> {
  await readManifest(folder);
  const keyOf = ({ task, sample }: Rollout): string => `${sample} ${task}`;
  const last = new Map<string, number>();
  for await (const { rollout, line } of readRolloutLines(folder)) last.set(keyOf(rollout), line.offset);
  for await (const { rollout, line } of readRolloutLines(folder))
    if (last.get(keyOf(rollout)) === line.offset) yield rollout;
}
