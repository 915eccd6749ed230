import { z } from "zod";
import { InputError, messageOf } from "./errors.ts";
import { parseStored } from "./formats.ts";
import { readText } from "./jsonl.ts";

/** With `merge`, a `<<` key takes in the entries of another mapping. */
export async function parseYaml(place: string, text: string, options?: { merge: boolean }): Promise<unknown> {
  const { parse } = await import("yaml");
  try {
    return parse(text, options);
  } catch (error) {
    throw new InputError(`${place}: ${messageOf(error).split("\n")[0].replace(/:$/, "")}`);
  }
}

export async function readYaml(path: string): Promise<unknown> {
  return parseStored({ place: path, value: await parseYaml(path, await readText(path)) }, z.unknown());
}
