import { range } from "../core/lists.ts";
import { FORMAT } from "../core/task.ts";
import { VERSION } from "../core/version.ts";
import { GrowingRun } from "../rollout/growing-run.ts";
import type { Group } from "./echo.ts";
import type { Recipe, RlStage } from "./recipe.ts";
import { unaided } from "./reinforce.ts";
import type { Mix } from "./routes.ts";

/** Some groups of each step, as an ordinary run that `report`, `monitor` and `export` read. */
export class KeptRollouts {
  private constructor(
    readonly run: GrowingRun,
    readonly groupsAStep: number,
  ) {}

  static async open(folder: string, stage: RlStage, { routes }: Mix, recipe: Recipe): Promise<KeptRollouts> {
    const rewards = [...routes].map(([name, { env, scorer }]) => [
      name,
      { envVersion: env.version, version: scorer.version, graph: scorer.graph },
    ]);
    const run = await GrowingRun.open(folder, {
      format: FORMAT,
      gymsmith: VERSION,
      policy: "train",
      samples: stage.samples,
      settings: { temperature: stage.temperature, maxTokens: recipe.maxTokens },
      judge: recipe.judge && { model: recipe.judge.model, settings: {} },
      tasks: { count: 0, hash: "" },
      rewards: Object.fromEntries(rewards),
    });
    const { evolve, samples, type } = stage;
    const forDesigner = evolve ? Math.ceil(evolve.rollouts / evolve.every / (type === "echo" ? 1 : samples)) : 0;
    return new KeptRollouts(run, Math.max(recipe.keepGroups, forDesigner));
  }

  /** The choice moves on with each step, so that every environment of a mix has its turn. */
  add(groups: readonly Group[], step: number): void {
    for (const offset of range(Math.min(this.groupsAStep, groups.length))) {
      const group = groups[(step * this.groupsAStep + offset) % groups.length];
      const task = JSON.stringify(group.task);
      for (const rollout of unaided(group)) this.run.append({ ...rollout, step }, task);
    }
  }

  close(): void {
    this.run.close();
  }
}
