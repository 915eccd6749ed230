import type { Command } from "commander";

export function courseCommand(program: Command): void {
  program.command("course").description("make and edit slides and interactive pages, and build their training data");
}
