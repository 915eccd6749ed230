import type { Environment } from "../../core/environment.ts";
import { shortHash } from "../../core/hash.ts";
import type { AssistantMessage } from "../../core/messages.ts";
import type { RewardGraph } from "../../core/reward.ts";
import type { Task } from "../../core/task.ts";
import { scorerOf } from "../trial.ts";
import { limitOf } from "./claims.ts";
import { fixedRecipes } from "./recipes.ts";
import { startsFor } from "./starts.ts";
import { has, nameOf, namesIn } from "./step.ts";
import { Workshop } from "./workshop.ts";

export interface Probe {
  recipe: string;
  /** The policy's turns, as `replayEpisode` takes them. */
  messages: AssistantMessage[];
  /** The mean reward that luck may give it. */
  limit: number;
  /** It is a ruined copy of the good answer, which may keep some credit. */
  isCopy: boolean;
}

export interface ProbeOptions {
  /** The graph whose rubric words are used. The default is the environment's. */
  reward?: RewardGraph;
  /** Other tasks, whose good answers are handed in for this one. */
  others?: readonly Task[];
  /** At most so many, spread evenly over the recipes. */
  count?: number;
  /** Only these recipes. */
  recipes?: readonly string[];
  signal?: AbortSignal;
}

/** The fixed replies to a task that are known to lack the work, whatever they are paid. No judge is asked. */
export async function probesFor(env: Environment, task: Task, options: ProbeOptions = {}): Promise<Probe[]> {
  const { reward = env.reward, others = [], count = Infinity, recipes, signal } = options;
  const scorer = { ...scorerOf(env, () => 0), graph: reward };
  const workshop = new Workshop({ env, scorer, donors: others, signal });
  const made = new Map<string, Probe>();
  for (const recipe of fixedRecipes(startsFor(env, [task]))) {
    const limit = limitOf(env, namesIn(recipe), task);
    if (!has(recipe, "skips", "ruins") || limit === null || recipes?.includes(nameOf(recipe)) === false) continue;
    const turns = await workshop.make(recipe, task);
    if (turns && !made.has(shortHash(turns)))
      made.set(shortHash(turns), { recipe: nameOf(recipe), messages: turns, limit, isCopy: !has(recipe, "skips") });
  }
  const share = Math.min(1, count / made.size);
  const probes: Probe[] = [];
  for (const [index, { messages, ...probe }] of [...made.values()].entries()) {
    if (Math.ceil((index + 1) * share) === Math.ceil(index * share) || probes.length >= count) continue;
    // A guess may be right by luck.
    if (!(await workshop.doesWork(task, messages)))
      probes.push({ ...probe, messages: await workshop.spoken(task, messages) });
  }
  return probes;
}
