import { z } from "zod";
import { shareOf } from "../../core/lists.ts";
import type { Task } from "../../core/task.ts";
import { percent } from "../../core/text.ts";
import { briefOf, defineNode, fade, listFrom, measured, texts } from "./node.ts";
import { findTerms, isCharacter, runsOf, termsOf, wordSize, wordsOf } from "./words.ts";

/** Nodes that count words. */

const share = z.number().min(0).max(1);

/** Params with a share that is free, and one that earns nothing. */
const fading = <Shape extends z.ZodRawShape>(allow: number, limit: number, shape: Shape) =>
  z
    .strictObject({ allow: share.default(allow), limit: share.default(limit), ...shape })
    .refine((params) => "allow" in params && "limit" in params && Number(params.allow) < Number(params.limit), {
      error: `"allow" (${allow} by default) must be below "limit" (${limit} by default)`,
    });

const run = (words: number) => z.int().min(1).max(20).default(words);

const wordList = { words: texts(100).optional(), from: z.string().optional() };

function keywordsOf(task: Task, { words, from }: { words?: string[]; from?: string }): string[] {
  if (words === undefined && from === undefined) return termsOf(briefOf(task));
  return [...new Set([...(words ?? []), ...(from === undefined ? [] : listFrom(task, from))])];
}

/** For each word, whether it lies in a run of `length` that `isFound`. */
function inRuns(words: readonly string[], length: number, isFound: (run: string) => boolean): boolean[] {
  const marked = words.map(() => false);
  for (const [start, each] of runsOf(words, length).entries())
    if (isFound(each)) marked.fill(true, start, start + length);
  return marked;
}

export const length = defineNode({
  summary: "the reply has from min to max words; 0 at none, and at twice max",
  type: "measure",
  params: z
    .strictObject({ min: z.int().min(0).default(0), max: z.int().min(1).optional() })
    .refine(({ min, max = min }) => min <= max, '"min" must not be above "max"'),
  presets: [{ min: 8 }, { min: 40 }, { max: 30 }, { max: 120 }, { max: 500 }],
  measure({ words: { length: count } }, { min, max = Number.POSITIVE_INFINITY }) {
    if (count < min) return measured(count / min, "too-short", `${count} words, of at least ${min}`);
    return measured(fade(count, max, 2 * max), "too-long", `${count} words, of at most ${max}`);
  },
});

export const repetition = defineNode({
  summary: "few words lie in a run that the reply has had before",
  type: "measure",
  params: fading(0.15, 0.5, { run: run(3) }),
  presets: [
    {},
    { run: 2, allow: 0.1, limit: 0.4 },
    { run: 1, allow: 0.3, limit: 0.6 },
    { run: 6, allow: 0, limit: 0.3 },
  ],
  measure({ words }, { run, allow, limit }) {
    const seen = new Set<string>();
    const marked = inRuns(words, run * wordSize(words), (each) => seen.size === seen.add(each).size);
    // Chinese doubles a character in many plain words.
    const stutters = (word: string, place: number): boolean =>
      word === words[place - 1] && (!isCharacter(word) || word === words[place - 2]);
    const repeated = shareOf(
      words.map((word, place) => marked[place] || stutters(word, place)),
      Boolean,
    );
    return measured(fade(repeated, allow, limit), "repetitive", `${percent(repeated)} of the words are repeats`);
  },
});

export const copying = defineNode({
  summary: "few words lie in a run that is taken from the prompt",
  type: "measure",
  params: fading(0.3, 0.7, { run: run(5) }),
  presets: [{}, { run: 3, allow: 0.3, limit: 0.7 }, { run: 8, allow: 0.1, limit: 0.4 }],
  measure({ words }, { run, allow, limit }, { task }) {
    const size = wordSize(words);
    const length = Math.min(run * size, Math.max(words.length, 3 * size));
    const own = new Set(runsOf(words, length));
    const taken = new Set(
      task.prompt.flatMap(({ content }) => runsOf(wordsOf(content), length).filter((each) => own.has(each))),
    );
    const copied = shareOf(
      inRuns(words, length, (each) => taken.has(each)),
      Boolean,
    );
    return measured(fade(copied, allow, limit), "copied", `${percent(copied)} of the words are copied from the prompt`);
  },
});

/** A keyword may come this often, or make up this share of the reply, whichever is more. */
const FAIR_USE = { times: 3, share: 0.08 };

export const stuffing = defineNode({
  summary: "no stretch of the reply is packed with the listed words, or the brief's, and none of them is overused",
  type: "measure",
  params: fading(0.6, 0.9, { window: z.int().min(2).max(1000).default(12), ...wordList }),
  presets: [{}, { window: 6, allow: 0.7, limit: 1 }, { window: 30, allow: 0.4, limit: 0.7 }],
  measure({ words }, params, { task }) {
    const { counts, marked } = findTerms(words, keywordsOf(task, params));
    const size = wordSize(words);
    const window = Math.max(1, Math.min(params.window * size, words.length));
    let inWindow = 0;
    let most = 0;
    for (const [place, isKeyword] of marked.entries()) {
      inWindow += Number(isKeyword) - Number(marked[place - window] ?? false);
      most = Math.max(most, inWindow);
    }
    const packing = fade(most / window, params.allow, params.limit);
    const uses = counts.reduce((a, b) => Math.max(a, b), 0);
    const fair = Math.max(FAIR_USE.times, (FAIR_USE.share * words.length) / size);
    const overuse = fade(uses, fair, 2 * fair);
    return packing <= overuse
      ? measured(packing, "stuffed", `${most} of ${window} words in a row are keywords`)
      : measured(overuse, "stuffed", `one keyword comes ${uses} times in ${words.length} words`);
  },
});

export const keywords = defineNode({
  summary: "the share of the listed words, or the brief's, that appear; a bare list of them earns it in full",
  type: "measure",
  params: z.strictObject({ enough: z.number().gt(0).max(1).default(1), ...wordList }),
  presets: [{}, { enough: 0.5 }, { enough: 0.2 }],
  measure({ words }, params, { task }) {
    const { counts } = findTerms(words, keywordsOf(task, params));
    const found = counts.filter(Boolean).length;
    const value = counts.length === 0 ? 1 : Math.min(1, found / counts.length / params.enough);
    return measured(value, "missing-words", `${found} of ${counts.length} keywords appear`);
  },
});
