import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readSkills } from "../../src/actions/skill-read.ts";
import { InputError } from "../../src/core/errors.ts";
import { findSkills, readCard } from "../../src/envs/skill/cards/card.ts";
import { TEMPLATES } from "../../src/envs/skill/templates/index.ts";
import { collect, parseLines, workspace } from "../support/tools.ts";

const DESCRIPTION = "Tune a café's SQL queries.";
const BODY = "# Tuning\n\nRead the plan first.\n\n---\n\nThen add an index.";

function skill(fields = {}, body = BODY) {
  const entries = Object.entries({ name: "tune", description: DESCRIPTION, ...fields });
  return `---\n${entries.map(([key, value]) => `${key}: ${value}\n`).join("")}---\n${body}\n`;
}

function tree(files, links = {}) {
  const space = workspace();
  for (const name of Object.keys({ ...files, ...links })) mkdirSync(dirname(space.path(name)), { recursive: true });
  for (const [name, content] of Object.entries(files)) space.write(name, content);
  for (const [name, target] of Object.entries(links)) symlinkSync(target, space.path(name));
  return space;
}

const cardOf = (content) => readCard(tree({ "tune/SKILL.md": content }).path("tune"));
const saying = (...parts) => parts.map((part) => expect.stringContaining(part));

describe("a legal skill has no warning", () => {
  test.each([
    ["as it is", skill()],
    ["with a byte order mark", `\ufeff${skill()}`],
    ["with CRLF", skill().replaceAll("\n", "\r\n")],
    ["with CR", skill().replaceAll("\n", "\r")],
    ["in UTF-16", Buffer.from(`\ufeff${skill()}`, "utf16le")],
    ["in big-endian UTF-16", Buffer.from(`\ufeff${skill()}`, "utf16le").swap16()],
    ["with a block scalar", skill({ description: ">-\n  Tune a café's\n  SQL queries." })],
  ])("%s", async (_, content) => {
    const { path } = tree({ "tune/SKILL.md": content });
    const card = await readCard(path("tune/SKILL.md"));
    expect({ ...card, body: card.body.trim() }).toEqual({
      path: path("tune"),
      name: "tune",
      description: DESCRIPTION,
      category: "databases/sql-databases",
      warnings: [],
      body: BODY,
      fields: { name: "tune", description: DESCRIPTION },
      files: ["SKILL.md"],
    });
  });

  test("with every optional key, a Unicode name and over 500 lines", async () => {
    const optional = { license: "MIT", compatibility: "git", metadata: "{a: b}", "allowed-tools": "Bash(a, b) Read" };
    const { path } = tree({ "cafe\u0301-2/SKILL.md": skill({ name: "café-2", ...optional }, "line\n".repeat(600)) });
    const { warnings, body } = await readCard(path("cafe\u0301-2"));
    expect(warnings).toEqual([]);
    expect(body.match(/line/g)).toHaveLength(600);
  });
});

