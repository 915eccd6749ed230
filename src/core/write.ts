import {
  closeSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { codeOf, StopError } from "./errors.ts";
import { fileError } from "./jsonl.ts";

/** A failure to write `path`, in the user's terms. */
export function writeError(path: string, error: unknown): unknown {
  if (!["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(error) ?? "")) return fileError(path, error);
  return new StopError(
    `${path}: the disk is full, or a quota is spent. What was stored before is whole; make room and run the command again.`,
  );
}

/** A write may be short, above all when the disk fills. */
export function writeAll(file: number, data: string | Uint8Array): number {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let written = 0; written < bytes.length; ) written += writeSync(file, bytes, written);
  return bytes.length;
}

/** Replaces a file in one step: a reader, or a crash, finds the old content or all of the new. Its mode stays. */
export async function writeWhole(
  path: string,
  chunks: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  let temporary: string | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const existing = statSync(path, { throwIfNoEntry: false });
    const target = existing?.isFile() ? realpathSync(path) : path;
    // A device or a pipe cannot be replaced.
    if (!existing || existing.isFile()) temporary = `${target}.${process.pid}.part`;
    const file = openSync(temporary ?? target, "w");
    try {
      if (temporary && existing) fchmodSync(file, existing.mode);
      for await (const chunk of chunks) writeAll(file, chunk);
      if (temporary) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    if (temporary) renameSync(temporary, target);
  } catch (error) {
    if (temporary) rmSync(temporary, { force: true });
    throw writeError(path, error);
  }
}
