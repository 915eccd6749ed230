/** A world as data, with its code as text: what a model writes, and a user reviews. */

import { z } from "zod";
import { LANGUAGES } from "../declaration.ts";
import { twice } from "../english.ts";

const pair = <Text extends z.ZodType>(text: Text) => z.union([text, z.strictObject({ en: text, zh: text })]);
const line = z
  .string()
  .trim()
  .min(1)
  .max(2000)
  .regex(/^\P{Cc}*$/u, "expected one line");
const words = pair(line);
// Each slot is a group in a regular expression, and a repeated {event} would make it slow.
const phrasing = line
  .max(300)
  .refine((text) => text.split("{event}").length <= 2 && text.split("{").length <= 9, "it has too many slots");
const phrasings = pair(z.array(phrasing).min(1).max(20));
const id = z
  .string()
  .regex(/^[a-z][A-Za-z0-9]{0,30}$/, "expected a name such as onHand")
  .refine((name) => !["memory", "random", "n", "constructor"].includes(name), "that name is taken");
const number = z.int().min(-1e6).max(1e6);
const span = z.tuple([number, number]).refine(([min, max]) => min <= max, "expected [least, most]");
const cast = z.int().min(1).max(40);
const code = z.string().min(1).max(10_000);

const few = <Value extends z.ZodType>(value: Value, most: number) =>
  z
    .record(id, value)
    .refine(
      (record) => Object.keys(record).length >= 1 && Object.keys(record).length <= most,
      `expected 1 to ${most} entries`,
    );

export const MOST_FIELDS = 6;
export const MOST_VARIABLES = 16;

export const simulatorSchema = z.strictObject({
  theme: line,
  summary: line,
  setting: words,
  timeUnit: words.optional(),
  entities: few(
    z.strictObject({
      noun: z.array(line).min(2).max(3),
      names: words,
      count: z.union([z.literal("all"), z.tuple([cast, cast, cast, cast, cast])]).optional(),
    }),
    8,
  ),
  variables: few(
    z.strictObject({
      of: id,
      holds: id.optional(),
      label: words,
      start: z.union([number, span]),
      constant: z.boolean().optional(),
      ordinal: z.boolean().optional(),
    }),
    MOST_VARIABLES,
  ),
  open: code.optional(),
  derive: code.optional(),
  invariant: code,
  events: z
    .array(
      z.strictObject({
        name: words,
        weight: z.number().positive().max(100).optional(),
        fields: few(
          z.strictObject({ is: z.union([id, span]), label: words, ordinal: z.boolean().optional() }),
          MOST_FIELDS,
        ),
        rule: words,
        allowed: code.optional(),
        apply: code,
        say: phrasings,
      }),
    )
    .min(1)
    .max(16),
  voids: phrasings,
  noise: phrasings,
});

export const worldFileSchema = z.strictObject({
  format: z.int().min(1),
  kind: z.literal("world"),
  name: z.string().regex(/^[a-z0-9][a-z0-9-]{0,60}$/, "use small letters, digits and -"),
  writtenBy: z.string().optional(),
  languages: z
    .array(z.enum(LANGUAGES))
    .refine((list) => list.includes("en"), 'expected "en" among them')
    .default(["en"]),
  ...simulatorSchema.shape,
});

export type WorldFile = z.infer<typeof worldFileSchema>;

export const inBoth = <Text extends string | string[]>(text: Text | { en: Text; zh: Text }): { en: Text; zh: Text } =>
  typeof text === "string" || Array.isArray(text) ? twice(text as Text) : text;
