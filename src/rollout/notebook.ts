import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { parseStored } from "../core/formats.ts";
import { shortHash } from "../core/hash.ts";
import { lockFolder } from "../core/lock.ts";
import { FORMAT } from "../core/task.ts";
import { writeError } from "../core/write.ts";
import { Journal } from "./journal.ts";

const lineSchema = z.object({ format: z.int(), key: z.string(), value: z.unknown() });

/** The results of work that must not be done twice, in a folder that it locks. Only their places are held in memory. */
export class Notebook {
  readonly #places = new Map<string, [offset: number, length: number]>();

  private constructor(
    readonly journal: Journal,
    readonly unlock: () => void,
  ) {}

  /** `see` is shown each result of the earlier starts. */
  static async open(folder: string, name: string, see?: (value: unknown) => void): Promise<Notebook> {
    let unlock = (): void => {};
    try {
      mkdirSync(folder, { recursive: true });
      unlock = await lockFolder(folder);
      const notebook = new Notebook(new Journal(join(folder, name)), unlock);
      await notebook.journal.recover((entry) => {
        const { key, value } = parseStored(entry, lineSchema);
        notebook.#places.set(key, [entry.line.offset, entry.line.bytes.length]);
        see?.(value);
      });
      return notebook;
    } catch (error) {
      unlock();
      throw writeError(folder, error);
    }
  }

  /** `about` is all that the result depends on. Work that throws leaves nothing, and is tried again. */
  async once<Value>(about: unknown[], work: () => Promise<Value>): Promise<Value> {
    const key = shortHash(about, 24);
    const place = this.#places.get(key);
    if (place) return parseStored(this.journal.read(...place), lineSchema).value as Value;
    const value = await work();
    const [offset, line] = [this.journal.size, Buffer.from(`${JSON.stringify({ format: FORMAT, key, value })}\n`)];
    this.journal.append(line);
    this.#places.set(key, [offset, line.length]);
    return value;
  }

  close(): void {
    try {
      this.journal.close();
    } finally {
      this.unlock();
    }
  }
}
