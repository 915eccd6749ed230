const COMMON = new Set(
  `a about after again all an and are as at be by can do does each for from has have how if in into is it its learn make
of on one or own page same see show so than that the their them then there these they this through to two up watch what
when where which who why will with you your 的 了 和 是 在 与 一个`.split(/\s+/),
);

const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

/** Enough for a plural or a tense to meet its stem. */
const stem = (word: string): string =>
  word.length > 3 ? word.replace(/(?<=...)(?:ies|ing|ed|es|(?<!s)s|e|y)$/, "") : word;

/** The distinct words that say what a text is about. */
export function wordsOf(text: string): string[] {
  const runs = text
    .normalize("NFKC")
    .toLowerCase()
    // The segmenter's time grows with the square of a run's length.
    .match(/[\p{L}\p{M}]{1,500}/gu);
  const words = (runs ?? [])
    .flatMap((run) => (/^[a-z]+$/.test(run) ? run : Array.from(segmenter.segment(run), ({ segment }) => segment)))
    .filter((word) => !COMMON.has(word) && !/^[a-z]$/.test(word));
  return [...new Set(words.map(stem))];
}
