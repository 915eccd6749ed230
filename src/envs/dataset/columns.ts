import { InputError, quote, unknownChoice } from "../../core/errors.ts";

/** Which columns of a dataset hold what. */

export interface Columns {
  /** Joined in this order, as for a passage and its question. */
  question: string[];
  answer: string;
  /** One column with a list of choices, or a column for each. */
  choices: string[];
}

export interface NamedColumns {
  question?: string | string[];
  answer?: string;
  choices?: string | string[];
}

/** The likeliest first. */
const USUAL = {
  question: ["question", "questiontext", "problem", "prompt", "query", "instruction", "input", "q", "问题", "题目"],
  answer: [
    "answer",
    "finalanswer",
    "correctanswer",
    "answerkey",
    "groundtruth",
    "target",
    "expected",
    "gold",
    "label",
    "output",
    "solution",
    "a",
    "答案",
  ],
};

const folded = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, "");

function find(columns: string[], names: string[]): string | undefined {
  return names.flatMap((name) =>
    columns.includes(name) ? name : columns.filter((column) => folded(column) === folded(name)),
  )[0];
}

/** Whether these names hold a column for the question and one for the answer. */
export const isHeader = (columns: string[], named: NamedColumns): boolean =>
  (["question", "answer"] as const).every((role) => find(columns, [named[role] ?? USUAL[role]].flat()) !== undefined);

function guessChoices(columns: string[]): string[] {
  const list = find(columns, ["choices", "options"]);
  const lettered = columns.filter((column) => /^(?:[a-j]|(?:option|choice)[a-j\d])$/.test(folded(column)));
  return list ? [list] : lettered.length > 1 ? lettered : [];
}

export function chooseColumns(path: string, columns: string[], named: NamedColumns): Columns {
  const given = (role: keyof NamedColumns): string[] | undefined =>
    named[role] === undefined
      ? undefined
      : [named[role]].flat().map((name) => {
          const column = find(columns, [name]);
          if (column === undefined) throw new InputError(`${path}: ${unknownChoice("column", name, columns)}`);
          return column;
        });
  const guessed = (role: keyof typeof USUAL, among: string[]): string[] => {
    const column = find(among, USUAL[role]);
    if (column !== undefined) return [column];
    const listed = columns.slice(0, 20).map((name) => quote(name, 40));
    throw new InputError(
      `${path}: which column holds the ${role}? Name it with --${role}. There are: ${listed.join(", ")}`,
    );
  };
  const except = (...taken: (string[] | undefined)[]) => columns.filter((column) => !taken.flat().includes(column));
  const question = given("question") ?? guessed("question", except(given("answer")));
  const choices = given("choices") ?? guessChoices(except(question, given("answer")));
  const [answer] = given("answer") ?? guessed("answer", except(question, choices));
  if ([...question, ...choices].includes(answer))
    throw new InputError(`${path}: the column ${quote(answer)} cannot be both shown and the answer`);
  return { question, answer, choices };
}
