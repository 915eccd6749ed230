/** Finds what can be shown in the paths that the user gave. A request names one of these, and never a path. */

import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { InputError } from "../core/errors.ts";
import { fileError, readLines } from "../core/jsonl.ts";
import { FILES, isRun } from "../rollout/stored-run.ts";
import { TRAINING } from "../train/folder.ts";

export type SourceType = "run" | "training" | "audit" | "tasks";

export interface Source {
  id: string;
  type: SourceType;
  path: string;
  /** For the rollouts that a stage has kept: the training run. */
  parent?: string;
}

/** Folders below one that was given. */
const DEEPEST = 4;
const SNIFFED_BYTES = 2 ** 22;

const isBelow = (folder: string, path: string): boolean => relative(folder, path).split(sep)[0] !== "..";

/** The path of a file in a source's folder. A folder from someone else may hold links to any file of the user's. */
export function fileIn(folder: string, ...names: string[]): string {
  const path = join(folder, ...names);
  if (existsSync(path) && !(isBelow(realpathSync(folder), realpathSync(path)) && statSync(path).isFile()))
    throw new InputError(`${path} is no plain file inside ${folder}, so it is not read; copy the file there`);
  return path;
}

/** By the keys near its start, so that a file which is broken further on is still listed, with its fault. */
async function typeOfFile(path: string): Promise<SourceType | undefined> {
  let start = "";
  try {
    for await (const { bytes } of readLines(path)) {
      start += bytes.toString("latin1", 0, SNIFFED_BYTES);
      if (bytes.length > 200 || start.length > 2000) break;
    }
  } catch {
    return undefined;
  }
  const has = (key: string): boolean => new RegExp(`"${key}"\\s*:`).test(start);
  if (has("rewardVersion")) return has("passed") && has("checks") ? "audit" : undefined;
  return has("envVersion") && has("prompt") ? "tasks" : undefined;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) =>
      a.name.localeCompare(b.name, "en", { numeric: true }),
    );
  } catch {
    return [];
  }
}

/** It changes whenever the file does. One file that cannot be reached must not stop the following of all others. */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${ino}.${size}.${mtimeMs}`;
  } catch {
    return "none";
  }
}

export class Shelf {
  readonly #sniffed = new Map<string, { stamp: string; type?: SourceType }>();
  /** Names are paths from here, so they say nothing of the machine. */
  readonly #base: string;
  #sources = new Map<string, Source>();

  private constructor(readonly roots: readonly string[]) {
    this.#base = roots.reduce((base, root) => {
      while (!isBelow(base, resolve(root))) base = dirname(base);
      return base;
    }, resolve(roots[0]));
  }

  static async open(roots: readonly string[]): Promise<Shelf> {
    const shelf = new Shelf(roots);
    for (const root of roots) {
      try {
        if (!statSync(root).isDirectory() && !(await shelf.#typeOf(root)))
          throw new InputError(`${root} holds neither tasks nor an audit's certificate; for a run, give its folder`);
      } catch (error) {
        throw fileError(root, error);
      }
    }
    await shelf.refresh();
    return shelf;
  }

  get sources(): Source[] {
    return [...this.#sources.values()];
  }

  async refresh(): Promise<void> {
    const found = new Map<string, Source>();
    for (const root of this.roots) {
      const isFile = statSync(root, { throwIfNoEntry: false })?.isFile();
      for await (const source of isFile ? this.#file(root) : this.#folder(root, 0)) found.set(source.id, source);
    }
    this.#sources = found;
  }

  async find(id: string, ...types: SourceType[]): Promise<Source> {
    if (!this.#sources.has(id)) await this.refresh();
    const source = this.#sources.get(id);
    if (source && types.includes(source.type)) return source;
    throw new InputError(`there is no ${types[0]} named ${JSON.stringify(id)} among the paths that were given`);
  }

  #source(type: SourceType, path: string, parent?: string): Source {
    const id = relative(this.#base, resolve(path)).replaceAll(sep, "/") || basename(this.#base);
    return { id, type, path, parent };
  }

  async #typeOf(path: string): Promise<SourceType | undefined> {
    const known = this.#sniffed.get(path);
    const stamp = stampOf(path);
    const type = known?.stamp === stamp ? known.type : await typeOfFile(path);
    this.#sniffed.set(path, { stamp, type });
    return type;
  }

  async *#file(path: string): AsyncGenerator<Source> {
    const type = await this.#typeOf(path);
    if (type) yield this.#source(type, path);
  }

  /** Links are not followed: an entry that is one is neither a file nor a folder. */
  async *#folder(path: string, depth: number, parent?: string): AsyncGenerator<Source> {
    if (isRun(path) || existsSync(join(path, FILES.rollouts))) return yield this.#source("run", path, parent);
    const training = existsSync(join(path, TRAINING.manifest)) ? this.#source("training", path) : undefined;
    if (training) yield training;
    for (const entry of entriesOf(path)) {
      const { name } = entry;
      if (name.startsWith(".") || name === "node_modules" || (training && name !== TRAINING.runs)) continue;
      if (entry.isFile() && /\.jsonl?$/i.test(name)) yield* this.#file(join(path, name));
      const owner = training?.id ?? parent;
      if (entry.isDirectory() && (depth < DEEPEST || owner)) yield* this.#folder(join(path, name), depth + 1, owner);
    }
  }
}
