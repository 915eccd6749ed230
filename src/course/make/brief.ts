import { existsSync, statSync } from "node:fs";
import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import { isJsonObject } from "../../core/json.ts";
import { readText } from "../../core/jsonl.ts";
import { parseAt } from "../../core/schema.ts";
import { readYaml } from "../../core/yaml.ts";
import { PAGE_KINDS, type PageKind } from "../../envs/courseware/briefs/prompts.ts";
import { checksSchema } from "../../envs/courseware/page/check-schema.ts";

/** What a user asks for: one scene, or a lesson of several. */

export type Kind = "slide" | PageKind;
export const KINDS = ["slide", ...Object.keys(PAGE_KINDS)] as Kind[];

// YAML reads a year or a "yes" as no string.
const text = z
  .union([z.string(), z.number(), z.boolean()], "must be text")
  .transform((value) => String(value).trim())
  .pipe(z.string().min(1, "is empty").max(100_000));
const texts = z.array(text).default([]);
const colour = z
  .string('must be a colour in quotes, such as "#1d4ed8"')
  .regex(/^#[\da-f]{6}$/i, 'must be a colour such as "#1d4ed8"')
  .toLowerCase();

const themeSchema = z.strictObject({
  background: colour.default("#f8fafc"),
  text: colour.default("#0f172a"),
  accent: colour.default("#1d4ed8"),
});

/** A lesson passes these on to its scenes. */
const shared = { format: z.int().optional(), audience: text.optional(), language: text.optional() };

const briefSchema = z
  .strictObject({
    ...shared,
    kind: z.enum(KINDS).default("slide"),
    topic: text.optional(),
    intent: text.optional(),
    points: texts,
    variables: texts,
    show: texts,
    spec: text.optional(),
    checks: checksSchema.optional(),
    theme: themeSchema.optional(),
  })
  .refine(({ topic, spec }) => topic ?? spec, 'needs a "topic" or a "spec"')
  .refine(({ kind, checks }) => kind !== "slide" || !checks, '"checks" are for pages; give a "kind" of page');

const lessonSchema = z.strictObject({
  ...shared,
  title: text,
  theme: z.preprocess((theme) => (theme === false ? undefined : theme), themeSchema.optional()).prefault({}),
  scenes: z.array(z.unknown()).min(1).max(200),
});

export type Theme = z.output<typeof themeSchema>;
export type Brief = z.output<typeof briefSchema>;
export type BriefInput = z.input<typeof briefSchema>;
export type LessonInput = Omit<z.input<typeof lessonSchema>, "scenes" | "theme"> & {
  theme?: Partial<Theme> | false;
  scenes: BriefInput[];
};

export interface Lesson {
  title: string;
  language?: string;
  theme?: Theme;
  scenes: Brief[];
}

/** A specification goes by its first line. */
export const titleOf = ({ topic, spec = "" }: Brief): string =>
  topic ?? [...spec.split(/[\r\n]/)[0].replace(/^#+\s*/, "")].slice(0, 60).join("");

/** What must be readable. Without the title, a fine page on another topic would pass. */
export const requiredTexts = ({ topic, show }: Brief): string[] => (topic ? [topic, ...show] : show);

/** A word may happen to name a folder, such as a lesson's. */
const namesFile = (source: string): boolean =>
  /^[^\n]*\.(?:ya?ml|json|md|txt)$/i.test(source) ||
  (/^\S+$/.test(source) && existsSync(source) && (source.includes("/") || !statSync(source).isDirectory()));

async function contentOf(source: string): Promise<unknown> {
  if (!namesFile(source)) return { spec: source };
  return /\.(?:ya?ml|json)$/i.test(source) ? readYaml(source) : { spec: await readText(source) };
}

/** `source` is a file's path, the brief's own words, or its fields. In a lesson, `kind` is for scenes that name none. */
export async function readBrief(source: string | BriefInput | LessonInput, kind?: Kind): Promise<Brief | Lesson> {
  const content = typeof source === "string" ? await contentOf(source) : source;
  const place = typeof source === "string" && namesFile(source) ? source : "the brief";
  if (!isJsonObject(content)) throw new InputError(`${place}: must have fields, such as "topic: Pendulums"`);
  if (!("scenes" in content)) return parseAt(place, briefSchema, { ...content, ...(kind && { kind }) });
  const { title, audience, language, theme, scenes } = parseAt(place, lessonSchema, content);
  const sceneOf = (scene: unknown, index: number): Brief => {
    const fields = isJsonObject(scene) ? scene : { topic: scene };
    if (fields.theme) throw new InputError(`${place}: scene ${index + 1}: a lesson has one theme; give it at the top`);
    return parseAt(`${place}: scene ${index + 1}`, briefSchema, { kind, audience, language, ...fields, theme });
  };
  return { title, language, theme, scenes: scenes.map(sceneOf) };
}
