import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { lstat, mkdir, readlink, rm, symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// A process id can be reused, so a lock whose owner looks alive is still not trusted for ever.
const LOCK_LIFETIME_MS = 10 * 60_000;

export const cachePath = (name) =>
  resolve(process.env.XDG_CACHE_HOME || resolve(homedir(), ".cache"), "gymsmith", name);

/**
 * Returns the cache folder `name`, calling `fill(path)` to create it the first time.
 *
 * The finished folder is published as a symbolic link. That is atomic, like a rename, and it also suits a conda
 * environment, which cannot be moved. The lock only spares parallel test files from repeating the work.
 */
export async function cachedFolder(name, fill) {
  const target = cachePath(name);
  const lock = `${target}.lock`;
  const draft = `${target}.${randomUUID()}.${process.pid}`;
  await mkdir(dirname(target), { recursive: true });

  while (!existsSync(target)) {
    if (!(await tryLink(draft, lock))) {
      await breakIfAbandoned(lock, target);
      await sleep(200);
      continue;
    }
    let published = false;
    try {
      if (existsSync(target)) break;
      await rm(target, { force: true }); // A link whose folder was deleted by hand.
      await fill(draft);
      published = await tryLink(draft, target);
    } finally {
      if (!published) await rm(draft, { recursive: true, force: true });
      await rm(lock, { force: true });
    }
  }
  return target;
}

async function tryLink(folder, link) {
  try {
    await symlink(basename(folder), link);
    return true;
  } catch (error) {
    if (error.code === "EEXIST") return false;
    throw error;
  }
}

/** A lock links to its owner's draft, whose name ends in the owner's process id. */
async function breakIfAbandoned(lock, target) {
  try {
    const draft = await readlink(lock);
    const ownerDied = !isRunning(Number(draft.split(".").at(-1)));
    if (!ownerDied && Date.now() - (await lstat(lock)).mtimeMs < LOCK_LIFETIME_MS) return;
    await rm(lock, { force: true });
    if (ownerDied && !existsSync(target)) await rm(resolve(dirname(lock), draft), { recursive: true, force: true });
  } catch (error) {
    if (error.code !== "ENOENT") throw error; // Released in the meantime.
  }
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === "EPERM";
  }
}
