/** Every so many steps, the designer of `evolve` reads the stage's rollouts, and its graph takes over. */

import { evolve } from "../actions/evolve.ts";
import { RewardHistory } from "../actions/reward-history.ts";
import { createScorer } from "../reward/scorer.ts";
import type { Recipe, RlStage } from "./recipe.ts";
import type { Mix } from "./routes.ts";
import type { TrainEvents } from "./trainer.ts";

export class EvolvingReward {
  constructor(
    /** The folder of the stage's rollouts, which also keeps the versions. */
    readonly run: string,
    readonly mix: Mix,
    readonly settings: NonNullable<RlStage["evolve"]>,
    readonly context: Pick<Recipe, "judge"> & TrainEvents & { seed: number },
  ) {}

  /** Takes up the graphs that stand, and gives the fewest rounds that one has had. */
  async adopt(): Promise<number> {
    const rounds: number[] = [];
    for (const [name, route] of this.mix.routes) {
      const { standing, events } = await RewardHistory.of(this.run, name);
      rounds.push(events.filter(({ event }) => event === "round").length);
      if (!standing) continue;
      const scorer = createScorer(route.env, { reward: standing.graph, judge: route.judge });
      this.mix.routes.set(name, { ...route, scorer });
    }
    return Math.min(...rounds);
  }

  /** A round follows a checkpoint, so no step before it is ever taken again. */
  async afterSteps(steps: number): Promise<void> {
    const { every, designer, ...choices } = this.settings;
    if (steps % every !== 0 || (await this.adopt()) >= steps / every) return;
    const { judge, seed, signal, onNote, onWarning } = this.context;
    const rounds = evolve({
      ...choices,
      run: this.run,
      env: [...this.mix.routes.values()].map(({ env }) => env),
      judge: judge?.model,
      judgeSettings: { baseUrl: judge?.baseUrl },
      designer: designer?.model,
      designerSettings: { baseUrl: designer?.baseUrl },
      seed,
      signal,
      onWarning,
    });
    for await (const { env, outcome, error, file } of rounds) {
      if (outcome === "changed") onNote?.(`after step ${steps}, the reward of ${env} became ${file}`);
      if (outcome === "failed") onWarning?.(`after step ${steps}, the reward of ${env} stays as it is: ${error}`);
    }
    await this.adopt();
  }
}
