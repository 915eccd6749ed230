import { z } from "zod";
import type { Draw, OptionSpec } from "../../../core/environment.ts";
import { RejectedDraw } from "../../../core/errors.ts";
import { digest } from "../../../core/hash.ts";
import type { Rng } from "../../../core/rng.ts";
import { SUBJECTS, type Variable } from "./subjects.ts";

const LANGUAGES = ["en", "zh"] as const;
const FORMS = ["short", "long"] as const;

const named = { name: z.string().regex(/^[a-z]\w*$/i), label: z.string().min(1), unit: z.string() };
const slider = z.object({ ...named, min: z.number(), max: z.number(), step: z.number().positive(), value: z.number() });

/** The data of a lesson. The prompt says all of it. */
export const briefSchema = z.object({
  lang: z.enum(LANGUAGES),
  title: z.string().min(1),
  idea: z.string(),
  latex: z.string(),
  variables: z.tuple([slider, slider]),
  quantities: z.array(z.object({ ...named, formula: z.string() })).min(1),
  /** The first quantity, at values of the first variable, with the second at its default. */
  figures: z.array(z.object({ at: z.number(), value: z.number() })).min(2),
});

export type Brief = z.infer<typeof briefSchema>;
export type Slider = Brief["variables"][number];
export type Language = Brief["lang"];
export type Form = (typeof FORMS)[number];

export const BRIEF_OPTIONS: Record<string, OptionSpec> = {
  lang: { type: "choices", choices: LANGUAGES, summary: "the languages of the briefs (default: both)" },
  form: { type: "choices", choices: FORMS, summary: "a few lines, or a full specification (default: both)" },
  field: { type: "choices", choices: [...new Set(SUBJECTS.map(({ field }) => field))], summary: "the fields of study" },
};

/** The value of a slider that is `share` of the way along it. */
export const notch = ({ min, max, step }: Omit<Slider, "value">, share: number): number =>
  +(min + step * Math.round((share * (max - min)) / step)).toFixed(4);

export const withUnit = ({ label, unit }: { label: string; unit: string }): string =>
  unit ? `${label} (${unit})` : label;

function drawSlider({ name, label, unit, range: [min, max, step] }: Variable, words: number, rng: Rng): Slider {
  const whole = { name, label: label[words], unit, min, max, step };
  const part = { ...whole, min: notch(whole, 0.2 * rng.float()), max: notch(whole, 1 - 0.2 * rng.float()) };
  return { ...part, value: notch(part, 0.2 + 0.6 * rng.float()) };
}

export function drawBrief({ rng, level, split, options }: Draw): { brief: Brief; form: Form; field: string } {
  const choose = <T>(key: string, all: readonly T[]): T => rng.fork(key).pick((options[key] as T[] | undefined) ?? all);
  const fields = options.field as string[] | undefined;
  const subject = rng.pick(SUBJECTS.filter(({ field }) => fields?.includes(field) ?? true));
  const lang = choose("lang", LANGUAGES);
  const words = LANGUAGES.indexOf(lang);
  const [first, second] = subject.variables.map((variable) => drawSlider(variable, words, rng));
  // Sliders are dealt to one split or the other, so that no brief is in both.
  const isEval =
    digest([subject.latex, ...[first, second].map(({ min, max, value }) => [min, max, value])])[0] % 4 === 0;
  if (isEval !== (split === "eval")) throw new RejectedDraw("it belongs to the other split");
  const count = 2 + level;
  const figures = Array.from({ length: count }, (_, index) => {
    const at = notch(first, (index + rng.float()) / count);
    return { at, value: +subject.quantities[0].compute(at, second.value).toFixed(2) };
  });
  if (new Set(figures.map(({ value }) => value)).size < count) throw new RejectedDraw("two figures are alike");
  const brief: Brief = {
    lang,
    title: subject.title[words],
    idea: subject.idea[words],
    latex: subject.latex,
    variables: [first, second],
    quantities: subject.quantities.map(({ name, label, unit, formula }) => ({
      name,
      label: label[words],
      unit,
      formula,
    })),
    figures,
  };
  return { brief, form: choose("form", FORMS), field: subject.field };
}
