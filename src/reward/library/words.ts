import { shareOf } from "../../core/lists.ts";

/** Words, in English and Chinese alike. Every pattern is bounded, so the time grows only with the text. */

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}";
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]|(?<=[a-z])'(?=[a-z])){1,40}`, "gu");
const CHARACTER = new RegExp(`^[${UNSPACED}]`, "u");

const ENGLISH_GLUE = new Set(
  `a about after again all also am an and any are as at be because been before both but by can could did do does don't
  down each for from had has have he her here hers him his how i i'm if in into is it it's its just may me might more most
  must my no nor not now of off on once only or other our out over own shall she should so some such than that the their
  them then there these they this those through to too under until up us very was we were what when where which while who
  whom why will with would you your`.split(/\s+/),
);
const CHINESE_GLUE = new Set("的了着是在和与及或也都就而但把被给对从向这那我你您他她它们个一不没很吗呢吧啊之其请");

/** Lower case, with what is invisible dropped and look-alike forms folded, so that neither hides a word. */
export function folded(text: string): string {
  return (
    text
      .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, "")
      // Normalising a long run of marks takes quadratic time.
      .replace(/([\p{M}\uff9e\uff9f]{4})[\p{M}\uff9e\uff9f]{1,1000}/gu, "$1 ")
      .normalize("NFKC")
      .toLowerCase()
      .replaceAll("’", "'")
  );
}

/** A Chinese character counts as a word, as it does where Chinese writers are given a length. */
export const wordsOf = (text: string): string[] => folded(text).match(WORD) ?? [];

export const isCharacter = (word: string): boolean => word.charCodeAt(0) > 0x2e7f && CHARACTER.test(word);

/** A word of grammar, which says nothing of the subject. */
export const isGlue = (word: string): boolean => ENGLISH_GLUE.has(word) || CHINESE_GLUE.has(word);

/** How many of these make up one English word's worth of text. */
export const wordSize = (words: readonly string[]): number => (shareOf(words, isCharacter) > 0.5 ? 2 : 1);

/** Equal for the plain endings of one English word. */
function stem(word: string): string {
  const bare = word
    .replace(/'s$/, "")
    .replace(/(?<=..)ies$/, "y")
    .replace(/(?<=..[^s])s$/, "");
  return bare.replace(/(?<=...)(?:ing|ed|e)$/, "");
}

/** The words of a text that carry its subject. In Chinese they are pairs of characters. */
export function termsOf(text: string): string[] {
  const terms = new Set<string>();
  for (const clause of folded(text).split(/[^\p{L}\p{N}\p{M}']/u)) {
    const words = clause.match(WORD) ?? ([] as string[]);
    for (const [place, word] of words.entries()) {
      const next = words[place + 1] ?? "";
      if (isGlue(word) || /^\d+$/.test(word)) continue;
      if (!isCharacter(word)) terms.add(word);
      else if (isCharacter(next) && !isGlue(next)) terms.add(word + next);
      else if (words.length === 1) terms.add(word);
    }
  }
  return [...terms];
}

/** The run of `length` words that starts at each place. */
export function runsOf(words: readonly string[], length: number): string[] {
  const runs: string[] = [];
  for (let start = 0; start + length <= words.length; start++) runs.push(words.slice(start, start + length).join(" "));
  return runs;
}

export interface Finds {
  /** How often each term is there, in the order of the terms. */
  counts: number[];
  /** For each word, whether it is part of a term. */
  marked: boolean[];
}

/** Finds words and phrases among `words`, whatever their case and plain English endings. */
export function findTerms(words: readonly string[], terms: readonly string[]): Finds {
  const stems = words.map(stem);
  const phrases = terms.map((term) => wordsOf(term).map(stem));
  const counts = new Map(phrases.map((phrase) => [phrase.join(" "), 0]));
  const marked = words.map(() => false);
  for (const length of new Set(phrases.map((phrase) => phrase.length).filter(Boolean))) {
    for (const [start, run] of runsOf(stems, length).entries()) {
      const count = counts.get(run);
      if (count === undefined) continue;
      counts.set(run, count + 1);
      marked.fill(true, start, start + length);
    }
  }
  return { counts: phrases.map((phrase) => counts.get(phrase.join(" ")) ?? 0), marked };
}
