import type { Environment, Verdict } from "../../core/environment.ts";
import type { Task } from "../../core/task.ts";
import { runEpisode } from "../../rollout/episode.ts";
import { random } from "./cheats.ts";
import type { Secret } from "./rules.ts";
import type { Server } from "./server.ts";
import { SEEDS } from "./tasks.ts";

const TASKS_PLAYED = 10;

/** A server that gives no rewards passes every check of who is not paid, which this puts in its place. */
export async function checkRange(env: Environment, tasks: Task<Secret>[]): Promise<Verdict> {
  const returns: number[] = [];
  for (const task of tasks.slice(0, TASKS_PLAYED)) {
    const rollout = await runEpisode({ env, task, policy: random(task, 1) });
    if (rollout.status === "unscored") throw new Error(rollout.error);
    if (typeof rollout.trace.return === "number") returns.push(+rollout.trace.return.toPrecision(4));
  }
  if (returns.length === 0)
    return { passed: null, detail: "random play got no reward at all, so a 0 above shows little" };
  return { passed: true, detail: `random play has returns from ${Math.min(...returns)} to ${Math.max(...returns)}` };
}

/** Seeds never overlap, which says nothing: a server may ignore them, or have few tasks. So look at what they show. */
export async function checkSplits(tasks: Task<Secret>[], serverOf: (task: Task) => Server): Promise<Verdict> {
  const shown = [new Set<string>(), new Set<string>()];
  for (const task of tasks) {
    const { seed, opening, rules } = task.secret;
    shown[Number(seed >= SEEDS)].add(opening);
    shown[Number(seed < SEEDS)].add(await serverOf(task).opening(rules, seed ^ SEEDS));
  }
  const [train, evaluation] = shown;
  const shared = [...train].filter((opening) => evaluation.has(opening)).length;
  const distinct = train.size + evaluation.size - shared;
  const seeds = `${2 * tasks.length} seeds`;
  if (distinct === 1)
    return { passed: null, detail: `all ${seeds} begin alike: the server ignores the seed, or hides what it changes` };
  return {
    passed: shared === 0,
    detail: `${seeds} give ${distinct} first observations, of which ${shared} are in both splits`,
  };
}
