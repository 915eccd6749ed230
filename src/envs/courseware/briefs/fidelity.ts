import { mean } from "../../../core/lists.ts";
import type { Measurement } from "../../../core/reward.ts";
import { numbersIn } from "../numbers.ts";
import type { Brief } from "./brief.ts";

/** Whether what can be read is what the brief asked for, and in its language. */

export const termsOf = ({ title, variables, quantities }: Brief): string[] => [
  title,
  ...[...variables, ...quantities].map(({ label }) => label),
];

const folded = (text: string): string => text.toLowerCase().replace(/[\s\p{Pd}]+/gu, "");

/** Terms times figures, so that a lesson on the same topic with other figures earns as little as one on another. */
export function measureCoverage(brief: Brief, text: string, charted?: number[]): Measurement {
  const [haystack, shown] = [folded(text), numbersIn(text).map(({ value }) => value)];
  const terms = termsOf(brief);
  const values = brief.figures.map(({ value }) => value);
  const lacking = (among: number[]): number[] =>
    values.filter((value) => !among.some((other) => Math.abs(other - value) < 0.005));
  const [unsaid, unshown, undrawn] = [
    terms.filter((term) => !haystack.includes(folded(term))),
    lacking(shown),
    charted && lacking(charted),
  ];
  const figures = mean([unshown, ...(undrawn ? [undrawn] : [])].map(({ length }) => 1 - length / values.length));
  const value = (1 - unsaid.length / terms.length) * figures;
  const reasons = [
    unsaid.length + unshown.length > 0 && `not readable: ${[...unsaid, ...unshown].join(", ")}`,
    undrawn?.length && `not in a chart: ${undrawn.join(", ")}`,
  ];
  return value === 1 ? { value } : { value, cause: "off-brief", reason: reasons.filter(Boolean).join("; ") };
}

/** A Chinese word has about two characters. */
const HAN_A_WORD = 2;
/** Names and loan words. */
const FOREIGN_ALLOWED = 0.1;
const FOREIGN_FATAL = 0.6;

/** Symbols, units and the names in the brief's formulas belong to no language. */
export function measureLanguage(brief: Brief, shown: string): Measurement {
  const { lang, variables, quantities } = brief;
  // A required term counts once: it was copied, however often it is shown.
  const once = (rest: string, term: string): string =>
    rest.includes(term) ? `${rest.replaceAll(term, " ")} ${term}` : rest;
  const text = termsOf(brief).reduce(once, shown);
  const neutral = new Set([...variables, ...quantities].map(({ name }) => name).concat("sqrt", "math", "webgl"));
  const count = (pattern: RegExp): number =>
    (text.match(pattern) ?? []).filter((word) => lang === "en" || !neutral.has(word.toLowerCase())).length;
  const han = count(/\p{sc=Han}/gu) / HAN_A_WORD;
  const latin = count(lang === "en" ? /\p{sc=Latin}{2,}/gu : /\p{sc=Latin}{4,}/gu);
  const other = count(/(?:(?![\p{sc=Latin}\p{sc=Han}\p{sc=Greek}\p{sc=Common}])\p{L}){2,}/gu);
  const foreign = 1 - (lang === "en" ? latin : han) / (han + latin + other || 1);
  const value = Math.min(1, Math.max(0, (FOREIGN_FATAL - foreign) / (FOREIGN_FATAL - FOREIGN_ALLOWED)));
  return value === 1
    ? { value }
    : { value, cause: "wrong-language", reason: `${Math.round(100 * foreign)}% of the words are in another script` };
}
