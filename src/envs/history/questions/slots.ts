import { entryOf } from "../../../core/lists.ts";
import type { Words } from "../declaration.ts";
import type { EventRecord, Log } from "../log.ts";
import { END, WHOLE_LOG } from "../reading.ts";
import type { Lexicon } from "../text/lexicon.ts";
import { anyOf, NUMBER, Template } from "../text/template.ts";
import type { Field, Kind } from "../world.ts";
import type { Question } from "./operator.ts";

/** How each slot of a question is written and read back. */

export type Slot = Exclude<keyof Question, "kind">;

interface Context {
  question: Question;
  log: Log;
  lexicon: Lexicon;
}

interface Wording<T> {
  pattern(lexicon: Lexicon): string;
  write(value: T, context: Context): string | number;
  read(text: string, context: Context): T;
}

const number: Wording<number> = { pattern: () => NUMBER, write: (value) => value, read: Number };

const recordNumber: Wording<number> = {
  pattern: () => NUMBER,
  write: (index) => index + 1,
  read: (text) => Number(text) - 1,
};

function oneOf<T>(
  all: (lexicon: Lexicon) => T[],
  wordsOf: (item: T) => Words,
  at?: (context: Context) => T[],
): Wording<T> {
  return {
    pattern: (lexicon) => anyOf(all(lexicon).map((item) => wordsOf(item)[lexicon.language])),
    write: (item, { lexicon }) => wordsOf(item)[lexicon.language],
    read: (text, context) =>
      (at?.(context) ?? all(context.lexicon)).find((item) => wordsOf(item)[context.lexicon.language] === text) as T,
  };
}

const variable = (isState: boolean) =>
  oneOf(
    ({ world }) => world.variables.filter(({ holds }) => Boolean(holds) === isState),
    ({ label }) => label,
  );

const field = oneOf<Field>(
  ({ world }) => world.events.flatMap(({ fields }) => fields),
  ({ label }) => label,
  ({ question, log }) => (question.event ?? (log.records[question.record] as EventRecord).type).fields,
);

function entity(kindOf: (question: Question) => Kind | undefined): Wording<number> {
  return {
    pattern: (lexicon) => lexicon.anyName,
    write: (value, { question, log, lexicon }) => lexicon.writeValue(log.opening, kindOf(question), value),
    read: (text, { question, log, lexicon }) => lexicon.readValue(log.opening, kindOf(question), text),
  };
}

/** A phrase with times in it, or the words that stand for `whole`. */
function timed<T>(
  whole: T,
  wholeWords: Words,
  words: Words,
  timesOf: (value: T) => number[],
  from: (times: number[]) => T,
): Wording<T> {
  const templates = new Map<Lexicon, Template>();
  const templateOf = (lexicon: Lexicon): Template =>
    entryOf(templates, lexicon, () => new Template(words[lexicon.language], () => lexicon.anyTime));
  return {
    pattern: (lexicon) => `${wholeWords[lexicon.language]}|${templateOf(lexicon).pattern}`,
    write: (value, { lexicon }) =>
      value === whole
        ? wholeWords[lexicon.language]
        : templateOf(lexicon).write((slot) => lexicon.writeTime(timesOf(value)[Number(slot)])),
    read(text, { lexicon }) {
      const template = templateOf(lexicon);
      const slot = template.read(text);
      return slot ? from(template.names.map((name) => lexicon.readTime(slot(name)))) : whole;
    },
  };
}

/** In the order of filling: a slot may depend on those above it. */
export const WORDINGS: { [S in Slot]: Wording<Question[S]> } = {
  when: timed(
    END,
    { en: "at the end of the log", zh: "日志结束时" },
    { en: "as of {0}", zh: "截至{0}" },
    (time) => [time],
    ([time]) => time,
  ),
  span: timed(
    WHOLE_LOG,
    { en: "over the whole log", zh: "在整个日志期间" },
    { en: "in the period from {0} to {1}", zh: "在{0}至{1}这一时段" },
    ({ from, to }) => [from, to],
    ([from, to]) => ({ from, to }),
  ),
  quantity: variable(false),
  state: variable(true),
  record: recordNumber,
  amendment: recordNumber,
  event: oneOf(
    ({ world }) => world.events,
    ({ name }) => name,
  ),
  amount: field,
  role: field,
  a: entity(({ kind }) => kind),
  b: entity(({ kind }) => kind),
  value: entity(({ state }) => state.holds),
  threshold: number,
  nth: number,
  instead: number,
};
