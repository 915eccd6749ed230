/**
 * The checks that tasks are built from. They only read: whatever has to be run is run by `Workspace.run`, where the
 * expected values are not. An exported task takes this file along, so it imports nothing but Node's own.
 */

import { createHash } from "node:crypto";
import type { Check, JsonShape } from "./job.ts";

export type KitCheck = Exclude<Check, { type: "script" }>;
type Of<Type> = Extract<Check, { type: Type }>;

export interface Workspace {
  /** Undefined for a link, a folder or nothing. */
  read(path: string): { bytes: Buffer; executable?: boolean } | undefined;
  has(path: string): boolean;
  /** The hash of each file that the task began with. */
  inputs: Record<string, string>;
  /** Gives the standard output of a command, on a copy of the workspace. */
  run(check: Of<"command">): Promise<{ output: string; status: number; errors: string }>;
}

/** What is wrong, if anything. */
type Fault = string | undefined | false;

export const hashOf = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

const show = (value: unknown): string => (JSON.stringify(value) ?? "nothing").slice(0, 160);
const differs = (place: string, given: unknown, expected: unknown): string =>
  `${place} is ${show(given)}, and should be ${show(expected)}`;

function first<T>(items: Iterable<T>, faultOf: (item: T, index: number) => Fault): string | undefined {
  let index = 0;
  for (const item of items) {
    const fault = faultOf(item, index++);
    if (typeof fault === "string") return fault;
  }
  return undefined;
}

/** Line ends and the spaces before them never count, nor blank lines at either end. */
function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/).map((line) => line.trimEnd());
  return lines.slice(Math.max(0, lines.findIndex(Boolean)), lines.findLastIndex(Boolean) + 1);
}

function compareLines(given: string[], expected: string[]): Fault {
  const longer = given.length > expected.length ? given : expected;
  return first(longer, (_, at) => given[at] !== expected[at] && differs(`line ${at + 1}`, given[at], expected[at]));
}

/** As a whole word or number, in any case: "pending" is not in "depending", nor 12 in 12.5. */
function mentions(text: string, phrase: string): boolean {
  const escaped = phrase
    .trim()
    .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
    .replace(/\s+/g, "\\s+");
  const before = /^\w/.test(phrase) ? "(?<!\\w|\\d[.,](?=\\d))" : "";
  const after = /\w$/.test(phrase) ? "(?!\\w|(?<=\\d)[.,]\\d)" : "";
  return new RegExp(before + escaped + after, "i").test(text);
}

const checkWords = (text: string, { contains = [], lacks = [] }: { contains?: string[]; lacks?: string[] }): Fault =>
  first(contains, (phrase) => !mentions(text, phrase) && `it lacks ${show(phrase)}`) ??
  first(lacks, (phrase) => mentions(text, phrase) && `it should not have ${show(phrase)}`);

