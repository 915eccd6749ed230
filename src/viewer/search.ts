import { parseRollout } from "../core/formats.ts";
import { bestBy } from "../core/lists.ts";
import { escapeRegExp } from "../core/text.ts";
import { findIn, patternOf } from "./listing.ts";
import type { IndexedRow, RunIndex } from "./run-index.ts";
import type { Span } from "./tail.ts";

const READ_AHEAD = 2 ** 20;

/** A search through a run's file, a slice at a time, so that its first finds are shown at once. */
export class Search {
  readonly #pattern: RegExp;
  /** The longest part of the text that JSON writes as it is. A line without it need not be parsed. */
  readonly #sieve: RegExp;
  /** By the row's place in the run: the line that was looked at. A retry gives a row another. */
  readonly #seen: Span[] = [];
  readonly #matches = new Set<Span>();

  constructor(
    readonly run: RunIndex,
    text: string,
  ) {
    this.#pattern = patternOf(text);
    // Not the space before a brace, which stands between a call's name and its arguments.
    const plain = text.split(/[^ -~]|["\\/]| (?=\{|$)/);
    this.#sieve = new RegExp(escapeRegExp(bestBy(plain, ({ length }) => length)), "i");
  }

  #isMatch(bytes: Buffer, span: Span): boolean {
    if (!this.#sieve.test(bytes.toString("latin1"))) return false;
    try {
      return findIn(parseRollout(this.run.rolloutFile.entry(span, bytes)), this.#pattern) !== undefined;
    } catch {
      return false;
    }
  }

  /** Goes on for about so long, and gives all that has been found. */
  advance(ms: number): { found: IndexedRow[]; searched: number } {
    const { rows, rolloutFile } = this.run;
    const end = performance.now() + ms;
    let buffer = Buffer.allocUnsafe(READ_AHEAD);
    let [chunk, from] = [buffer.subarray(0, 0) as Buffer, 0];
    let at = 0;
    for (; at < rows.length; at++) {
      const { span } = rows[at];
      if (this.#seen[at] === span) continue;
      if (span.offset < from || span.offset + span.length > from + chunk.length) {
        if (chunk.length > 0 && performance.now() > end) break;
        if (span.length > buffer.length) buffer = Buffer.allocUnsafe(span.length);
        [chunk, from] = [rolloutFile.bytes(span.offset, buffer.length, buffer), span.offset];
      }
      if (this.#isMatch(chunk.subarray(span.offset - from, span.offset - from + span.length), span))
        this.#matches.add(span);
      this.#seen[at] = span;
    }
    return {
      found: rows.filter(({ span }) => this.#matches.has(span)),
      searched: at < rows.length ? at / rows.length : 1,
    };
  }
}
