import { type AnswerType, answerKey, findAnswer, isSameAnswer, parseNumber } from "../../core/answer.ts";
import { counted, InputError, quote } from "../../core/errors.ts";
import { digest, shortHash } from "../../core/hash.ts";
import { tryJson } from "../../core/json.ts";
import { entryOf, lookup, mean } from "../../core/lists.ts";
import type { Split } from "../../core/task.ts";
import { type Columns, chooseColumns, isHeader, type NamedColumns } from "./columns.ts";
import { type Row, readTable } from "./table.ts";

/** Turns the rows of a file into questions that can be scored, or says which rows cannot be. */

export interface DatasetOptions extends NamedColumns {
  /** How answers are compared. The default is as a number where the answer is one, and else as a name. */
  type?: AnswerType;
  /** The share of the questions that go to the eval split. The default is 0.2. */
  evalShare?: number;
  /** Leaves out the rows that cannot be used, where the default is to refuse the file. */
  skipBadRows?: boolean;
}

export interface Item {
  place: string;
  question: string;
  choices: string[];
  answer: string;
  type: AnswerType;
}

export interface Dataset {
  columns: Columns;
  unused: string[];
  /** In an order that does not depend on that of the file. */
  splits: Record<Split, Item[]>;
  /** All the answers, where there are so few that a guess pays. */
  labels: string[];
  /** What an even guess earns on such data, and 0 on any other. */
  chance: number;
  repeats: number;
  /** Each with its place and its cause. */
  skipped: string[];
}

const MOST_LABELS = 10;
const ROWS_A_LABEL = 4;
const FLAWS_LISTED = 10;

class BadRow extends Error {}

export const letterOf = (index: number): string => String.fromCharCode(65 + index);

function textOf(value: unknown, column: string): string {
  if (typeof value === "number" && (Math.abs(value) > Number.MAX_SAFE_INTEGER || `${value}`.includes("e")))
    throw new BadRow(`${quote(column)} is too large or too small for a JSON number; write its digits as text`);
  if (typeof value === "object" && value !== null) throw new BadRow(`${quote(column)} must be text or a number`);
  const text = `${value ?? ""}`.replaceAll("\r\n", "\n").trim();
  if (text === "") throw new BadRow(`${quote(column)} is empty`);
  return text;
}

function choicesOf({ cells }: Row, columns: string[]): string[] {
  const values = columns.map((column) => lookup(cells, column));
  if (columns.length === 1) {
    const list = typeof values[0] === "string" ? tryJson(values[0]) : values[0];
    if (!Array.isArray(list) || list.length < 2 || list.length > 26)
      throw new BadRow(`${quote(columns[0])} must be a JSON list of 2 to 26 choices`);
    return list.map((choice) => textOf(choice, columns[0]));
  }
  // A question may have fewer choices than there are columns.
  const count = values.findLastIndex((value) => `${value ?? ""}` !== "") + 1;
  return columns.slice(0, Math.max(2, count)).map((column, index) => textOf(values[index], column));
}

function itemOf(row: Row, columns: Columns, type: AnswerType | undefined, mayHaveDecimalCommas: boolean): Item {
  if (row.flaw) throw new BadRow(row.flaw);
  const question = columns.question.map((column) => textOf(lookup(row.cells, column), column)).join("\n\n");
  const cell = lookup(row.cells, columns.answer);
  const isList = type === "list" || type === "set";
  if (Array.isArray(cell) && cell.length > 1 && !isList)
    throw new BadRow(`${quote(columns.answer)} is a list; if all of it must be given, add --type list or --type set`);
  const written = ([cell].flat()[0] === undefined ? [""] : [cell].flat())
    .map((part) => textOf(part, columns.answer))
    .join(", ");
  // A worked solution ends in "#### 42", in a box, or in a line "Answer: 42".
  const answer = /(?:^|\s)####[ \t]*(\S.*)$/.exec(written)?.[1] ?? findAnswer(written) ?? written;
  if (mayHaveDecimalCommas && type === undefined && /^[-+]?[\d.]+,\d+$/.test(answer))
    throw new BadRow(
      `${quote(answer)} may have a decimal comma; write decimals with a point, and thousands with no mark`,
    );
  const own = type ?? (parseNumber(answer) === undefined ? "name" : "number");
  if (own === "number" && parseNumber(answer) === undefined) throw new BadRow(`${quote(answer)} is no number`);
  if (!isSameAnswer(findAnswer(`Answer: ${answer}`) ?? "", answer, own) || answerKey(answer, own) === "")
    throw new BadRow(`no line "Answer: ..." could match ${quote(answer)}; keep only the short, final answer`);
  return { place: row.place, question, choices: choicesOf(row, columns.choices), answer, type: own };
}

/** The ways in which an answer may name a choice. Each gives its index, which need not be in range. */
const POINTERS: Record<string, (item: Item) => number> = {
  "its letter": ({ answer }) => "abcdefghijklmnopqrstuvwxyz".split("").indexOf(answerKey(answer, "name") ?? ""),
  "its text": ({ answer, choices }) => choices.findIndex((choice) => isSameAnswer(choice, answer, "name")),
  "its number from 0": ({ answer }) => Number(answer),
  "its number from 1": ({ answer }) => Number(answer) - 1,
};

