import { extname } from "node:path";
import type { Command } from "commander";
import type { renderSlide, SlideReport } from "../../actions/slide.ts";
import { InputError } from "../../core/errors.ts";
import { amount, integer } from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { print, printJson, progressBar, tell } from "../terminal.ts";
import { unscoredText } from "./probe.ts";

/** What a sound slide gets at least. */
const PASS_MARK = 4.5;

function describe(report: SlideReport): string {
  if ("error" in report) return unscoredText(report);
  const { file, valid, ruleScore, findings, repairs } = report;
  return [
    `${file}: ${valid ? `${ruleScore} of 5` : "invalid"}`,
    ...findings.map(
      ({ rule, elements, detail, penalty }) => `  -${penalty} ${[rule, ...elements].join(" ")}: ${detail}`,
    ),
    ...repairs.map((repair) => `  repaired ${repair}`),
  ].join("\n");
}

async function check(files: string[], flags: { jobs?: number; minScore?: number; json?: boolean }): Promise<void> {
  const { jobs, minScore = PASS_MARK, json } = flags;
  if (minScore > 5) throw new InputError(`--min-score must be from 0 to 5, not ${minScore}`);
  const signal = stopOnInterrupt();
  const { checkSlides } = await import("../../actions/slide.ts");
  const advance = progressBar("slides");
  let done = 0;
  for await (const report of checkSlides({ files, jobs, signal })) {
    await (json ? printJson(report) : print(describe(report)));
    advance(++done, files.length);
    if ("error" in report || !report.valid || report.ruleScore < minScore) process.exitCode = 1;
  }
}

async function render(file: string, { out, json }: { out: string; json?: boolean }): Promise<void> {
  const format = extname(out).slice(1).toLowerCase() as Parameters<typeof renderSlide>[0]["format"] | "";
  if (format === "") throw new InputError(`${out}: the name must end in .png, .html or .pdf`);
  const slides = await import("../../actions/slide.ts");
  const { writeWhole } = await import("../../core/write.ts");
  await writeWhole(out, [await slides.renderSlide({ file, format })]);
  if (json) await printJson({ out });
  else tell(`Wrote ${out}.`);
}

export function slideCommand(program: Command): void {
  const slide = program.command("slide").description("check and draw slides in OpenMAIC's JSON");
  slide
    .command("check")
    .description("measure slides as they are drawn")
    .argument("<file...>", "a slide each")
    .option("--min-score <n>", `a slide under this fails (default: ${PASS_MARK})`, amount)
    .option("--jobs <n>", "slides at a time (default: the number of cores)", integer)
    .option("--json", "a line of JSON a slide")
    .action(check);
  slide
    .command("render")
    .description("draw a slide")
    .argument("<file>", "a slide")
    .requiredOption("--out <file>", "ends in .png, .html or .pdf")
    .option("--json", 'print {"out": ...} once it is written')
    .action(render);
}
