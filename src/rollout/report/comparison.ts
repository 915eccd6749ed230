import { InputError } from "../../core/errors.ts";
import { canonicalJson } from "../../core/hash.ts";
import { entryOf, mean } from "../../core/lists.ts";
import { TOLERANCE } from "../../core/rollout.ts";
import { type Difference, pairedDifference } from "../statistics.ts";
import { type Group, type Results, rewardsOf } from "./results.ts";

/** How much of a difference comes from more use of one tool. */
export interface ToolShare {
  tool: string;
  /** The share of rollouts that call it: in the first run, and in this one. */
  use: [number, number];
  /** The change in use, times the first run's gap between rollouts with the tool and without. */
  explained: number;
  rest: number;
}

/** This run minus the first, task by task. */
export interface Paired extends Difference {
  against: string;
  tasks: number;
  wins: number;
  losses: number;
  ties: number;
  tools: ToolShare[];
}

function toolShare(tool: string, pairs: [Group, Group][], difference: number): ToolShare[] {
  const [before, after] = [0, 1].map((side) =>
    pairs
      .flatMap((pair) => [...pair[side].results.values()])
      .flatMap(({ reward, called }) => (reward === null ? [] : { reward, used: called.includes(tool) })),
  );
  const use = [before, after].map((results) => mean(results.map(({ used }) => Number(used)))) as [number, number];
  // The gap needs rollouts of both sorts.
  if (use[0] === 0 || use[0] === 1) return [];
  const [withIt, without] = [true, false].map((wanted) =>
    mean(before.filter(({ used }) => used === wanted).map(({ reward }) => reward)),
  );
  const explained = (use[1] - use[0]) * (withIt - without);
  return [{ tool, use, explained, rest: difference - explained }];
}

/** Undefined if no task is scored in both runs. */
export function compareRuns(first: Results, run: Results): Paired | undefined {
  const pairs: [Group, Group][] = [];
  for (const [id, group] of run.groups) {
    const base = first.groups.get(id);
    if (!base || rewardsOf(base).length === 0 || rewardsOf(group).length === 0) continue;
    if (base.rewardVersion !== group.rewardVersion) {
      throw new InputError(
        `${first.folder} and ${run.folder} scored ${group.task.env} with the reward versions ${base.rewardVersion} and ` +
          `${group.rewardVersion}, which cannot be compared; rescore one with "gymsmith score RUN --out DIR".`,
      );
    }
    pairs.push([base, group]);
  }
  if (pairs.length === 0) return undefined;
  const differences = pairs.map(([base, group]) => mean(rewardsOf(group)) - mean(rewardsOf(base)));
  const paired = pairedDifference(differences);
  const wins = differences.filter((difference) => difference > TOLERANCE).length;
  const losses = differences.filter((difference) => difference < -TOLERANCE).length;
  const everywhere = pairs[0][0].offered.filter((tool) => pairs.every(([{ offered }]) => offered.includes(tool)));
  const tools = everywhere.flatMap((tool) => toolShare(tool, pairs, paired.difference));
  return {
    against: first.folder,
    tasks: pairs.length,
    ...paired,
    wins,
    losses,
    ties: pairs.length - wins - losses,
    tools,
  };
}

/** The same instances under each value of one option, such as a problem's forms or a log's languages. */
export interface Variants {
  option: string;
  values: string[];
  instances: number;
  /** A mean for each value: under "all", and under each environment. */
  means: Record<string, number[]>;
  /** Each later value minus the first. */
  gaps: (Difference & { value: string })[];
}

function variantsOf(option: string, groups: readonly Group[]): Variants[] {
  const instances = new Map<string, { env: string; rewards: Map<string, number[]> }>();
  const found = new Set<string>();
  for (const group of groups) {
    const { env, envVersion, seed, level, split, index, options: { [option]: value, ...others } = {} } = group.task;
    const rewards = rewardsOf(group);
    if (value === undefined || index === undefined || rewards.length === 0) continue;
    const key = canonicalJson([env, envVersion, group.rewardVersion, seed, level, split, index, others]);
    const instance = entryOf(instances, key, () => ({ env, rewards: new Map<string, number[]>() }));
    entryOf(instance.rewards, String(value), () => []).push(...rewards);
    if (instance.rewards.size > 1) for (const known of instance.rewards.keys()) found.add(known);
  }
  const values = [...found];
  const rows = [...instances.values()]
    .filter(({ rewards }) => values.every((value) => rewards.has(value)))
    .map(({ env, rewards }) => ({ env, means: values.map((value) => mean(rewards.get(value) ?? [])) }));
  if (values.length === 0 || rows.length === 0) return [];
  const meansOf = (part: typeof rows): number[] =>
    values.map((_, column) => mean(part.map(({ means }) => means[column])));
  const byEnv = [...new Set(rows.map(({ env }) => env))].map((name) => [
    name,
    meansOf(rows.filter(({ env }) => env === name)),
  ]);
  const gaps = values
    .slice(1)
    .map((value, column) => ({ value, ...pairedDifference(rows.map(({ means }) => means[column + 1] - means[0])) }));
  return [
    { option, values, instances: rows.length, means: { ...Object.fromEntries(byEnv), all: meansOf(rows) }, gaps },
  ];
}

export function compareVariants(runs: readonly Results[]): Variants[] {
  const groups = runs.flatMap((run) => [...run.groups.values()]);
  const options = new Set(groups.flatMap(({ task }) => Object.keys(task.options ?? {})));
  return [...options].flatMap((option) => variantsOf(option, groups));
}
