import { closeSync, fstatSync, ftruncateSync, openSync } from "node:fs";
import { InputError } from "../core/errors.ts";
import { type Entry, type Line, parseJson } from "../core/jsonl.ts";
import { writeAll, writeError } from "../core/write.ts";
import { readBytes } from "./spool.ts";
import { readWholeLines } from "./stored-run.ts";

/** A JSON Lines file that only grows, by whole lines. */
export class Journal {
  readonly #file: number;
  #size = 0;

  constructor(readonly path: string) {
    this.#file = openSync(path, "a+");
  }

  /** Call first. Shows `see` what is there, and cuts off a torn last line. A failure closes the file. */
  async recover(see: (entry: Entry & { line: Line }) => void): Promise<void> {
    try {
      let isEnded = true;
      for await (const entry of readWholeLines(this.path)) {
        see(entry);
        isEnded = entry.line.isEnded;
        this.#size = entry.line.offset + entry.line.bytes.length + Number(isEnded);
      }
      const { size } = fstatSync(this.#file);
      if (this.#size > 0 && readBytes(this.#file, 0, Math.min(4, size)).includes(0))
        throw new InputError(`${this.path} has been saved as UTF-16; save it as UTF-8 to resume`);
      if (size > this.#size) ftruncateSync(this.#file, this.#size);
      if (!isEnded) this.append("\n");
    } catch (error) {
      this.close();
      throw error;
    }
  }

  get size(): number {
    return this.#size;
  }

  read(offset: number, length: number): Entry {
    return { place: this.path, value: parseJson(this.path, readBytes(this.#file, offset, length).toString().trim()) };
  }

  append(line: string | Uint8Array): void {
    try {
      this.#size += writeAll(this.#file, line);
    } catch (error) {
      ftruncateSync(this.#file, this.#size);
      throw writeError(this.path, error);
    }
  }

  close(): void {
    closeSync(this.#file);
  }
}
