import { mkdirSync, renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { range } from "../../src/core/lists.ts";
import { readDataset } from "../../src/envs/dataset/read.ts";
import { audit, datasetEnvironment, generate, score } from "../../src/index.ts";
import { collect, jsonLines, parseLines, workspace } from "../support/tools.ts";

const sums = (count) => range(count).map((n) => ({ question: `What is ${n} + 1000?`, answer: n + 1000 }));
const envOf = (rows, options = {}) =>
  datasetEnvironment({ name: "data", file: workspace().write("data.jsonl", rows), ...options });
async function itemsOf(content, options = {}, name = "data.csv") {
  const { splits } = await readDataset(workspace().write(name, content), options);
  return [...splits.train, ...splits.eval].sort((a, b) => a.place.localeCompare(b.place));
}

const csv = (d) => `id${d}Question${d}Final Answer\n1${d}"Say ""é"", then\nstop; now"${d}é\n2${d}6 x 7?${d}42\n`;
const PAIRS = [
  ['Say "é", then\nstop; now', "é"],
  ["6 x 7?", "42"],
];

test.each([
  ["commas", csv(",")],
  ["semicolons", csv(";")],
  ["tabs", csv("\t")],
  ["a BOM and CRLF", `\ufeff${csv(",").replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${csv("\t")}`, "utf16le")],
  ["a title and empty rows", `sep=;\nExport, May\n;;\n${csv(";")};;\n`],
  ["JSON under another ending", jsonLines(PAIRS.map(([problem, target]) => ({ problem, target })))],
])("a file with %s gives the same questions", async (_, content) => {
  expect((await itemsOf(content)).map(({ question, answer }) => [question, answer])).toEqual(PAIRS);
});

test.each([
  ["It is 6 * 7 = <<6*7=42>>42.\n#### 1,042", "1042.0", "42"],
  ["So $\\boxed{12}$, as shown.", "12", "1"],
  [0, "0.0", "1"],
  [false, "False", "true"],
  ["New York", "new  york.", "York"],
  [["Paris"], "paris", "Lyon"],
  ["12345678901234567890", "12,345,678,901,234,567,890", "12345678901234567891"],
])("the answer %j pays for %j and not for %j", async (answer, right, wrong) => {
  const env = envOf([{ question: "Well?", answer }], { evalShare: 0 });
  const tasks = await collect(generate({ env, count: 1 }));
  const responses = [right, wrong].map((text) => ({ task: tasks[0].id, response: `Answer: ${text}` }));
  expect((await collect(score({ env, tasks, responses }))).map(({ reward }) => reward)).toEqual([1, 0]);
});

test.each([
  ['q,a\n"two\nlines",1\n\nempty,\n', {}, /1 row cannot be used:\n {2}line 5: "a" is empty/],
  ["q,a\nx,1\ny,2\nx,3\n", {}, /line 2: the answer is "1", but line 4 has "3".*\n {2}line 4: /],
  ["q,a\nwell, what,1\n", {}, /line 2: more cells than the header/],
  ['q,a\nx,1\n"open,1\ny,2\n', {}, /line 3: not valid CSV/],
  ["q;a\nx;3,5\n", {}, /line 2: "3,5" may have a decimal comma/],
  ['q,a\nx,"one\ntwo"\n', {}, /line 2: no line "Answer: ..." could match/],
  ["q,a\nx,many\n", { type: "number" }, /line 2: "many" is no number/],
  ["q,a\n", {}, /holds no rows/],
  ["", {}, /needs a header row/],
  ["q,a,a\nx,1,2\n", {}, /two columns are called "a"/],
  ["text,reply\nx,1\n", {}, /which column holds the question\? Name it with --question. There are: "text", "reply"/],
  ["text,reply\nx,1\n", { question: "text", answer: "replly" }, /Did you mean "reply"/],
  ["q,a\nx,1\n", { question: "a", answer: "a" }, /cannot be both shown and the answer/],
  ["question,A,B,answer\nx,1,2,A\ny,3,4,C\n", {}, /line 3: "C" names no choice by its letter/],
  ['{"q":"x","a":["1","2"]}', {}, /line 1: "a" is a list/],
  ['{"q":"x","a":12345678901234567890}', {}, /write its digits as text/],
  ['{"q":"x","choices":["a","b","c"],"answer":1}', {}, /by its number from 0 or by its number from 1/],
])("%j is refused with its cause", async (content, options, message) => {
  await expect(itemsOf(content, options)).rejects.toThrow(message);
});

