import { join, parse } from "node:path";
import type { Command } from "commander";
import type { Unscored } from "../../actions/artifacts.ts";
import type { PageReport } from "../../actions/probe.ts";
import { integer } from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { print, printJson, progressBar, table } from "../terminal.ts";

interface Flags {
  jobs?: number;
  views?: boolean;
  screenshots?: string;
  checks?: string;
  json?: boolean;
}

export const unscoredText = ({ file, error }: Unscored): string =>
  `${file}: unscored: ${error.startsWith(`${file}: `) ? error.slice(file.length + 2) : error}`;

function describe(report: PageReport): string {
  if ("error" in report) return unscoredText(report);
  const { file, hardFail, reason, controls, errors, checks = [], views = {} as Record<string, never>, ms } = report;
  const live = controls.filter(({ verdict }) => verdict === "live").length;
  const rows = [
    ...controls.map(({ verdict, id, evidence }) => [`  ${verdict}`, id, evidence]),
    ...checks.map(({ passed, type, detail }) => [passed ? "  ok" : "  FAILED", type, detail]),
    ...Object.entries(views).map(([name, { responds, overflow, covered, stacked }]) => [
      "  view",
      name,
      `${responds ? "responds" : "does not respond"}; ${overflow} px too wide; ${Math.round(100 * (covered + stacked))}% of the text is covered or stacked`,
    ]),
    ...(hardFail === "crash" ? [] : errors.map((error) => ["  error", "on load", error])),
  ];
  const head = `${file}: ${hardFail ? `FAILED, ${hardFail}: ${reason}` : `${live} of ${controls.length} controls are live`} (${ms} ms)`;
  return rows.length > 0 ? `${head}\n${table(rows, 3)}` : head;
}

async function probePages(files: string[], { json, screenshots, ...flags }: Flags): Promise<void> {
  const signal = stopOnInterrupt();
  const { probe } = await import("../../actions/probe.ts");
  const { writeWhole } = await import("../../core/write.ts");
  const names = new Set<string>();
  const advance = progressBar("pages");
  let done = 0;
  for await (const report of probe({ ...flags, files, signal, views: flags.views || screenshots !== undefined })) {
    // Pages in different folders may share a name.
    const { name } = parse(report.file);
    const stem = names.has(name) ? `${name}-${names.size + 1}` : name;
    names.add(stem);
    for (const [size, view] of Object.entries(("views" in report && report.views) || {})) {
      if (screenshots !== undefined && view.screenshot)
        await writeWhole(join(screenshots, `${stem}.${size}.png`), [view.screenshot]);
      view.screenshot = undefined;
    }
    await (json ? printJson(report) : print(describe(report)));
    advance(++done, files.length);
    if ("error" in report || report.hardFail || report.checks?.some(({ passed }) => !passed)) process.exitCode = 1;
  }
}

export function probeCommand(program: Command): void {
  program
    .command("probe")
    .summary("operate HTML pages, and say which controls are live")
    .description("operate HTML pages with real input, and say which controls are live")
    .argument("<page...>", "HTML files")
    .option("--jobs <n>", "pages at a time (default: the number of cores)", integer)
    .option("--checks <file>", "formulas, conserved sums and directions that the pages must obey (JSON)")
    .option("--views", "also measure the desktop, tablet and phone views")
    .option("--screenshots <dir>", "save a picture of each view")
    .option("--json", "a line of JSON a page")
    .action(probePages);
}
