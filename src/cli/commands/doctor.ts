import type { Command } from "commander";
import type { Connection } from "../../models/settings.ts";
import { addConnectionFlags } from "../flags.ts";
import { print, printJson } from "../terminal.ts";
import { checksText } from "./audit.ts";

async function checkMachine({
  model,
  redis,
  json,
  ...settings
}: Connection & { model?: string; redis?: string; json?: boolean }): Promise<void> {
  const { doctor } = await import("../../actions/doctor.ts");
  const checks = await doctor({ model, settings, redis });
  if (json) for (const check of checks) await printJson(check);
  else await print(checksText(checks));
  if (checks.some(({ passed }) => passed === false)) process.exitCode = 1;
}

export function doctorCommand(program: Command): void {
  const command = program
    .command("doctor")
    .description("check this machine, and a model's server")
    .option("--model <model>", "also send this model two short requests")
    .option("--redis <url>", "also check this Redis or Valkey, and count its workers")
    .option("--json", "a line of JSON a check");
  addConnectionFlags(command).action(checkMachine);
}
