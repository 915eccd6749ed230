/** What the viewer shows of a run's rewards. The figures are those of `report`. */

import { entryOf, mapValues, mean, sum } from "../core/lists.ts";
import { compareRuns } from "../rollout/report/comparison.ts";
import { reportOn } from "../rollout/report/report.ts";
import { type Group, rewardsOf } from "../rollout/report/results.ts";
import { type Interval, meanInterval } from "../rollout/statistics.ts";
import { causesOfRow, facetOf, type Query, taskFilter } from "./listing.ts";
import type { RunIndex } from "./run-index.ts";

export interface Score {
  scored: number;
  mean: number | null;
  interval: Interval | null;
}

const BINS = 10;
/** An option with more values is no grouping. */
const MOST_VALUES = 50;

function scoreOf(groups: readonly Group[]): Score {
  const rewards = groups.map(rewardsOf).filter(({ length }) => length > 0);
  const scored = sum(rewards.map(({ length }) => length));
  return scored === 0
    ? { scored: 0, mean: null, interval: null }
    : { scored, mean: sum(rewards.map(sum)) / scored, interval: meanInterval(rewards) };
}

function split(groups: readonly Group[], keyOf: (group: Group) => string | undefined): Record<string, Group[]> {
  const parts = new Map<string | undefined, Group[]>();
  for (const group of groups) entryOf(parts, keyOf(group), () => []).push(group);
  parts.delete(undefined);
  return Object.fromEntries(parts);
}

const scoresBy = (groups: readonly Group[], name: string): Record<string, Score> =>
  mapValues(
    split(groups, ({ task }) => facetOf(task, name)),
    scoreOf,
  );

const prefixOf = (env: string): string => env.split("/")[0];

/** What the filters of a run can be set to. */
export function choicesOf(run: RunIndex) {
  const facets = new Map<string, Set<string>>();
  const envs = new Set<string>();
  const causes = new Set<string>();
  for (const { head } of run.tasks.values()) {
    envs.add(head.env);
    for (const name in { level: 0, ...head.options, ...head.tags })
      entryOf(facets, name, () => new Set<string>()).add(facetOf(head, name) as string);
  }
  for (const row of run.rows) for (const cause of causesOfRow(row)) causes.add(cause);
  const names = [...envs].sort();
  const prefixes = [...new Set(names.map(prefixOf))];
  return {
    envs: [...new Set([...(prefixes.length > 1 ? prefixes : []), ...names])].sort(),
    facets: [...facets]
      .filter(([name, { size }]) => name !== "env" && size > 1 && size <= MOST_VALUES)
      .map(([name, values]) => ({ name, values: [...values] })),
    causes: [...causes].sort(),
    /** Those of the environments that have more than one. */
    versions: [...run.versions].flatMap(([env, own]) =>
      own.size > 1 ? [...own].map((version) => ({ env, version })) : [],
    ),
  };
}

export function glanceAt(run: RunIndex) {
  const groups = [...run.results().groups.values()];
  const envs = [...new Set(groups.map(({ task }) => task.env))];
  return { policy: run.manifest.policy, envs, rollouts: run.rows.length, ...scoreOf(groups) };
}

/** A line is an environment's, or a prefix's where there are too many to tell apart. */
const MOST_LINES = 6;

export function overviewOf(run: RunIndex, { env, version }: Query, k?: number) {
  const results = run.results(version, taskFilter({ env }));
  const groups = [...results.groups.values()];
  const { by, ...report } = reportOn(results, k);
  const byEnv = split(groups, ({ task }) => task.env);
  const grid = mapValues(byEnv, (own) => scoresBy(own, "level"));
  const lines =
    Object.keys(grid).length <= MOST_LINES
      ? grid
      : mapValues(
          split(groups, ({ task }) => prefixOf(task.env)),
          (own) => scoresBy(own, "level"),
        );
  const options = new Set<string>();
  const histogram = new Array<number>(BINS).fill(0);
  for (const group of groups) {
    for (const name in group.task.options) if (!Object.hasOwn(by, name)) options.add(name);
    for (const reward of rewardsOf(group)) histogram[Math.min(BINS - 1, Math.floor(reward * BINS))]++;
  }
  const { env: envs, level: levels, ...tags } = by;
  const others: [string, Record<string, Score>][] = [
    ...Object.entries(tags),
    ...[...options].map((name): [string, Record<string, Score>] => [name, scoresBy(groups, name)]),
  ];
  return {
    ...report,
    // A part of a run was never asked for by itself.
    missing: report.scored + report.unscored === run.rows.length && (env ?? version) === undefined ? report.missing : 0,
    skipped: run.skipped,
    envs,
    levels,
    grid,
    lines,
    histogram,
    facets: others
      .filter(([, scores]) => Object.keys(scores).length > 1 && Object.keys(scores).length <= MOST_VALUES)
      .map(([name, scores]) => ({ name, scores })),
  };
}

/** Throws if the two have different versions of a reward. */
export function comparisonOf(first: RunIndex, second: RunIndex) {
  const [before, after] = [first.results(), second.results()];
  const paired = compareRuns(before, after);
  const tasks = [...after.groups].flatMap(([id, group]) => {
    const base = before.groups.get(id);
    const rewards = base ? [base, group].map(rewardsOf) : [[]];
    if (!base || rewards.some(({ length }) => length === 0)) return [];
    const samples = [base, group].map(({ results }) => [...results].find(([, { reward }]) => reward !== null)?.[0]);
    return { id, env: group.task.env, level: group.task.level, means: rewards.map(mean), samples };
  });
  return { paired, policies: [first, second].map(({ manifest }) => manifest.policy), tasks };
}
