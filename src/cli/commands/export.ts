import { type Command, Option } from "commander";
import type { ExportOptions } from "../../actions/export.ts";
import { FORMATS } from "../../export/formats.ts";
import { amount } from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { counted, printJson, tell, warn, write } from "../terminal.ts";

type Flags = Omit<ExportOptions, "inputs" | "out"> & { out?: string; json?: boolean };

const WHY_EMPTY: Record<string, string> = {
  sft: "no whole rollout reaches --min-reward, which is 1 unless given",
  dpo: "no task has two scored rollouts that make a pair; run with more --samples, or export several runs together",
  csv: "there are no rollouts yet",
  atif: "there are no rollouts yet",
};

/** The formats that can be a folder, and what it holds. */
const NOUNS: Record<string, string> = { atif: "rollout", harbor: "task" };

async function exportFiles(inputs: string[], flags: Flags): Promise<void> {
  const { exportData } = await import("../../actions/export.ts");
  const file = flags.out === "-" ? undefined : flags.out;
  const isWhole = file && !NOUNS[flags.format];
  const signal = stopOnInterrupt(isWhole ? `interrupted; ${file} is as it was` : "interrupted");
  const result = await exportData({ ...flags, inputs, out: file ?? write, signal });
  const { rows, scored, unscored } = result;
  if (rows === 0) warn(`the export is empty: ${WHY_EMPTY[flags.format]}`);
  if (unscored) {
    warn(
      `${counted(unscored, "unscored rollout")} ${["csv", "atif"].includes(flags.format) ? "with an empty reward" : "left out"}`,
    );
  }
  if (!file) return;
  if (flags.json) await printJson({ out: file, ...result });
  else
    tell(
      `Wrote ${counted(rows, NOUNS[flags.format] ?? "row")} to ${file}${scored && isWhole ? `, from ${counted(scored, "scored rollout")}` : ""}.`,
    );
}

export function exportCommand(program: Command): void {
  program
    .command("export")
    .summary("write tasks or runs in the format of another tool")
    .description("write tasks for a trainer or for Harbor, or runs as examples, pairs, a table or trajectories")
    .argument("<input...>", "task files, or the folders of runs")
    .addOption(
      new Option("--format <format>", "the first five are for tasks, the others for runs")
        .choices(FORMATS)
        .makeOptionMandatory(),
    )
    .option(
      "--out <file>",
      "a name that ends in .parquet gives Parquet; harbor takes a folder, and atif a folder or a .jsonl (default: standard output)",
    )
    .option("--min-reward <r>", "of an sft example (default: 1), or of a pair's chosen side (default: 0)", amount)
    .option("--min-gap <r>", "between the rewards of a dpo pair (default: any)", amount)
    .addOption(
      new Option("--tools <form>", 'for sft and dpo; the adapters use "text" (default: native)').choices([
        "native",
        "text",
      ]),
    )
    .option("--json", "with --out, print the counts as JSON")
    .action(exportFiles);
}
