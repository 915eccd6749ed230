import type { Command } from "commander";
import type { Contrast, ContrastOptions } from "../../../actions/skill-contrast.ts";
import type { ModelSettings } from "../../../models/settings.ts";
import { addCapFlags, addConnectionFlags, addSamplingFlags, integer } from "../../flags.ts";
import { stopOnInterrupt } from "../../interrupt.ts";
import { refuseEnvironment } from "../../source.ts";
import { print, printJson, progressBar, warn } from "../../terminal.ts";

type Flags = Omit<ContrastOptions, "tasks"> & ModelSettings & { json?: boolean };

function describe({ task, label, error, samples, means, lift = 0, interval = [-1, 1] }: Contrast): string {
  if (error) return `${task}: ${label ?? "no label"}: ${error}`;
  const arms = Object.entries(means).map(([arm, mean]) => `${arm} ${mean.toFixed(2)}`);
  const bounds = interval.map((end) => end.toFixed(2)).join(" to ");
  return `${task}: ${label}; lift ${lift.toFixed(2)} (90%: ${bounds}); ${arms.join(", ")}; ${samples} an arm`;
}

async function contrastTasks(tasks: string, flags: Flags): Promise<void> {
  await refuseEnvironment(tasks);
  const signal = stopOnInterrupt();
  const { contrast } = await import("../../../actions/skill-contrast.ts");
  const events = { signal, onWarning: warn, onProgress: progressBar("tasks") };
  for await (const result of contrast({ ...flags, ...events, tasks, settings: flags })) {
    await (flags.json ? printJson(result) : print(describe(result)));
    if (result.error) process.exitCode = 1;
  }
}

export const addContrastFlags = (command: Command): Command =>
  command
    .option("--samples <n>", "the most rollouts of each arm (default: 24)", integer)
    .option("--single-pair", "SkillGym's rule: one rollout with the skill, and one without");

export function contrastCommand(skill: Command): void {
  const command = skill
    .command("contrast")
    .description("measure whether a policy needs the skill: with it, without it, and with an unrelated one")
    .argument("<tasks>", "a task file")
    .requiredOption("--policy <policy>", 'as for "gymsmith run"')
    .option("--out <dir>", "keeps a run for each task, from which the same command resumes")
    .option("--jobs <n>", "tasks at a time (default: 2)", integer)
    .option("--max-turns <n>", "cut episodes short after so many turns", integer)
    .option("--json", "a line of JSON a task");
  addCapFlags(addConnectionFlags(addSamplingFlags(addContrastFlags(command)))).action(contrastTasks);
}
