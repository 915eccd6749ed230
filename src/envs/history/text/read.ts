import { quote } from "../../../core/errors.ts";
import type { Message } from "../../../core/messages.ts";
import { LANGUAGES } from "../declaration.ts";
import { type EventRecord, eventBehind, type Log, type LogRecord } from "../log.ts";
import type { Field, Opening, Values, World } from "../world.ts";
import { type Lexicon, lexiconOf } from "./lexicon.ts";
import { QUESTION } from "./phrases.ts";
import { readAny } from "./template.ts";

/** Reads a history back from its prompt alone, which proves that the prompt decides the answer. */

function readOpening(lines: string[], lexicon: Lexicon): Opening {
  const { world, language } = lexicon;
  const opening: Opening = { cast: world.kinds.map(() => []), values: world.variables.map(() => []) };
  const rows = lines.map((line) => line.slice(2).split(/: |; /));
  for (const [text] of rows) {
    const { kind, name } = lexicon.readName(text);
    opening.cast[kind.index].push(name);
  }
  for (const cell of rows.flatMap((row) => row.slice(1))) {
    const [label, text] = cell.split(" = ");
    const variable = world.variables.find((known) => known.label[language] === label);
    if (!variable) throw new Error(`the opening has an unknown value ${quote(cell)}`);
    opening.values[variable.index].push(lexicon.readValue(opening, variable.holds, text));
  }
  return opening;
}

function readEvent(text: string, time: number, opening: Opening, lexicon: Lexicon): EventRecord | undefined {
  for (const [type, templates] of lexicon.events) {
    const slot = readAny(templates, text);
    if (!slot) continue;
    const values: Values = {};
    for (const { id, kind } of type.fields) values[id] = lexicon.readValue(opening, kind, slot(id));
    return { kind: "event", time, happenedAt: time, type, values, isVoid: false };
  }
  return undefined;
}

function readBody(text: string, time: number, { opening, records }: Log, lexicon: Lexicon): LogRecord | undefined {
  const plain = readEvent(text, time, opening, lexicon);
  if (plain) return plain;
  const retraction = readAny(lexicon.retractions, text);
  if (retraction) return { kind: "retraction", time, target: Number(retraction("target")) - 1 };
  const correction = readAny(lexicon.corrections, text);
  if (correction) {
    const target = Number(correction("target")) - 1;
    const { type } = records[eventBehind(records, target)] as EventRecord;
    const field = type.fields.find(({ label }) => label[lexicon.language] === correction("field")) as Field;
    const read = (slot: string): number => lexicon.readValue(opening, field.kind, correction(slot));
    return { kind: "correction", time, target, field, was: read("was"), value: read("value") };
  }
  const late = readAny(lexicon.late, text);
  const wrapper = late ?? readAny(lexicon.voids, text);
  const event = wrapper && readEvent(wrapper("event"), time, opening, lexicon);
  if (event) {
    if (late) event.happenedAt = lexicon.readTime(late("time"));
    else event.isVoid = true;
    return event;
  }
  return (readAny(lexicon.noise, text) ?? readAny(lexicon.idleTalk, text)) && { kind: "noise", time };
}

export function readPrompt(
  world: World,
  messages: readonly Message[],
): { log: Log; lines: string[]; question: string; lexicon: Lexicon } {
  const parts = messages.filter(({ role }) => role === "user").map(({ content }) => content.split("\n"));
  const asked = parts.at(-1)?.at(-2) ?? "";
  const language = LANGUAGES.find((known) => asked.startsWith(QUESTION[known]));
  if (!language) throw new Error("the prompt does not end in a question");
  const lexicon = lexiconOf(world, language);
  const opening = readOpening(
    parts[0].filter((line) => line.startsWith("- ")),
    lexicon,
  );
  const log: Log = { world, opening, records: [] };
  const lines = parts.flatMap((part) => part.filter((line) => line.startsWith("#")));
  for (const line of lines) {
    const end = line.indexOf("]");
    const time = lexicon.readTime(line.slice(line.indexOf("[") + 1, end));
    const record = readBody(line.slice(end + 2, -1), time, log, lexicon);
    if (!record) throw new Error(`the record ${quote(line, 200)} cannot be read`);
    log.records.push(record);
  }
  return { log, lines, question: asked.slice(QUESTION[language].length), lexicon };
}
