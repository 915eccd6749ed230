import type { Command } from "commander";
import { StopError } from "../../core/errors.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { counted, printJson, tell, warn, write } from "../terminal.ts";

async function importTasks(path: string, flags: { out?: string; json?: boolean }): Promise<void> {
  const { importHarbor } = await import("../../actions/skill-harbor.ts");
  const { writeWhole } = await import("../../core/write.ts");
  const file = flags.out === "-" ? undefined : flags.out;
  const signal = stopOnInterrupt(file ? `interrupted; ${file} is as it was` : "interrupted");
  const counts = { ok: 0, unproven: 0, broken: 0, failed: 0 };
  const written = (): number => counts.ok + counts.unproven + counts.broken;
  async function* lines(): AsyncGenerator<string> {
    for await (const { task, ...imported } of importHarbor({ path, signal })) {
      counts[imported.status]++;
      if (file && flags.json) await printJson({ ...imported, task: task?.id ?? null });
      else {
        for (const warning of imported.warnings) warn(`${imported.path}: ${warning}`);
        if (imported.error) tell(`error: ${imported.path}: ${imported.error}`);
      }
      if (task) yield `${JSON.stringify(task)}\n`;
    }
    if (written() === 0) throw new StopError("no task could be imported");
  }
  if (file) await writeWhole(file, lines());
  else for await (const line of lines()) await write(line);
  const { ok, unproven, broken, failed } = counts;
  tell(
    `Wrote ${counted(written(), "task")}${file ? ` to ${file}` : ""}: ${ok} passed by their solution, ${broken} broken, ` +
      `${unproven} with no solution.${failed > 0 ? ` ${failed} could not be read.` : ""}`,
  );
  if (broken + failed > 0) process.exitCode = 1;
}

export function importCommand(program: Command): void {
  program
    .command("import")
    .description("read tasks that were made for another tool")
    .command("harbor")
    .description("read Harbor tasks, and try each one's solution in the sandbox")
    .argument("<dir>", "a task, or a folder with tasks at any depth")
    .option("--out <file>", "default: standard output")
    .option("--json", "with --out, print a line of JSON about each task")
    .action(importTasks);
}
