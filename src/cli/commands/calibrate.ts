import { type Command, InvalidArgumentError } from "commander";
import type { CalibrateOptions, Calibration } from "../../actions/calibrate.ts";
import type { JudgeFigures } from "../../calibrate/figures.ts";
import type { Estimate } from "../../calibrate/statistics.ts";
import { addJudgeFlags, integer, type ScoringFlags, scoringOptions } from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { counted, print, printJson, progressBar, table, tell } from "../terminal.ts";

type Figure = Estimate | number | null | undefined;

function shown(figure: Figure): string | undefined {
  if (typeof figure === "number") return figure.toFixed(3);
  return figure
    ? `${figure.value.toFixed(3)} (${figure.interval.map((end) => end.toFixed(2)).join(" to ")})`
    : undefined;
}

const MOST_GRADES_LISTED = 11;

function gradesOf({ distribution }: JudgeFigures): string | undefined {
  if (!distribution) return undefined;
  const { counts } = distribution;
  return counts.length > MOST_GRADES_LISTED
    ? `${counts.length} different`
    : counts.map((count) => count.join(":")).join(" ");
}

function calibrationText({ kind, items, judges, comparisons, findings }: Calibration): string {
  const towardsLength = kind === "graded" ? "Spearman with length" : "prefers the longer";
  const cells: Record<string, (judge: JudgeFigures) => string | undefined> = {
    scored: ({ scored }) => `${scored}`,
    unscored: ({ unscored }) => `${unscored}`,
    Spearman: ({ spearman }) => shown(spearman),
    Pearson: ({ pearson }) => shown(pearson),
    "pair accuracy": ({ pairAccuracy }) => shown(pairAccuracy),
    scale: ({ distribution }) => distribution?.scale.join(" to "),
    "grade:count": gradesOf,
    "at the top grade": ({ distribution }) => shown(distribution?.top),
    "at the top two": ({ distribution }) => shown(distribution?.topTwo),
    "repeats agree": ({ repeats }) => shown(repeats?.agreement),
    "span of repeats": ({ repeats }) => shown(repeats?.span),
    "first shown wins": ({ position }) => shown(position?.first),
    "same both ways round": ({ position }) => shown(position?.consistent),
    [`judge: ${towardsLength}`]: ({ length }) => shown(length?.judge),
    [`labels: ${towardsLength}`]: ({ length }) => shown(length?.labels),
    "length bias": ({ length }) => shown(length?.bias),
  };
  const rows = Object.entries(cells)
    .filter(([, cell]) => judges.some(cell))
    .map(([name, cell]) => [name, ...judges.map((judge) => cell(judge) ?? "-")]);
  const changes = comparisons.map(({ name, against, items, spearman, pearson, pairAccuracy }) => {
    const figures = Object.entries({ Spearman: spearman, Pearson: pearson, "pair accuracy": pairAccuracy });
    const lines = figures.flatMap(([label, figure]) => (figure ? `\n  ${label} ${shown(figure)}` : []));
    return `${name} less ${against}, on ${counted(items, "item")}:${lines.join("") || " no figure to compare"}`;
  });
  const heading = `${counted(items, kind === "graded" ? "graded item" : "pair")}, with 95% intervals`;
  const figures = table([["", ...judges.map(({ name }) => name)], ...rows], judges.length + 1);
  return [heading, figures, ...changes, findings.join("\n")].filter(Boolean).join("\n\n");
}

type Flags = ScoringFlags &
  Pick<CalibrateOptions, "outputs" | "scale" | "repeats" | "jobs" | "out"> & { prompt?: string[] };

async function calibrateJudge(items: string, flags: Flags): Promise<void> {
  const signal = stopOnInterrupt();
  const { calibrate } = await import("../../actions/calibrate.ts");
  const result = await calibrate({
    ...flags,
    ...scoringOptions(flags),
    items,
    prompts: flags.prompt,
    signal,
    onProgress: progressBar("verdicts"),
  });
  await (flags.json ? printJson(result) : print(calibrationText(result)));
  for (const { name, unscored, error = "no output was stored" } of result.judges) {
    if (unscored === 0) continue;
    tell(`${name}: ${counted(unscored, "item")} unscored. The last cause: ${error}`);
    process.exitCode = 1;
  }
}

const another = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function scale(text: string): [number, number] {
  const [, low, high] = /^(-?\d+(?:\.\d+)?)[-,](-?\d+(?:\.\d+)?)$/.exec(text) ?? [];
  if (high === undefined) throw new InvalidArgumentError("Give the lowest and the highest grade, such as 1-5.");
  return [Number(low), Number(high)];
}

export function calibrateCommand(program: Command): void {
  const command = program
    .command("calibrate")
    .description("hold a judge against graded replies or preference pairs")
    .argument("<items>", '{"prompt", "response", "grade"} or {"prompt", "chosen", "rejected"} a line')
    .option(
      "--prompt <file>",
      "the judge's criteria as text, or a rubric or ranking node as YAML; twice compares two",
      another,
    )
    .option("--outputs <file>", "a judge's stored verdicts, in place of --judge or beside it; may be repeated", another)
    .option("--scale <low-high>", "of the stored grades (default: the range that they cover)", scale)
    .option("--repeats <n>", "times that each question is asked (default: 3)", integer)
    .option("--jobs <n>", "requests at a time (default: 8)", integer)
    .option("--out <file>", "store the judge's verdicts, for --outputs")
    .option("--json", "print the figures as JSON");
  addJudgeFlags(command).action(calibrateJudge);
}
