import type { Command } from "commander";
import { print, printJson, warn } from "../../terminal.ts";

async function read(paths: string[], { json }: { json?: boolean }): Promise<void> {
  const { readSkills } = await import("../../../actions/skill-read.ts");
  for await (const skill of readSkills({ paths })) {
    if (json) await printJson(skill);
    else {
      await print(`${skill.path}: ${skill.name} (${skill.category})`);
      for (const warning of skill.warnings) warn(`${skill.path}: ${warning}`);
    }
  }
}

export function readCommand(skill: Command): void {
  skill
    .command("read")
    .description("find skills, read them and file each under a sub-category")
    .argument("<dir...>", "a skill, or a folder with skills at any depth")
    .option("--json", "a line of JSON a skill")
    .action(read);
}
