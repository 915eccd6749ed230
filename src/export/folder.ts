/** Exports that are a folder of files. */

import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../core/errors.ts";
import { writeError } from "../core/write.ts";
import type { Tree } from "../sandbox/tree.ts";

/** An id as the name of a file, on any system. */
export const safeName = (id: string): string =>
  id
    .replace(/[^\w.]+/g, "-")
    .replace(/^[._-]+/, "")
    .slice(0, 120) || "task";

/** Something is there, and it is not an empty folder. */
export const isInUse = (path: string): boolean =>
  existsSync(path) && (!statSync(path).isDirectory() || readdirSync(path).length > 0);

export function checkIsFree(folder: string): void {
  if (isInUse(folder)) throw new InputError(`--out ${folder} is in use; name a new or empty folder`);
}

/** Replaces nothing. The folders come first, so that nothing is written through a link. */
export function writeTree(folder: string, tree: Tree): void {
  try {
    for (const [path, { type }] of tree)
      mkdirSync(join(folder, type === "folder" ? path : dirname(path)), { recursive: true });
    for (const [path, entry] of tree) {
      if (entry.type === "link") symlinkSync(entry.target, join(folder, path));
      if (entry.type === "file")
        writeFileSync(join(folder, path), entry.bytes, { flag: "wx", mode: entry.executable ? 0o755 : 0o644 });
    }
  } catch (error) {
    throw writeError(folder, error);
  }
}
