import type { Command } from "commander";
import { integer } from "../../flags.ts";
import { stopOnInterrupt } from "../../interrupt.ts";
import { counted, print, printJson, progressBar, tell } from "../../terminal.ts";

export function indexCommand(course: Command): void {
  course
    .command("index")
    .description("index the pages that pass the probe, for make --scaffolds; the same command again resumes")
    .argument("<dir...>", "folders of .html files, or such files")
    .option("--out <file>", "the index, which is made or added to", "scaffolds.db")
    .option("--jobs <n>", "pages at a time (default: the number of cores)", integer)
    .option("--json", "print the result as JSON")
    .action(async (sources: string[], flags: { out: string; jobs?: number; json?: boolean }) => {
      const { indexScaffolds } = await import("../../../course/scaffold/indexing.ts");
      const signal = stopOnInterrupt(`interrupted. ${flags.out} holds the pages so far; the same command resumes.`);
      const result = await indexScaffolds({ ...flags, sources, signal, onProgress: progressBar("pages") });
      const { pages, added, unchanged, refused, errors } = result;
      if (flags.json) await printJson({ index: flags.out, ...result });
      else {
        for (const { file, reason } of refused) await print(`${file}: left out: ${reason}`);
        await print(
          `${flags.out} holds ${counted(pages, "page")}: ${added} added, ${unchanged} unchanged, ${refused.length} left out.`,
        );
      }
      for (const { file, error } of errors) tell(error.startsWith(file) ? error : `${file}: ${error}`);
      if (errors.length > 0 || pages === 0) process.exitCode = 1;
    });
}
