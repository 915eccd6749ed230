/** Where a stage's tasks come from, and the reward that each goes to. */

import { Workbench } from "../actions/workbench.ts";
import type { Environment } from "../core/environment.ts";
import { InputError } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import type { Options, Task } from "../core/task.ts";
import { levelsOf } from "../envs/corpus.ts";
import { resolveOptions } from "../envs/options.ts";
import { loadEnvironments } from "../envs/registry.ts";
import type { Scorer } from "../reward/scorer.ts";
import type { TaskSet } from "../rollout/task-set.ts";
import type { Recipe, TaskSource } from "./recipe.ts";

export interface Route {
  env: Environment;
  scorer: Scorer;
  judge?: Model;
  partner?: Model;
}

export interface RoutedTask {
  route: Route;
  task: Task;
}

export type Stream = { weight: number } & ({ env: string; levels: number[]; options: Options } | { tasks: TaskSet });

export interface Mix {
  streams: Stream[];
  /** By the name of the environment. */
  routes: Map<string, Route>;
}

export class Router {
  readonly #benches: Workbench[] = [];
  #models: Promise<Pick<Route, "judge" | "partner">> | undefined;

  constructor(
    readonly roles: Pick<Recipe, "judge" | "partner">,
    readonly events: { signal?: AbortSignal; onWarning?(warning: string): void },
  ) {}

  async #openModels(): Promise<Pick<Route, "judge" | "partner">> {
    const bench = await Workbench.open(this.events);
    this.#benches.push(bench);
    const open = (role: Recipe["judge"]) => role && bench.model(role.model, { baseUrl: role.baseUrl });
    return { judge: await open(this.roles.judge), partner: await open(this.roles.partner) };
  }

  /** Without a level, a source has level 1, or all of them for a curriculum. */
  async mix(sources: readonly TaskSource[], defaultLevel: number | "all" = 1): Promise<Mix> {
    this.#models ??= this.#openModels();
    const { judge, partner } = await this.#models;
    const mix: Mix = { streams: [], routes: new Map() };
    for (const { env: spec, file, weight, level = defaultLevel, set = {}, reward } of sources) {
      const given = spec === undefined ? [] : await loadEnvironments(spec);
      const bench = await Workbench.open({ ...this.events, judge, env: given, reward });
      this.#benches.push(bench);
      const tasks = file === undefined ? undefined : await bench.tasks(file);
      for (const env of tasks?.environments.values() ?? given) {
        const scorer = bench.scorer(env);
        if ((mix.routes.get(env.name)?.scorer ?? scorer).version !== scorer.version)
          throw new InputError(`${env.name} has two rewards in one list of tasks, so its tasks cannot be routed`);
        mix.routes.set(env.name, { env, scorer, judge, partner });
      }
      if (tasks) mix.streams.push({ weight, tasks });
      else
        for (const [index, options] of resolveOptions(given, set).entries()) {
          const levels = [...new Set(levelsOf(given[index], level))].sort((a, b) => a - b);
          mix.streams.push({ weight: weight / given.length, env: given[index].name, levels, options });
        }
    }
    return mix;
  }

  /** Returns what the user must do next, where a judge's replies are awaited. */
  async close(): Promise<string | undefined> {
    const next = await Promise.all(this.#benches.splice(0).map((bench) => bench.close()));
    return next.filter(Boolean).join("\n") || undefined;
  }
}
