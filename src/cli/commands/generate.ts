import type { Command } from "commander";
import type { GenerateOptions } from "../../actions/generate.ts";
import { addCorpusFlags, integer } from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { counted, progressBar, tell, write } from "../terminal.ts";

async function generate(
  env: string,
  flags: Omit<GenerateOptions, "env"> & { count: number; out?: string },
): Promise<void> {
  const { generateLines } = await import("../../actions/generate.ts");
  const { writeWhole } = await import("../../core/write.ts");
  const signal = stopOnInterrupt(flags.out ? `interrupted; ${flags.out} is as it was` : "interrupted");
  const chunks = generateLines({ ...flags, env, signal, onProgress: progressBar("tasks") });
  if (flags.out && flags.out !== "-") {
    await writeWhole(flags.out, chunks);
    tell(`Wrote ${counted(flags.count, "task")} to ${flags.out}.`);
  } else for await (const chunk of chunks) await write(chunk);
}

export function generateCommand(program: Command): void {
  const command = program
    .command("generate")
    .description("make admitted tasks, as JSON Lines")
    .argument(
      "<env>",
      "a name, a prefix such as history, the path of a module, or openenv:URL; or several, with commas",
    )
    .option("--count <n>", "tasks in all", integer, 10);
  addCorpusFlags(command, "1")
    .option("--jobs <n>", "threads (default: one a core)", integer)
    .option("--out <file>", "default: standard output")
    .option("--json", "changes nothing: tasks are always JSON")
    .action(generate);
}
