import { pathToFileURL } from "node:url";

/** Finds the line of a user's module that an error came from, so that no stack has to be shown. */

/** From each way in which a stack may spell a file, to its path. */
const paths = new Map<string, string>();

export function addUserFile(path: string): void {
  for (const spelling of [path, path.replaceAll("\\", "/"), pathToFileURL(path).href]) paths.set(spelling, path);
}

/** Such as "/home/ledger.ts, line 12", for the innermost frame that is in a user's file. */
export function userPlaceOf(error: Error): string | undefined {
  if (paths.size === 0) return undefined;
  for (const [, frame, line] of `${error.stack}`.matchAll(/^ +at (.*):(\d+):\d+\)?$/gm)) {
    for (const [spelling, path] of paths) {
      if ([" ", "("].some((lead) => ` ${frame}`.endsWith(lead + spelling))) return `${path}, line ${line}`;
    }
  }
  return undefined;
}
