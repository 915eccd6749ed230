import { escapeRegExp } from "../../../core/text.ts";

/** A sentence with slots, which can be written and read back. */

interface Slot {
  name: string;
  /** For `{qty|unit|units}`: the noun after 1, and after any other number. */
  nouns?: [string, string];
}

export const NUMBER = "-?\\d+";

/** A pattern for any of these texts. Longer ones come first, so that none is cut short by its own prefix. */
export function anyOf(texts: Iterable<string>): string {
  return [...new Set(texts)]
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp)
    .join("|");
}

export class Template {
  /** The slots' names, each once, in the order of first use. */
  readonly names: string[];
  /** Matches the sentence inside a larger pattern, and captures nothing. */
  readonly pattern: string;
  readonly #literals: string[] = [];
  readonly #slots: Slot[] = [];
  readonly #regExp: RegExp;

  /** `patternOf` gives a slot's regular expression, which must have no capturing group. */
  constructor(
    readonly source: string,
    patternOf: (slot: string) => string,
  ) {
    for (const [index, part] of source.split(/\{([^{}]+)\}/).entries()) {
      const [name, one, many] = part.split("|");
      if (index % 2 === 0) this.#literals.push(part);
      else this.#slots.push(many === undefined ? { name } : { name, nouns: [one, many] });
    }
    this.names = [...new Set(this.#slots.map((slot) => slot.name))];
    const compile = (slotPattern: (name: string, isRepeat: boolean) => string): string =>
      this.#slots.reduce((pattern, { name, nouns }, index) => {
        const isRepeat = this.#slots.findIndex((slot) => slot.name === name) < index;
        const noun = nouns ? ` (?:${anyOf(nouns)})` : "";
        return pattern + slotPattern(name, isRepeat) + noun + escapeRegExp(this.#literals[index + 1]);
      }, escapeRegExp(this.#literals[0]));
    this.pattern = compile((name) => `(?:${patternOf(name)})`);
    const capturing = compile((name, isRepeat) =>
      isRepeat ? `(?:\\${this.names.indexOf(name) + 1})` : `(${patternOf(name)})`,
    );
    this.#regExp = new RegExp(`^${capturing}$`, "i");
  }

  write(textOf: (slot: string) => string | number): string {
    let text = this.#literals[0];
    for (let index = 0; index < this.#slots.length; index++) {
      const { name, nouns } = this.#slots[index];
      const value = textOf(name);
      text += value;
      if (nouns) text += ` ${nouns[String(value) === "1" ? 0 : 1]}`;
      text += this.#literals[index + 1];
    }
    return text;
  }

  /** The text of each slot, or undefined if this is another sentence. */
  read(text: string): ((slot: string) => string) | undefined {
    const match = this.#regExp.exec(text);
    return match ? (slot) => match[this.names.indexOf(slot) + 1] : undefined;
  }
}

export function capitalised(text: string): string {
  const code = text.charCodeAt(0);
  return code >= 97 && code <= 122 ? String.fromCharCode(code - 32) + text.slice(1) : text;
}

/** The slots of the first template that reads `text`. */
export function readAny(templates: readonly Template[], text: string): ((slot: string) => string) | undefined {
  for (const template of templates) {
    const slots = template.read(text);
    if (slots) return slots;
  }
  return undefined;
}
