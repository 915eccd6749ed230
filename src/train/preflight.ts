/** A look at some tasks of every source and level, before the first step. */

import { InputError } from "../core/errors.ts";
import type { Split, Task } from "../core/task.ts";
import { Dialogue } from "../models/learner/dialogue.ts";
import type { Learner } from "../models/learner/learner.ts";
import type { Mix } from "./routes.ts";
import { Supply } from "./supply.ts";

const TASKS_A_LEVEL = 4;
const TOKENIZED_AT_ONCE = 64;

/** Every task of a file, and a few fresh ones for each environment and level. */
export async function* someTasks({ streams, routes }: Mix, split?: Split): AsyncGenerator<Task> {
  for (const stream of streams) {
    if ("tasks" in stream) yield* stream.tasks.spool;
    else {
      const supply = new Supply({ streams: [stream], routes }, ["preflight"], split);
      for (const { task } of await supply.deal(TASKS_A_LEVEL * stream.levels.length)) yield task;
    }
  }
}

export async function checkPromptsFit(learner: Learner, mix: Mix, split?: Split): Promise<void> {
  const check = async (tasks: Task[]): Promise<void> => {
    const views = tasks.map(({ prompt, tools }) => new Dialogue("", []).conversation({ messages: prompt, tools }));
    for (const [index, { ids }] of (await learner.call("tokenize", views)).entries()) {
      if (ids.length < learner.context) continue;
      const { id, env, level } = tasks[index];
      throw new InputError(
        `the prompt of task ${id} (${env}, level ${level}) has ${ids.length} tokens, and does not fit the context of ` +
          `${learner.context}; take a lower level, or a longer context`,
      );
    }
  };
  const waiting: Task[] = [];
  for await (const task of someTasks(mix, split))
    if (waiting.push(task) === TOKENIZED_AT_ONCE) await check(waiting.splice(0));
  await check(waiting);
}
