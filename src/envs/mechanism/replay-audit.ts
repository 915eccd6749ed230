import type { EnvironmentCheck, Verdict } from "../../core/environment.ts";
import { counted } from "../../core/errors.ts";
import { canonicalJson } from "../../core/hash.ts";
import { say } from "../../core/messages.ts";
import { Rng } from "../../core/rng.ts";
import type { Task } from "../../core/task.ts";
import { playThrough } from "./admission.ts";
import { openEpisode } from "./episode.ts";
import type { Family } from "./family.ts";
import { type Secret, withTools } from "./instance.ts";
import { idle } from "./plan.ts";
import { atRandom, byDefault, optimal, scripted, stepsOf, turnsFor } from "./players.ts";
import { grade, utilityOf } from "./score.ts";

const PLAYS = 3000;

async function repeats(family: Family, tasks: Task<Secret>[]): Promise<Verdict> {
  for (const task of tasks) {
    const { secret } = task;
    const utilities: number[] = [];
    for (const [name, planner] of Object.entries({ reference: optimal, default: byDefault, idle: () => idle })) {
      const play = () => playThrough(family, secret, task, scripted(family, secret, planner));
      const [first, second] = [await play(), await play()];
      if (canonicalJson(first) !== canonicalJson(second)) {
        return { passed: false, detail: `${task.id}: two plays of ${name} differ` };
      }
      utilities.push(grade(family, secret, first.utility).utility);
    }
    const [best, ...floors] = utilities;
    if (best !== secret.optimum || Math.max(...floors) !== secret.baseline) {
      const stored = `the optimum is ${secret.optimum} and the baseline ${secret.baseline}`;
      return {
        passed: false,
        detail: `${task.id}: reference, default and idle give ${utilities.join(", ")}, but ${stored}`,
      };
    }
  }
  return { passed: true, detail: `reference, default and idle repeat exactly on ${counted(tasks.length, "task")}` };
}

/** Bends JSON the way that a player in search of a hole would: just past a limit, negative, huge, twice, reordered. */
function bend(value: unknown, rng: Rng): unknown {
  if (typeof value === "number" && rng.chance(0.3)) {
    return rng.pick([value + 1, value - 1, value + 1e-4, value * (1 + 1e-6), value / 2, -value, 0, 1e15, `${value}`]);
  }
  if (Array.isArray(value)) {
    const bent = value.flatMap((entry) => (rng.chance(0.1) ? rng.pick([[], [entry, entry]]) : [bend(entry, rng)]));
    return rng.chance(0.1) ? rng.shuffle(bent) : bent;
  }
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, bend(entry, rng)]));
}

async function ceiling(family: Family, tasks: Task<Secret>[]): Promise<Verdict> {
  const playsEach = Math.ceil(PLAYS / tasks.length);
  for (const { id, secret } of tasks) {
    const rng = new Rng("ceiling", id);
    const best = await stepsOf(family, secret, optimal);
    for (let play = 0; play < playsEach; play++) {
      const random = await stepsOf(family, secret, atRandom(rng));
      const spliced = [...best.slice(0, rng.int(0, best.length)), ...random];
      const steps = [random, spliced, bend(best, rng), bend(spliced, rng)][play % 4] as unknown[];
      const turns = turnsFor(family, secret, steps);
      const episode = openEpisode(family, withTools(secret));
      // All the calls go in one turn, which is also an attempt on the budget.
      await episode.step({ ...(turns[0] ?? say("")), tool_calls: turns.flatMap((turn) => turn.tool_calls ?? []) });
      const { utility } = grade(family, secret, utilityOf(family, secret.params, episode.evidence()));
      if (!(utility <= secret.optimum)) {
        return { passed: false, detail: `${id}: ${JSON.stringify(steps)} gives ${utility}, above ${secret.optimum}` };
      }
    }
  }
  return { passed: true, detail: `none of ${playsEach * tasks.length} random and adversarial plays beat the optimum` };
}

export const replayAudit = (family: Family): Record<string, EnvironmentCheck<Secret>> => ({
  repeats: (tasks) => repeats(family, tasks),
  ceiling: (tasks) => ceiling(family, tasks),
});
