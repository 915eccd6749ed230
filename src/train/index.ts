import { InputError, messageOf, StopError, WaitingError } from "../core/errors.ts";
import { checkInteger } from "../core/schema.ts";
import { ensurePython, findPython } from "../models/learner/python.ts";
import type { Metrics } from "./figures.ts";
import { TrainingFolder } from "./folder.ts";
import { Learners } from "./models.ts";
import { type Plan, planOf } from "./plan.ts";
import { someTasks } from "./preflight.ts";
import { readRecipe } from "./read-recipe.ts";
import type { Recipe, RecipeInput } from "./recipe.ts";
import { Router } from "./routes.ts";
import { type TrainEvents, Trainer } from "./trainer.ts";

export interface RecipeOptions extends TrainEvents {
  /** A built-in name, the path of a YAML file, or the recipe itself. */
  recipe: string | RecipeInput;
  /** Changes to the recipe, by paths such as "stages.grpo.steps". */
  set?: Record<string, unknown>;
  /** The default is 0. */
  seed?: number;
  python?: string;
}

export interface TrainOptions extends RecipeOptions {
  /** The run's folder. One that holds this run already is resumed. */
  out: string;
}

async function withPlan<Result>(options: RecipeOptions, work: (plan: Plan) => Promise<Result>): Promise<Result> {
  const { seed = 0, signal, onWarning } = options;
  checkInteger("--seed", seed, Number.MIN_SAFE_INTEGER);
  const recipe = await readRecipe(options.recipe, options.set);
  const warned = new Set<string>();
  const warnOnce = (warning: string): void =>
    void (warned.has(warning) || (warned.add(warning) && onWarning?.(warning)));
  const router = new Router(recipe, { signal, onWarning: warnOnce });
  let plan: Plan | undefined;
  try {
    plan = await planOf(recipe, seed, router, signal);
    return await work(plan);
  } catch (error) {
    const next = await router.close();
    throw next && error instanceof WaitingError ? new WaitingError(next) : error;
  } finally {
    for (const { lessons } of plan?.stages ?? []) lessons.close();
    await router.close();
  }
}

/** Checks all that needs no model, and gives the recipe with its defaults filled in. It writes and installs nothing. */
export function checkRecipe(options: RecipeOptions): Promise<Recipe> {
  return withPlan(options, async ({ recipe, stages }) => {
    if (!(await findPython({ ...options, backend: recipe.backend })))
      options.onNote?.("No Python here has the learner's packages; training would set one up first.");
    for (const { mix, heldOut } of stages)
      for (const tasks of [someTasks(mix), someTasks(heldOut, "eval")])
        for await (const _ of tasks) options.signal?.throwIfAborted();
    return recipe;
  });
}

function withWayOn(error: unknown, folder: TrainingFolder, out: string): unknown {
  const step = folder.checkpoints.at(-1)?.progress.step;
  if (step === undefined || error instanceof InputError || error instanceof WaitingError) return error;
  const message = `${messageOf(error).replace(/\.$/, "")}. ${out} holds a whole checkpoint of step ${step}, from which the same command resumes.`;
  return new StopError(message, { cause: error });
}

/** Runs the recipe's stages, and gives the last step's metrics. The same call again goes on from the last checkpoint. */
export function train(options: TrainOptions): Promise<Metrics> {
  return withPlan(options, async (plan) => {
    const python = await ensurePython({ ...options, backend: plan.recipe.backend });
    const folder = await TrainingFolder.open(options.out, plan.identity, plan.recipe);
    const learners = new Learners(plan, folder.path, python, options.signal);
    try {
      await new Trainer(plan, folder, learners, options).run();
      return folder.last as Metrics;
    } catch (error) {
      throw withWayOn(error, folder, options.out);
    } finally {
      await learners.close();
      folder.close();
    }
  });
}
