import { digest } from "./hash.ts";

export type SeedPart = string | number;

/** Seeded randomness (sfc32). The parts of the seed are hashed together, so near seeds share nothing. */
export class Rng {
  readonly #parts: readonly SeedPart[];
  readonly #state: Int32Array;

  constructor(...parts: SeedPart[]) {
    const bytes = digest(parts);
    this.#parts = parts;
    this.#state = Int32Array.of(
      bytes.readInt32LE(0),
      bytes.readInt32LE(4),
      bytes.readInt32LE(8),
      bytes.readInt32LE(12),
    );
  }

  /** An independent stream, the same however much has been drawn from this one. */
  fork(...labels: SeedPart[]): Rng {
    return new Rng(...this.#parts, ...labels);
  }

  /** Uniform in [0, 1). */
  float(): number {
    const state = this.#state;
    const output = (state[0] + state[1] + state[3]) | 0;
    state[3] += 1;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + output;
    return (output >>> 0) / 2 ** 32;
  }

  /** A whole number from `min` to `max`, both included. */
  int(min: number, max: number): number {
    return min + Math.floor(this.float() * (max - min + 1));
  }

  chance(probability: number): boolean {
    return this.float() < probability;
  }

  pick<T>(items: ArrayLike<T>): T {
    if (items.length === 0) throw new RangeError("cannot pick from an empty list");
    return items[this.int(0, items.length - 1)];
  }

  /** `count` different items, in random order. */
  sample<T>(items: readonly T[], count: number): T[] {
    if (count > items.length) throw new RangeError(`cannot take ${count} of ${items.length} items`);
    const pool = [...items];
    for (let place = 0; place < count; place++) {
      const from = this.int(place, pool.length - 1);
      const taken = pool[from];
      pool[from] = pool[place];
      pool[place] = taken;
    }
    pool.length = count;
    return pool;
  }

  shuffle<T>(items: readonly T[]): T[] {
    return this.sample(items, items.length);
  }
}
