import { range } from "../../../core/lists.ts";
import { type Message, say } from "../../../core/messages.ts";
import type { Rng } from "../../../core/rng.ts";
import type { EventRecord, Log } from "../log.ts";
import type { Field, Kind } from "../world.ts";
import type { Lexicon } from "./lexicon.ts";
import { FULL_STOP, LOG, OPENING, QUESTION, QUESTION_RULES, READING_RULES } from "./phrases.ts";
import { capitalised, type Template } from "./template.ts";

const MOST_PARTS = 40;
const IDLE_TALK_SHARE = 0.3;

function writeRules({ world, language }: Lexicon): string {
  const events = world.events.map(({ name, fields, rule }) => {
    const details = fields.map((field) => field.label[language]);
    return language === "zh"
      ? `- ${name.zh}（${details.join("、")}）：${rule.zh}`
      : `- ${name.en} (${details.join(", ")}): ${rule.en}`;
  });
  return [world.setting[language], [READING_RULES[language], ...events].join("\n"), QUESTION_RULES[language]].join(
    "\n\n",
  );
}

function writeOpening({ world, opening }: Log, lexicon: Lexicon): string {
  const { language } = lexicon;
  const lines = [OPENING[language]];
  for (const kind of world.kinds) {
    lines.push(`${capitalised(kind.plural[language])}:`);
    const variables = world.variables.filter((variable) => variable.of === kind);
    for (const entity of range(opening.cast[kind.index].length)) {
      const values = variables.map(
        ({ label, holds, index }) =>
          `${label[language]} = ${lexicon.writeValue(opening, holds, opening.values[index][entity])}`,
      );
      lines.push(`- ${lexicon.writeValue(opening, kind, entity)}${values.length > 0 ? `: ${values.join("; ")}` : ""}`);
    }
  }
  return lines.join("\n");
}

function writeEvent({ opening }: Log, record: EventRecord, lexicon: Lexicon, rng: Rng): string {
  const { type, values } = record;
  const event = rng.pick(lexicon.events.get(type) as Template[]).write((slot) => {
    const { kind } = type.fields.find((field) => field.id === slot) as Field;
    return lexicon.writeValue(opening, kind, values[slot]);
  });
  if (record.isVoid) return rng.pick(lexicon.voids).write(() => event);
  if (record.happenedAt === record.time) return event;
  return rng.pick(lexicon.late).write((slot) => (slot === "time" ? lexicon.writeTime(record.happenedAt) : event));
}

function writeNoise({ world, opening }: Log, index: number, lexicon: Lexicon, rng: Rng): string {
  if (index > 0 && rng.chance(IDLE_TALK_SHARE)) {
    return rng.pick(lexicon.idleTalk).write(() => rng.int(Math.max(1, index - 30), index));
  }
  return rng.pick(lexicon.noise).write((slot) => {
    if (slot === "n") return rng.int(2, 12);
    const kind = world.kinds.find(({ id }) => id === slot) as Kind;
    return lexicon.writeValue(opening, kind, rng.int(0, opening.cast[kind.index].length - 1));
  });
}

function writeBody(log: Log, index: number, lexicon: Lexicon, rng: Rng): string {
  const record = log.records[index];
  switch (record.kind) {
    case "event":
      return writeEvent(log, record, lexicon, rng);
    case "noise":
      return writeNoise(log, index, lexicon, rng);
    case "retraction":
      return rng.pick(lexicon.retractions).write(() => record.target + 1);
    case "correction":
      return rng.pick(lexicon.corrections).write((slot) => {
        if (slot === "target") return record.target + 1;
        if (slot === "field") return record.field.label[lexicon.language];
        return lexicon.writeValue(log.opening, record.field.kind, slot === "was" ? record.was : record.value);
      });
  }
}

/** The rules, then the log in parts that the assistant acknowledges, then the question. */
export function writePrompt(log: Log, question: string, lexicon: Lexicon, rng: Rng): Message[] {
  const { language } = lexicon;
  const size = log.records.length;
  const parts = Math.min(MOST_PARTS, Math.max(2, Math.round(Math.sqrt(size) / 2)));
  const messages: Message[] = [{ role: "system", content: writeRules(lexicon) }];
  let next = 0;
  for (let part = 1; part <= parts; part++) {
    const lines = part === 1 ? [writeOpening(log, lexicon), "", LOG[language]] : [];
    for (; next < (size * part) / parts; next++) {
      const body = capitalised(writeBody(log, next, lexicon, rng));
      lines.push(`#${next + 1} [${lexicon.writeTime(log.records[next].time)}] ${body}${FULL_STOP[language]}`);
    }
    if (part === parts) lines.push("", QUESTION[language] + question);
    messages.push({ role: "user", content: lines.join("\n") });
    if (part < parts) messages.push(say(rng.pick(lexicon.acknowledgements).write(() => next)));
  }
  return messages;
}
