import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const script = (path) => fileURLToPath(new URL(path, import.meta.url));
export const CLI = script("../../dist/cli/main.js");

/** Runs a Node script in a process of its own: its seconds from start to exit, and its peak memory in MB. */
export async function measure(...args) {
  const started = performance.now();
  const child = spawn(process.execPath, ["--import", script("./peak-memory.mjs"), ...args.map(String)], {
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  const [errors, memory] = [child.stdio[2].toArray(), child.stdio[3].toArray()];
  const [status] = await once(child, "close");
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${Buffer.concat(await errors)}`);
  return { seconds, megabytes: Number(Buffer.concat(await memory)) / 1000 };
}

export async function inTemporaryFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "gymsmith-bench-"));
  try {
    return await work((name) => join(folder, name));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
