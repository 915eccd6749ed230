import { InputError, unknownChoice } from "../../../core/errors.ts";
import { entryOf, lookup } from "../../../core/lists.ts";
import { type Language, NONE, type Phrasings } from "../declaration.ts";
import type { EventType, Kind, Opening, World } from "../world.ts";
import { ACKNOWLEDGEMENT, CLOCK, CORRECTION, IDLE_TALK, LATE, NOBODY, RETRACTION } from "./phrases.ts";
import { anyOf, NUMBER, Template } from "./template.ts";

const MINUTES_A_DAY = 24 * 60;
const twoDigits = (value: number): string => (value < 10 ? `0${value}` : `${value}`);

/** A world's words and sentences in one language, compiled once. */
export class Lexicon {
  readonly events: Map<EventType, Template[]>;
  readonly voids: Template[];
  readonly noise: Template[];
  readonly idleTalk: Template[];
  readonly late: Template[];
  readonly corrections: Template[];
  readonly retractions: Template[];
  readonly acknowledgements: Template[];
  readonly anyName: string;
  readonly anyField: string;
  readonly anyTime: string;
  readonly #time: Template;
  readonly #names = new Map<string, { kind: Kind; name: number }>();

  constructor(
    readonly world: World,
    readonly language: Language,
  ) {
    for (const kind of world.kinds) {
      for (const [name, text] of kind.names[language].entries()) this.#names.set(text.toLowerCase(), { kind, name });
    }
    this.#time = new Template((world.timeUnit ?? CLOCK)[language], () => "\\d+");
    this.anyTime = this.#time.pattern;
    this.anyName = anyOf(this.#names.keys());
    this.anyField = anyOf(world.events.flatMap((event) => event.fields.map((field) => field.label[language])));

    const namesOf = (kind: Kind | undefined): string => (kind ? anyOf(kind.names[language]) : NUMBER);
    const compile = (phrasings: Phrasings, slots: Record<string, string>): Template[] =>
      phrasings[language].map(
        (source) =>
          new Template(source, (slot) => {
            const pattern = lookup(slots, slot);
            if (pattern !== undefined) return pattern;
            throw new InputError(
              `world ${world.name}: "${source}": ${unknownChoice("slot", slot, Object.keys(slots))}`,
            );
          }),
      );
    const fieldsOf = (type: EventType) => Object.fromEntries(type.fields.map(({ id, kind }) => [id, namesOf(kind)]));
    const value = `${NUMBER}|${this.anyName}`;
    this.events = new Map(world.events.map((type) => [type, compile(type.say, fieldsOf(type))]));
    this.voids = compile(world.voids, { event: ".+" });
    this.noise = compile(world.noise, {
      n: NUMBER,
      ...Object.fromEntries(world.kinds.map((kind) => [kind.id, namesOf(kind)])),
    });
    this.idleTalk = compile(IDLE_TALK, { target: NUMBER });
    this.late = compile(LATE, { time: this.anyTime, event: ".+" });
    this.corrections = compile(CORRECTION, { target: NUMBER, field: this.anyField, value, was: value });
    this.retractions = compile(RETRACTION, { target: NUMBER });
    this.acknowledgements = compile(ACKNOWLEDGEMENT, { n: NUMBER });

    for (const [type, templates] of this.events) {
      const partial = templates.find((template) => template.names.length < type.fields.length);
      if (partial) throw new InputError(`world ${world.name}: "${partial.source}" must name every field`);
    }
  }

  writeTime(time: number): string {
    return this.#time.write((slot) => {
      if (slot === "day") return Math.floor(time / MINUTES_A_DAY) + 1;
      if (slot === "hour") return twoDigits(Math.floor(time / 60) % 24);
      return slot === "minute" ? twoDigits(time % 60) : time;
    });
  }

  readTime(text: string): number {
    const slot = this.#time.read(text);
    if (!slot) throw new Error(`"${text}" is no time`);
    if (this.world.timeUnit) return Number(slot("n"));
    return (Number(slot("day")) - 1) * MINUTES_A_DAY + Number(slot("hour")) * 60 + Number(slot("minute"));
  }

  /** A number, or the name of an entity of `kind`. */
  writeValue(opening: Opening, kind: Kind | undefined, value: number): string {
    if (!kind) return `${value}`;
    return value === NONE ? NOBODY[this.language] : kind.names[this.language][opening.cast[kind.index][value]];
  }

  readValue(opening: Pick<Opening, "cast">, kind: Kind | undefined, text: string): number {
    if (!kind) return Number(text);
    return text === NOBODY[this.language] ? NONE : opening.cast[kind.index].indexOf(this.readName(text).name);
  }

  readName(text: string): { kind: Kind; name: number } {
    const found = this.#names.get(text.toLowerCase());
    if (!found) throw new Error(`"${text}" is no name in this world`);
    return found;
  }
}

const lexicons = new WeakMap<World, Map<Language, Lexicon>>();

export function lexiconOf(world: World, language: Language): Lexicon {
  const byLanguage = lexicons.get(world) ?? new Map<Language, Lexicon>();
  lexicons.set(world, byLanguage);
  return entryOf(byLanguage, language, () => new Lexicon(world, language));
}
