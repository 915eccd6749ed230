import { readFileSync } from "node:fs";
import { extname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import type { Environment } from "../core/environment.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { entryOf } from "../core/lists.ts";
import { CODE_REVISION, defineEnvironment, type EnvironmentDefinition } from "./define.ts";

const library = fileURLToPath(new URL(`../index${extname(import.meta.url)}`, import.meta.url));
// The alias lets a module import "gymsmith" from any folder, and get the very copy that is running it.
const jiti = createJiti(import.meta.url, { alias: { gymsmith: library }, nativeModules: ["gymsmith"], fsCache: false });
const loaded = new Map<string, Promise<Environment[]>>();

async function load(module: string): Promise<Environment[]> {
  try {
    // The whole file, since a measure may call anything in it.
    const revision = CODE_REVISION + shortHash(readFileSync(module, "utf8").replaceAll("\r\n", "\n"));
    const exported = await jiti.import<{ default?: unknown }>(module);
    if (typeof exported.default !== "object" || !("default" in exported)) {
      throw new InputError("the default export must be an environment, or a list of them");
    }
    return [exported.default].flat().map((definition) => {
      const env = defineEnvironment(definition as EnvironmentDefinition<unknown, unknown>);
      const isPinned = !`${env.reward.revision}`.startsWith(CODE_REVISION);
      return { ...env, module, reward: isPinned ? env.reward : { ...env.reward, revision } };
    });
  } catch (error) {
    throw new InputError(`${module}: ${messageOf(error).split("\n")[0]}`);
  }
}

/** The environments of a user's TypeScript or JavaScript file. */
export function loadModule(path: string): Promise<Environment[]> {
  const module = resolve(path);
  return entryOf(loaded, module, () => load(module));
}
