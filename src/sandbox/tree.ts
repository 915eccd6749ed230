/** A sandbox's files, held in memory. They enter and leave as a tar stream, and never touch the host's disk. */

import { posix } from "node:path";
import { Header, Parser, Pax } from "tar";

export type TreeEntry =
  { type: "file"; bytes: Buffer; executable?: boolean } | { type: "link"; target: string } | { type: "folder" };

/** By absolute path. */
export type Tree = Map<string, TreeEntry>;

export const fileEntry = (content: string | Buffer, executable?: boolean): TreeEntry => ({
  type: "file",
  bytes: Buffer.from(content),
  ...(executable && { executable }),
});

export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/(?!^)\//g)].map(({ index }) => path.slice(0, index));
}

/** `over` replaces whatever is in its way. */
export function overlaid(base: Tree, over: Tree): Tree {
  const folders = new Set([...over.keys()].flatMap(ancestorsOf));
  const isCovered = (path: string): boolean => (over.get(path)?.type ?? "folder") !== "folder";
  const kept = [...base].filter(
    ([path, { type }]) => !ancestorsOf(path).some(isCovered) && (type === "folder" || !folders.has(path)),
  );
  return new Map([...kept, ...over]);
}

const BLOCK = 512;
const PAGE = 4096;
/** Fixed, so that a listing reads the same in every episode. */
const MODIFIED = new Date("2026-01-01T00:00:00Z");
const TAR_TYPES = { file: "File", link: "SymbolicLink", folder: "Directory" } as const;

export function pack(tree: Tree): Buffer {
  const blocks = [...tree].flatMap(([absolute, entry]) => {
    const bytes = entry.type === "file" ? entry.bytes : Buffer.alloc(0);
    const names = { path: absolute.slice(1), linkpath: entry.type === "link" ? entry.target : undefined };
    const mode = entry.type === "file" && !entry.executable ? 0o644 : 0o755;
    const header = new Header({ ...names, mode, type: TAR_TYPES[entry.type], size: bytes.length, mtime: MODIFIED });
    const block = Buffer.alloc(BLOCK);
    const longNames = header.encode(block) ? [new Pax(names).encode()] : [];
    return [...longNames, block, bytes, Buffer.alloc(-bytes.length & (BLOCK - 1))];
  });
  return Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]);
}

/** A link may lead to a program, or stay within `folders`. Only a leading ".." can be followed by reading alone. */
function isSafeLink(path: string, target: string, folders: readonly string[]): boolean {
  if (/^(?:\/usr(?:\/local)?)?\/bin\/\w[\w.+-]*$/.test(target)) return true;
  const steps = target.replace(/^(?:\.\.(?:\/|$))+/, "").split("/");
  const end = posix.resolve(posix.dirname(path), target);
  return !steps.includes("..") && folders.some((folder) => isWithin(end, folder));
}

/** Without the links that lead out of `folders`, which could show a verifier its own answers. */
export const withoutEscapes = (tree: Tree, folders: readonly string[]): Tree =>
  new Map([...tree].filter(([path, entry]) => entry.type !== "link" || isSafeLink(path, entry.target, folders)));

/** No work lies deeper, and a loop that nests folders would otherwise hold up the whole run. */
const DEEPEST = 100;

/** The files, folders and safe links within `folders`, or undefined if they take over `mostBytes`. No entry is trusted. */
export function unpack(archive: Buffer, folders: readonly string[], mostBytes: number): Tree | undefined {
  const tree: Tree = new Map();
  // The parser would inflate a compressed stream.
  if (!/\w/.test(archive.toString("latin1", 0, 1))) return tree;
  const parser = new Parser({
    onReadEntry(entry) {
      const path = posix.resolve("/", entry.path);
      const { type, linkpath: target = "", mode = 0 } = entry;
      const chunks: Buffer[] = [];
      const same = type === "Link" && tree.get(posix.resolve("/", target));
      if (same && same.type === "file") tree.set(path, same);
      if (type === "Directory") tree.set(path, { type: "folder" });
      if (type === "SymbolicLink") tree.set(path, { type: "link", target });
      if (type === "File") entry.on("end", () => tree.set(path, fileEntry(Buffer.concat(chunks), (mode & 0o100) > 0)));
      entry.on("data", (chunk) => chunks.push(chunk));
    },
  });
  parser.on("error", () => {}).end(archive);
  const kept = [...withoutEscapes(tree, folders)].filter(
    ([path]) =>
      folders.some((folder) => path.startsWith(`${folder}/`)) &&
      path.split("/").length - 1 <= DEEPEST &&
      ancestorsOf(path).every((parent) => folders.includes(parent) || tree.get(parent)?.type === "folder"),
  );
  const pages = kept.reduce(
    (all, [, entry]) => all + (entry.type === "file" ? Math.ceil(entry.bytes.length / PAGE) : 0),
    0,
  );
  return pages * PAGE > mostBytes ? undefined : new Map(kept.sort(([a], [b]) => (a < b ? -1 : 1)));
}
