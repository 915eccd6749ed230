/** All that needs an environment: exhibits, and play. A task from someone else never chooses what runs unconfined. */

import type { ScoringOptions } from "../actions/workbench.ts";
import type { Environment } from "../core/environment.ts";
import { InputError, quote } from "../core/errors.ts";
import type { Exhibit } from "../core/exhibit.ts";
import { shortHash } from "../core/hash.ts";
import { Memo } from "../core/memo.ts";
import type { AssistantMessage } from "../core/messages.ts";
import type { RewardGraph } from "../core/reward.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { environmentOf, environmentsFrom } from "../envs/registry.ts";

export class Stage {
  readonly #exhibits = new Memo<Exhibit[]>(64);

  private constructor(
    readonly given: readonly Environment[],
    readonly options: ScoringOptions,
  ) {}

  static async open(options: ScoringOptions): Promise<Stage> {
    return new Stage(await environmentsFrom(options.env ?? []), options);
  }

  async #environmentOf(task: Task): Promise<Environment> {
    const isGiven = this.given.some(({ name }) => name === task.env);
    if (task.module !== undefined && !task.source && !isGiven) {
      throw new InputError(
        `the environment of this task is ${quote(task.module, 200)}, which a task alone cannot make the viewer use. ` +
          "If you trust it, give it with --env",
      );
    }
    const env = await environmentOf(task, this.given);
    env.checkSecret?.(task.secret);
    const reached = isGiven ? undefined : env.reaches?.(task);
    if (reached) throw new InputError(`this task would fetch ${reached}. If you trust it, use "gymsmith play"`);
    return env;
  }

  exhibits(task: Task, rollout: Rollout): Promise<Exhibit[]> {
    return this.#exhibits.get(shortHash([task, rollout], 24), async () => {
      const env = await this.#environmentOf(task);
      return (await env.exhibits?.(task, rollout, this.options.signal)) ?? [];
    });
  }

  /** The episode is played from its start each time, so the server keeps none. */
  async play(task: Task, turns: readonly AssistantMessage[], mustEnd: boolean, reward?: RewardGraph) {
    const env = await this.#environmentOf(task);
    const { play } = await import("../actions/play.ts");
    let taken = 0;
    const next = () => turns[taken++];
    const { messages, rollout, graph } = await play({ reward, ...this.options, env, tasks: [task], next, mustEnd });
    const exhibits = rollout && (await this.exhibits(task, rollout).catch(() => []));
    return { messages, prompt: task.prompt.length, tools: task.tools, ended: rollout && { rollout, graph, exhibits } };
  }
}
