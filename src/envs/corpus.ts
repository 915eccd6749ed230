import type { Environment } from "../core/environment.ts";
import { InputError, quote } from "../core/errors.ts";
import { range } from "../core/lists.ts";
import { checkInteger } from "../core/schema.ts";
import type { Options, Split, Task } from "../core/task.ts";
import { drawTask } from "./draw.ts";
import { resolveOptions } from "./options.ts";

export interface CorpusOptions {
  /** The default is 0. */
  seed?: number;
  /** A level, or text such as "2-4", "1,5" or "all". The default is 1. */
  level?: number | string;
  split?: Split;
  /** The environments' own options. */
  set?: Options;
}

export function levelsOf(env: Environment, asked: number | string): number[] {
  if (asked === "all") return range(env.levels).map((index) => index + 1);
  return `${asked}`.split(",").flatMap((part) => {
    const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(part.trim()) ?? [];
    if (!(Number(from) >= 1 && Number(from) <= Number(to) && Number(to) <= env.levels)) {
      throw new InputError(
        `--level ${quote(`${asked}`)}: ${env.name} has the levels 1 to ${env.levels}; give one, a range such as 1-2, or "all"`,
      );
    }
    return range(Number(to) - Number(from) + 1).map((index) => Number(from) + index);
  });
}

/** An endless row of tasks that takes the environments in turn, and then the levels. Any one can be made alone. */
export function corpusOf(envs: readonly Environment[], options: CorpusOptions): (position: number) => Promise<Task> {
  const { seed = 0, level = 1, split = "train", set = {} } = options;
  checkInteger("--seed", seed, Number.MIN_SAFE_INTEGER);
  if (split !== "train" && split !== "eval")
    throw new InputError(`--split must be train or eval, not ${quote(`${split}`)}`);
  const levels = envs.map((env) => [...new Set(levelsOf(env, level))]);
  const resolved = resolveOptions(envs, set);
  return (position) => {
    const place = position % envs.length;
    const round = Math.floor(position / envs.length);
    const step = round % levels[place].length;
    // Staggered, so that kinds of task that are dealt out by index are even in a short corpus too.
    const index = Math.floor(round / levels[place].length) + place + step;
    return drawTask(envs[place], { seed, level: levels[place][step], split, index, options: resolved[place] });
  };
}
