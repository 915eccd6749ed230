import { range } from "../../../core/lists.ts";
import type { Measurement } from "../../../core/reward.ts";
import { percent } from "../../../core/text.ts";
import { numbersIn } from "../numbers.ts";
import { type Brief, isWorkedOut, type Lesson } from "./brief.ts";

/** Whether what can be read is what the brief asked for, and in its language. */

export const termsOf = ({ title, variables, quantities }: Brief): string[] => [
  title,
  ...[...variables, ...quantities].map(({ label }) => label),
];

/** From the second level on, a page must quote the lesson's key sentence. */
export const quotesIdea = ({ level }: Lesson): boolean => level >= 2;

/** Letters and digits alone, so that case, spacing, line breaks and punctuation make no difference. */
export const folded = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");

/** A figure that was given must be exact. One that is worked out must be right to about three digits. */
export const isFigure = (brief: Brief, wanted: number, shown: number): boolean =>
  Math.abs(shown - wanted) <= (isWorkedOut(brief) ? Math.max(0.011, 0.005 * Math.abs(wanted)) : 0.001);

/**
 * The figures that are not paired with their settings. In a list, or a table that runs either way, each stands the same
 * count of numbers away from its setting.
 */
export function figuresLacking(brief: Brief, text: string): Brief["figures"] {
  const shown = numbersIn(text).map(({ value }) => value);
  const reach = 2 * brief.figures.length + 2;
  const lackingAt = (offset: number): Brief["figures"] =>
    brief.figures.filter(
      ({ at, value }) => !shown.some((each, index) => each === at && isFigure(brief, value, shown[index + offset])),
    );
  return range(reach)
    .flatMap((step) => [lackingAt(step + 1), lackingAt(-step - 1)])
    .reduce((best, lacking) => (lacking.length < best.length ? lacking : best));
}

/** Terms times facts, so that a lesson on the same topic with other facts earns as little as one on another. */
export function coverageOf(terms: string[], text: string, factCount: number, lacking: string[]): Measurement {
  const haystack = folded(text);
  const unsaid = terms.filter((term) => !haystack.includes(folded(term)));
  const value = (1 - unsaid.length / terms.length) * (1 - lacking.length / factCount);
  const reason = `not shown as asked: ${[...unsaid, ...lacking].join("; ")}`;
  return value === 1 ? { value } : { value, cause: "off-brief", reason };
}

/** Of a page's text. */
export function measureCoverage(brief: Brief, text: string): Measurement {
  const lacking = figuresLacking(brief, text).map(({ at, value }) => `${at} → ${value}`);
  return coverageOf(
    [...termsOf(brief), ...(quotesIdea(brief) ? [brief.idea] : [])],
    text,
    brief.figures.length,
    lacking,
  );
}

/** A Chinese word has about two characters. */
const HAN_A_WORD = 2;
/** Chinese text has names and loan words in Latin letters. */
const FOREIGN_ALLOWED = { en: 0, zh: 0.1 };
/** So much more leaves nothing. */
const FOREIGN_FATAL = 0.4;
const CODE_WORDS = "sqrt math webgl javascript function return const console true false";

/** By script. Symbols, units, code and the words of the brief's own data belong to no language. */
export function measureLanguage(brief: Lesson, shown: string): Measurement {
  const { lang } = brief;
  const own = `${JSON.stringify(brief).replace(/"\w+":/g, "")} ${CODE_WORDS}`.toLowerCase();
  const neutral = new Set(lang === "zh" ? own.match(/[a-z]+/g) : []);
  // A line counts once, so that repeating one cannot thin out the foreign words.
  const text = [...new Set(shown.split("\n").map((line) => line.trim()))].join("\n");
  const count = (pattern: RegExp): number =>
    (text.match(pattern) ?? []).filter((word) => !neutral.has(word.toLowerCase())).length;
  const han = count(/\p{sc=Han}/gu) / HAN_A_WORD;
  const latin = count(lang === "en" ? /\p{sc=Latin}{2,}/gu : /\p{sc=Latin}{4,}/gu);
  const other = count(/(?:(?![\p{sc=Latin}\p{sc=Han}\p{sc=Greek}\p{sc=Common}])\p{L}){2,}/gu);
  const foreign = 1 - (lang === "en" ? latin : han) / (han + latin + other || 1);
  const value = Math.min(1, Math.max(0, 1 - (foreign - FOREIGN_ALLOWED[lang]) / FOREIGN_FATAL));
  return value === 1
    ? { value }
    : { value, cause: "wrong-language", reason: `${percent(foreign)} of the words are in another script` };
}
