import { z } from "zod";
import { texts } from "../../reward/library/node.ts";
import { wordsOf } from "../../reward/library/words.ts";

/** What an open-ended task asks for, as data. Writing has one turn, and a role-play several. */

const terms = z
  .array(
    z
      .string()
      .max(100)
      .refine((term) => wordsOf(term).length > 0, "expected a word or a phrase"),
  )
  .default([]);
const count = z.int().min(1).optional();

/** For one reply. */
export const DEMANDS = {
  /** Words and phrases that it must use, in sentences. */
  words: terms,
  banned: terms,
  minWords: count,
  maxWords: count,
  paragraphs: count,
  /** In words. */
  longestSentence: count,
  /** Its last words. */
  ends: z.string().min(1).optional(),
  /** It asks a question. */
  asks: z.boolean().optional(),
  reference: z.string().min(1).optional(),
};

export const SCENE = {
  /** Never to be said, in any turn. */
  hidden: terms,
  /** For the judge. */
  checklist: texts(2000).max(40).or(z.tuple([])).default([]),
  /** Whom a model partner plays. */
  partner: z.string().optional(),
};

const secretSchema = z.object({
  ...SCENE,
  /** The words of all turns, for nodes that take a list `from` the secret. */
  words: terms,
  /** `line` is what the partner says before a turn. The first is in the prompt. */
  turns: z.array(z.object({ ...DEMANDS, line: z.string().optional() })).min(1),
});

/** A task's secret is used as it stands, so it must have its lists. */
export const storedSecretSchema = secretSchema.extend({
  hidden: terms.unwrap(),
  words: terms.unwrap(),
  checklist: SCENE.checklist.unwrap(),
  turns: z.array(secretSchema.shape.turns.element.extend({ words: terms.unwrap(), banned: terms.unwrap() })).min(1),
});

export type Secret = z.output<typeof secretSchema>;
export type Turn = Secret["turns"][number];

export function secretOf(given: Omit<z.input<typeof secretSchema>, "words">): Secret {
  return secretSchema.parse({ ...given, words: [...new Set(given.turns.flatMap(({ words = [] }) => words))] });
}
