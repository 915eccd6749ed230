import type { Rng } from "../core/rng.ts";

export interface Plan {
  /** In words: one prompt of each length makes a check. */
  lengths: number[];
  /** In nats: the most that rounding may move a log-probability. */
  tolerance: number;
  rng: Rng;
  onPair(count?: number): void;
}

/** From a quarter of `words` to all of it, so that prompts end at many places in a server's blocks. */
export const lengthsOf = (count: number, words: number): number[] =>
  Array.from({ length: count }, (_, index) => words / 4 ** ((count - 1 - index) / Math.max(1, count - 1)));

export const saltOf = (rng: Rng): string => `gymsmith-${rng.int(0, 2 ** 32 - 1).toString(36)}`;