function checkSections(text: string, { sections }: Of<"sections">): Fault {
  const found: { heading: string; lines: string[] }[] = [];
  let isCode = false;
  for (const line of linesOf(text)) {
    if (line.startsWith("```")) isCode = !isCode;
    if (!isCode && /^#{1,6} /.test(line)) found.push({ heading: line.replace(/^#+ +/, ""), lines: [] });
    else if (line) found.at(-1)?.lines.push(line);
  }
  const [given, expected] = [found, sections].map((all) => all.map(({ heading }) => heading));
  if (compareLines(given, expected)) return differs("the list of headings", given, expected);
  return first(sections, (section, at) => {
    const { lines } = found[at];
    const fault = (section.lines && compareLines(lines, section.lines)) || checkWords(lines.join("\n"), section);
    return fault && `under ${show(section.heading)}, ${fault}`;
  });
}

const typeOf = (value: unknown): string => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
const own = (value: unknown, key: string): unknown => Object.getOwnPropertyDescriptor(value, key)?.value;
const isNear = (given: number, expected: number, tolerance = 0): boolean =>
  Math.abs(given - expected) <= tolerance + 1e-12 * Math.abs(expected);

type Leeway = { tolerance?: number; anyOrder?: boolean };

/** Every expected item needs a given one of its own. */
function compareLists<T>(
  given: T[],
  expected: T[],
  anyOrder: unknown,
  place: string,
  compare: (a: T, b: T, at: number) => Fault,
): Fault {
  if (given.length !== expected.length) return differs(`the length of ${place}`, given.length, expected.length);
  if (!anyOrder) return first(expected, (item, at) => compare(given[at], item, at));
  const partners = new Map<number, number>();
  // Within a tolerance an item may fit several, so an earlier pair can be asked to make way.
  const seat = (wanted: number, tried = new Set<number>()): boolean =>
    given.some((item, at) => {
      if (tried.has(at) || compare(item, expected[wanted], at)) return false;
      tried.add(at);
      const holder = partners.get(at);
      return (holder === undefined || seat(holder, tried)) && Boolean(partners.set(at, wanted));
    });
  const unmet = expected.findIndex((_, at) => !seat(at));
  return unmet >= 0 && `${show(expected[unmet])} is not among ${place}`;
}

function compareJson(given: unknown, expected: unknown, leeway: Leeway, place = "$"): Fault {
  if (typeOf(given) !== typeOf(expected)) return differs(place, given, expected);
  if (Array.isArray(expected))
    return compareLists(given as unknown[], expected, leeway.anyOrder, place, (a, b, at) =>
      compareJson(a, b, leeway, `${place}[${at}]`),
    );
  if (typeOf(expected) === "object") {
    const keys = new Set([...Object.keys(expected as object), ...Object.keys(given as object)]);
    return first(keys, (key) => compareJson(own(given, key), own(expected, key), leeway, `${place}.${key}`));
  }
  const isSame =
    typeof expected === "number" ? isNear(given as number, expected, leeway.tolerance) : given === expected;
  return !isSame && differs(place, given, expected);
}

function checkShape(value: unknown, shape: JsonShape, place = "$"): Fault {
  const { type, required = [], properties = {}, items, minimum = -Infinity, maximum = Infinity } = shape;
  const fits = type === "integer" ? Number.isInteger(value) : typeOf(value) === (type ?? typeOf(value));
  if (!fits) return `${place} should be of type ${type}`;
  if (shape.enum?.every((choice) => compareJson(value, choice, {}))) return `${place} is none of ${show(shape.enum)}`;
  if (typeof value === "number") return (value < minimum || value > maximum) && `${place} is out of range`;
  if (Array.isArray(value)) return items && first(value, (item, at) => checkShape(item, items, `${place}[${at}]`));
  if (typeOf(value) !== "object") return undefined;
  return (
    first(required, (key) => own(value, key) === undefined && `${place}.${key} is missing`) ??
    first(Object.entries(value as object), ([key, inner]) =>
      Object.hasOwn(properties, key)
        ? checkShape(inner, properties[key], `${place}.${key}`)
        : shape.additionalProperties === false && `${place}.${key} was not asked for`,
    )
  );
}

/** Deeper values would overflow the stack of whatever reads them next, and so escape their score. */
const DEEPEST = 100;

const isDeeper = (value: unknown, levels: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeper(inner, levels - 1)));

function checkJson(text: string, check: Of<"json">): Fault {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return "it is not JSON";
  }
  if (isDeeper(value, DEEPEST)) return `it is nested over ${DEEPEST} deep`;
  return (
    (check.schema && checkShape(value, check.schema)) || ("equals" in check && compareJson(value, check.equals, check))
  );
}

