/** What the generators and the solutions of the built-in tasks share. */

import { range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { type BuiltIn, python } from "./define.ts";

export type Row = (string | number)[];
export type Drawn = ReturnType<BuiltIn["draw"]>;

export const linesOf = (lines: readonly string[]): string => `${lines.join("\n")}\n`;
/** For cells that need no quotes. */
export const csvOf = (header: string, rows: readonly Row[]): string => linesOf([header, ...rows.map(String)]);
export const jsonOf = (value: unknown): string => `${JSON.stringify(value, null, 1)}\n`;

/** Day 1 is 1 March 2026. */
export const dateOf = (day: number): string => new Date(Date.UTC(2026, 2, day)).toISOString().slice(0, 10);
export const hexOf = (rng: Rng, length: number): string =>
  range(length)
    .map(() => rng.pick("0123456789abcdef"))
    .join("");

/** By code point, as Python sorts: `localeCompare` differs between machines. */
export const ascending = <T extends string | number | bigint>(a: T, b: T): number => Number(a > b) - Number(a < b);

/** Each kind once, so that every rule of a skill matters in every draw, and `more` at random. */
export const casesOf = <T>(rng: Rng, kinds: readonly T[], more: number): T[] =>
  rng.shuffle([...kinds, ...range(more).map(() => rng.pick(kinds))]);

/**
 * Two scripts from one source in Python, where `rule("name")` guards what only the skill says. The solution follows
 * every such rule, and the unskilled attempt none.
 */
export function scriptsOf(source: string): Pick<BuiltIn, "solution" | "unskilled"> {
  const script = (follows: string): string => python(`rule = lambda name: ${follows}\n${source}`);
  return { solution: script("True"), unskilled: script("False") };
}
