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

/** What an episode needs of its group. */
export type Membership = Pick<Group, "join" | "leave">;

/** Lets `jobs` episodes work at a time. One that waits for its group is not working, so no group is too large. */
export class GroupJobs {
  #free: number;
  /** Episodes that need only their score go first: they are lost if the process is killed. */
  readonly #waiting = { toScore: [] as (() => void)[], toPlay: [] as (() => void)[] };

  constructor(jobs: number) {
    this.#free = jobs;
  }

  async #take(line: (() => void)[]): Promise<void> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => line.push(resolve));
  }

  #give(): void {
    const next = this.#waiting.toScore.shift() ?? this.#waiting.toPlay.shift();
    if (next) next();
    else this.#free++;
  }

  /** Starts the work of each member of one group. The transcripts in `scored` take part as rivals only. */
  start<Member, T>(
    members: readonly Member[],
    work: (member: Member, group: Membership) => Promise<T>,
    scored: readonly (readonly Message[])[] = [],
  ): Promise<T>[] {
    const group = new Group(members.length + scored.length);
    for (const [place, messages] of scored.entries()) void group.join(members.length + place, messages);
    // By their places, since responses from elsewhere may repeat a sample's number.
    return members.map(async (member, place) => {
      const join: Group["join"] = (_, messages) => {
        this.#give();
        return group.join(place, messages).finally(() => this.#take(this.#waiting.toScore));
      };
      await this.#take(this.#waiting.toPlay);
      try {
        return await work(member, { join, leave: (_, interruption) => group.leave(place, interruption) });
      } catch (error) {
        group.leave(place, error);
        throw error;
      } finally {
        group.leave(place);
        this.#give();
      }
    });
  }
}
