/** A training run's curves, and the drift of its failures. */

import { existsSync } from "node:fs";
import { z } from "zod";
import { parseStored } from "../core/formats.ts";
import { parseJson, readText } from "../core/jsonl.ts";
import { Rng } from "../core/rng.ts";
import { readWholeLines } from "../rollout/stored-run.ts";
import { measure, readStages } from "../train/drift/measured.ts";
import { THIRDS } from "../train/drift/thirds.ts";
import { TRAINING } from "../train/folder.ts";
import { fileIn } from "./shelf.ts";

// JSON writes a figure that is not finite as null.
const figure = z.number().nullish();
const byName = z.record(z.string(), figure).optional();

const stepSchema = z.object({
  step: z.int(),
  stage: z.string(),
  reward: figure,
  retryReward: figure,
  heldOut: figure,
  heldOutBefore: figure,
  flatGroups: figure,
  spread: figure,
  entropy: figure,
  length: figure,
  kl: figure,
  loss: figure,
  gradNorm: figure,
  unscored: figure,
  rewardByType: byName,
  heldOutByType: byName,
  levels: byName,
  causes: byName,
  critic: byName,
  rewardVersions: z.record(z.string(), z.string()).optional(),
  fault: z.string().optional(),
});

export type TrainingStep = z.infer<typeof stepSchema>;

const manifestSchema = z.object({ recipe: z.looseObject({ model: z.string() }) });

const describedSchema = z.object({
  described: z.object({
    describer: z.string(),
    typical: z.array(z.string().nullable()),
    points: z.array(z.object({ third: z.enum(THIRDS), x: z.number(), y: z.number(), description: z.string() })),
  }),
});

async function readJson<T>(place: string, schema: z.ZodType<T>): Promise<T> {
  return parseStored({ place, value: parseJson(place, await readText(place)) }, schema);
}

export async function readTraining(folder: string) {
  const { recipe } = await readJson(fileIn(folder, TRAINING.manifest), manifestSchema);
  const steps: TrainingStep[] = [];
  for await (const entry of readWholeLines(fileIn(folder, TRAINING.metrics)))
    steps.push(parseStored(entry, stepSchema));
  return { recipe, steps };
}

/** As `drift` gives it with its default seed, and with the descriptions that it has stored. */
export async function readDrift(folder: string) {
  const stages = existsSync(fileIn(folder, TRAINING.metrics)) ? [...(await readStages(folder))] : [];
  return Promise.all(
    stages
      .filter(([, steps]) => steps.length >= THIRDS.length)
      .map(async ([stage, steps]) => {
        const stored = fileIn(folder, "drift", `${stage}.json`);
        const described = existsSync(stored) ? (await readJson(stored, describedSchema)).described : undefined;
        return { stage, ...measure(steps, new Rng(0, stage)), described };
      }),
  );
}
