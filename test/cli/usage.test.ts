import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.ts";
import { workspace } from "../support/tools.ts";

test("the first help gives each command one line, under its job", () => {
  const program = createProgram().configureOutput({ getOutHelpWidth: () => 80 });
  const help = program.helpInformation();
  expect(help).not.toContain("Commands:");
  expect(help).not.toMatch(/^ {3}/m);
  for (const command of program.commands) expect(help).toContain(`\n  ${command.name()} `);
});

test.each([
  ["generate", /^error: missing <env>: a name, a prefix/],
  ["run tasks.jsonl --model openai:m --out run", /^error: missing --policy <policy>: openai:MODEL/],
  ["slide render slide.json", /^error: missing --out <file>: ends in .png/],
])("%s says what to give, in one line", async (command, message) => {
  const { status, stderr } = await workspace().cli(command);
  expect([status, stderr.trimEnd().split("\n")]).toEqual([2, [expect.stringMatching(message)]]);
});
