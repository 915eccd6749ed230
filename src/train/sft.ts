/** A stage of supervised training, with loss on the assistant's tokens only. */

import { InputError } from "../core/errors.ts";
import { range, sum } from "../core/lists.ts";
import { Rng, type SeedPart } from "../core/rng.ts";
import type { Sequence } from "../models/learner/calls.ts";
import type { Learner } from "../models/learner/learner.ts";
import { Spool } from "../rollout/spool.ts";
import type { StepFigures } from "./figures.ts";
import type { PlacedLesson } from "./lessons.ts";
import type { SftStage } from "./recipe.ts";
import { adamAt } from "./update.ts";

const TOKENIZED_AT_ONCE = 256;

export class Imitation {
  /** A conversation is several sequences where the template rewrites earlier turns. */
  readonly #conversations = new Spool<Omit<Sequence, "group">[]>();
  #shuffled = { epoch: -1, order: range(0) };

  constructor(
    readonly stage: SftStage,
    readonly learner: Learner,
    readonly seed: SeedPart[],
  ) {}

  /** Tokenizes them all, so that one which does not fit is named before the first step. Gives the count left out. */
  async read(lessons: Spool<PlacedLesson>): Promise<number> {
    const { stage, learner } = this;
    for (let start = 0; start < lessons.length; start += TOKENIZED_AT_ONCE) {
      const some = range(Math.min(TOKENIZED_AT_ONCE, lessons.length - start)).map((at) => lessons.at(start + at));
      for (const [index, sequences] of (await learner.call("teach", some)).entries()) {
        const length = Math.max(...sequences.map(({ ids }) => ids.length));
        if (length <= learner.context) this.#conversations.push(sequences);
        else if (!stage.skipLong)
          throw new InputError(
            `${some[index].place}: its ${length} tokens do not fit the context of ${learner.context}; ` +
              `shorten it, or set stages.${stage.name}.skipLong`,
          );
      }
    }
    if (this.#conversations.length === 0)
      throw new InputError(`stage ${stage.name} has nothing to learn from; check its data, minReward and context`);
    return lessons.length - this.#conversations.length;
  }

  get steps(): number {
    return this.stage.epochs * Math.ceil(this.#conversations.length / this.stage.batch);
  }

  async step(step: number): Promise<StepFigures> {
    const { stage, learner, steps } = this;
    const perEpoch = steps / stage.epochs;
    const epoch = Math.floor((step - 1) / perEpoch);
    if (this.#shuffled.epoch !== epoch)
      this.#shuffled = { epoch, order: new Rng(...this.seed, epoch).shuffle(range(this.#conversations.length)) };
    const start = ((step - 1) % perEpoch) * stage.batch;
    const batch = this.#shuffled.order.slice(start, start + stage.batch);
    const sequences = batch.flatMap((index) =>
      this.#conversations.at(index).map((one) => ({ ...one, group: `${index}` })),
    );
    const tokens = sum(sequences.map(({ targets }) => targets.length));
    const examples = sequences.map((one) => ({ ...one, weights: one.targets.map(() => 1 / tokens), logprobs: [] }));
    const { loss } = await learner.call("backward", examples, {
      name: "cross_entropy",
      low: 0,
      high: 0,
      temperature: 1,
    });
    const adam = adamAt(stage, step, steps);
    const gradNorm = (await learner.call("step", adam)) ?? undefined;
    return { generations: 0, learningRate: adam.learningRate, loss, gradNorm, length: tokens / batch.length };
  }

  close(): void {
    this.#conversations.close();
  }
}
