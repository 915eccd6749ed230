import { tally } from "../../../core/lists.ts";
import { TEMPLATES } from "../templates/index.ts";

/** Files a skill under a sub-category by BM25F, with each template's keywords as a query on the skill. */

export const DEFAULT_CATEGORY = "tools/productivity-tools";

const WEIGHT = { name: 3, description: 1.5, body: 0.1 };
/** The count at which a keyword earns half of the most that it can. */
const SATURATION = 2;
/** A longer body counts as if it had this many words. */
const BODY_WORDS = 600;

const stem = (word: string): string => word.replace(/(?<=...)ies$/, "y").replace(/(?<=..[^su])s$/, "");
const wordsOf = (text: string): string[] => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map(stem);

// A keyword of two words is written with a hyphen.
const KEYWORDS = Object.entries(TEMPLATES).map(([category, { keywords }]) => ({
  category,
  terms: [...new Set(keywords.split(" ").map((keyword) => wordsOf(keyword).join(" ")))],
}));

const SHARERS = tally(KEYWORDS.flatMap(({ terms }) => terms));

/** Undefined where no keyword occurs. */
export function classify(skill: Record<keyof typeof WEIGHT, string>): string | undefined {
  const counts = new Map<string, number>();
  for (const field of ["name", "description", "body"] as const) {
    const words = wordsOf(skill[field]);
    const weight = WEIGHT[field] * Math.min(1, BODY_WORDS / words.length);
    for (const [index, word] of words.entries()) {
      for (const term of [word, `${word} ${words[index + 1]}`]) {
        if (SHARERS.has(term)) counts.set(term, (counts.get(term) ?? 0) + weight);
      }
    }
  }
  const worth = (term: string): number => {
    const count = counts.get(term) ?? 0;
    return (Math.log(1 + KEYWORDS.length / (SHARERS.get(term) ?? 1)) * count) / (count + SATURATION);
  };
  const scores = KEYWORDS.map(({ terms }) => terms.reduce((sum, term) => sum + worth(term), 0));
  const best = Math.max(...scores);
  return best > 0 ? KEYWORDS[scores.indexOf(best)].category : undefined;
}
