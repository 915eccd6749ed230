import type { Command } from "commander";
import { datasetCommand } from "./dataset.ts";
import { editCommand } from "./edit.ts";
import { makeCommand } from "./make.ts";
import { indexCommand } from "./scaffolds.ts";
import { suiteCommands } from "./suite.ts";

export function courseCommand(program: Command): void {
  const course = program
    .command("course")
    .summary("make and edit slides and pages, and their training data")
    .description("make and edit slides and interactive pages, and build their training data");
  makeCommand(course);
  indexCommand(course);
  datasetCommand(course);
  suiteCommands(course);
  editCommand(course);
}
