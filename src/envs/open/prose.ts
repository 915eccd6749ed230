import { shareOf, sum } from "../../core/lists.ts";
import type { Measurement } from "../../core/reward.ts";
import { percent } from "../../core/text.ts";
import { fade, measured } from "../../reward/library/node.ts";
import { isGlue, wordSize, wordsOf } from "../../reward/library/words.ts";

/** Tells sentences from word salad by where the words of grammar stand. It knows nothing of sense. */

const set = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

const ARTICLES = "a an the my your our their its";
const SUBJECTS = "i we he she they";
const PREPOSITIONS = "of to at for with from by into on in";
const VERBS = "is are was were has had would could should";

/** For words of each kind, what cannot come next in the same clause. "." is the end of the clause. */
const NEVER_NEXT = [
  [
    ARTICLES,
    `. ${ARTICLES} ${SUBJECTS} ${PREPOSITIONS} ${VERBS} and or but it you me him them us this that his her there be have not as if when so who which`,
  ],
  ["and or but", "and or but"],
  ["of from into at with", `of ${SUBJECTS}`],
  ["we he she they", `${ARTICLES} ${SUBJECTS} of at with from into it me him them us his her`],
  ["i", `${ARTICLES} ${SUBJECTS} it me him them us`],
  ["is are was were", "is are was were am has had"],
  ["would could should must", "is are was were am has of to the a an"],
].map(([first, next]) => ({ first: set(first), next: set(next) }));

const MAY_DOUBLE = set("had that very so no ha far really many bye");
const OPENERS = set("The We It She He They There This Please Your Our My If And But You");
const ABBREVIATION = /(?:\b(?:\p{L}|etc|vs|mr|mrs|ms|dr|st|no|approx|inc|ltd|co)\.|\.\.)$/iu;
const SIGNS_OF_A_VERB = set(`${SUBJECTS} ${VERBS} you it there please let am be do did can will may must have thank come
  bring go see take make get keep join meet went came took made saw found left ran sat lay held hid kept put said told
  got gave knew stood fell met brought lost slept ate`);

