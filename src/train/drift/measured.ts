/** Drift in the causes that the rewards measured. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import { parseStored } from "../../core/formats.ts";
import { entryOf, lookup, sum } from "../../core/lists.ts";
import type { Rng } from "../../core/rng.ts";
import { readWholeLines } from "../../rollout/stored-run.ts";
import { TRAINING } from "../folder.ts";
import { centreOf, inThirds, type Moved, movement, THIRDS, type Third, totalVariation } from "./thirds.ts";

const lineSchema = z.object({
  format: z.int().min(1),
  step: z.int().min(1),
  // It names files.
  stage: z.string().regex(/^[\w-]+$/, "use letters, digits, - and _"),
  causes: z.record(z.string(), z.int().min(0)).optional(),
});

export interface Step {
  step: number;
  causes: Record<string, number>;
}

export interface Measured {
  thirds: { name: Third; firstStep: number; lastStep: number; failures: number }[];
  /** The commonest first. A share is of a third's failures, and null where it has none. */
  causes: { cause: string; shares: (number | null)[] }[];
  moved: Moved;
}

/** The steps of each RL stage. */
export async function readStages(run: string): Promise<Map<string, Step[]>> {
  const path = join(run, TRAINING.metrics);
  if (!existsSync(path))
    throw new InputError(`${run} has no ${TRAINING.metrics}; give the folder that "train --out" named`);
  const stages = new Map<string, Step[]>();
  let last = 0;
  for await (const entry of readWholeLines(path)) {
    const { step, stage, causes } = parseStored(entry, lineSchema);
    if (step <= last) throw new InputError(`${entry.place}: step ${step} follows step ${last}; steps must rise`);
    last = step;
    if (causes) entryOf(stages, stage, () => []).push({ step, causes });
  }
  return stages;
}

export function measure(steps: readonly Step[], rng: Rng): Measured {
  const names = [...new Set(steps.flatMap(({ causes }) => Object.keys(causes)))].sort();
  const thirds = inThirds(
    steps.map(({ step, causes }) => {
      const total = names.map((name) => lookup(causes, name) ?? 0);
      return { step, total, count: sum(total) };
    }),
  );
  const centres = thirds.map(centreOf);
  const weight = ({ shares }: Measured["causes"][number]): number => sum(shares.map((share) => share ?? 0));
  return {
    thirds: thirds.map((part, at) => ({
      name: THIRDS[at],
      firstStep: part[0].step,
      lastStep: part[part.length - 1].step,
      failures: sum(part.map(({ count }) => count)),
    })),
    causes: names
      .map((cause, at) => ({ cause, shares: centres.map((centre) => centre?.[at] ?? null) }))
      .sort((a, b) => weight(b) - weight(a)),
    moved: movement(thirds, totalVariation, rng),
  };
}
