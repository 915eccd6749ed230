import { createHash } from "node:crypto";
import { closeSync, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeAll, writeError } from "../core/write.ts";

const CHUNK = 2 ** 20;

export function readBytes(file: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  for (let read = 0; read < length; ) {
    const more = readSync(file, bytes, read, length - read, offset + read);
    if (more === 0) throw new Error("a file grew shorter while it was being read");
    read += more;
  }
  return bytes;
}

/** A list that is kept on disk, so that input of any size can be checked in full before the work starts. */
export class Spool<T> {
  readonly #file: number;
  readonly #ends: number[] = [];
  readonly #hash = createHash("sha256");

  constructor() {
    try {
      const folder = mkdtempSync(join(tmpdir(), "gymsmith-"));
      this.#file = openSync(join(folder, "spool"), "w+");
      // The open file lives on without a name, so nothing is left behind however the process ends.
      rmSync(folder, { recursive: true });
    } catch (error) {
      throw writeError(tmpdir(), error);
    }
  }

  get length(): number {
    return this.#ends.length;
  }

  /** Of the content so far. */
  get hash(): string {
    return this.#hash.copy().digest("hex").slice(0, 16);
  }

  push(item: T): void {
    const line = Buffer.from(`${JSON.stringify(item)}\n`);
    try {
      this.#ends.push((this.#ends.at(-1) ?? 0) + writeAll(this.#file, line));
    } catch (error) {
      throw writeError(tmpdir(), error);
    }
    this.#hash.update(line);
  }

  at(index: number): T {
    const start = this.#ends[index - 1] ?? 0;
    return JSON.parse(readBytes(this.#file, start, this.#ends[index] - start).toString());
  }

  /** The whole list as JSON Lines. */
  *chunks(): Generator<Buffer> {
    const size = this.#ends.at(-1) ?? 0;
    for (let start = 0; start < size; start += CHUNK) yield readBytes(this.#file, start, Math.min(CHUNK, size - start));
  }

  *[Symbol.iterator](): Generator<T> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }

  close(): void {
    closeSync(this.#file);
  }
}
