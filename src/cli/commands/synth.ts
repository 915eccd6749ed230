import type { Command } from "commander";
import type { SkinOptions, SynthResult } from "../../actions/synth.ts";
import type { ModelSettings } from "../../models/settings.ts";
import { addCapFlags, addConnectionFlags, addSamplingFlags, integer } from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { print, printJson, progressBar, tell, warn } from "../terminal.ts";

type Flags = SkinOptions & ModelSettings & { json?: boolean };

function describe({ items, admitted, rate, meanTries, usage, cost, domains }: SynthResult): string {
  const lines = items.flatMap(({ name, outcome, tries, file, reasons }) => [
    `${name}: ${outcome}${tries > 0 ? ` at try ${tries}` : ""}${file ? `, as ${file}` : ""}`,
    ...(file || outcome === "waiting" ? [] : reasons.slice(-1).map((reason) => `  ${reason}`)),
  ]);
  if (rate === null) return lines.join("\n");
  const figures = [
    `${admitted} admitted (${Math.round(100 * rate)}%)${meanTries ? `, in ${meanTries.toFixed(2)} tries each` : ""}`,
    usage.outputTokens > 0 &&
      `${usage.inputTokens} tokens in and ${usage.outputTokens} out${cost === undefined ? "" : `, costing ${cost.toFixed(4)}`}`,
    admitted > 0 &&
      `domains: ${Object.entries(domains)
        .map((entry) => entry.join(" "))
        .join(", ")}`,
  ];
  return [...lines, figures.filter(Boolean).join("; ")].join("\n");
}

async function show({ next, ...result }: SynthResult, json?: boolean): Promise<void> {
  await (json ? printJson(result) : print(describe(result)));
  if (next) tell(next);
  if (result.admitted < result.items.length) process.exitCode = 1;
}

const optionsOf = (flags: Flags, noun: string) => ({
  ...flags,
  settings: flags,
  signal: stopOnInterrupt(`interrupted. ${flags.out} holds what was admitted; the same command resumes.`),
  onWarning: warn,
  onProgress: progressBar(noun),
});

function addFlags(command: Command, out: string): Command {
  command
    .requiredOption("--model <model>", "openai:MODEL, anthropic:MODEL or files:DIR")
    .option("--out <dir>", "the folder for the admitted files", out)
    .option("--tries <n>", "drafts for each (default: 3)", integer)
    .option("--jobs <n>", "at a time (default: 4)", integer)
    .option("--json", "print the result as JSON");
  return addCapFlags(addConnectionFlags(addSamplingFlags(command)));
}

export function synthCommand(program: Command): void {
  const synth = program
    .command("synth")
    .summary("have a model write an environment")
    .description("have a model write an environment; the same command again resumes");
  const actions = () => import("../../actions/synth.ts");
  const history = synth
    .command("history")
    .description("a history world from each specification")
    .argument("<spec...>", "the ten parts in YAML, or a paragraph in a text file");
  addFlags(history, "worlds").action(async (specs: string[], flags: Flags) =>
    show(await (await actions()).synthWorlds({ ...optionsOf(flags, "worlds"), specs }), flags.json),
  );
  const mechanism = synth
    .command("mechanism")
    .description("a skin for a mechanism from each passage")
    .argument("<family>", 'such as "knapsack", or several with commas')
    .requiredOption("--corpus <dir>", "a folder of .txt and .md files")
    .option("--count <n>", "skins in all (default: one for each file)", integer);
  addFlags(mechanism, "skins").action(async (family: string, flags: Flags) =>
    show(await (await actions()).synthSkins({ ...optionsOf(flags, "skins"), family }), flags.json),
  );
}
