import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.ts";
import { unknownChoice } from "../../src/core/errors.ts";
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
  ["run history --policy idle --out run", /history is an environment.*"gymsmith generate history --out/],
  ["audit own.ts --out ./own.ts", /own.ts is a file that this audit uses/],
  ["doctor --model files:batch", /doctor checks a live model/],
  ["play own.ts", /own.ts is an environment/],
  ["report trained", /trained is no run: give one that it holds, such as trained.runs.grpo$/],
  ["generate history --count 0", /--count must be a whole number of 1 or more, not 0/],
])("%s says what to give, in one line", async (command, message) => {
  const { cli, write, path } = workspace();
  write("own.ts", "export default {};");
  mkdirSync(path("trained/runs/grpo"), { recursive: true });
  write("trained/runs/grpo/run.json", "{}");
  const { status, stderr } = await cli(command);
  expect([status, stderr.trimEnd().split("\n")]).toEqual([2, [expect.stringMatching(message)]]);
});

test("a choice is suggested only where it is near", () => {
  const many = Array.from({ length: 20 }, (_, index) => `history/world${index}`);
  expect(unknownChoice("policy", "idel", ["idle", "random"])).toContain('Did you mean "idle"?');
  expect(unknownChoice("policy", "gpt-4o", ["idle", "random"])).toMatch(/"gpt-4o". The choices are: idle, random.$/);
  expect(unknownChoice("environment", "world7", ["words", ...many])).toContain('Did you mean "history/world7"?');
  expect(unknownChoice("environment", "x", many)).toMatch(/"x". There are 20, such as "history/);
});
