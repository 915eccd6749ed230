import type { Command } from "commander";
import { buildCommand, checkCommand } from "./build.ts";
import { contrastCommand } from "./contrast.ts";
import { readCommand } from "./read.ts";

const SUBCOMMANDS: ((skill: Command) => void)[] = [readCommand, buildCommand, checkCommand, contrastCommand];

export function skillCommand(program: Command): void {
  const skill = program.command("skill").description("turn Agent Skills into sandboxed tasks, and measure their use");
  for (const add of SUBCOMMANDS) add(skill);
}
