import type { Command } from "commander";
import type { Dataset, DatasetOptions } from "../../../course/dataset/index.ts";
import { judgeConnection, type Sampling } from "../../../models/settings.ts";
import { addJudgeFlags, addSamplingFlags, amount, integer, type ScoringFlags, scoringOptions } from "../../flags.ts";
import { stopOnInterrupt } from "../../interrupt.ts";
import { counted, print, printJson, progressBar, table, tell } from "../../terminal.ts";

type Flags = ScoringFlags &
  Sampling &
  DatasetOptions & { teacher: string; secondTeacher?: string; secondTeacherBaseUrl?: string };

function funnelText(name: string, { funnel, rows, repaired, hard, lines }: Dataset["slides"]): string[] {
  const stages = funnel.filter(({ entered }) => entered > 0);
  if (stages.length === 0) return [];
  const counts = table(
    [
      [name, "", "in", "out"],
      ...stages.map(({ gate, unit, entered, passed }) => [gate, unit, `${entered}`, `${passed}`]),
    ],
    2,
  ).split("\n");
  const reasons = stages.map(({ rejected, held }) =>
    [...Object.entries(rejected).sort(([, a], [, b]) => b - a), ...(held > 0 ? [["with no verdict yet", held]] : [])]
      .map(([reason, count]) => `${count} ${reason}`)
      .join(", "),
  );
  const total = [
    counted(rows, "row"),
    repaired > 0 && `${repaired} repaired`,
    hard > 0 && `${hard} tripled, which makes ${lines} lines`,
  ];
  const lined = counts.map((line, at) => `${line}  ${["why not", ...reasons][at]}`.trimEnd());
  return [[...lined, `${total.filter(Boolean).join("; ")}.`].join("\n")];
}

async function build(from: string[], flags: Flags): Promise<void> {
  const signal = stopOnInterrupt(`interrupted. ${flags.out} holds every reply so far; the same command resumes.`);
  const { courseDataset } = await import("../../../course/dataset/index.ts");
  const { teacher: policy, secondTeacher, secondTeacherBaseUrl } = flags;
  const connection = judgeConnection({ ...flags, policy, judge: secondTeacher, judgeBaseUrl: secondTeacherBaseUrl });
  const { next, ...dataset } = await courseDataset({
    ...flags,
    ...scoringOptions({ ...flags, policy }),
    from,
    settings: flags,
    secondTeacherSettings: { ...flags, ...connection },
    signal,
    onProgress: progressBar("done"),
  });
  const { slides, pages, sft, rejects, held, error } = dataset;
  const lines = slides.lines + pages.lines;
  const written = `${counted(lines, "line")} in ${sft}, and the rejects in ${rejects}.`;
  const onward = `Next: gymsmith train cogevol-sft --set stages.sft.data=${sft} --set stages.sft.players=null --out runs/sft`;
  const ending = [written, ...(held === 0 && lines > 0 ? [onward] : [])].join("\n");
  if (flags.json) await printJson(dataset);
  else await print([...funnelText("slides", slides), ...funnelText("pages", pages), ending].join("\n\n"));
  if (error) tell(`Some got no verdict, and the same command tries them again. The last cause: ${error}`);
  if (next) tell(next);
  if (held > 0 || lines === 0) process.exitCode = 1;
}

export function datasetCommand(course: Command): void {
  const command = course
    .command("dataset")
    .description("have teachers write SFT rows aimed at a run's faults; the same command again resumes")
    .argument("[from...]", 'runs of slides or pages, and JSON Lines files of {"request", "page"}')
    .requiredOption("--teacher <model>", "openai:MODEL, anthropic:MODEL, files:DIR, checkpoint:DIR or reference")
    .requiredOption("--out <dir>", "the folder for sft.jsonl, rejects.jsonl and funnel.json")
    .option("--second-teacher <model>", "also answers each slide's brief; the better answer is kept")
    .option("--second-teacher-base-url <url>", "its server, if it is another")
    .option("--variants <n>", "briefs for each slide task with a fault (default: 6)", integer)
    .option("--count <n>", "further slide briefs, aimed at nothing (default: 0)", integer)
    .option("--drop-topics <names>", "topics to drop besides the suite's, with commas", (text) => text.split(/[,，]/))
    .option("--jobs <n>", "briefs at a time (default: 8)", integer)
    .option("--json", "print the funnel as JSON")
    .optionsGroup("Gates:")
    .option("--min-measure <share>", "the least for each measured term (default: 0.9)", amount)
    .option("--min-grade <n>", "the least for each of the judge's grades, of 5 (default: 4)", integer)
    .option("--slide-tokens <n>", "the most in a slide's row (default: 8192)", integer)
    .option("--page-tokens <n>", "the most in a page's row (default: 16384)", integer)
    .option("--hard-share <share>", "of the slides, the hardest, written three times (default: 0.2)", amount);
  addJudgeFlags(addSamplingFlags(command)).action(build);
}
