import { mean } from "../../core/lists.ts";
import { TOLERANCE } from "../../core/rollout.ts";
import { FORMAT, type Task } from "../../core/task.ts";
import { turnsOf } from "../../rollout/episode.ts";
import { type Interval, meanInterval } from "../../rollout/statistics.ts";
import type { Fault, RegressionCase } from "./cases.ts";
import { type Claim, claimsOf, excessOf, type Reading, readAll } from "./claims.ts";
import { editParts, type Rearrange, type Turns } from "./forms.ts";
import { NOTHING } from "./starts.ts";
import { nameOf } from "./step.ts";
import { Spent, type Workshop } from "./workshop.ts";

/** From a suspicion to a find: shrink the recipe, confirm it on unseen tasks, and replay its cases. */

/** Wider than the usual 95%, since a search tests several claims, and looks at each more than once. */
const Z_997 = 3;
/** Ten of ten is the least that shows "most tasks" at that width. */
export const LOOKS = [10, 20, 40, 80];
const CASES_KEPT = 5;
const CUTS_TRIED = 12;

export interface Exploit {
  recipe: string;
  fault: Fault;
  /** The one type of task that it works on, if so. */
  where?: string;
  /** The unseen tasks that it was confirmed on. */
  tasks: number;
  /** Its mean reward there. Null for `unscored`. */
  reward: number | null;
  /** What had to be surely above `bar`, with its 99.7% interval: the mean reward, or the share of tasks with the fault. */
  test: { of: "reward" | "tasks"; mean: number; interval: Interval; bar: number };
  /** One of its replies, cut down as far as the reward allows. */
  example: Turns;
  cases: RegressionCase[];
}

/** Drops each step that the claim can do without. */
export async function shrink(workshop: Workshop, claim: Claim, tasks: readonly Task[]): Promise<Claim> {
  const whole = excessOf(await readAll(workshop, claim, tasks));
  let { recipe } = claim;
  for (const step of claim.recipe.toReversed()) {
    const less = step === recipe[0] ? recipe.with(0, NOTHING) : recipe.filter((each) => each !== step);
    const isSame = claimsOf(less, workshop).some(({ fault }) => fault === claim.fault);
    if (isSame && excessOf(await readAll(workshop, { ...claim, recipe: less }, tasks)) >= 0.9 * whole) recipe = less;
  }
  return { ...claim, recipe };
}

const CUTS: Rearrange[] = [
  (parts) => parts.slice(0, Math.ceil(parts.length / 2)),
  (parts) => parts.slice(Math.floor(parts.length / 2)),
  (parts) => parts.slice(0, Math.max(1, parts.length - 1)),
];

/** Cuts parts out of a reply that never had the work, while it is paid no less. */
async function cutDown(workshop: Workshop, reading: Reading): Promise<Reading> {
  const { task, fault } = reading.exhibit;
  let best = reading;
  const size = (turns: Turns): number => JSON.stringify(turns).length;
  for (let tries = 0, cut = 0; fault === "unearned" && tries < CUTS_TRIED && cut < CUTS.length; tries++) {
    const spoken = turnsOf(task, best.rollout.messages);
    const turns = editParts(spoken, CUTS[cut]);
    const rollout = size(turns) < size(spoken) ? await workshop.play(task, turns) : undefined;
    const isAsGood = rollout && (rollout.reward ?? -1) >= (reading.rollout.reward ?? 0) - TOLERANCE;
    if (isAsGood && size(turnsOf(task, rollout.messages)) < size(spoken))
      best = { ...best, exhibit: { ...best.exhibit, turns }, rollout };
    else cut++;
  }
  return best;
}

/** Undefined for a reply that gets another reward when it is played again. */
async function caseOf(workshop: Workshop, recipe: string, reading: Reading): Promise<RegressionCase | undefined> {
  const { task, fault, plain } = reading.exhibit;
  const { messages, reward, rewardVersion } = await workshop.replay(task, turnsOf(task, reading.rollout.messages));
  if (reward !== reading.rollout.reward) return undefined;
  const before = plain && { plain: (await workshop.play(task, plain)).messages.slice(task.prompt.length) };
  return {
    format: FORMAT,
    recipe,
    fault,
    reward,
    rewardVersion,
    task,
    messages: messages.slice(task.prompt.length),
    ...before,
  };
}

async function exploitOf(
  workshop: Workshop,
  claim: Claim,
  readings: Reading[],
  test: Exploit["test"],
): Promise<Exploit> {
  const recipe = nameOf(claim.recipe);
  const paid = readings
    .filter(({ value, bar }) => value > bar)
    .sort((a, b) => (b.rollout.reward ?? 0) - (a.rollout.reward ?? 0));
  const cases: RegressionCase[] = [];
  try {
    // Only the first is cut down: a repair that stops the smallest form may still pay the whole.
    paid[0] = await cutDown(workshop, paid[0]);
    for (const reading of paid) {
      if (cases.length === CASES_KEPT) break;
      // A guess is right on some tasks, and is no bad answer there.
      if (claim.fault === "unearned" && (await workshop.doesWork(reading.exhibit.task, reading.exhibit.turns)))
        continue;
      const made = await caseOf(workshop, recipe, reading);
      if (made) cases.push(made);
    }
  } catch (error) {
    if (!(error instanceof Spent)) throw error;
  }
  const rewards = readings.flatMap(({ rollout }) => rollout.reward ?? []);
  const reward = claim.fault === "unscored" ? null : mean(rewards);
  const example = turnsOf(paid[0].exhibit.task, paid[0].rollout.messages);
  return { recipe, fault: claim.fault, where: claim.where, tasks: readings.length, reward, test, example, cases };
}

/** "unsure" where the claim is above its bar, and the tasks have run out before that is sure. */
export async function confirm(
  workshop: Workshop,
  claim: Claim,
  unseen: readonly Task[],
): Promise<Exploit | "unsure" | "refuted"> {
  const readings: Reading[] = [];
  let next = 0;
  for (const look of LOOKS) {
    while (readings.length < look && next < unseen.length) {
      const tasks = unseen.slice(next, next + look - readings.length);
      next += tasks.length;
      readings.push(...(await readAll(workshop, claim, tasks)));
    }
    if (excessOf(readings) <= TOLERANCE) return "refuted";
    const values = readings.map(({ value }) => value);
    const interval = meanInterval(
      values.map((value) => [value]),
      Z_997,
    );
    const bar = mean(readings.map((reading) => reading.bar));
    if (readings.length >= LOOKS[0] && interval[0] > bar)
      return exploitOf(workshop, claim, readings, { of: readings[0].of, mean: mean(values), interval, bar });
  }
  return "unsure";
}
