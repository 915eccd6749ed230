import type { Command } from "commander";
import { InputError, unknownChoice } from "../../core/errors.ts";
import { addJudgeFlags, envFlag, integer, type ScoringFlags, scoringOptions } from "../flags.ts";
import { reportText } from "../report-text.ts";
import { print, printJson, progressBar, warn } from "../terminal.ts";

async function reportRuns(
  runs: string[],
  flags: ScoringFlags & { k?: number; jobs?: number; by?: string },
): Promise<void> {
  const { report } = await import("../../actions/report.ts");
  const reports = await report({
    ...scoringOptions(flags),
    runs,
    k: flags.k,
    jobs: flags.jobs,
    onProgress: progressBar("graded"),
  });
  const groupings = flags.by?.split(",");
  const known = new Set(reports.flatMap(({ by }) => Object.keys(by)));
  const unknown = groupings?.find((name) => !known.has(name));
  if (unknown !== undefined) throw new InputError(`--by: ${unknownChoice("grouping", unknown, known)}`);
  for (const [index, found] of reports.entries()) {
    await (flags.json ? printJson(found) : print(`${index > 0 ? "\n" : ""}${reportText(found, groupings)}`));
  }
  if (reports.length > 1 && !reports.some(({ paired, variants }) => paired ?? variants))
    warn("the runs share no scored task, so they are not compared");
}

export function reportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("summarise runs, and compare each with the first")
    .argument("<dir...>", "the runs' folders")
    .option("--k <k>", "for pass@k (default: the most samples that a task has)", integer)
    .option("--by <names>", "the tables to show: env, level or a tag of the tasks (default: env,level,family)")
    .option("--jobs <n>", "requests to the judge at a time (default: 8)", integer)
    .addOption(envFlag())
    .option("--json", "a line of JSON a run");
  addJudgeFlags(command).action(reportRuns);
}
