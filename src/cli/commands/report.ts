import { type Command, Option } from "commander";
import { InputError, unknownChoice } from "../../core/errors.ts";
import { addJudgeFlags, envFlag, integer, type ScoringFlags, scoringOptions } from "../flags.ts";
import { reportText } from "../report-text.ts";
import { print, printJson, progressBar, warn } from "../terminal.ts";

type Flags = ScoringFlags & { k?: number; jobs?: number; by?: string; html?: string; rollouts?: number };

async function writeHtml(paths: string[], out: string, flags: Flags): Promise<void> {
  const { writeHtmlReport } = await import("../../viewer/html-report.ts");
  await writeHtmlReport({ ...flags, paths, out, onProgress: progressBar("rollouts"), onWarning: warn });
  await print(`Wrote ${out}. It opens in a browser, with no network.`);
}

async function reportRuns(runs: string[], flags: Flags): Promise<void> {
  if (flags.html !== undefined) return writeHtml(runs, flags.html, flags);
  if (flags.rollouts !== undefined) throw new InputError("--rollouts needs --html");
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
    .addOption(
      new Option("--html <file>", "write the viewer and these runs as one file").conflicts(["json", "by", "judge"]),
    )
    .option("--rollouts <n>", "how many transcripts of each run that file holds (default: 200)", integer)
    .addOption(envFlag())
    .option("--json", "a line of JSON a run");
  addJudgeFlags(command).action(reportRuns);
}
