import { statSync } from "node:fs";
import { fileError } from "../core/jsonl.ts";
import { Memo } from "../core/memo.ts";

const FILES_KEPT = 4;

/** Reads a file once for all the tasks that are drawn from it, and again if it changes. */
export function whileUnchanged<T>(read: (path: string) => Promise<T>): (path: string) => Promise<T> {
  const results = new Memo<T>(FILES_KEPT);
  return async (path) => {
    try {
      const { ino, size, ctimeNs } = statSync(path, { bigint: true });
      return results.get(`${ino} ${size} ${ctimeNs} ${path}`, () => read(path));
    } catch (error) {
      throw fileError(path, error);
    }
  };
}
