/** Starts the learners of a run. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../core/hash.ts";
import { range } from "../core/lists.ts";
import { Learner } from "../models/learner/learner.ts";
import { inText } from "../models/text-tools.ts";
import { TRAINING, writeFolder } from "./folder.ts";
import type { Plan } from "./plan.ts";
import { someTasks } from "./preflight.ts";

const TINY_CONTEXT = 4096;
const LESSONS_READ = 500;
const MOST_TEXTS = 20_000;

/** What a tiny model's tokenizer is made from. */
async function textsOf({ stages }: Plan): Promise<string[]> {
  const texts: string[] = [];
  for (const { lessons, mix } of stages) {
    const count = Math.min(LESSONS_READ, lessons.length);
    const spread = range(count).map((index) => lessons.at(Math.floor((index * lessons.length) / count)));
    for (const { messages } of spread) texts.push(...messages.map(({ content }) => content));
    for await (const { prompt, tools } of someTasks(mix))
      if (texts.length < MOST_TEXTS) texts.push(...inText(prompt, tools).map(({ content }) => content));
  }
  return texts;
}

export class Learners {
  readonly #started: Learner[] = [];

  constructor(
    readonly plan: Plan,
    readonly folder: string,
    readonly python: string,
    readonly signal?: AbortSignal,
  ) {}

  /** With the weights that the run began from. */
  async open(): Promise<Learner> {
    const { recipe, chatTemplate } = this.plan;
    const { backend, lora, device, dtype, batchTokens, gradientCheckpointing, baseUrl, templateOptions } = recipe;
    const learner = new Learner(this.python, this.signal);
    this.#started.push(learner);
    const seed = digest([this.plan.seed, "weights"]).readUInt32LE(0) >>> 1;
    const isTiny = recipe.model === "tiny";
    const model = isTiny ? join(this.folder, TRAINING.base) : recipe.model;
    if (isTiny && !existsSync(model)) {
      const [texts, size] = [await textsOf(this.plan), { ...recipe.tiny, context: recipe.context ?? TINY_CONTEXT }];
      await writeFolder(model, (draft) => learner.call("create", draft, texts, size, seed));
    }
    // More threads only slow a tiny model down, and would make its sums depend on the machine.
    const threads = recipe.threads ?? (isTiny ? 1 : undefined);
    const machine = { backend, device, dtype, threads, batchTokens, gradientCheckpointing, baseUrl };
    return learner.open({ ...machine, model, lora, seed, chatTemplate, templateOptions }, recipe.context);
  }

  async close(): Promise<void> {
    await Promise.all(this.#started.map((learner) => learner.close()));
  }
}
