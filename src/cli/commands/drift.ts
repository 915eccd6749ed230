import type { Command } from "commander";
import { quote } from "../../core/errors.ts";
import { percent } from "../../core/text.ts";
import type { ModelSettings } from "../../models/settings.ts";
import type { DriftOptions, StageDrift } from "../../train/drift/index.ts";
import type { Moved } from "../../train/drift/thirds.ts";
import { addConnectionFlags, amount, integer, jsonObject } from "../flags.ts";
import { print, printJson, progressBar, table, tell, warn } from "../terminal.ts";

type Flags = Omit<DriftOptions, "run"> & ModelSettings & { json?: boolean };

const CAUSES_SHOWN = 12;

function movedText({ earlyToMiddle, middleToLate, earlyToLate, byChance }: Moved): string {
  const [first, second, whole, chance] = [earlyToMiddle, middleToLate, earlyToLate, byChance].map(
    (distance) => distance?.toFixed(2) ?? "-",
  );
  return `moved ${whole} from early to late (by chance, up to ${chance}): ${first} to the middle, then ${second}.`;
}

function driftText({ stage, thirds, causes, moved, described, files = [] }: StageDrift): string {
  const rows = [
    [stage, ...thirds.map(({ name }) => name)],
    ["steps", ...thirds.map(({ firstStep, lastStep }) => `${firstStep}-${lastStep}`)],
    ["failures", ...thirds.map(({ failures }) => `${failures}`)],
    ...causes.slice(0, CAUSES_SHOWN).map(({ cause, shares }) => [`  ${quote(cause, 50)}`, ...shares.map(percent)]),
  ];
  const lines = [table(rows)];
  if (causes.length > CAUSES_SHOWN) lines.push(`  and ${causes.length - CAUSES_SHOWN} more, which --json lists`);
  lines.push(`The causes ${movedText(moved)}`);
  if (described) {
    lines.push(`The ${described.points.length} descriptions ${movedText(described.moved)}`);
    for (const [at, text] of described.typical.entries())
      if (text !== null) lines.push(`  typical ${thirds[at].name}: ${quote(text, 200)}`);
    lines.push(`Wrote ${files.join(", ")}.`);
  }
  return lines.join("\n");
}

async function showDrift(run: string, flags: Flags): Promise<void> {
  const { drift } = await import("../../train/drift/index.ts");
  // The seed chooses the failures, and some providers refuse one.
  const describerSettings = { ...flags, seed: undefined, onWarning: warn };
  const stages = await drift({ ...flags, run, describerSettings, onNote: tell, onProgress: progressBar("failures") });
  if (flags.json) for (const found of stages) await printJson(found);
  else await print(stages.map(driftText).join("\n\n"));
  if (stages.some(({ described }) => described?.undescribed)) process.exitCode = 1;
}

export function driftCommand(program: Command): void {
  const command = program
    .command("drift")
    .description("show how the causes of failure change over a training run")
    .argument("<run>", 'the folder that "train --out" named')
    .option("--seed <n>", "chooses the failures and the shuffles (default: 0)", integer)
    .option("--json", "a line of JSON for each RL stage")
    .optionsGroup("Descriptions:")
    .option("--describer <model>", "openai:MODEL, anthropic:MODEL, files:DIR or checkpoint:DIR")
    .option("--failures <n>", "how many are described in each third of a stage (default: 40)", integer)
    .option("--embedder <model>", "on the hub or in a folder (default: sentence-transformers/all-MiniLM-L6-v2)")
    .option("--out <dir>", "for the descriptions and plots (default: drift, in the run's folder)")
    .option("--python <path>", "one with torch, transformers and peft (default: GYMSMITH_PYTHON, or found, or set up)")
    .option("--jobs <n>", "requests at a time (default: 8)", integer)
    .option("--temperature <t>", "of the describer", amount)
    .option("--max-tokens <n>", "for one reply", integer)
    .option("--extra <json>", "further fields for its requests", jsonObject);
  addConnectionFlags(command).action(showDrift);
}
