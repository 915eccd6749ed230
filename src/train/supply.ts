/** Deals out tasks by weight, and raises levels as they are mastered. */

import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { digest } from "../core/hash.ts";
import { bestBy, entryOf, mean, range } from "../core/lists.ts";
import { Rng, type SeedPart } from "../core/rng.ts";
import type { Split } from "../core/task.ts";
import { drawTask } from "../envs/draw.ts";
import type { RlStage } from "./recipe.ts";
import type { Mix, Route, RoutedTask } from "./routes.ts";

/** For each stream: tasks dealt, the place of its level among its levels, and the latest rewards there. */
export const supplyState = z.array(z.object({ dealt: z.int(), rung: z.int(), recent: z.array(z.number()) }));
type State = z.infer<typeof supplyState>;

export interface Dealt extends RoutedTask {
  stream: number;
}

type Made = Omit<Dealt, "route">;

export class Supply {
  state: State;
  readonly #ahead = new Map<string, Promise<Made>>();
  readonly #orders = new Map<number, { pass: number; order: number[] }>();

  constructor(
    readonly mix: Mix,
    readonly seed: SeedPart[],
    readonly split: Split = "train",
    readonly curriculum?: RlStage["curriculum"],
  ) {
    this.state = mix.streams.map(() => ({ dealt: 0, rung: 0, recent: [] }));
  }

  #shuffled(place: number, size: number, index: number): number {
    const pass = Math.floor(index / size);
    if (this.#orders.get(place)?.pass !== pass)
      this.#orders.set(place, { pass, order: new Rng(...this.seed, place, pass).shuffle(range(size)) });
    return this.#orders.get(place)?.order[index % size] as number;
  }

  async #make(place: number, index: number, rung: number): Promise<Made> {
    const stream = this.mix.streams[place];
    if ("tasks" in stream) {
      const { task } = stream.tasks.at(this.#shuffled(place, stream.tasks.spool.length, index));
      return { stream: place, task };
    }
    const { levels, options } = stream;
    const { env } = this.mix.routes.get(stream.env) as Route;
    const seed = digest([...this.seed, place]).readUIntLE(0, 6);
    // Environments deal out their kinds of task by index, so each level counts its own: else it could miss some kinds.
    const step = this.curriculum ? rung : index % levels.length;
    const own = this.curriculum ? index : Math.floor(index / levels.length) + step;
    return {
      stream: place,
      task: await drawTask(env, { seed, level: levels[step], split: this.split, index: own, options }),
    };
  }

  /** The stream that is furthest behind its share goes next, so each batch is as near to the weights as it can be. */
  async #deal(state: State, count: number): Promise<Made[]> {
    const dealt: Made[] = [];
    while (dealt.length < count) {
      const place = bestBy(range(state.length), (at) => this.mix.streams[at].weight / (state[at].dealt + 0.5));
      const [index, rung] = [state[place].dealt++, state[place].rung];
      dealt.push(await entryOf(this.#ahead, `${place} ${index} ${rung}`, () => this.#make(place, index, rung)));
      await setImmediate();
    }
    return dealt;
  }

  async deal(count: number): Promise<Dealt[]> {
    const dealt = await this.#deal(this.state, count);
    this.#ahead.clear();
    // Only now, since a reward may have evolved after a task was made.
    return dealt.map((one) => ({ ...one, route: this.mix.routes.get(one.task.env) as Route }));
  }

  /** Makes the next tasks while the learner is busy. A failure shows when they are dealt. */
  async prepare(count: number): Promise<void> {
    await this.#deal(structuredClone(this.state), count).catch(() => {});
  }

  /** Hears of the mean reward on a task. */
  learn({ stream: place, task }: Dealt, reward: number): void {
    const [stream, state] = [this.mix.streams[place], this.state[place]];
    if (!this.curriculum || "tasks" in stream || task.level !== stream.levels[state.rung]) return;
    const { window, mastery } = this.curriculum;
    state.recent = [...state.recent, reward].slice(-window);
    if (state.recent.length < window || mean(state.recent) < mastery || state.rung === stream.levels.length - 1) return;
    state.rung++;
    state.recent = [];
  }

  /** Where the curriculum stands, by environment. */
  get levels(): Record<string, number> | undefined {
    const rows = this.mix.streams.flatMap((stream, place) =>
      "tasks" in stream ? [] : [[stream.env, stream.levels[this.state[place].rung]]],
    );
    return this.curriculum && Object.fromEntries(rows);
  }
}
