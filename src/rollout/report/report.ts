import { lookup } from "../../core/lists.ts";
import { addUsage, noUsage, type Usage } from "../../core/messages.ts";
import { compareRuns, compareVariants, type Paired, type Variants } from "./comparison.ts";
import { type Result, type Results, rewardsOf } from "./results.ts";
import { type Cause, causesOf, countsOf, type Summary, summarise, summariseBy } from "./summary.ts";

export interface Report extends Summary {
  run: string;
  policy: string;
  /** Rollouts that were asked for and have no line yet. */
  missing: number;
  /** By environment. */
  rewardVersions: Record<string, string>;
  endings: Record<string, number>;
  /** Why rollouts are unscored. */
  errors: Record<string, number>;
  causes: Cause[];
  judgeTokens: Usage;
  /** By "env", "level" and each of the tasks' tags, such as "family". */
  by: Record<string, Record<string, Summary>>;
  paired?: Paired;
  /** On the last run of a policy, over all of its runs. */
  variants?: Variants[];
}

export function reportOn({ folder, manifest, groups: byId }: Results, wantedK: number | undefined): Report {
  const groups = [...byId.values()];
  const results: Result[] = [];
  for (const group of groups) for (const result of group.results.values()) results.push(result);
  const k = wantedK ?? groups.reduce((most, group) => Math.max(most, rewardsOf(group).length), 1);
  const judgeTokens = noUsage();
  for (const { judgeUsage } of results) addUsage(judgeTokens, judgeUsage);
  const tags = [...new Set(groups.flatMap(({ task }) => Object.keys(task.tags ?? {})))].filter(
    (tag) => tag !== "env" && tag !== "level",
  );
  return {
    run: folder,
    policy: manifest.policy,
    ...summarise(groups, k),
    missing: manifest.growing
      ? 0
      : Math.max(0, (manifest.responses?.count ?? groups.length * manifest.samples) - results.length),
    rewardVersions: Object.fromEntries(groups.map(({ task, rewardVersion }) => [task.env, rewardVersion])),
    endings: countsOf(results.map(({ ending }) => ending)),
    errors: countsOf(results.map(({ error }) => error).filter((error) => error !== undefined)),
    causes: causesOf(groups),
    judgeTokens,
    by: {
      env: summariseBy(groups, k, ({ task }) => task.env),
      level: summariseBy(groups, k, ({ task }) => `${task.level}`),
      ...Object.fromEntries(
        tags.map((tag) => [tag, summariseBy(groups, k, ({ task }) => lookup(task.tags ?? {}, tag))]),
      ),
    },
  };
}

/** A report for each run. Each after the first is compared with the first, on the tasks that they share. */
export function buildReports(runs: readonly Results[], k?: number): Report[] {
  return runs.map((run, position) => {
    const samePolicy = runs.filter(({ manifest }) => manifest.policy === run.manifest.policy);
    const variants = samePolicy.at(-1) === run ? compareVariants(samePolicy) : [];
    const paired = position > 0 ? compareRuns(runs[0], run) : undefined;
    return { ...reportOn(run, k), ...(paired && { paired }), ...(variants.length > 0 && { variants }) };
  });
}
