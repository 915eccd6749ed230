/** The first two principal components. Unlike t-SNE they never stretch a distance, so a move on the plot is real. */

import { dot, mean, range, sum } from "../../core/lists.ts";
import type { Rng } from "../../core/rng.ts";

const ITERATIONS = 200;
const NEGLIGIBLE = 1e-12;

/** By power iteration. It is all zeros where the rows do not vary. */
function widestDirection(rows: number[][], rng: Rng): number[] {
  let direction = rows[0].map(() => rng.float() - 0.5);
  for (const _ of range(ITERATIONS)) {
    const along = rows.map((row) => dot(row, direction));
    const next = direction.map((_, at) => rows.reduce((total, row, index) => total + along[index] * row[at], 0));
    const length = Math.sqrt(dot(next, next));
    direction = next.map((value) => (length > NEGLIGIBLE ? value / length : 0));
  }
  return direction;
}

/** `explained` is the share of the variance that the two axes keep. */
export function project(vectors: number[][], rng: Rng): { points: [x: number, y: number][]; explained: number } {
  const centre = vectors[0].map((_, at) => mean(vectors.map((vector) => vector[at])));
  let rows = vectors.map((vector) => vector.map((value, at) => value - centre[at]));
  const variance = sum(rows.map((row) => dot(row, row)));
  const [xs, ys] = range(2).map(() => {
    const direction = widestDirection(rows, rng);
    const along = rows.map((row) => dot(row, direction));
    rows = rows.map((row, index) => row.map((value, at) => value - along[index] * direction[at]));
    return along;
  });
  const explained = variance > NEGLIGIBLE ? (dot(xs, xs) + dot(ys, ys)) / variance : 1;
  return { points: xs.map((x, at) => [x, ys[at]]), explained };
}
