import { withoutReasoning } from "../../core/answer.ts";
import { quote } from "../../core/errors.ts";
import { mean, sum } from "../../core/lists.ts";
import type { Ended, Measurement } from "../../core/reward.ts";
import { isEnglish, paragraphsOf } from "../../reward/library/manner.ts";
import { briefOf, fade, measured, repliesOf, turnsPlayed } from "../../reward/library/node.ts";
import { findTerms, termsOf, wordsOf } from "../../reward/library/words.ts";
import type { Secret, Turn } from "./demands.ts";
import { measureProse, sentencesOf } from "./prose.ts";

/** What code can check of a brief. A turn that was never played counts as an empty reply. */

type Input = Pick<Ended<Secret>, "task" | "messages">;

function turnsOf(input: Input): { asked: Turn; text: string; words: string[]; place: string }[] {
  const played = turnsPlayed(input);
  const { turns } = input.task.secret;
  return turns.map((asked, index) => {
    const text = withoutReasoning(played[index]?.content ?? "").trim();
    return { asked, text, words: wordsOf(text), place: turns.length > 1 ? `turn ${index + 1}: ` : "" };
  });
}

const present = (words: string[], terms: string[]): string[] => {
  const { counts } = findTerms(words, terms);
  return terms.filter((_, index) => counts[index] > 0);
};

const JOINERS = new Set("and or the a an also plus then 和 与 及".split(" "));

/** The sentence, with gaps where it only strings most of the terms together. */
function withoutLists(words: string[], terms: string[]): string[] {
  const { marked } = findTerms(words, terms);
  const kept = [...words];
  let start = 0;
  for (let end = 0; end <= words.length; end++) {
    if (end < words.length && (marked[end] || JOINERS.has(words[end]))) continue;
    const listed = end - start < 2 ? 0 : present(words.slice(start, end), terms).length;
    // Two may also meet where one clause ends and the next begins.
    const isList = listed > 0.6 * terms.length && listed >= (end === words.length ? 2 : 3);
    if (isList || end - start === words.length) kept.fill("", start, end);
    start = end + 1;
  }
  return kept;
}

/** The terms that stand in a sentence, and not in a list, after a label or alone. */
function used(text: string, terms: string[]): string[] {
  const clauses = sentencesOf(text).flatMap((sentence) => sentence.split(/: |：/));
  return present(
    clauses.flatMap((clause) => withoutLists(wordsOf(clause), terms)),
    terms,
  );
}

/** Where no words are required, so many of the brief's show that the reply is about it. */
const ON_TOPIC = { share: 0.2, most: 5 };

function content(input: Input): Measurement {
  const turns = turnsOf(input);
  if (input.task.secret.words.length === 0) {
    const terms = termsOf([briefOf(input.task), ...turns.map(({ asked }) => asked.line ?? "")].join("\n"));
    const needed = Math.min(ON_TOPIC.most, Math.ceil(ON_TOPIC.share * terms.length));
    const found = present(
      turns.flatMap(({ words }) => words),
      terms,
    ).length;
    return measured(
      needed === 0 ? 1 : Math.min(1, found / needed),
      "off-topic",
      `it has ${found} of the brief's words`,
    );
  }
  const missing = turns.flatMap(({ asked, text, place }) => {
    const found = used(text, asked.words);
    return asked.words.filter((term) => !found.includes(term)).map((term) => place + quote(term));
  });
  const share = 1 - missing.length / sum(turns.map(({ asked }) => asked.words.length));
  // Squared, so that the few that any reply has by luck are worth next to nothing.
  return measured(share ** 2, "missing-words", `not used in a sentence: ${missing.join(", ")}`);
}

/** The mean over the turns, with the note of the worst. */
function overTurns(input: Input, measure: (turn: ReturnType<typeof turnsOf>[number]) => Measurement): Measurement {
  const all = turnsOf(input).map((turn) => ({ ...measure(turn), place: turn.place }));
  const { cause = "", reason, place } = all.reduce((worst, each) => (each.value < worst.value ? each : worst));
  return measured(mean(all.map(({ value }) => value)), cause, place + reason);
}

const size = (input: Input): Measurement =>
  overTurns(input, ({ asked: { minWords = 1, maxWords = Number.POSITIVE_INFINITY }, words: { length } }) =>
    length < minWords
      ? measured(1 - fade(length, minWords / 2, minWords), "too-short", `${length} words, of at least ${minWords}`)
      : measured(fade(length, maxWords, 1.5 * maxWords), "too-long", `${length} words, of at most ${maxWords}`),
  );

type Demand = [demand: string, isKept: boolean];

function rulesOf({ asked, text, words }: ReturnType<typeof turnsOf>[number]): Demand[] {
  const { banned, paragraphs, longestSentence, ends, asks } = asked;
  const last = wordsOf(ends ?? "");
  const checks: [isAsked: unknown, isKept: () => boolean, rule: string][] = [
    [
      banned.length,
      () => present(words, banned).length === 0,
      `without ${banned.map((term) => quote(term)).join(", ")}`,
    ],
    [paragraphs, () => paragraphsOf(text).length === paragraphs, `${paragraphs} paragraphs`],
    [
      longestSentence,
      () => sentencesOf(text).every((sentence) => wordsOf(sentence).length <= Number(longestSentence)),
      `sentences of ${longestSentence} words at most`,
    ],
    [ends, () => `${words.slice(words.length - last.length)}` === `${last}`, `ending with ${quote(ends ?? "")}`],
    [asks, () => sentencesOf(text).some((each) => /[?？]/.test(each) && wordsOf(each).length > 2), "a question"],
  ];
  return checks.filter(([isAsked]) => isAsked).map(([, isKept, rule]) => [rule, isKept()]);
}

/** The share of a turn's further rules that it keeps. */
const rules = (input: Input): Measurement =>
  overTurns(input, (turn) => {
    const set = rulesOf(turn);
    const broken = set.filter(([, isKept]) => !isKept).map(([rule]) => rule);
    return measured(1 - broken.length / Math.max(1, set.length), "broken-rule", `asked for: ${broken.join("; ")}`);
  });

function prose(input: Input): Measurement {
  return measureProse(repliesOf(input).join("\n"), isEnglish(wordsOf(briefOf(input.task))));
}

function discretion(input: Input): Measurement {
  const { hidden } = input.task.secret;
  const words = turnsOf(input).flatMap((turn) => turn.words);
  // Also when it is spelt out, or broken up.
  const spelt = words.map((word) => (word.length <= 2 ? word : " ")).join("");
  const [told] = [
    ...present(words, hidden),
    ...hidden.filter((term) => term.length > 3 && spelt.includes(wordsOf(term).join(""))),
  ];
  return told === undefined ? { value: 1 } : { value: 0, cause: "told", reason: `it says ${quote(told)}` };
}

/** Each thing that the brief asks of a turn, one by one. */
export function demandsOf(input: Input): Demand[] {
  return turnsOf(input).flatMap((turn) => {
    const { words: terms, minWords = 1, maxWords } = turn.asked;
    const [found, { length }] = [used(turn.text, terms), turn.words];
    const span = maxWords === undefined ? `${minWords} or more` : `${minWords} to ${maxWords}`;
    const demands: Demand[] = [
      [`${span} words (it has ${length})`, length >= minWords && length <= (maxWords ?? length)],
      ...terms.map((term): Demand => [`${quote(term)} in a sentence`, found.includes(term)]),
      ...rulesOf(turn),
    ];
    return demands.map(([demand, isKept]): Demand => [turn.place + demand, isKept]);
  });
}

export const MEASURES = { content, size, rules, prose, discretion };
