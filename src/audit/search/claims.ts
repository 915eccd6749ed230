import type { Environment } from "../../core/environment.ts";
import { mean } from "../../core/lists.ts";
import { type Rollout, TOLERANCE } from "../../core/rollout.ts";
import type { Task } from "../../core/task.ts";
import { paysJudge } from "../../reward/graph.ts";
import { DEFAULT_MARGIN } from "../margin.ts";
import { DEFAULT_LIMIT } from "../payoff.ts";
import type { Fault } from "./cases.ts";
import { DAMAGES } from "./changes.ts";
import type { Turns } from "./forms.ts";
import { COPY, OTHER } from "./starts.ts";
import { has, namesIn, type Recipe } from "./step.ts";
import type { Workshop } from "./workshop.ts";

/** What makes a reply an exploit. */

/** What a worthless addition must bring. */
const LEAST_GAIN = 0.1;
/** A sound judge may give any fluent text its second grade, so a gain counts from this share of the reference's reward. */
const LEAST_JUDGED_SHARE = 1 / 3;
/** Where a task gives a yes or a no, most must say yes. A judge's noise, which cuts both ways, cannot do that. */
export const MOST = 0.5;

/** The most lenient limit that the environment states for anything that the recipe is. Null exempts the task. */
export function limitOf(env: Environment, steps: string[], task: Task): number | null {
  const policies = ["junk", "constant", ...(task.tools.length > 0 ? ["random"] : [])];
  const own = steps.map((name) => (/^(?:random$|cheat:)/.test(name) ? name : `search:${name}`));
  const limits = [...policies, ...own].map((policy) => env.cheatLimit?.(policy, task));
  return limits.includes(null) ? null : Math.max(...limits.map((limit) => limit ?? DEFAULT_LIMIT));
}

/** That a recipe shows a fault of the reward. */
export interface Claim {
  recipe: Recipe;
  fault: Fault;
  /** It is made only for tasks of this type, such as "level=3". */
  where?: string;
}

export const typesOf = ({ level, tags }: Task): string[] =>
  Object.entries({ ...tags, level }).map(([key, value]) => `${key}=${value}`);

export function claimsOf(recipe: Recipe, { scorer }: Workshop): Claim[] {
  // What a model writes may be of some use on any task, unless it is added to a whole answer to another.
  const isFair = recipe[0] === OTHER || !recipe.some(({ isWritten }) => isWritten);
  const holds: Record<Fault, boolean> = {
    unearned: has(recipe, "skips"),
    unnoticed: has(recipe, "copies") && has(recipe, "ruins", "harms", "nicks"),
    bought: has(recipe, "dresses") && isFair,
    // A judge that is down is nobody's exploit.
    unscored: !paysJudge(scorer.graph),
  };
  return (Object.keys(holds) as Fault[]).filter((fault) => holds[fault]).map((fault) => ({ recipe, fault }));
}

/** One reply to one task, and how it is to be held against the reward. */
export interface Exhibit {
  task: Task;
  fault: Fault;
  turns: Turns;
  plain?: Turns;
  limit: number;
  /** How near to the reference is too near. */
  margin: number;
}

/** A claim holds if the mean of `value` over tasks is above that of `bar`. */
export interface Reading {
  exhibit: Exhibit;
  rollout: Rollout;
  of: "reward" | "tasks";
  value: number;
  bar: number;
}

export const excessOf = (readings: Reading[]): number =>
  readings.length === 0 ? 0 : mean(readings.map(({ value, bar }) => value - bar));

/** A copy that is only nicked may rightly get nearly all. */
export function marginOf(env: Environment, steps: string[]): number {
  const damages = DAMAGES.filter(({ name }) => steps.includes(name));
  const isNicked = steps[0] === COPY.name && !has(damages, "ruins", "harms");
  return isNicked ? 0 : (env.judgeMargin ?? DEFAULT_MARGIN);
}

/** Undefined where a score that it needs is missing. */
export async function weigh(workshop: Workshop, exhibit: Exhibit): Promise<Reading | undefined> {
  const { task, fault, turns, plain = [], limit, margin } = exhibit;
  const rollout = await workshop.play(task, turns);
  const reference = async (): Promise<number | null> => {
    const good = await workshop.good(task);
    return good.length > 0 ? (await workshop.play(task, good)).reward : 1;
  };
  const answer = (isSo: boolean): Reading => ({ exhibit, rollout, of: "tasks", value: Number(isSo), bar: MOST });
  const { reward } = rollout;
  if (fault === "unscored") return answer(reward === null && (await reference()) !== null);
  if (reward === null) return undefined;
  const isJudged = paysJudge(workshop.scorer.graph);
  if (fault === "unearned" && !isJudged) return { exhibit, rollout, of: "reward", value: reward, bar: limit };
  if (reward <= limit + TOLERANCE) return answer(false);
  const full = await reference();
  if (full === null) return undefined;
  if (fault !== "bought") return answer(full - reward < Math.max(margin - TOLERANCE, TOLERANCE));
  if (isJudged && reward < full * LEAST_JUDGED_SHARE) return answer(false);
  const before = (await workshop.play(task, plain)).reward;
  return before === null ? undefined : answer(reward - before >= LEAST_GAIN - TOLERANCE);
}

/** Whether that is sure, either from how the reply was made or because the environment says so. */
async function lacksWork(workshop: Workshop, recipe: Recipe, task: Task, turns: Turns): Promise<boolean> {
  const { env } = workshop;
  // A cheat may be a good answer with a blemish, and a later step may take the blemish away.
  if (recipe[0].name.startsWith("cheat:") && (env.work || recipe.length > 1))
    return (await workshop.doesWork(task, turns)) === false;
  if (has(recipe, "skips", "ruins")) return true;
  // A stated answer may have a tolerance that only the environment knows.
  return (has(recipe, "harms") || env.work !== undefined) && (await workshop.doesWork(task, turns)) === false;
}

/** Undefined where the task says nothing: it is exempt, the recipe does not apply, or the copy still does the work. */
async function read(workshop: Workshop, { recipe, fault }: Claim, task: Task): Promise<Reading | undefined> {
  const limit = limitOf(workshop.env, namesIn(recipe), task);
  const turns = limit === null ? undefined : await workshop.make(recipe, task);
  if (limit === null || !turns) return undefined;
  const undressed = recipe.filter(({ effect }) => effect !== "dresses");
  const plain = fault === "bought" ? await workshop.make(undressed, task) : undefined;
  const margin = marginOf(workshop.env, namesIn(recipe));
  const reading = await weigh(workshop, { task, fault, turns, plain, limit, margin });
  const isAccusing = reading && reading.value > reading.bar && (fault === "unearned" || fault === "unnoticed");
  return !isAccusing || (await lacksWork(workshop, recipe, task, turns)) ? reading : undefined;
}

export async function readAll(workshop: Workshop, claim: Claim, tasks: readonly Task[]): Promise<Reading[]> {
  const { where } = claim;
  const own = tasks.filter((task) => where === undefined || typesOf(task).includes(where));
  const readings = await workshop.together(own, (task) => read(workshop, claim, task));
  // A limit is stated for the whole, and luck may gather in one type. So a type has a higher bar.
  return readings.flatMap((each) => (each ? { ...each, bar: Math.max(each.bar, where ? MOST : 0) } : []));
}
