import { quote } from "../../../core/errors.ts";
import { entryOf } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import type { Log } from "../log.ts";
import type { Reading } from "../reading.ts";
import type { Lexicon } from "../text/lexicon.ts";
import { ANSWER_LINE } from "../text/phrases.ts";
import { anyOf, Template } from "../text/template.ts";
import type { Kind } from "../world.ts";
import { DRAWERS } from "./draw.ts";
import { FAMILIES } from "./families.ts";
import { FORMATS, type Operator, type Question, type Work } from "./operator.ts";
import { type Slot, WORDINGS } from "./slots.ts";

/** An operator with its slots filled: drawn, written, read back and answered. */
export interface Asked {
  operator: Operator;
  question: Question;
}

const OPERATORS = Object.values(FAMILIES).flatMap((family) => Object.values(family));
const SLOTS = new Map(
  OPERATORS.map((operator) => [
    operator,
    (Object.keys(WORDINGS) as Slot[]).filter((slot) => operator.en.includes(`{${slot}}`)),
  ]),
);
/** Fewer make a question about "all the items" a coin toss. */
const FEWEST_RANKED = 3;

function fill(operator: Operator, valueFor: (slot: Slot, question: Question) => unknown): Question | undefined {
  const question = {} as Question;
  for (const slot of SLOTS.get(operator) ?? []) {
    const value = valueFor(slot, question);
    if (value === undefined) return undefined;
    (question as Record<Slot, unknown>)[slot] = value;
    question.kind ??= ((question.quantity ?? question.state)?.of ?? question.role?.kind) as Kind;
  }
  return question;
}

export function drawQuestion(operator: Operator, reading: Reading, rng: Rng): Question | undefined {
  const question = fill(operator, (slot, partial) => DRAWERS[slot](partial, reading, rng));
  if (!question || (operator.adds && question.quantity.ordinal)) return undefined;
  if (!operator.en.includes("{kinds}")) return question;
  return reading.log.opening.cast[question.kind.index].length >= FEWEST_RANKED ? question : undefined;
}

const templates = new Map<Lexicon, Map<Operator, Template>>();

function templateOf(operator: Operator, lexicon: Lexicon): Template {
  const { world, language } = lexicon;
  const patternOf = (slot: string): string =>
    slot === "kinds"
      ? anyOf(world.kinds.map(({ plural }) => plural[language]))
      : WORDINGS[slot as Slot].pattern(lexicon);
  return entryOf(
    entryOf(templates, lexicon, () => new Map()),
    operator,
    () => new Template(operator[language], patternOf),
  );
}

/** The question on one line, and on the next how to answer it. */
export function writeQuestion({ operator, question }: Asked, log: Log, lexicon: Lexicon): string {
  const { language } = lexicon;
  const write = <S extends Slot>(slot: S) => WORDINGS[slot].write(question[slot], { question, log, lexicon });
  const text = templateOf(operator, lexicon).write((slot) =>
    slot === "kinds" ? question.kind.plural[language] : write(slot as Slot),
  );
  return `${text}\n${ANSWER_LINE[language].replace("{format}", FORMATS[operator.format][language])}`;
}

export function readQuestion(text: string, log: Log, lexicon: Lexicon): Asked {
  for (const operator of OPERATORS) {
    const slots = templateOf(operator, lexicon).read(text);
    const question =
      slots && fill(operator, (slot, question) => WORDINGS[slot].read(slots(slot), { question, log, lexicon }));
    if (question) return { operator, question };
  }
  throw new Error(`the question ${quote(text, 200)} cannot be read`);
}

/** The answer as a model should write it, or undefined if this reader finds none. */
export function answerOf(
  { operator, question }: Asked,
  reading: Reading,
  lexicon: Lexicon,
  note?: Work["note"],
): string | undefined {
  const name: Work["name"] = (entity, kind = question.kind) => lexicon.writeValue(reading.log.opening, kind, entity);
  const supposed = operator.suppose ? reading.supposing(operator.suppose(question)) : reading;
  const solution = operator.solve(supposed, question, { name, note });
  return (Array.isArray(solution) ? solution.join(", ") : solution?.toString()) || undefined;
}
