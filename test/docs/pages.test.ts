import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { anchorOf } from "../../scripts/docs/markdown.mjs";
import { createProgram } from "../../src/cli/program.ts";
import { fromRoot, workspace } from "../support/tools.ts";
import { argumentsOf, blocksOf, PAGES, proseOf, textOf } from "./manual.ts";

test("the generated pages are current", () => {
  const { path } = workspace();
  execFileSync(process.execPath, [fromRoot("scripts/docs/main.mjs"), path("")]);
  for (const name of ["commands.md", "environments.md"])
    expect(textOf(`docs/${name}`), 'run "npm run docs"').toBe(readFileSync(path(name), "utf8"));
});

function linksOf(page) {
  const prose = proseOf(page).replace(/`[^`]*`/g, "code");
  return [...prose.matchAll(/(?:\]\(|\b(?:src|href)=")(?!https?:)([^)"#]*)(?:#([^)"]*))?[)"]/g)].map(
    ({ 1: path, 2: anchor }) => ({ path: path ? posix.join(posix.dirname(page), path) : page, anchor }),
  );
}

const anchorsOf = (page) => [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(({ 1: heading }) => anchorOf(heading));

test("every link and anchor resolves", () => {
  const links = PAGES.flatMap((page) => linksOf(page).map((link) => ({ page, ...link })));
  const resolves = ({ path, anchor }) => existsSync(fromRoot(path)) && (!anchor || anchorsOf(path).includes(anchor));
  expect(links.length).toBeGreaterThan(PAGES.length);
  expect(links.filter((link) => !resolves(link))).toEqual([]);
});

test("the index lists every page", () => {
  const listed = linksOf("docs/README.md").map(({ path }) => path);
  expect(PAGES.filter((page) => !page.endsWith("README.md") && !listed.includes(page))).toEqual([]);
});

test("the page of benchmarks lists every benchmark", () => {
  const listed = [...textOf("docs/benchmarks.md").matchAll(/^\| `([\w-]+)` \|/gm)].map(({ 1: name }) => `${name}.mjs`);
  expect([...listed, "main.mjs"].sort()).toEqual(
    readdirSync(fromRoot("bench"))
      .filter((name) => name.endsWith(".mjs"))
      .sort(),
  );
});

/** What the real definitions have against these arguments, with every command's work taken out. */
function errorOf(args) {
  const disarm = (command) => {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (command.commands.length === 0) command.action(() => {});
    command.commands.forEach(disarm);
    return command;
  };
  try {
    disarm(createProgram()).parse(args, { from: "user" });
    return undefined;
  } catch (error) {
    return error.exitCode === 0 ? undefined : error;
  }
}

test.each([
  ["gymsmith rnu tasks.jsonl", "unknownCommand"],
  ["gymsmith slide check a.json --level 2", "unknownOption"],
  ["gymsmith export a --format 'plain text'", "invalidArgument"],
  ["npx gymsmith run tasks.jsonl # --policy idle --out a", "missingMandatoryOptionValue"],
])("%s does not parse", (line, code) => {
  expect(errorOf(argumentsOf(line)).code).toBe(`commander.${code}`);
});

test("every gymsmith line of a code block parses", () => {
  const lines = PAGES.flatMap(blocksOf)
    .filter(({ language }) => language === "sh")
    .flatMap(({ text }) => text.replaceAll("\\\n", " ").split("\n"))
    .filter(argumentsOf);
  expect(lines.length).toBeGreaterThan(PAGES.length);
  expect(lines.flatMap((line) => errorOf(argumentsOf(line))?.message.concat(` in: ${line}`) ?? [])).toEqual([]);
});

test("every gymsmith command within a sentence is known, with its flags", () => {
  const spans = PAGES.filter((page) => page !== "docs/commands.md").flatMap((page) =>
    [...proseOf(page).matchAll(/`(gymsmith\s[^`]*)`/g)].map(({ 1: span }) => span),
  );
  // A sentence may leave arguments out.
  const isWrong = (span) => /unknown|invalid/.test(errorOf(argumentsOf(span))?.code);
  expect(spans.length).toBeGreaterThan(0);
  expect(spans.filter(isWrong)).toEqual([]);
});
