import type { Command } from "commander";
import type { BuildOptions, BuiltTask } from "../../../actions/skill-build.ts";
import type { ModelSettings } from "../../../models/settings.ts";
import { addCapFlags, addConnectionFlags, addSamplingFlags, integer } from "../../flags.ts";
import { stopOnInterrupt } from "../../interrupt.ts";
import { print, printJson, table, tell, warn } from "../../terminal.ts";
import { addContrastFlags } from "./contrast.ts";

type Flags = Omit<BuildOptions, "skill"> & ModelSettings & { json?: boolean };

async function show(result: BuiltTask, json?: boolean): Promise<void> {
  const { folder, outcome, gates, tasks } = result;
  if (outcome === "rejected") process.exitCode = 1;
  if (json) return printJson(result);
  if (outcome === "scaffold")
    return print(`Wrote a scaffold to ${folder}. Replace each FILL-IN, then run: gymsmith skill check ${folder}`);
  const rows = gates.map(({ name, passed, fault, detail }) => [
    passed ? "  ok" : "  FAILED",
    name,
    fault ? `${fault}: ${detail}` : detail,
  ]);
  await print(`${folder}: ${outcome}${tasks ? `, as ${tasks}` : ""}\n${table(rows, 3)}`);
}

const optionsOf = (flags: Flags) => ({
  ...flags,
  settings: flags,
  policySettings: flags,
  onWarning: warn,
  signal: stopOnInterrupt(),
});

async function build(skill: string, flags: Flags): Promise<void> {
  const { buildSkillTask } = await import("../../../actions/skill-build.ts");
  const onAttempt: BuildOptions["onAttempt"] = (attempt, failure) =>
    tell(`draft ${attempt}: ${failure ? `${failure.name} failed (${failure.fault})` : "passed"}`);
  await show(await buildSkillTask({ ...optionsOf(flags), skill, onAttempt }), flags.json);
}

async function check(folder: string, flags: Flags): Promise<void> {
  const { checkSkillTask } = await import("../../../actions/skill-build.ts");
  await show(await checkSkillTask({ ...optionsOf(flags), folder }), flags.json);
}

function addGateFlags(command: Command): Command {
  command
    .option("--category <name>", 'such as "devops/cicd" (default: as "skill read" files it)')
    .option("--json", "print the result as JSON")
    .option("--policy <policy>", "adds a gate: this policy must do better with the skill than without");
  return addCapFlags(addConnectionFlags(addSamplingFlags(addContrastFlags(command))));
}

export function buildCommand(skill: Command): void {
  const command = skill
    .command("build")
    .description("make a task for a skill, and repair it until it passes the gates; the same command again resumes")
    .argument("<skill>", "a skill's folder")
    .option("--out <dir>", "the task's folder", "skill-task")
    .option("--model <model>", "writes the task; without one, a scaffold is written for you to finish")
    .option("--tries <n>", "drafts in all (default: 8)", integer);
  addGateFlags(command).action(build);
}

export function checkCommand(skill: Command): void {
  const command = skill
    .command("check")
    .description("take a task's folder through the gates, and write its tasks.jsonl if it passes")
    .argument("<dir>", 'a folder from "skill build"');
  addGateFlags(command).action(check);
}
