import { join } from "node:path";
import { isFullReward } from "../core/rollout.ts";
import { checkInteger } from "../core/schema.ts";
import { buildReports, type Report } from "../rollout/report/report.ts";
import { type Results, readResults, rewardsOf } from "../rollout/report/results.ts";
import { FILES, readRollouts } from "../rollout/stored-run.ts";
import { score, type TaskResponse } from "./score.ts";
import type { ScoringOptions } from "./workbench.ts";

export interface ReportOptions extends Omit<ScoringOptions, "reward"> {
  runs: readonly string[];
  /** For pass@k. The default is the most samples that a task has. */
  k?: number;
  jobs?: number;
}

/** Has the judge grade the rollouts that fell short. Its notes join the causes; no reward changes. */
async function addJudgeNotes({ folder, groups }: Results, options: ReportOptions): Promise<void> {
  if ([...groups.values()].every((group) => rewardsOf(group).every(isFullReward))) return;
  async function* shortfalls(): AsyncGenerator<TaskResponse> {
    for await (const rollout of readRollouts(folder))
      if (rollout.reward !== null && !isFullReward(rollout.reward)) yield rollout;
  }
  const failures: string[] = [];
  for await (const graded of score({ ...options, tasks: join(folder, FILES.tasks), responses: shortfalls() })) {
    const result = groups.get(graded.task)?.results.get(graded.sample);
    if (result) Object.assign(result, { notes: { ...graded.notes, ...result.notes }, judgeUsage: graded.judgeUsage });
    if (graded.status === "unscored") failures.push(graded.error);
  }
  if (failures.length > 0)
    options.onWarning?.(`the judge could not grade ${failures.length} rollouts of ${folder}: ${failures[0]}`);
}

/** A report for each run. Each after the first is compared with the first, on the tasks that they share. */
export async function report(options: ReportOptions): Promise<Report[]> {
  if (options.k !== undefined) checkInteger("--k", options.k, 1);
  const runs: Results[] = [];
  for (const folder of options.runs) runs.push(await readResults(folder, options.signal));
  for (const run of options.judge ? runs : []) await addJudgeNotes(run, options);
  return buildReports(runs, options.k);
}
