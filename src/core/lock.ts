import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, readlinkSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, StopError } from "./errors.ts";
import { shortHash } from "./hash.ts";

/**
 * One writer a folder. Each contender makes a file of its own and then looks for others, so a dead writer's file can
 * be removed without a race. The name says who holds it: .lock-MACHINE-PID-START-NONCE.
 */

const HEARTBEAT_MS = 5000;
const STALE_MS = 60_000;
const TRIES = 4;

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Containers on one host number their processes apart. */
const MACHINE = shortHash([hostname(), attempt(() => readlinkSync("/proc/self/ns/pid"))], 8);

/** Tells a process from a later one with the same id, where the system says. Undefined if it has ended. */
function startOf(pid: number): string | undefined {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== "EPERM") return undefined;
  }
  const fields = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" "));
  return fields?.[0] === "Z" ? undefined : (fields?.[19] ?? "0");
}

/** Who holds this lock, or undefined if nobody does any more. */
function holderOf(folder: string, name: string): string | undefined {
  const [, machine, pid, start] = name.split("-");
  if (machine === MACHINE) return startOf(Number(pid)) === start ? `process ${pid}` : undefined;
  const age = Date.now() - (attempt(() => statSync(join(folder, name)).mtimeMs) ?? 0);
  return age < STALE_MS
    ? `a process on another machine (if it has died, its hold ends within ${STALE_MS / 1000} s)`
    : undefined;
}

/** Returns the function that gives the folder up. */
export async function lockFolder(folder: string): Promise<() => void> {
  const own = `.lock-${MACHINE}-${process.pid}-${startOf(process.pid)}-${randomBytes(4).toString("hex")}`;
  const path = join(folder, own);
  for (let tries = 1; ; tries++) {
    writeFileSync(path, "");
    let holder: string | undefined;
    for (const name of readdirSync(folder).filter((found) => found.startsWith(".lock-") && found !== own)) {
      const other = holderOf(folder, name);
      if (other) holder = other;
      else rmSync(join(folder, name), { force: true });
    }
    if (!holder) break;
    rmSync(path);
    if (tries === TRIES)
      throw new StopError(`${folder} is in use by ${holder}. Wait for it to end, or choose another --out.`);
    // Two that start together both step back, and come again at different times.
    await sleep(20 + Math.random() * 100);
  }
  const heartbeat = setInterval(() => attempt(() => utimesSync(path, new Date(), new Date())), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  };
}
