import { z } from "zod";
import type { Draw, OptionSpec } from "../../../core/environment.ts";
import { RejectedDraw } from "../../../core/errors.ts";
import { range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { HELD_OUT } from "./held-out.ts";
import { LAWS, type Variable } from "./laws.ts";
import { inLanguage, LANGUAGES, type Language } from "./words.ts";

const FORMS = ["short", "long"] as const;

const named = { name: z.string().regex(/^[a-z]\w*$/i), label: z.string().min(1), unit: z.string() };
const slider = z.object({ ...named, min: z.number(), max: z.number(), step: z.number().positive(), value: z.number() });

/** What every lesson has. */
export const lessonSchema = z.object({
  lang: z.enum(LANGUAGES),
  level: z.int().min(1),
  title: z.string().min(1),
  idea: z.string().min(1),
});

/** A lesson on a law. The prompt says all of it, but for figures that are to be worked out. */
export const briefSchema = lessonSchema.extend({
  latex: z.string(),
  variables: z.tuple([slider, slider]),
  quantities: z.array(z.object({ ...named, formula: z.string() })).min(1),
  /** The first quantity, at values of the first variable, with the second at its default. */
  figures: z.array(z.object({ at: z.number(), value: z.number() })).min(2),
});

export type Lesson = z.infer<typeof lessonSchema>;
export type Brief = z.infer<typeof briefSchema>;
export type Slider = Brief["variables"][number];
export type Form = (typeof FORMS)[number];

export const BRIEF_OPTIONS: Record<string, OptionSpec> = {
  lang: { type: "choices", choices: LANGUAGES, summary: "the languages of the briefs (default: both)" },
  form: { type: "choices", choices: FORMS, summary: "a few lines, or a full specification (default: both)" },
  field: { type: "choices", choices: [...new Set(LAWS.map(({ field }) => field))], summary: "the fields of study" },
};

/** How many figures, events, stages or terms a lesson has. */
export const factCount = (level: number): number => 2 + level;

/** At the top level, figures are worked out from the law, and events are put in order. */
export const isWorkedOut = ({ level }: Lesson): boolean => level >= 3;

/** The value of a slider that is `share` of the way along it. */
export const notch = ({ min, max, step }: Pick<Slider, "min" | "max" | "step">, share: number): number =>
  +(min + step * Math.round((share * (max - min)) / step)).toFixed(4);

export const withUnit = ({ label, unit }: { label: string; unit: string }): string =>
  unit ? `${label} (${unit})` : label;

/** A quantity's formula as a teacher would write it, with labels in place of names. */
export function inPlainSigns({ variables }: Brief, formula: string): string {
  const signs = new Map([
    ["PI", "π"],
    ["sqrt", "√"],
    ["log2", "log₂"],
    [" ** ", "^"],
    ["*", "×"],
    ["-", "−"],
  ]);
  for (const { name, label } of variables) signs.set(name, label);
  return formula.replace(/[a-z]\w*| \*\* |[*-]/gi, (token) => signs.get(token) ?? token);
}

export function drawManner({ rng, options }: Draw): { lang: Language; form: Form } {
  const choose = <T>(key: string, all: readonly T[]): T => rng.fork(key).pick((options[key] as T[] | undefined) ?? all);
  return { lang: choose("lang", LANGUAGES), form: choose("form", FORMS) };
}

export const inFields = <T extends { field: string }>({ options }: Draw, all: T[]): T[] =>
  all.filter(({ field }) => (options.field as string[] | undefined)?.includes(field) ?? true);

function drawSlider([name, label, unit, min, max, step]: Variable, lang: Language, rng: Rng): Slider {
  const whole = { name, label: inLanguage(lang, label), unit, min, max, step };
  const part = { ...whole, min: notch(whole, 0.2 * rng.float()), max: notch(whole, 1 - 0.2 * rng.float()) };
  return { ...part, value: notch(part, 0.2 + 0.6 * rng.float()) };
}

export function drawBrief(draw: Draw): { brief: Brief; form: Form; field: string } {
  const { rng, level } = draw;
  const { lang, form } = drawManner(draw);
  const law = rng.pick(inFields(draw, draw.split === "eval" ? HELD_OUT.law : LAWS));
  const [first, second] = law.variables.map((variable) => drawSlider(variable, lang, rng));
  const quantities = law.quantities.map(([name, label, unit, formula]) => ({
    name,
    label: inLanguage(lang, label),
    unit,
    formula,
  }));
  // The formula is this program's own text. One from a task file runs in the sandbox.
  const compute = new Function(first.name, second.name, `with (Math) return ${quantities[0].formula}`);
  const count = factCount(level);
  const figures = range(count).map((index) => {
    const at = notch(first, (index + rng.float()) / count);
    return { at, value: +compute(at, second.value).toFixed(2) + 0 };
  });
  const isNear = ({ value }: { value: number }, index: number): boolean =>
    index > 0 && Math.abs(value - figures[index - 1].value) <= 0.02 * (Math.abs(value) + 1);
  if (figures.some(isNear)) throw new RejectedDraw("two figures are alike");
  const [title, idea] = [law.title, law.idea].map((words) => inLanguage(lang, words));
  const brief: Brief = { lang, level, title, idea, latex: law.latex, variables: [first, second], quantities, figures };
  return { brief, form, field: law.field };
}
