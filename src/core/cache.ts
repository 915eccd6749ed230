import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A place for what can be made or fetched again. */
export const cachePath = (name: string): string =>
  resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "gymsmith", name);
