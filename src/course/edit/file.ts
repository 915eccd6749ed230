import { isUtf8 } from "node:buffer";
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { codeOf, InputError, StopError } from "../../core/errors.ts";
import { parseStored } from "../../core/formats.ts";
import { shortHash } from "../../core/hash.ts";
import { tryJson } from "../../core/json.ts";
import { fileError } from "../../core/jsonl.ts";
import { lockFolder } from "../../core/lock.ts";
import { FORMAT } from "../../core/task.ts";
import { type Splice, spliced } from "../../core/text.ts";
import { writeError, writeWhole } from "../../core/write.ts";
import { LARGEST_PAGE } from "../../envs/courseware/page/evidence.ts";
import { inverseOf } from "./lines.ts";

const BOM = "\ufeff";
const EDITS_KEPT = 100;

const pastEditSchema = z.object({
  say: z.string(),
  selector: z.string(),
  diff: z.string(),
  /** The versions of the file. */
  before: z.string(),
  after: z.string(),
  undo: z.array(z.object({ start: z.int(), end: z.int(), text: z.string() })),
});
const historySchema = z.object({ format: z.int(), edits: z.array(pastEditSchema) });

export type PastEdit = z.infer<typeof pastEditSchema>;

/** Someone else has written the file since it was read. */
export class FileChanged extends StopError {}

const versionOf = (source: string): string => shortHash(source, 32);

function bytesOf(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new InputError(`${path}: not a file that can be edited in place`);
    if (stats.size > LARGEST_PAGE)
      throw new InputError(`${path}: larger than the limit of ${LARGEST_PAGE / 2 ** 20} MiB`);
    // The file is replaced, and not written into.
    for (const each of [path, dirname(realpathSync(path))]) accessSync(each, constants.W_OK);
    return readFileSync(path);
  } catch (error) {
    throw fileError(path, error);
  }
}

/** A file as it was when it was read, byte for byte, with the edits that led to it. */
export class SourceFile {
  /** Without a byte order mark. */
  readonly source: string;
  readonly version: string;
  readonly #bytes: Buffer;
  readonly #mark: string;
  readonly #historyPath: string;
  readonly #edits: PastEdit[];

  constructor(readonly path: string) {
    this.#bytes = bytesOf(path);
    if (!isUtf8(this.#bytes) || this.#bytes.subarray(0, 2).includes(0))
      throw new InputError(`${path}: not UTF-8 text; save it as UTF-8`);
    const text = this.#bytes.toString();
    this.#mark = text.startsWith(BOM) ? BOM : "";
    this.source = text.slice(this.#mark.length);
    this.version = versionOf(this.source);
    const real = realpathSync(path);
    this.#historyPath = join(dirname(real), `.${basename(real)}.undo`);
    this.#edits = this.#readHistory();
  }

  #readHistory(): PastEdit[] {
    const place = this.#historyPath;
    if (!existsSync(place)) return [];
    const value = tryJson(readFileSync(place, "utf8"));
    if (value === undefined) throw new InputError(`${place}: the history of edits is damaged; delete it to go on`);
    return parseStored({ place, value }, historySchema).edits;
  }

  /** The edits that can be undone, the oldest first. One that was recorded but never written is not among them. */
  get history(): PastEdit[] {
    return this.#edits.slice(0, this.#edits.findLastIndex(({ after }) => after === this.version) + 1);
  }

  async #record(edits: PastEdit[]): Promise<void> {
    if (edits.length === 0) return rmSync(this.#historyPath, { force: true });
    await writeWhole(this.#historyPath, [JSON.stringify({ format: FORMAT, edits: edits.slice(-EDITS_KEPT) })]);
    // It quotes the file, so it is as private.
    chmodSync(this.#historyPath, statSync(this.path).mode & 0o666);
  }

  #refuseIfChanged(): void {
    if (!existsSync(this.path) || !readFileSync(this.path).equals(this.#bytes))
      throw new FileChanged(`${this.path} was changed by someone else meanwhile, and is left as they wrote it`);
  }

  #write(source: string): Promise<void> {
    const chunks = function* (this: SourceFile) {
      yield this.#mark + source;
      // As late as can be: the new content is written, and has yet to take the file's place.
      this.#refuseIfChanged();
    };
    return writeWhole(this.path, chunks.call(this));
  }

  /** Two commands at once would both find the file unchanged, and one edit would be lost. */
  async #alone(work: () => Promise<void>): Promise<void> {
    const folder = `${this.#historyPath}.lock`;
    let unlock: () => void;
    try {
      mkdirSync(folder, { recursive: true });
      unlock = await lockFolder(folder);
    } catch (error) {
      // The other removes the folder when it is done.
      if (!(error instanceof StopError) && codeOf(error) !== "ENOENT") throw writeError(folder, error);
      throw new FileChanged(`${this.path} is being changed by another command, and is left to it`);
    }
    try {
      this.#refuseIfChanged();
      await work();
    } finally {
      unlock();
      try {
        rmdirSync(folder);
      } catch {
        // The next one is in it already.
      }
    }
  }

  /** The history is written first, so that no edit is ever without its way back. */
  async edit(splices: Splice[], about: Pick<PastEdit, "say" | "selector" | "diff">): Promise<void> {
    const edited = spliced(this.source, splices);
    const edit = { ...about, before: this.version, after: versionOf(edited), undo: inverseOf(this.source, splices) };
    await this.#alone(async () => {
      await this.#record([...this.history, edit]);
      await this.#write(edited);
    });
  }

  async undo(): Promise<PastEdit> {
    const { history, path } = this;
    const last = history.pop();
    if (!last) {
      const why = this.#edits.length > 0 ? "it was changed after its last edit" : "it has no edit on record";
      throw new StopError(`${path}: nothing to undo, since ${why}`);
    }
    const restored = spliced(this.source, last.undo);
    if (versionOf(restored) !== last.before)
      throw new InputError(`${this.#historyPath}: the history of edits is damaged; delete it to go on`);
    await this.#alone(async () => {
      await this.#write(restored);
      await this.#record(history);
    });
    return last;
  }
}