export function parseTable(text: string, delimiter = ","): string[][] {
  const rows: string[][] = [[""]];
  let [isQuoted, isBlank] = [false, true];
  for (let at = 0; at < text.length; at++) {
    const [char, row] = [text[at], rows[rows.length - 1]];
    if (isQuoted && char === '"' && text[at + 1] === '"') row[row.length - 1] += text[at++];
    else if (char === '"' && (isQuoted || isBlank)) isQuoted = !isQuoted;
    else if (!isQuoted && char === delimiter) row.push("");
    else if (!isQuoted && char === "\n") rows.push([""]);
    else row[row.length - 1] += char;
    // Kept as we go: trimming the cell at each quote takes hours on a large file.
    isBlank = rows.at(-1)?.at(-1) === "" || (isBlank && /\s/.test(char));
  }
  return rows.map((row) => row.map((cell) => cell.trim())).filter((row) => row.length > 1 || row[0] !== "");
}

const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

function checkTable(text: string, { columns, rows, delimiter, tolerance, anyOrder }: Of<"table">): Fault {
  const [header = [], ...given] = parseTable(text, delimiter);
  if (compareLines(header, columns)) return differs("the header", header, columns);
  const isCell = (cell: unknown, expected: string | number): boolean =>
    typeof expected === "number"
      ? NUMBER.test(`${cell}`) && isNear(Number(cell), expected, tolerance)
      : cell === expected;
  return compareLists<(string | number)[]>(given, rows, anyOrder, "the rows", (row, expected, at) => {
    const isSame = row.length === expected.length && expected.every((cell, column) => isCell(row[column], cell));
    return !isSame && differs(`row ${at + 1}`, row, expected);
  });
}

/** Far more than a deliverable needs, and little enough to parse at once. */
const LARGEST_FILE = 8 * 2 ** 20;

function checkFile(check: Of<"file" | "sections" | "json" | "table">, workspace: Workspace): Fault {
  if (check.type === "file" && check.absent) return workspace.has(check.path) && "it should not exist";
  const file = workspace.read(check.path);
  if (!file) return "it is missing, or is no plain file";
  if (file.bytes.length > LARGEST_FILE) return "it is over 8 MB";
  const text = `${file.bytes}`.replace(/^\uFEFF/, "");
  if (check.type === "sections") return checkSections(text, check);
  if (check.type === "json") return checkJson(text, check);
  if (check.type === "table") return checkTable(text, check);
  if (check.executable && !file.executable) return "it is not executable";
  return (check.equals !== undefined && compareLines(linesOf(text), linesOf(check.equals))) || checkWords(text, check);
}

/** Why the workspace fails the check, if it does. */
export async function faultOf(check: KitCheck, workspace: Workspace): Promise<string | undefined> {
  if (check.type === "unchanged") {
    const kept = Object.entries(workspace.inputs).filter(([path]) => !check.except?.includes(path));
    return first(kept, ([path, hash]) => {
      const file = workspace.read(path);
      return (!file || hashOf(file.bytes) !== hash) && `${path}: the input was changed`;
    });
  }
  if (check.type !== "command") {
    const fault = checkFile(check, workspace);
    return fault ? `${check.path}: ${fault}` : undefined;
  }
  const { output, status, errors } = await workspace.run(check);
  const fault =
    status === 0
      ? compareLines(linesOf(output), linesOf(check.output))
      : `it ended with status ${status}: ${show(errors.trim().slice(-150))}`;
  return fault ? `the command ${show(check.run.slice(0, 60))}: ${fault}` : undefined;
}

/** From the texts of a test script's reward.json and reward.txt. The JSON wins: its `reward`, or else its mean value. */
export function rewardIn([json, text]: (string | undefined)[]): number | undefined {
  let values: unknown[];
  try {
    // bc prints a half as ".5".
    const parsed = json === undefined ? NUMBER.test(`${text}`.trim()) && Number(text) : JSON.parse(json);
    values = typeOf(parsed) !== "object" ? [parsed] : "reward" in parsed ? [parsed.reward] : Object.values(parsed);
  } catch {
    return undefined;
  }
  const isReward = (value: unknown): value is number => typeof value === "number" && value >= 0 && value <= 1;
  return values.length > 0 && values.every(isReward) ? values.reduce((a, b) => a + b) / values.length : undefined;
}
