import { z } from "zod";
import type { Draw, OptionSpec, TaskContent } from "../../core/environment.ts";
import { InputError } from "../../core/errors.ts";
import { messageSchema, parseStored } from "../../core/formats.ts";
import { type Entry, readJsonLines, readLines, textOf } from "../../core/jsonl.ts";
import type { Message } from "../../core/messages.ts";
import type { Split } from "../../core/task.ts";
import { whileUnchanged } from "../file-memo.ts";
import { DEMANDS, SCENE, type Secret, secretOf } from "./demands.ts";

/** A user's own prompts. Strict, since a misspelt constraint that is ignored would change a reward without a word. */

export const PROMPTS_OPTION = {
  prompts: { type: "file", summary: "your own prompts, as JSON Lines; for writing also as .txt, one a line" },
} satisfies Record<string, OptionSpec>;

const text = z.string().trim().min(1);
const common = {
  format: z.int().optional(),
  id: z.unknown().optional(),
  system: text.optional(),
  split: z.enum(["train", "eval"]).default("train"),
  tags: z.record(z.string(), z.string()).optional(),
  ...SCENE,
};
const RANGE = [
  ({ minWords = 1, maxWords = minWords }: { minWords?: number; maxWords?: number }) => minWords <= maxWords,
  '"minWords" must not be above "maxWords"',
] as const;
/** Text alone stands for an object with that one field. */
const orText = <Schema extends z.ZodType>(field: string, schema: Schema) =>
  z.preprocess((given) => (typeof given === "string" ? { [field]: given } : given), schema);
const asked = (content: string): Message[] => [{ role: "user", content }];

const SCHEMAS = {
  writing: orText(
    "prompt",
    z
      .strictObject({
        prompt: z.union([text.transform(asked), z.array(messageSchema).min(1)], {
          error: "expected text, or a list of messages",
        }),
        ...DEMANDS,
        ...common,
      })
      .refine(...RANGE),
  ).transform((given) => ({ ...given, turns: [given] })),
  roleplay: z
    .strictObject({
      turns: z
        .array(orText("line", z.strictObject({ line: text, ...DEMANDS }).refine(...RANGE)))
        .min(1)
        .max(100),
      ...common,
    })
    .transform((given) => ({ ...given, prompt: asked(given.turns[0].line) })),
};

type Form = keyof typeof SCHEMAS;

const isText = (path: string): boolean => /\.txt$/i.test(path);

async function* entriesOf(path: string): AsyncGenerator<Entry> {
  if (!isText(path)) return yield* readJsonLines(path);
  for await (const line of readLines(path)) {
    for (const value of textOf(line).split("\r")) if (value.trim() !== "") yield { place: line.place, value };
  }
}

const readerOf = (form: Form) =>
  whileUnchanged(async (path) => {
    if (form === "roleplay" && isText(path))
      throw new InputError(`${path}: a role-play has several turns; give JSON Lines, with {"turns": [...]} a line`);
    const bySplit: Record<Split, TaskContent<Secret>[]> = { train: [], eval: [] };
    for await (const entry of entriesOf(path)) {
      const { system, prompt, split, tags, ...scene } = parseStored<z.output<(typeof SCHEMAS)[Form]>>(
        entry,
        SCHEMAS[form],
      );
      const card: Message[] = system === undefined ? [] : [{ role: "system", content: system }];
      const checklist = scene.checklist.length > 0 ? scene.checklist : ["It does all that the brief asks for."];
      bySplit[split].push({ prompt: [...card, ...prompt], tags, secret: secretOf({ ...scene, checklist }) });
    }
    return bySplit;
  });

const READERS = { writing: readerOf("writing"), roleplay: readerOf("roleplay") };

/** The prompts of the split are dealt out in turn, so a count of as many has each once. */
export async function ownPrompt({ options, split, turn }: Draw, form: Form): Promise<TaskContent<Secret>> {
  const path = String(options.prompts);
  const prompts = (await READERS[form](path))[split];
  if (prompts.length > 0) return structuredClone(prompts[turn % prompts.length]);
  throw new InputError(
    `${path} holds no prompts for the ${split} split; a prompt is in "train" unless it has "split": "eval"`,
  );
}
