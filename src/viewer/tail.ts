import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { breathe } from "../core/concurrency.ts";
import { InputError } from "../core/errors.ts";
import { tryJson } from "../core/json.ts";
import { type Entry, fileError, LONGEST_LINE, parseJson } from "../core/jsonl.ts";

export interface Span {
  offset: number;
  length: number;
  /** The line's number. */
  line: number;
}

const CHUNK = 2 ** 20;
const REMEMBERED_BYTES = 256;

/** A JSON Lines file that grows. It is read once, and then by offset. */
export class Tail {
  #offset = 0;
  #lines = 0;
  /** What came just before the offset. */
  #last = Buffer.alloc(0);

  constructor(readonly path: string) {}

  /** True if the file has been cut back or replaced, as when training resumes. */
  get isStale(): boolean {
    const { length } = this.#last;
    return length > 0 && !(existsSync(this.path) && this.bytes(this.#offset - length, length).equals(this.#last));
  }

  placeOf({ line }: Span): string {
    return `${this.path}, line ${line}`;
  }

  /** Fewer, where the file ends. */
  bytes(offset: number, length: number, into = Buffer.allocUnsafe(length)): Buffer {
    let file: number | undefined;
    try {
      file = openSync(this.path, "r");
      return into.subarray(0, readSync(file, into, 0, length, offset));
    } catch (error) {
      throw fileError(this.path, error);
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  entry(span: Span, bytes = this.bytes(span.offset, span.length)): Entry {
    const place = this.placeOf(span);
    return { place, value: parseJson(place, bytes.toString().trim()) };
  }

  /** Shows `see` each new line, whose bytes it must not keep. A last line that is half written waits. */
  async follow(see: (bytes: Buffer, span: Span) => void): Promise<void> {
    if (!existsSync(this.path)) return;
    if (this.bytes(0, 4).includes(0)) throw new InputError(`${this.path} is not UTF-8 text; save it as UTF-8`);
    for (let buffer = Buffer.allocUnsafe(CHUNK), isAtEnd = false; !isAtEnd; await breathe()) {
      const chunk = this.bytes(this.#offset, buffer.length, buffer);
      isAtEnd = chunk.length < buffer.length;
      let start = 0;
      const take = (end: number): void => {
        const span = { offset: this.#offset + start, length: end - start, line: this.#lines + 1 };
        const bytes = chunk.subarray(start, end);
        if (bytes.length > 16 || bytes.toString().trim() !== "") see(bytes, span);
      };
      for (let end = chunk.indexOf(10); end >= 0; start = end + 1, this.#lines++, end = chunk.indexOf(10, start))
        take(end);
      if (isAtEnd && tryJson(chunk.toString("utf8", start)) instanceof Object) {
        take(chunk.length);
        start = chunk.length;
      }
      this.#offset += start;
      if (start > 0) this.#last = Buffer.from(chunk.subarray(Math.max(0, start - REMEMBERED_BYTES), start));
      else if (!isAtEnd && buffer.length < LONGEST_LINE) buffer = Buffer.allocUnsafe(2 * buffer.length);
      else if (!isAtEnd) throw new InputError(`${this.path}, line ${this.#lines + 1}: longer than a line may be`);
    }
  }
}
