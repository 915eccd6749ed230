/** Drift in a model's descriptions of failures. */

import { bestBy, entryOf, sum } from "../../core/lists.ts";
import type { Rng } from "../../core/rng.ts";
import type { Failure } from "./failures.ts";
import { project } from "./projection.ts";
import { centreOf, euclidean, type Moved, movement, type Tally, THIRDS } from "./thirds.ts";

export interface Embedded extends Failure {
  description: string;
  vector: number[];
}

export interface Described {
  /** Between the thirds' mean embeddings, before any projection. Each embedding has length 1. */
  moved: Moved;
  /** For each third, the description nearest its mean. */
  typical: (string | null)[];
  /** The share of the variance that x and y keep. */
  explained: number;
  points: (Omit<Embedded, "vector"> & { x: number; y: number })[];
}

function talliesByStep(failures: Embedded[]): Tally[] {
  const steps = new Map<number, number[][]>();
  for (const { step, vector } of failures) entryOf(steps, step, () => []).push(vector);
  return [...steps.values()].map((vectors) => ({
    count: vectors.length,
    total: vectors[0].map((_, at) => sum(vectors.map((vector) => vector[at]))),
  }));
}

export function compare(failures: Embedded[], rng: Rng): Described {
  const thirds = THIRDS.map((name) => failures.filter(({ third }) => third === name));
  const tallies = thirds.map(talliesByStep);
  const typical = tallies
    .map(centreOf)
    .map((centre, at) => (centre ? bestBy(thirds[at], ({ vector }) => -euclidean(vector, centre)).description : null));
  const vectors = failures.map(({ vector }) => vector);
  const { points, explained } = project(vectors, rng.fork("projection"));
  return {
    moved: movement(tallies, euclidean, rng.fork("chance")),
    typical,
    explained,
    points: failures.map(({ vector: _, ...failure }, at) => ({ ...failure, x: points[at][0], y: points[at][1] })),
  };
}
