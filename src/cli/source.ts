import { existsSync, statSync } from "node:fs";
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

/** Where an environment is given in place of a task file, says how to get from the one to the other. */
export async function refuseEnvironment(source: string): Promise<void> {
  const { isBuiltIn } = await import("../envs/registry.ts");
  const isEnvironment = existsSync(source) ? /\.[cm]?[jt]s$/.test(source) : source !== "-" && (await isBuiltIn(source));
  if (!isEnvironment) return;
  throw new InputError(
    `${source} is an environment, where a task file is needed; "gymsmith generate ${source} --out tasks.jsonl" makes one`,
  );
}
