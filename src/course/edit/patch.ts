import { quote } from "../../core/errors.ts";
import type { Splice } from "../../core/text.ts";
import { type Line, overlaps, type Span } from "./lines.ts";
import { type Hunk, Refusal } from "./reply.ts";

/**
 * Finds the one place of each hunk by its text. Line numbers are never used: one that is off by one points at a twin.
 * Context is only compared, and never written.
 */

/** Lines `from` to `to` (exclusive) give way to `added`. */
interface Change {
  from: number;
  to: number;
  added: string[];
  /** An insertion belongs to the line before it, unless its hunk has context only after it. */
  follows: boolean;
}

interface Placement {
  from: number;
  to: number;
  changes: Change[];
}

export interface Patch {
  splices: Splice[];
  /** What is removed and added, for people. */
  diff: string;
}

const keyOf = (text: string): string => text.replace(/\s+/g, "");

function isAbbreviation(short: string, full: string): boolean {
  let at = 0;
  for (const character of full) if (short.startsWith(character, at)) at += character.length;
  return at === short.length;
}

/** The pieces of a line are joined as they are, unless words would run together or a comment swallow the rest. */
function joint(before: string, after: string, newline: string): string {
  const isOpen = /[\w)"']/.test(before.slice(-1)) && /^\w/.test(after);
  return after !== "" && (isOpen || /(?:^|[\s;{}])\/\//.test(before)) ? newline : "";
}

export class Patcher {
  readonly #keys: string[];

  /** Of several places that fit, one in `target` is meant, or else one that the model was `shown`. */
  constructor(
    readonly lines: Line[],
    readonly target: Span | undefined,
    readonly shown: ReadonlySet<Line>,
  ) {
    this.#keys = lines.map(({ text }) => keyOf(text));
  }

  /** Where the lines from `at` end that spell `key`, which may be all the pieces of a long line. */
  #past(at: number, key: string, mayAbbreviate: boolean): number | undefined {
    const keys = this.#keys;
    let [end, used] = [at, 0];
    while (used < key.length && end < keys.length && key.startsWith(keys[end], used)) used += keys[end++].length;
    if (used === key.length) return end;
    return mayAbbreviate && at < keys.length && isAbbreviation(key, keys[at]) ? at + 1 : undefined;
  }

  #placeAt(from: number, hunk: Hunk, keys: string[], isLoose: boolean): Placement | undefined {
    const changes: Change[] = [];
    let [at, open]: [number, Change?] = [from];
    for (const [index, { sign, text }] of hunk.entries()) {
      const key = keys[index];
      // A blank line that only one side has makes no difference.
      while (sign !== "+" && key !== "" && this.#keys[at] === "") at++;
      if (sign === " ") open = undefined;
      else if (!open) {
        open = { from: at, to: at, added: [], follows: at > from };
        changes.push(open);
      }
      if (sign === "+") {
        open?.added.push(text);
        continue;
      }
      const end = key === "" ? at + Number(this.#keys[at] === "") : this.#past(at, key, isLoose && sign === " ");
      if (end === undefined) return undefined;
      at = end;
      if (open) open.to = end;
    }
    return { from, to: at, changes: changes.filter((change) => change.to > change.from || change.added.length > 0) };
  }

  #placements(hunk: Hunk, isLoose: boolean): Placement[] {
    const keys = hunk.map(({ text }) => keyOf(text));
    const blanks = keys.filter((_, index) => hunk[index].sign !== "+").findIndex(Boolean);
    if (blanks < 0) return [];
    return this.#keys.flatMap((key, anchor) => {
      if (key === "") return [];
      let from = anchor;
      while (from > anchor - blanks && this.#keys[from - 1] === "") from--;
      return this.#placeAt(from, hunk, keys, isLoose) ?? [];
    });
  }

  #whyNoMatch(hunk: Hunk): string {
    const old = hunk.filter(({ sign, text }) => sign !== "+" && text.trim() !== "").map(({ text }) => text);
    if (old.length === 0) return "has no line of the source to find its place by";
    const stranger = old.find((text) => this.#placements([{ sign: " ", text }], false).length === 0);
    return stranger === undefined
      ? "has lines that do not follow each other in the source"
      : `has a line that is no whole line of the source: ${quote(stranger, 200)}`;
  }

  #place(hunk: Hunk, name: string): Placement {
    const { lines, target, shown } = this;
    let found = this.#placements(hunk, false);
    // Context may leave parts of a line out, if a removed line leaves no doubt of the place.
    const isUnique = ({ sign, text }: Hunk[number]): boolean =>
      sign === "-" && this.#placements([{ sign, text }], false).length === 1;
    if (found.length === 0 && hunk.some(isUnique)) found = this.#placements(hunk, true);
    if (found.length === 0) throw new Refusal("no-match", `${name} ${this.#whyNoMatch(hunk)}`);
    const touched = ({ from, to, changes }: Placement): Line[] => {
      const removed = changes.flatMap((change) => lines.slice(change.from, change.to));
      return removed.length > 0 ? removed : lines.slice(from, to);
    };
    const inTarget = found.filter((each) => target && touched(each).some((line) => overlaps(line, target)));
    const inSight = found.filter((each) => touched(each).some((line) => shown.has(line)));
    const [best, rival] = inTarget.length > 0 ? inTarget : inSight;
    // A guess at a common line, such as a colour, would change whatever happens to have it.
    if (!best) throw new Refusal("look-alike", `${name} fits only source that was not shown; ask for that with FIND`);
    if (rival) throw new Refusal("ambiguous", `${name} fits ${found.length} places, so it needs more context`);
    return best;
  }

  #spliceOf({ from, to, added, follows }: Change): Splice {
    const { lines } = this;
    const isInsertion = from === to;
    const [first, last] = [lines[from], lines[to - 1]];
    const newline = (last ?? first).ending || (lines.find(({ ending }) => ending)?.ending ?? "\n");
    const whole = added.join(newline);
    if (isInsertion && follows && last.ending !== undefined)
      return { start: last.end, end: last.end, text: newline + whole };
    if (isInsertion && first.isFirst) return { start: first.start, end: first.start, text: whole + newline };
    if (!isInsertion && first.isFirst && last.ending !== undefined)
      return { start: first.start, end: last.end + (added.length > 0 ? 0 : last.ending.length), text: whole };
    // Within a line, the spaces at the edges are part of the text, and stay unless the model writes its own.
    const keepsEdge = (edge: RegExp): boolean => !isInsertion && !edge.test(whole);
    const start = first.start + (keepsEdge(/^\s/) ? first.text.search(/\S|$/) : 0);
    const end = Math.max(start, keepsEdge(/\s$/) ? last.start + last.text.trimEnd().length : last.end);
    const before = isInsertion ? joint(last.text, whole, newline) : "";
    const after = last.ending === undefined ? last.text.slice(end - last.start) + lines[to].text : "";
    const pieces = added.map((text, index) => text + joint(text, added[index + 1] ?? after, newline));
    return { start, end, text: before + pieces.join("") };
  }

  /** All of the hunks, or a refusal. */
  apply(hunks: Hunk[]): Patch {
    const changes = hunks
      .flatMap((hunk, index) => this.#place(hunk, hunks.length > 1 ? `hunk ${index + 1}` : "the hunk").changes)
      .sort((a, b) => a.from - b.from || a.to - b.to);
    const splices = changes.map((change) => this.#spliceOf(change));
    const clashes = ({ from, to }: Change, index: number): boolean =>
      index > 0 && (splices[index].start < splices[index - 1].end || from + to === 2 * changes[index - 1].from);
    if (changes.some(clashes)) throw new Refusal("ambiguous", "two hunks change the same place");
    const diff = changes.flatMap(({ from, to, added }) => [
      `@@ line ${(this.lines[from] ?? this.lines[from - 1]).number} @@`,
      ...this.lines.slice(from, to).map(({ text }) => `-${text}`),
      ...added.map((text) => `+${text}`),
    ]);
    return { splices, diff: diff.join("\n") };
  }
}
