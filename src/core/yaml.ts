import { z } from "zod";
import { InputError, messageOf } from "./errors.ts";
import { parseStored } from "./formats.ts";
import { readText } from "./jsonl.ts";

export async function readYaml(path: string): Promise<unknown> {
  const { parse } = await import("yaml");
  const text = await readText(path);
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    throw new InputError(`${path}: ${messageOf(error).split("\n")[0].replace(/:$/, "")}`);
  }
  return parseStored({ place: path, value }, z.unknown());
}
