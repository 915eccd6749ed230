import type { Environment } from "../core/environment.ts";
import { InputError } from "../core/errors.ts";
import { entryOf } from "../core/lists.ts";
import type { Message } from "../core/messages.ts";
import type { Peers } from "../core/reward.ts";

/** Where the samples of one task meet, for a reward that compares them. All `size` of them must join or leave. */
export class Group {
  readonly #members = new Map<number, readonly Message[] | undefined>();
  readonly #whole: Promise<Peers>;
  #settle = { resolve: (_: Peers): void => {}, reject: (_: unknown): void => {} };

  constructor(readonly size: number) {
    this.#whole = new Promise((resolve, reject) => {
      this.#settle = { resolve, reject };
    });
    // There may be nobody waiting when it fails.
    this.#whole.catch(() => {});
  }

  /** Resolves when every sample has joined or left. */
  join(sample: number, messages: readonly Message[]): Promise<Peers> {
    this.#count(sample, messages);
    return this.#whole;
  }

  /**
   * After a fault, the others are compared without this sample. After an `interruption` they get that too, since the
   * sample will come when the work is resumed. A sample that has joined stays.
   */
  leave(sample: number, interruption?: unknown): void {
    if (this.#members.has(sample)) return;
    if (interruption !== undefined) this.#settle.reject(interruption);
    this.#count(sample, undefined);
  }

  #count(sample: number, messages: readonly Message[] | undefined): void {
    this.#members.set(sample, messages);
    if (this.#members.size < this.size) return;
    const done = new Map<string, Promise<unknown>>();
    this.#settle.resolve({
      transcripts: [...this.#members].sort(([a], [b]) => a - b).flatMap(([, each]) => (each ? [each] : [])),
      once: <T>(key: string, work: () => Promise<T>) => entryOf(done, key, work) as Promise<T>,
    });
  }
}

export function refuseLone(env: Pick<Environment, "name">, cause: string): never {
  throw new InputError(
    `the reward of ${env.name} ranks the samples of a task against each other, and ${cause}. ` +
      'Use "run --samples 2" or more, or "score" with several responses a task, or put a rubric in place of the ranking node.',
  );
}
