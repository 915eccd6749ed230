/** Harbor tasks on disk. No link is ever followed, so nothing outside a task can end up in it. */

import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../core/errors.ts";
import { fileError } from "../../../core/jsonl.ts";
import { MB } from "../../../sandbox/confine.ts";
import { fileEntry, type Tree } from "../../../sandbox/tree.ts";
import { type Files, storedOf } from "../job.ts";

export type Warn = (warning: string) => void;

/** A task is one line of a task file, and is held in memory. */
export const LARGEST_TASK = 64 * MB;

/** The folders that hold a task.toml, sorted. */
export function findTasks(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    if (entries.some(({ name }) => name === "task.toml")) return [folder];
    const inner = entries.filter((entry) => entry.isDirectory() && ![".git", "node_modules"].includes(entry.name));
    return inner.flatMap(({ name }) => findTasks(join(folder, name))).sort();
  } catch (error) {
    throw fileError(folder, error);
  }
}

/** The parts of a task that matter, under "/". */
export function readParts(folder: string): Tree {
  const tree: Tree = new Map();
  let size = 0;
  const visit = (path: string): void => {
    const full = join(folder, path);
    const stats = lstatSync(full, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) tree.set(path, { type: "link", target: readlinkSync(full) });
    else if (stats?.isFile()) {
      size += stats.size;
      if (size > LARGEST_TASK) throw new InputError(`its files take over ${LARGEST_TASK / MB} MB`);
      tree.set(path, fileEntry(readFileSync(full), (stats.mode & 0o100) > 0));
    } else if (stats?.isDirectory()) {
      tree.set(path, { type: "folder" });
      for (const name of readdirSync(full).sort()) visit(`${path}/${name}`);
    }
  };
  for (const part of ["task.toml", "instruction.md", "environment", "solution", "tests"]) visit(`/${part}`);
  return tree;
}

/** What lies in `folder`, moved to `to`. */
export const moved = (tree: Tree, folder: string, to: string): Tree =>
  new Map(
    [...tree].flatMap(([path, entry]) =>
      path.startsWith(`${folder}/`) ? [[to + path.slice(folder.length), entry]] : [],
    ),
  );

/** What lies in `folder`, by relative path. */
export const filesIn = (tree: Tree, folder: string): Files =>
  Object.fromEntries([...moved(tree, folder, "")].map(([path, entry]) => [path.slice(1), storedOf(entry)]));
