import { z } from "zod";
import type { Environment } from "../../core/environment.ts";
import { parseAt } from "../../core/schema.ts";
import { withExhibits } from "../exhibits.ts";
import { type EnglishWorld, inEnglish } from "./english.ts";
import { historyEnvironment } from "./environment.ts";

export { NONE } from "./declaration.ts";

export type HistoryDefinition<
  Kind extends string = string,
  Variable extends string = string,
  Memory = unknown,
> = EnglishWorld<Kind, Variable, Memory> & Pick<Environment, "exhibits">;

const text = z.string().min(1);
const texts = z.array(text).min(1);
const range = z.tuple([z.int(), z.int()]).refine(([min, max]) => min <= max, "must be [least, most]");
const event = z.object({
  name: text,
  fields: z.record(z.string(), z.object({ is: z.union([text, range]), label: text })),
  rule: text,
  apply: z.function(),
  say: texts,
});

/** A module is run without its types being checked. */
const definitionSchema = z.object({
  name: text,
  theme: text,
  summary: text,
  setting: text,
  entities: z.record(z.string(), z.object({ noun: z.tuple([text, text]), names: text })),
  variables: z.record(z.string(), z.object({ of: text, label: text, start: z.union([z.int(), range]) })),
  invariant: z.function(),
  events: z.function(),
  voids: texts,
  noise: texts,
});

/** A user's own world, in English, as the environment `history/NAME`. */
export function defineHistory<Kind extends string, Variable extends string, Memory = undefined>(
  definition: HistoryDefinition<Kind, Variable, Memory>,
): Environment {
  parseAt("the world", definitionSchema, definition);
  const events = definition.events((declared) => declared as never);
  parseAt("the world", z.object({ events: z.array(event).min(1) }), { events });
  return withExhibits(historyEnvironment(inEnglish(definition)), definition.exhibits);
}