const TOKEN = /[\p{L}\p{N}]{1,40}(?:[-'’/.:][\p{L}\p{N}]{1,40}){0,4}|[^\s\p{L}\p{N}]/gu;
const isWord = (token: string): boolean => /^[\p{L}\p{N}]/u.test(token);
const isLower = (token = ""): boolean => /^\p{Ll}+$/u.test(token);

/** A line ends a sentence too, so that a greeting or a heading is one of its own. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  for (const line of text.split(/\r\n?|\n/)) {
    let start = 0;
    for (const { index, 0: mark } of line.matchAll(/[.!?]["'”’)*]{0,3}(?=\s)|[。！？]/g)) {
      if (ABBREVIATION.test(line.slice(Math.max(0, index - 8), index + 1))) continue;
      sentences.push(line.slice(start, index + mark.length));
      start = index + mark.length;
    }
    sentences.push(line.slice(start));
  }
  return sentences.flatMap((sentence) => (/[\p{L}\p{N}]/u.test(sentence) ? sentence.trim() : []));
}

function isMisplaced(before: string | undefined, token: string, after = "."): boolean {
  const [word, next] = [token.toLowerCase(), after.toLowerCase()];
  const isName = before !== undefined && isWord(before) && token !== word && token !== "I";
  if (isName) return OPENERS.has(token) && isLower(before) && isLower(after);
  if (/^[.,;!?]$/.test(after)) return NEVER_NEXT[0].first.has(word) && token !== "A";
  // The next word starts a name: "of The Times", "the US".
  if (/^(?:An?|The|\p{Lu}{2,})$/u.test(after) && !/^(?:An?|The)$/.test(token)) return false;
  if (word === next) return isWord(word) && !MAY_DOUBLE.has(word);
  if (word === "a" && /^(?:[ai]|e(?!u|we)|o(?!n[ec]))/.test(after)) return true;
  if (word === "an" && /^[bcdfgj-np-tvwyz][a-z]*[aeiouy]/.test(after)) return true;
  // A question turns its subject and verb round: "is he the one?"
  const isTurned = /^(?:is|are|was|were|am)$/i.test(before ?? "") && /^(?:i|we|he|she|they)$/.test(word);
  const isFronted = before === undefined && /^(?:would|could|should|must)$/.test(word);
  return !isTurned && !isFronted && NEVER_NEXT.some((rule) => rule.first.has(word) && rule.next.has(next));
}

/** Nouns that are only chained, as in "of the idea with the theme and the value for the result". */
const CHAIN = /(?: (?:of|and|or|with|for) (?:the|an?) \S{1,40}){4}/;
/** Bare nouns strung on one preposition, as in "fox in river in lamp". */
const STRING = /\b(in|on|at|with) \p{Ll}{1,40} \1 (?!(?:the|an?|my|y?our|their|its|his|her|th[aeio]\w+)\b)\p{L}{1,40}/u;
const LONGEST_SENTENCE = 90;
const LONGEST_WITHOUT_GLUE = 9;

function slipsIn(sentence: string): string[] {
  const tokens = sentence.match(TOKEN) ?? ([] as string[]);
  const slips = tokens.flatMap((token, place) =>
    isMisplaced(tokens[place - 1], token, tokens[place + 1]) ? `${token} ${tokens[place + 1] ?? "."}` : [],
  );
  slips.push(...[CHAIN, STRING].flatMap((pattern) => pattern.exec(sentence)?.[0] ?? []));
  let bare = 0;
  for (const token of tokens) {
    bare = isWord(token) && !isGlue(token.toLowerCase()) ? bare + 1 : 0;
    if (bare > 0 && bare % LONGEST_WITHOUT_GLUE === 0) slips.push(`... ${token}`);
  }
  if (/\b(?:and|or|but)\.$/.test(sentence.slice(-5)) || tokens.filter(isWord).length > LONGEST_SENTENCE)
    slips.push(`...${sentence.slice(-20)}`);
  return slips;
}

/** A sentence in lower case counts only where others have capitals, and not after speech or at the start of a line. */
function lowerStarts(text: string): string[] {
  const starts = text.split("\n").flatMap((line) => {
    const sentences = sentencesOf(line);
    return sentences.filter(
      (each, place) => place > 0 && /^\p{Ll}{2}/u.test(each) && sentences[place - 1].endsWith("."),
    );
  });
  return /\p{Lu}/u.test(text) ? starts.map((each) => `. ${each.slice(0, 20)}`) : [];
}

const BEFORE_A_NOUN = set(`${ARTICLES} ${PREPOSITIONS}`);

const hasVerb = (words: string[]): boolean =>
  words.some(
    (word, place) =>
      SIGNS_OF_A_VERB.has(word) ||
      word.includes("'") ||
      (place > 0 && !BEFORE_A_NOUN.has(words[place - 1]) && /..(?:ed|[^su]s)$/.test(word)),
  );

const salad = (value: number, reason: string): Measurement => measured(value, "not-prose", reason);

/** The words of grammar make up 30% to 60% of English, and about half of that in Chinese, by the library's lists. */
function glueCheck(words: string[]): Measurement {
  const share = shareOf(words, (word) => isGlue(word) || word.includes("'"));
  const [none, enough] = wordSize(words) === 1 ? [0.1, 0.22] : [0.02, 0.07];
  // A few words may have none, or nothing else.
  const value = words.length < 8 ? 1 : Math.min(1 - fade(share, none, enough), fade(share, 0.8, 0.95));
  return salad(value, `${percent(share)} of the words are words of grammar`);
}

function englishChecks(text: string, words: string[]): Measurement[] {
  const sentences = sentencesOf(text);
  const slips = [...sentences.flatMap(slipsIn), ...lowerStarts(text)];
  // These rules are wrong now and then, so a long text has a slip or two free.
  const free = words.length / 200;
  const long = sentences.map(wordsOf).filter(({ length }) => length >= 5);
  const verbless = sum(long.map((each) => (hasVerb(each) ? 0 : each.length))) / words.length;
  return [
    salad(
      fade(slips.length, free, Math.max(1, 5 * free)),
      `${slips.length} slips of grammar, such as ${JSON.stringify(slips[0])}`,
    ),
    salad(fade(verbless, 0.6, 0.9), `${percent(verbless)} of the words are in sentences with no sign of a verb`),
  ];
}

/** For English and Chinese. Other languages pass, unless `isEnglish` says that English was asked for. */
export function measureProse(text: string, isEnglish: boolean): Measurement {
  const words = wordsOf(text);
  const isChinese = wordSize(words) === 2 && !/\p{sc=Hiragana}/u.test(text);
  if (words.length === 0) return salad(0, "there are no words");
  if (!isChinese && !isEnglish) return { value: 1 };
  const checks = [glueCheck(words), ...(isChinese ? [] : englishChecks(text, words))];
  return checks.reduce((worst, each) => (each.value < worst.value ? each : worst));
}
