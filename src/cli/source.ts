import { statSync } from "node:fs";
import { InputError } from "../core/errors.ts";

const FOR_GENERATING = ["count", "seed", "level", "split", "set"] as const;

/** Whether an argument that may be ENV or TASKS is a task file. With one, the flags that generate are refused. */
export async function namesTasks(
  source: string,
  flags: Partial<Record<(typeof FOR_GENERATING)[number], unknown>>,
): Promise<boolean> {
  const { isBuiltIn, isModulePath } = await import("../envs/registry.ts");
  const looksLikeFile =
    source === "-" || /\.jsonl?$/.test(source) || statSync(source, { throwIfNoEntry: false }) !== undefined;
  const isTasks = looksLikeFile && !isModulePath(source) && !(await isBuiltIn(source));
  const unused = FOR_GENERATING.find((flag) => flags[flag] !== undefined);
  if (isTasks && unused) throw new InputError(`--${unused} is for generating tasks, and ${source} holds them already`);
  return isTasks;
}
