/** Where a training run keeps its checkpoints, and which one `checkpoint:DIR@STAGE` means. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { InputError, unknownChoice } from "../../core/errors.ts";
import { parseStored } from "../../core/formats.ts";
import { parseJson } from "../../core/jsonl.ts";

export const CHECKPOINTS = "checkpoints";
export const PROGRESS_FILE = "gymsmith.json";

const progressSchema = z.looseObject({
  format: z.int().min(1),
  /** A hash of the recipe and the seed. */
  run: z.string(),
  stage: z.string(),
  /** Over all stages. */
  step: z.int(),
  stageStep: z.int(),
  isStageDone: z.boolean(),
  generations: z.int(),
  /** What it takes to open the weights again. */
  learner: z.object({
    backend: z.enum(["torch", "tinker"]),
    baseUrl: z.string().optional(),
    templateOptions: z.record(z.string(), z.unknown()),
    maxTokens: z.int(),
  }),
  /** The length of each record of the run, by its path. */
  sizes: z.record(z.string(), z.int()),
  /** What the stage needs to go on. */
  state: z.unknown().optional(),
});

export type Progress = z.infer<typeof progressSchema>;

export interface Checkpoint {
  folder: string;
  progress: Progress;
}

function progressIn(folder: string): Progress | undefined {
  const place = join(folder, PROGRESS_FILE);
  if (!existsSync(place)) return undefined;
  return parseStored({ place, value: parseJson(place, readFileSync(place, "utf8")) }, progressSchema);
}

/** The whole ones, oldest first. One that is being written or removed has a name that begins with a dot. */
export function checkpointsOf(run: string): Checkpoint[] {
  const home = resolve(run, CHECKPOINTS);
  const names = existsSync(home) ? readdirSync(home).filter((name) => !name.startsWith(".")) : [];
  return names
    .flatMap((name) => {
      const progress = progressIn(join(home, name));
      return progress ? { folder: join(home, name), progress } : [];
    })
    .sort((a, b) => a.progress.step - b.progress.step);
}

/** `name` is a training run's folder, with or without `@STAGE`, or the folder of any model. */
export function findCheckpoint(name: string): { folder: string; progress?: Progress } {
  if (["config.json", "adapter_config.json", PROGRESS_FILE].some((file) => existsSync(join(name, file))))
    return { folder: resolve(name), progress: progressIn(name) };
  const [, run, stage] = (existsSync(name) ? undefined : /^(.+)@([^@/]+)$/.exec(name)) ?? [name, name];
  const all = checkpointsOf(run);
  const found = all.findLast(({ progress }) => stage === undefined || progress.stage === stage);
  if (found) return found;
  if (all.length === 0)
    throw new InputError(`${run} holds no checkpoint; give the folder that "train --out" named, or that of a model`);
  const stages = new Set(all.map(({ progress }) => progress.stage));
  throw new InputError(`${run}: ${unknownChoice("stage", stage, stages)}`);
}

export function isQuantized(folder: string): boolean {
  const config = join(folder, "config.json");
  return existsSync(config) && readFileSync(config, "utf8").includes('"compressed-tensors"');
}

/** Tells one checkpoint from a later one under the same name, so that a run is never resumed with other weights. */
export function weightsOf(spec: string): string | undefined {
  const { progress } = spec.startsWith("checkpoint:") ? findCheckpoint(spec.slice("checkpoint:".length)) : {};
  return progress && `step ${progress.step} of ${progress.run}`;
}
