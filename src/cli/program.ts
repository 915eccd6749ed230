import { Command } from "commander";
import { VERSION } from "../core/version.ts";
import { auditCommand } from "./commands/audit.ts";
import { calibrateCommand } from "./commands/calibrate.ts";
import { checkServerCommand } from "./commands/check-server.ts";
import { courseCommand } from "./commands/course/index.ts";
import { demoCommand } from "./commands/demo.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { driftCommand } from "./commands/drift.ts";
import { evolveCommand } from "./commands/evolve.ts";
import { exportCommand } from "./commands/export.ts";
import { generateCommand } from "./commands/generate.ts";
import { importCommand } from "./commands/import.ts";
import { listCommand } from "./commands/list.ts";
import { mcpCommand } from "./commands/mcp.ts";
import { monitorCommand } from "./commands/monitor.ts";
import { newCommand } from "./commands/new.ts";
import { playCommand } from "./commands/play.ts";
import { probeCommand } from "./commands/probe.ts";
import { quantizeCommand } from "./commands/quantize.ts";
import { reportCommand } from "./commands/report.ts";
import { runCommand } from "./commands/run.ts";
import { scoreCommand } from "./commands/score.ts";
import { serveCommand } from "./commands/serve.ts";
import { skillCommand } from "./commands/skill/index.ts";
import { slideCommand } from "./commands/slide.ts";
import { synthCommand } from "./commands/synth.ts";
import { trainCommand } from "./commands/train.ts";
import { viewCommand } from "./commands/view.ts";
import { workerCommand } from "./commands/worker.ts";

// Each command imports the library only when it runs, so that --help is instant.
const COMMANDS = {
  "Start:": [demoCommand, listCommand, doctorCommand],
  "Evaluate a model:": [generateCommand, runCommand, scoreCommand, playCommand, reportCommand, viewCommand],
  "Check a reward:": [auditCommand, calibrateCommand, monitorCommand, evolveCommand],
  "Make environments:": [newCommand, synthCommand, skillCommand, importCommand],
  "Train:": [trainCommand, driftCommand, serveCommand, exportCommand],
  "Courseware:": [courseCommand, probeCommand, slideCommand],
  "Agents, machines and model servers:": [mcpCommand, workerCommand, checkServerCommand, quantizeCommand],
};

const CLOSING = `
"gymsmith COMMAND --help" shows a command's arguments and flags.
Exit status: 0 done, 1 a check failed or work is left, 2 bad usage or input.`;

/** Commander names what is missing. This adds what to give. */
function explainMissing(command: Command): void {
  const help = command.createHelp();
  const meanings = new Map([
    ...command.registeredArguments.map((argument): [string, string] => [
      `error: missing required argument '${argument.name()}'\n`,
      `error: missing <${argument.name()}>: ${argument.description}\n`,
    ]),
    ...command.options.map((option): [string, string] => [
      `error: required option '${option.flags}' not specified\n`,
      `error: missing ${option.flags}: ${help.optionDescription(option)}\n`,
    ]),
  ]);
  command.configureOutput({ outputError: (text, write) => write(meanings.get(text) ?? text) });
  for (const subcommand of command.commands) explainMissing(subcommand);
}

export function createProgram(): Command {
  const program = new Command("gymsmith")
    .description("RL environments for language-model agents, with rewards that are measured.")
    .version(VERSION)
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText("after", CLOSING);
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  program.commandsGroup("Start:").helpCommand("help [command]", "show a command's arguments and flags");
  explainMissing(program);
  return program;
}