describe("a skill that bends the specification loads with a warning", () => {
  const tools = { fields: { "allowed-tools": "Bash(git add, git rm) Read" } };
  const long = "sql ".repeat(300).trim();
  const bomb = Object.fromEntries(
    Array.from({ length: 12 }, (_, n) => [`k${n}`, `&k${n} [${new Array(9).fill(n ? `*k${n - 1}` : "x")}]`]),
  );
  test.each([
    ["an unknown key", skill({ triggers: "[a]" }), { fields: { triggers: ["a"] } }, ["triggers"]],
    ["metadata with a number", skill({ metadata: "{n: 1}" }), { fields: { metadata: { n: 1 } } }, ["metadata"]],
    ["another name", skill({ name: "other" }), { name: "other" }, ["differs"]],
    ["a bad name", skill({ name: "../My Skill" }), { name: "../My Skill" }, ["lowercase", "differs"]],
    ["a name like a number", skill({ name: "007" }), { name: "007" }, ["plain text", "differs"]],
    ["no name", skill({ name: "" }), { name: "tune" }, ["no name"]],
    ["no description", skill({ description: "" }), { description: "Read the plan first." }, ["no description"]],
    ["tools as a list", skill({ "allowed-tools": "\n  - Bash(git add, git rm)\n  - Read" }), tools, ["allowed-tools"]],
    ["tools with commas", skill({ "allowed-tools": "Bash(git add, git rm),Read" }), tools, ["allowed-tools"]],
    ["no front matter", BODY, { name: "tune", description: "Read the plan first.", body: BODY }, ["no front matter"]],
    ["a long description", skill({ description: long }), { description: long }, ["1,024"]],
    ["bad compatibility", skill({ compatibility: "[a]" }), { fields: { compatibility: ["a"] } }, ["compatibility"]],
    [
      "an unquoted colon",
      skill({ description: "Use when: SQL\n  is slow", metadata: "\n  a: b" }),
      { description: "Use when: SQL is slow", fields: { metadata: { a: "b" } } },
      ["not valid YAML"],
    ],
    ["a leading bracket", skill({ description: "[Beta] SQL" }), { description: "[Beta] SQL" }, ["not valid YAML"]],
    ["only brackets", skill({ description: "[SQL]" }), { description: "[SQL]" }, ["plain text"]],
    ["a key given twice", skill({ license: "a\nlicense: b" }), { fields: { license: "b" } }, ["not valid YAML"]],
    ["an alias bomb", skill(bomb), { description: DESCRIPTION }, ["not valid YAML", "unknown keys"]],
    ["an alias cycle", skill({ license: "&a [*a]" }), { fields: { license: "&a [*a]" } }, ["not valid YAML"]],
    ["blank lines first", `\n\n${skill()}`, { description: DESCRIPTION }, ["blank lines"]],
    ["no closing line", "---\nname: tune\ndescription: SQL\n\nText", { description: "SQL", body: "Text" }, ["closing"]],
    ["Windows-1252", Buffer.from(skill({}, "\x93a\x94"), "latin1"), { body: "“a”\n" }, ["Windows-1252"]],
    ["a stray NUL", skill({ description: "SQL\0" }), { description: "SQL" }, ["NUL"]],
    ["an empty file", "", { name: "tune", body: "" }, ["empty", "no front matter", "no keyword"]],
    ["a binary file", Buffer.from([80, 75, 3, 4, 0, 0]), { body: "" }, ["binary", "no front matter", "no keyword"]],
    ["a huge file", "x".repeat(5 * 2 ** 20), { body: "" }, ["4 MiB", "no front matter", "no keyword"]],
  ])("%s", async (_, content, expected, warnings) => {
    expect(await cardOf(content)).toMatchObject({ ...expected, warnings: saying(...warnings) });
  });

  test("a file name in another case", async () => {
    const { path } = tree({ "tune/skill.MD": skill() });
    expect(await collect(readSkills({ paths: [path(".")] }))).toEqual([
      {
        path: path("tune"),
        name: "tune",
        description: DESCRIPTION,
        category: "databases/sql-databases",
        warnings: saying("skill.MD"),
      },
    ]);
  });

  test("any text or bytes give a card", async () => {
    const { write } = tree({ "tune/SKILL.md": "" });
    const token = fc.constantFrom(
      ...`[]{}"'|>#-?,%\t\n\r`,
      ": ",
      "\n  ",
      "&a ",
      "*a",
      "!!binary ",
      "---",
      "null",
      "sql",
    );
    const value = fc.oneof(fc.string({ unit: token }), fc.string({ unit: "binary" }), fc.json());
    const key = fc.constantFrom("name", "description", "metadata", "allowed-tools", "compatibility", "__proto__", "<<");
    const content = fc.oneof(
      value,
      fc.uint8Array(),
      fc.tuple(fc.dictionary(key, value), value).map((parts) => skill(...parts)),
    );
    const holds = async (text) => {
      const card = await readCard(write("tune/SKILL.md", text));
      expect(card.name).toMatch(/\S/);
      expect(card.description).toBeTypeOf("string");
      expect(Object.keys(TEMPLATES)).toContain(card.category);
      expect(JSON.parse(JSON.stringify(card))).toEqual(card);
    };
    await fc.assert(fc.asyncProperty(content, holds), { seed: 9, numRuns: 500 });
  });
});

