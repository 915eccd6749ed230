import { readFileSync, realpathSync } from "node:fs";
import { dirname, extname, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import type { Environment } from "../core/environment.ts";
import { InputError, isInterruption, messageOf, RejectedDraw } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { fileError } from "../core/jsonl.ts";
import { entryOf } from "../core/lists.ts";
import { addUserFile, userPlaceOf } from "../core/user-code.ts";
import { CODE_REVISION, defineEnvironment, type EnvironmentDefinition } from "./define.ts";

const library = fileURLToPath(new URL(`../index${extname(import.meta.url)}`, import.meta.url));
// The alias lets a module import "gymsmith" from any folder, and get the very copy that is running it.
const options = { alias: { gymsmith: library }, nativeModules: ["gymsmith"], fsCache: false };
const compiler = createJiti(import.meta.url, options);
const jiti = createJiti(import.meta.url, {
  ...options,
  // Sees the module and each TypeScript file that it imports. The compiled code keeps the lines of the source.
  transform(source) {
    const file = resolve(source.filename ?? "");
    if (!file.startsWith(dirname(library) + sep) && !file.includes(`${sep}node_modules${sep}`)) addUserFile(file);
    return { code: compiler.transform(source) };
  },
});
const loaded = new Map<string, Promise<Environment[]>>();

/** Where no line is known, as for a thrown string, at least the file. */
function placed(module: string, error: unknown): string {
  const [, problem, file, line] = /^\w+: (.*?)\s*\n (.+):(\d+):\d+$/s.exec(messageOf(error)) ?? [];
  if (problem) return `${file}, line ${line}: ${problem}`;
  const [message] = messageOf(error).split("\n");
  return error instanceof Error && userPlaceOf(error) ? message : `${module}: ${message}`;
}

function adopt(definition: unknown, module: string, revision: string): Environment {
  const env = defineEnvironment(definition as EnvironmentDefinition<unknown, unknown>);
  const isPinned = !`${env.reward.revision}`.startsWith(CODE_REVISION);
  return {
    ...env,
    module,
    reward: isPinned ? env.reward : { ...env.reward, revision },
    async generate(draw) {
      try {
        return await env.generate(draw);
      } catch (error) {
        const isClear = error instanceof RejectedDraw || isInterruption(error);
        if (isClear || (error instanceof Error && userPlaceOf(error))) throw error;
        throw new Error(placed(module, error), { cause: error });
      }
    },
  };
}

async function load(module: string): Promise<Environment[]> {
  let source: string;
  try {
    source = readFileSync(module, "utf8");
    addUserFile(realpathSync(module));
  } catch (error) {
    throw fileError(module, error);
  }
  // The whole file, since a measure may call anything in it.
  const revision = CODE_REVISION + shortHash(source.replaceAll("\r\n", "\n"));
  try {
    const exported = await jiti.import<{ default?: unknown }>(module);
    if (typeof exported.default !== "object" || !("default" in exported)) {
      throw new InputError("the default export must be an environment, or a list of them");
    }
    return [exported.default].flat().map((definition) => adopt(definition, module, revision));
  } catch (error) {
    throw new InputError(placed(module, error));
  }
}

/** The environments of a user's TypeScript or JavaScript file. */
export function loadModule(path: string): Promise<Environment[]> {
  const module = resolve(path);
  return entryOf(loaded, module, () => load(module));
}