/** One way holds for the whole file: a row alone cannot tell an index from a choice that is a number. */
function pointerOf(path: string, items: Item[]): (item: Item) => Item {
  const ways = Object.entries(POINTERS).map(([way, indexOf]) => ({
    way,
    indexOf,
    fits: items.filter((item) => item.choices[indexOf(item)] !== undefined).length,
  }));
  const [best, ...others] = ways.sort((a, b) => b.fits - a.fits);
  const rival = others.find(
    ({ fits, indexOf }) => fits === best.fits && items.some((item) => indexOf(item) !== best.indexOf(item)),
  );
  if (rival && best.fits > 0 && best.way !== "its letter")
    throw new InputError(`${path}: an answer may name a choice by ${best.way} or by ${rival.way}; write letters`);
  return (item) => {
    const index = best.indexOf(item);
    if (item.choices[index] === undefined) throw new BadRow(`${quote(item.answer)} names no choice by ${best.way}`);
    return { ...item, answer: letterOf(index), type: "name" };
  };
}

/** What `convert` makes of each row that it does not refuse. */
function sift<From extends { place: string }>(rows: From[], skipped: string[], convert: (row: From) => Item): Item[] {
  return rows.flatMap((row) => {
    try {
      return convert(row);
    } catch (error) {
      if (!(error instanceof BadRow)) throw error;
      skipped.push(`${row.place}: ${error.message}`);
      return [];
    }
  });
}

const spaced = (text: string): string => text.normalize().replace(/\s+/g, " ");
const keyOf = ({ answer, type }: Item): string | undefined => answerKey(answer, type);

/** One item for each question. Where its copies disagree, none of them can be trusted. */
function withoutRepeats(items: Item[], skipped: string[]): { kept: Item[]; repeats: number } {
  const copies = new Map<string, Item[]>();
  for (const item of items)
    entryOf(copies, shortHash([item.question, ...item.choices].map(spaced), 32), () => []).push(item);
  const kept: Item[] = [];
  let repeats = 0;
  for (const hash of [...copies.keys()].sort()) {
    const all = copies.get(hash) as Item[];
    const agreed = sift(all, skipped, (item) => {
      const other = all.find((each) => keyOf(each) !== keyOf(item));
      if (!other) return item;
      throw new BadRow(
        `the answer is ${quote(item.answer)}, but ${other.place} has ${quote(other.answer)} for the same question`,
      );
    });
    kept.push(...agreed.slice(0, 1));
    repeats += agreed.slice(1).length;
  }
  return { kept, repeats };
}

function labelsOf(items: Item[]): string[] {
  const labels = [...new Map(items.map((item) => [keyOf(item), item.answer])).values()].sort();
  const areUsual = labels.every((label) => /^(?:[a-j]|yes|no|true|false)\.?$/i.test(label));
  const isClosed =
    labels.length > 1 && labels.length <= MOST_LABELS && (areUsual || items.length >= ROWS_A_LABEL * labels.length);
  return isClosed ? labels : [];
}

export function flawsText(skipped: string[]): string {
  const more = skipped.length > FLAWS_LISTED ? [`and ${skipped.length - FLAWS_LISTED} more`] : [];
  return [...skipped.slice(0, FLAWS_LISTED), ...more].map((line) => `\n  ${line}`).join("");
}

export async function readDataset(path: string, options: DatasetOptions): Promise<Dataset> {
  const { type, evalShare = 0.2, skipBadRows } = options;
  if (!(evalShare >= 0 && evalShare <= 1)) throw new InputError(`evalShare must be from 0 to 1, not ${evalShare}`);
  const table = await readTable(path, (names) => isHeader(names, options));
  if (table.rows.length === 0) throw new InputError(`${path}: holds no rows`);
  const columns = chooseColumns(path, table.columns, options);
  const hasChoices = columns.choices.length > 0;
  const skipped: string[] = [];
  const read = sift(table.rows, skipped, (row) => itemOf(row, columns, type, table.mayHaveDecimalCommas));
  const { kept, repeats } = withoutRepeats(hasChoices ? sift(read, skipped, pointerOf(path, read)) : read, skipped);
  skipped.sort(new Intl.Collator("en", { numeric: true }).compare);
  if (skipped.length > 0 && (!skipBadRows || kept.length === 0)) {
    const way =
      kept.length > 0 ? "\nMend them, or leave them out with --skip-bad-rows (in a module, skipBadRows: true)." : "";
    throw new InputError(`${path}: ${counted(skipped.length, "row")} cannot be used:${flawsText(skipped)}${way}`);
  }
  const splits: Dataset["splits"] = { train: [], eval: [] };
  for (const item of kept) {
    // By the question alone, so that it stays where it is when rows are added, or its choices are shuffled.
    const point = digest(spaced(item.question).toLowerCase()).readUInt32LE(0) / 2 ** 32;
    splits[point < evalShare ? "eval" : "train"].push(item);
  }
  const labels = hasChoices ? [] : labelsOf(kept);
  const chance = hasChoices ? mean(kept.map(({ choices }) => 1 / choices.length)) : labels.length && 1 / labels.length;
  const used = Object.values(columns).flat();
  return {
    columns,
    unused: table.columns.filter((name) => !used.includes(name)),
    splits,
    labels,
    chance,
    repeats,
    skipped,
  };
}
