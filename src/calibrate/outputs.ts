import { z } from "zod";
import { findJson, parseNumber, withoutReasoning } from "../core/answer.ts";
import { InputError, unknownChoice } from "../core/errors.ts";
import { parseStored } from "../core/formats.ts";
import { entryOf } from "../core/lists.ts";
import { entriesOf, type Source } from "../rollout/task-set.ts";
import { gradeSchema, type Items, idSchema, nameOf } from "./items.ts";

/** What a judge said, be it asked here or elsewhere. */

export type Winner = "A" | "B" | "tie";

/** One verdict. It has `grade`, `grades` or `winner`, or else the `error` that kept it from being given. */
export interface Output {
  id: string;
  grade?: number;
  /** Of a pair's replies, each graded alone. */
  grades?: [number, number];
  /** "A" is the reply that was shown first. */
  winner?: Winner;
  /** The pair was shown the other way round. */
  swapped?: boolean;
  error?: string;
}

export type Scale = [lowest: number, highest: number];

/** The verdicts of one judge with one prompt. Further verdicts on an item are its repeats. */
export interface Column {
  name: string;
  scale?: Scale;
  outputs: Output[];
}

const winnerSchema = z
  .string()
  .transform((text) =>
    text
      .trim()
      .replace(/^[ab]$/i, (letter) => letter.toUpperCase())
      .replace(/^tie$/i, "tie"),
  )
  .pipe(z.enum(["A", "B", "tie"]));

export const scaleSchema = z
  .tuple([z.number(), z.number()])
  .refine(([low, high]) => low < high, "the lowest grade must come first");

const lineSchema = z.object({
  id: idSchema,
  judge: z.string().min(1).nullish(),
  scale: scaleSchema.nullish(),
  grade: gradeSchema.nullish(),
  grades: z.tuple([gradeSchema, gradeSchema]).nullish(),
  winner: winnerSchema.nullish(),
  swapped: z.boolean().nullish(),
  output: z.string().nullish(),
  error: z.string().nullish(),
});

export const winnerOf = (placeOfA: number, placeOfB: number): Winner =>
  placeOfA === placeOfB ? "tie" : placeOfA < placeOfB ? "A" : "B";

const LABEL = "(?:grade|score|rating|winner|verdict|[评得]分)[*_ \\t]{0,6}[:：][*_ \\t]{0,6}";
/** A range or a choice, as in "3-4" or "A or B", is no verdict. */
const MARKED = new RegExp(
  `\\[\\[ ?([^\\[\\]]{1,12}?) ?\\]\\]|${LABEL}(-?\\d{1,9}(?:[.,]\\d{1,9})?(?: ?(?:[-–]|or|to) ?\\d)?|(?:[AB]|[Tt]ie)(?: or [AB])?(?![ ]?\\w))`,
  "gi",
);

/** The verdict in a judge's own words: JSON, the last "[[4]]" or "Score: 4", or the value alone. */
export function readOutput(output: string, kind: Items["kind"]): Pick<Output, "grade" | "winner" | "error"> {
  const text = withoutReasoning(output).trim();
  const { grade, score, rating, winner, A, B } = Object(findJson(output)) as Record<string, unknown>;
  const [, boxed, labelled] = [...text.matchAll(MARKED)].at(-1) ?? [];
  const said = boxed ?? labelled ?? text;
  if (kind === "pairs" && typeof A === "number" && typeof B === "number") return { winner: winnerOf(A, B) };
  // "[[C]]" is the usual way to mark a tie.
  const found =
    kind === "pairs"
      ? { winner: winnerSchema.safeParse(winner ?? (boxed === "C" ? "tie" : said)).data }
      : { grade: gradeSchema.safeParse(grade ?? score ?? rating ?? parseNumber(said)).data };
  return Object.values(found)[0] === undefined ? { error: "the output holds no verdict" } : found;
}

/** A column for each value of "judge". */
export async function readOutputs(source: Source<unknown>, { kind, items }: Items, given?: Scale): Promise<Column[]> {
  const ids = new Set(items.map(({ id }) => id));
  const columns = new Map<string, Column>();
  for await (const entry of entriesOf(source, "output")) {
    const { id, judge, scale, output, error, swapped, ...stated } = parseStored(entry, lineSchema);
    const fail = (problem: string): never => {
      throw new InputError(`${entry.place}: ${problem}`);
    };
    if (!ids.has(id)) fail(unknownChoice("item", id, ids));
    const fields = kind === "graded" ? (["grade"] as const) : (["winner", "grades"] as const);
    if ([output, error, ...fields.map((field) => stated[field])].every((value) => value === undefined))
      fail(`needs ${fields.map((field) => `"${field}"`).join(", ")} or "output" (the judge's text)`);
    const field = fields.find((each) => (stated[each] ?? undefined) !== undefined);
    const read = output ? readOutput(output, kind) : { error: error || "no verdict was stored" };
    const verdict: Output = { id, ...(swapped && { swapped }), ...(field ? { [field]: stated[field] } : read) };
    const name = judge ?? nameOf(source, "outputs");
    const column = entryOf(columns, name, () => ({ name, scale: given ?? scale ?? undefined, outputs: [] }));
    const [low, high] = column.scale ?? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
    const outside = gradesIn(verdict).find((grade) => grade < low || grade > high);
    if (outside !== undefined && field) fail(`the grade ${outside} is outside the scale of ${low} to ${high}`);
    column.outputs.push(outside === undefined ? verdict : { id, error: `the grade ${outside} is outside the scale` });
  }
  if (columns.size === 0) throw new InputError(`${nameOf(source, "the list")} holds no outputs`);
  return [...columns.values()];
}

export const gradesIn = ({ grade, grades }: Output): number[] => grades ?? (grade === undefined ? [] : [grade]);
