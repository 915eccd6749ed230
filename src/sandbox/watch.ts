/** Bounds what the kernel counts only for one process, or not at all, where there are no control groups. */

import { readdirSync, readFileSync, statfsSync } from "node:fs";
import type { Confinement } from "./confine.ts";

const EVERY_MS = 200;
const MOST_FILES = 100_000;

export function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback; // The process has ended meanwhile.
  }
}

function megabytesOf(process: string): number {
  const sizes = readFileSync(`${process}/status`, "latin1").matchAll(/^Rss(?:Anon|Shmem):\s+(\d+)/gm);
  return [...sizes].reduce((total, [, kilobytes]) => total + Number(kilobytes) / 1024, 0);
}

/** The host's id of the sandbox's process 1. */
export const firstProcessOf = (bwrap: number): number | undefined =>
  orElse(
    undefined,
    () => Number.parseInt(readFileSync(`/proc/${bwrap}/task/${bwrap}/children`, "latin1"), 10) || undefined,
  );

function excessOf(bwrap: number, { folders, limits }: Confinement): string | undefined {
  const root = `/proc/${firstProcessOf(bwrap)}/root`;
  const processes = readdirSync(`${root}/proc`).filter((name) => /^\d+$/.test(name));
  if (processes.length >= 0.9 * limits.processes) return `it ran about ${limits.processes} processes at once`;
  const memory = processes.reduce((total, id) => total + orElse(0, () => megabytesOf(`${root}/proc/${id}`)), 0);
  if (memory > limits.memoryMb) return `its processes took over ${limits.memoryMb} MB of memory`;
  const counts = [...folders, "/dev/shm"].map((folder) => statfsSync(root + folder));
  return counts.some(({ files, ffree }) => files - ffree > MOST_FILES) ? `it made over ${MOST_FILES} files` : undefined;
}

/** For a sandbox that has been set up. Gives the function that ends the watch. */
export function watch(bwrap: number, confinement: Confinement, stop: (reason: string) => void): () => void {
  const timer = setInterval(() => {
    const reason = orElse(undefined, () => excessOf(bwrap, confinement));
    if (reason) stop(reason);
  }, EVERY_MS).unref();
  return () => clearInterval(timer);
}
