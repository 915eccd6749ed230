/** Environments that a model wrote. They are data, whose code runs only in the sandbox, so a task can carry its own. */

import type { Environment } from "../core/environment.ts";
import { InputError } from "../core/errors.ts";
import { parseStored } from "../core/formats.ts";
import { shortHash } from "../core/hash.ts";
import { Memo } from "../core/memo.ts";

const loaded = new Memo<Environment>(256);

export const isWrittenPath = (spec: string): boolean => /\.ya?ml$/i.test(spec);

export function writtenEnvironment(place: string, value: unknown): Promise<Environment> {
  return loaded.get(shortHash(JSON.stringify(value) ?? "", 24), async () => {
    const { kind } = Object(value) as { kind?: unknown };
    if (kind === "world") {
      const [{ worldFileSchema }, { worldEnvironment }] = await Promise.all([
        import("./history/written/file.ts"),
        import("./history/written/index.ts"),
      ]);
      return worldEnvironment(parseStored({ place, value }, worldFileSchema));
    }
    if (kind !== "skin") throw new InputError(`${place} is no world or skin; "gymsmith synth" writes those`);
    const [{ skinFileSchema }, { skinEnvironment }] = await Promise.all([
      import("./mechanism/written/file.ts"),
      import("./mechanism/written/index.ts"),
    ]);
    return skinEnvironment(parseStored({ place, value }, skinFileSchema));
  });
}
