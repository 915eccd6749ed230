/** How the causes of failure change over a training run. */

import { join } from "node:path";
import type { OnProgress } from "../../core/concurrency.ts";
import { InputError, StopError, WaitingError } from "../../core/errors.ts";
import { Rng } from "../../core/rng.ts";
import { checkInteger } from "../../core/schema.ts";
import { FORMAT } from "../../core/task.ts";
import { writeWhole } from "../../core/write.ts";
import { Learner } from "../../models/learner/learner.ts";
import { ensurePython } from "../../models/learner/python.ts";
import { createModel, modelName } from "../../models/model.ts";
import type { ModelSettings } from "../../models/settings.ts";
import { TRAINING } from "../folder.ts";
import { compare, type Described } from "./described.ts";
import { type Case, chooseFailures, describeCases } from "./failures.ts";
import { type Measured, measure, readStages } from "./measured.ts";
import { plot } from "./plot.ts";
import { THIRDS } from "./thirds.ts";

const EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2";

export interface DriftOptions {
  /** A training run's folder. */
  run: string;
  /** The model that describes failures. Without one, only the measured causes are compared. */
  describer?: string;
  describerSettings?: ModelSettings;
  /** An encoder on the hub, or in a folder. */
  embedder?: string;
  /** How many are described in each third of a stage. The default is 40. */
  failures?: number;
  seed?: number;
  jobs?: number;
  /** Where the descriptions and plots go. The default is "drift" in the run's folder. */
  out?: string;
  python?: string;
  onProgress?: OnProgress;
  onNote?(note: string): void;
}

export interface StageDrift extends Measured {
  format: number;
  stage: string;
  described?: Described & { describer: string; embedder: string; undescribed: number };
  /** The JSON file and the plot. */
  files?: string[];
}

/** Asks about all stages at once, so that replies through files take one round. */
async function askDescriber(describer: string, cases: Case[], options: DriftOptions, check: () => Promise<unknown>) {
  const model = await createModel(describer, options.describerSettings);
  let done = 0;
  try {
    await check();
    await describeCases(model, cases, options.jobs ?? 8, () => options.onProgress?.(++done, cases.length));
  } catch (error) {
    const next = await model.close?.();
    throw next && error instanceof WaitingError ? new WaitingError(next) : error;
  }
  await model.close?.();
  const faults = cases.flatMap(({ fault }) => fault ?? []);
  if (faults.length === cases.length) throw new StopError(`no failure could be described: ${faults[0]}`);
  if (faults.length > 0) options.onNote?.(`${faults.length} of ${cases.length} failures are left out: ${faults[0]}`);
}

async function addDescriptions(stages: StageDrift[], describer: string, options: DriftOptions): Promise<void> {
  const { run, embedder = EMBEDDER, failures = 40, seed = 0, out = join(run, "drift"), python, onNote } = options;
  const chosen = new Map<StageDrift, Case[]>();
  for (const found of stages) {
    const cases = await chooseFailures(join(run, TRAINING.runs, found.stage), found, failures, seed);
    if (cases.length > 0) chosen.set(found, cases);
    else onNote?.(`${found.stage} kept no failure to describe; a recipe's keepGroups says how many groups are kept`);
  }
  if (chosen.size === 0) return;
  const learner = new Learner(await ensurePython({ python, onNote }));
  try {
    // A wrong embedder is named before any description is paid for.
    await askDescriber(describer, [...chosen.values()].flat(), options, () => learner.call("embed", embedder, ["?"]));
    for (const [found, cases] of chosen) {
      const told = cases.flatMap(({ failure, description }) => (description ? { ...failure, description } : []));
      if (told.length === 0) throw new StopError(`no failure of ${found.stage} could be described: ${cases[0].fault}`);
      const texts = told.map(({ description }) => description);
      const vectors = await learner.call("embed", embedder, texts);
      const embedded = told.map((one, at) => ({ ...one, vector: vectors[at] }));
      const made = { describer: modelName(describer), embedder, undescribed: cases.length - told.length };
      found.described = { ...made, ...compare(embedded, new Rng(seed, found.stage)) };
      const [json, svg] = ["json", "svg"].map((kind) => join(out, `${found.stage}.${kind}`));
      await writeWhole(json, [`${JSON.stringify(found, null, 2)}\n`]);
      await writeWhole(svg, [plot(`Failures in ${found.stage}, model-labelled by ${made.describer}`, found.described)]);
      found.files = [json, svg];
    }
  } finally {
    await learner.close();
  }
}

/** One result for each RL stage. The run may still be going on. */
export async function drift(options: DriftOptions): Promise<StageDrift[]> {
  const { run, describer, seed = 0, onNote } = options;
  checkInteger("--failures", options.failures ?? 1, 1, 1000);
  checkInteger("--jobs", options.jobs ?? 1, 1, 1000);
  const needless = (["embedder", "failures", "out"] as const).find((name) => options[name] !== undefined);
  if (describer === undefined && needless) throw new InputError(`--${needless} needs --describer`);
  const stages: StageDrift[] = [];
  for (const [stage, steps] of await readStages(run)) {
    if (steps.length < THIRDS.length) onNote?.(`${stage} is left out: it has fewer than 3 steps`);
    else stages.push({ format: FORMAT, stage, ...measure(steps, new Rng(seed, stage)) });
  }
  if (stages.length === 0)
    throw new InputError(`${run} has no GRPO or ECHO stage of 3 steps or more; train it further`);
  if (describer !== undefined) await addDescriptions(stages, describer, options);
  return stages;
}
