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
const COMMANDS = [
  demoCommand,
  listCommand,
  newCommand,
  generateCommand,
  runCommand,
  workerCommand,
  scoreCommand,
  playCommand,
  reportCommand,
  viewCommand,
  auditCommand,
  trainCommand,
  driftCommand,
  monitorCommand,
  evolveCommand,
  calibrateCommand,
  exportCommand,
  importCommand,
  serveCommand,
  mcpCommand,
  probeCommand,
  slideCommand,
  courseCommand,
  skillCommand,
  synthCommand,
  quantizeCommand,
  checkServerCommand,
  doctorCommand,
];

export function createProgram(): Command {
  const program = new Command("gymsmith")
    .description("RL environments for language-model agents, with rewards that are measured, not judged.")
    .version(VERSION)
    .exitOverride()
    .addHelpText(
      "after",
      "\nExit status: 0 done, 1 a check failed or some work could not be done, 2 bad usage or input.",
    );
  for (const add of COMMANDS) add(program);
  return program;
}
