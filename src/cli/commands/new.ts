import { type Command, Option } from "commander";
import type { NewOptions } from "../../actions/new.ts";
import { ANSWER_TYPES } from "../../core/answer.ts";
import { amount } from "../flags.ts";
import { print, printJson } from "../terminal.ts";

/** A path as a shell takes it. */
function typed(path: string): string {
  const safe = path.replace(/^-/, "./-");
  return /^[\p{L}\p{N}_./-]+$/u.test(safe) ? safe : `'${safe.replaceAll("'", "'\\''")}'`;
}

async function writeNew(name: string, flags: Omit<NewOptions, "name"> & { json?: boolean }): Promise<void> {
  const { newEnvironment } = await import("../../actions/new.ts");
  const written = await newEnvironment({ ...flags, name });
  if (flags.json) return printJson(written);
  const { module, test, notes } = written;
  const lines = [
    `Wrote ${module} and ${test}.`,
    ...notes,
    "\nNext:",
    `  gymsmith audit ${typed(module)}`,
    `  node --test ${typed(test)}`,
    `  gymsmith generate ${typed(module)} --count 20 --out tasks.jsonl`,
    "  gymsmith play tasks.jsonl",
  ];
  await print(lines.join("\n"));
}

const another = (column: string, earlier: string[] = []): string[] => [...earlier, column];

export function newCommand(program: Command): void {
  program
    .command("new")
    .summary("start your own, from a working example or a dataset")
    .description("start an environment of your own, from a working example or a dataset")
    .argument("<name>", "such as ledger, or acme/ledger")
    .option("--kind <kind>", "answer, tools, history or mechanism (default: answer)")
    .option("--out <file>", "the module; its test goes beside it (default: NAME.ts)")
    .option("--json", "the files that were written, as JSON")
    .optionsGroup("From a dataset:")
    .option("--from <file>", "questions and answers, as CSV, TSV or JSON Lines")
    .option("--question <column>", "repeat it to join several (default: guessed)", another)
    .option("--answer <column>", "default: guessed")
    .option("--choices <column>", "a list of choices, or repeat it for a column each (default: guessed)", another)
    .addOption(new Option("--type <type>", "how answers are compared (default: number or name)").choices(ANSWER_TYPES))
    .option("--eval-share <share>", "of the questions, for the eval split (default: 0.2)", amount)
    .option("--skip-bad-rows", "leave out the rows that cannot be used")
    .action(writeNew);
}