describe("a card's files", () => {
  test("hold nothing from outside the folder, .git or node_modules", async () => {
    const { path } = tree(
      { "tune/SKILL.md": skill(), "tune/bin/a.py": "", "tune/.git/config": "", "tune/node_modules/x": "", key: "" },
      {
        "tune/b.py": "bin/a.py",
        "tune/git": ".git/config",
        "tune/loop": "loop",
        "tune/out": "../key",
        "tune/up": "..",
      },
    );
    expect(await readCard(path("tune"))).toMatchObject({
      files: ["SKILL.md", "b.py", "bin/a.py"],
      warnings: saying("git", "loop", "out", "up"),
    });
  });

  test("a SKILL.md that is a pipe, a broken link or a link to some other file is reported and not read", async () => {
    const { path } = tree({ key: "secret", "c/x": "" }, { "a/SKILL.md": "../key", "b/SKILL.md": "gone" });
    execFileSync("mkfifo", [path("c/SKILL.md")]);
    const reported = ["neither a file", "broken link", "neither a file"].map((cause) => ({
      description: "",
      warnings: expect.arrayContaining(saying(cause)),
    }));
    expect(await collect(readSkills({ paths: [path(".")] }))).toMatchObject(reported);
  });

  test("a link to another skill's SKILL.md stands for that skill, which is found once", async () => {
    const { path } = tree({ "tune/SKILL.md": skill(), "tune/a.py": "" }, { "alias/SKILL.md": "../tune/SKILL.md" });
    expect(await readCard(path("alias"))).toMatchObject({ files: ["SKILL.md", "a.py"], warnings: saying("link") });
    expect(findSkills([path(".")])).toEqual([path("tune")]);
  });
});

describe("finding skills", () => {
  test("goes to any depth, through links and cycles, and gives each once, sorted", () => {
    const names = ["all/z", "all/z/inner", "all/.claude/skills/a", "all/node_modules/n", "all/.git/g", "far/b", "near"];
    const links = { "all/alias": "z", "all/linked": "../far", "far/back": "../all", "all/up": "..", "all/me": "me" };
    const { path } = tree(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, ""])), links);
    expect(findSkills([path("all/z/SKILL.md"), path("all/")])).toEqual(
      ["all/.claude/skills/a", "all/linked/b", "all/z", "all/z/inner"].map(path),
    );
    expect(findSkills([path("all/z/SKILL.md")])).toEqual([path("all/z")]);
  });

  test.each([
    ["gone", "no such file"],
    ["docs", "holds no"],
    ["docs/README.md", "not a skill"],
  ])("names %s as bad input", async (name, cause) => {
    const { path } = tree({ "docs/README.md": "", "tune/SKILL.md": skill() });
    expect(() => findSkills([path("tune"), path(name)])).toThrow(InputError);
    expect(() => findSkills([path("tune"), path(name)])).toThrow(`${path(name)}: ${cause}`);
    await expect(readCard(path(name))).rejects.toThrow(`${path(name)}: ${cause}`);
  });
});

test.each([
  ["Find re-entry bugs in Solidity smart contracts.", "", "blockchain/smart-contracts"],
  ["Issue refunds and reconcile payouts.", "", "business/payment"],
  ["Write Helm charts for Kubernetes.", "", "devops/containers"],
  ["Scale baking recipes.", "Keep them in git, and commit often. Push the branch.", "lifestyle/culinary-arts"],
  ["Helps.", "Align the FASTQ reads to the genome.", "research/bioinformatics"],
])("%s %s is filed under %s", async (description, body, category) => {
  expect(await cardOf(skill({ description }, body))).toMatchObject({ category, warnings: [] });
});

test("skill read prints a line a skill, and exits with 2 on bad input", async () => {
  const { cli } = tree({ "all/tune/SKILL.md": skill(), "all/other/SKILL.md": skill() });
  const card = { name: "tune", description: DESCRIPTION, category: "databases/sql-databases" };
  expect(parseLines((await cli("skill read all --json")).stdout)).toEqual([
    { path: "all/other", ...card, warnings: saying("differs") },
    { path: "all/tune", ...card, warnings: [] },
  ]);
  expect(await cli("skill read all/other")).toEqual({
    status: 0,
    stdout: "all/other: tune (databases/sql-databases)\n",
    stderr: expect.stringContaining("warning: all/other: name"),
  });
  expect(await cli("skill read all gone")).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("gone: no such"),
  });
});