test("bad rows can be left out, and a repeat counts once", async () => {
  const items = await itemsOf("q,a\nx,1\ny,2\nx,3\nz,\n y ,2.0\n", { skipBadRows: true });
  expect(items.map(({ question }) => question)).toEqual(["y"]);
});

test.each([[["B", "a", "(C)"]], [["seven", "Six", "eight"]], [[1, 0, 2]], [[2, 1, 3]]])(
  "the answers %j name the choices B, A and C",
  async (answers) => {
    const rows = answers.map((answer, n) => ({ question: `Q${n}`, choices: ["six", "seven", "eight"], answer }));
    expect((await itemsOf(rows, {}, "data.jsonl")).map(({ answer }) => answer)).toEqual(["B", "A", "C"]);
  },
);

test("a question keeps its split as rows come and go, and each is drawn once before any repeats", async () => {
  const drawn = async (rows, split, seed) =>
    (await collect(generate({ env: envOf(rows), count: 300, split, seed }))).map(({ secret }) => Number(secret.answer));
  const doubled = [...sums(100), ...sums(100).map((row) => ({ ...row, question: ` ${row.question}` }))];
  const [train, held] = [await drawn(doubled, "train", 0), await drawn(doubled, "eval", 5)];
  const sizes = [train, held].map((answers) => new Set(answers).size);
  expect(new Set([...train.slice(0, sizes[0]), ...held.slice(0, sizes[1])]).size).toBe(100);
  expect(sizes[0] + sizes[1]).toBe(100);
  const later = await drawn(sums(250).toReversed(), "eval", 1);
  expect(new Set(later.filter((answer) => answer < 1100))).toEqual(new Set(held));
});

const labelled = (labelOf) => range(400).map((n) => ({ question: `Is case ${n} sound?`, answer: labelOf(n) }));

test.each([
  ["even yes and no", labelled((n) => (n % 2 ? "yes" : "no")), [], "limit 0.6"],
  ["nine in ten yes", labelled((n) => (n % 10 ? "yes" : "no")), ["constant"], "limit 0.6"],
  ["one answer for all", labelled(() => "yes"), ["constant"], "limit 0.15"],
  ["four choices", labelled((n) => n % 4).map((row) => ({ ...row, choices: ["w", "x", "y", "z"] })), [], "limit 0.35"],
  ["open answers", sums(400), [], "limit 0.15"],
])("the audit of %s is honest", async (_, rows, failing, limit) => {
  const [{ checks }] = await collect(
    audit({ env: envOf(rows), search: failing.length === 0, budget: failing.length === 0 ? 1000 : undefined }),
  );
  expect(checks.filter(({ passed }) => passed === false).map(({ name }) => name)).toEqual(failing);
  expect(checks.find(({ name }) => name === "constant").detail).toContain(limit);
});

test("new --from says what it took, moves with its data, and its tasks are scored without the data", async () => {
  const { cli, path, write } = workspace();
  mkdirSync(path("one"));
  write(
    "one/100% #1.csv",
    `id,passage,problem,answer\n${sums(40)
      .map((row, n) => `${n},Count.,${row.question},${row.answer}`)
      .join("\n")}`,
  );
  const flags = ["--question", "passage", "--question", "problem", "--out", "one/envs/sums.ts"];
  const { stdout } = await cli(["new", "sums", "--from", "one/100% #1.csv", ...flags]);
  expect(stdout).toContain(
    'Questions come from "passage", "problem", and answers from "answer".\nNot shown to the policy: "id".',
  );
  renameSync(path("one"), path("two"));
  expect(await cli("audit two/envs/sums.ts")).toMatchObject({ status: 0 });
  const [task] = parseLines((await cli("generate two/envs/sums.ts --count 1")).stdout);
  expect(task.prompt[0].content).toMatch(/^Count.\n\nWhat is/);
  write("tasks.jsonl", [task]);
  rmSync(path("two/100% #1.csv"));
  const played = await cli(["play", "tasks.jsonl", "--json", "--turn", `Answer: ${task.secret.answer}`]);
  expect(parseLines(played.stdout).at(-1).reward).toBe(1);
});
