/** Two greedy decodings of one prompt. Up to and at their first differing token, both have read the same text. */

import { sum } from "../core/lists.ts";
import { type Decoding, END, type Position } from "./decoding.ts";

type Top = NonNullable<Position["top"]>;

/** Tokens under 1% on both sides are left out of a shift, so that the length of the lists does not matter. */
const LIKELY = Math.log(0.01);
const CONTEXT_SHOWN = 12;

export interface Pair {
  /** The run that is trusted: cold, plain or original. */
  reference: Decoding;
  subject: Decoding;
}

export interface Difference {
  /** Counts from 1. It is in words where a server lists no tokens. */
  position: number;
  unit: "token" | "word";
  /** The last of the text that the two share. */
  after: string;
  expected: string;
  got: string;
  /** How far apart the two tokens' log-probabilities are at least, by the reference or else by the subject. */
  gap: number | null;
}

export interface Comparison {
  /** The positions with the same text before them. */
  compared: number;
  /** At each of those that has log-probabilities on both sides. */
  measured: { position: number; shift: number; kl: number }[];
  difference: Difference | null;
}

/** A token that is not listed is at most as likely as the last that is. */
const atMost = (top: Top, token: string): number => top.get(token) ?? Math.min(...top.values());

/** Both log-probabilities of each listed token. One that is unknown is taken to be as near the other as it can be. */
function paired(first: Top, second: Top): [number, number][] {
  return [...new Set([...first.keys(), ...second.keys()])].map((token) => {
    const [a, b] = [atMost(first, token), atMost(second, token)];
    return [first.has(token) ? a : Math.min(a, b), second.has(token) ? b : Math.min(a, b)];
  });
}

function distances(reference: Top, subject: Top): { shift: number; kl: number } {
  const pairs = paired(reference, subject);
  return {
    shift: Math.max(0, ...pairs.filter((pair) => Math.max(...pair) >= LIKELY).map(([a, b]) => Math.abs(a - b))),
    // In this form no term of the divergence is negative, so the listed tokens give a lower bound.
    kl: sum(pairs.map(([a, b]) => Math.exp(a) * (a - b - 1) + Math.exp(b))),
  };
}

function gapOf(chooser: Position, other: Position): number | undefined {
  const { top, token } = chooser;
  return top && Math.max(0, atMost(top, token) - atMost(top, other.token));
}

function wordsOf({ text }: Decoding): Position[] {
  const words = text.match(/\s*\S+/g) ?? [];
  return words.length > 0 ? [...words, END].map((token) => ({ token })) : [];
}

export function compare({ reference, subject }: Pair): Comparison {
  const hasTokens = reference.positions && subject.positions;
  const [first, second] = [reference, subject].map((side) => (hasTokens && side.positions) || wordsOf(side));
  const measured: Comparison["measured"] = [];
  // A reply with no text has ended at once. Where only the limit of tokens cuts one shorter, they do not differ.
  const length = Math.min(first.length, second.length) || Math.min(1, first.length + second.length);
  for (let at = 0; at < length; at++) {
    const [expected, got]: Position[] = [first[at] ?? { token: END }, second[at] ?? { token: END }];
    const position = at + 1;
    if (expected.top && got.top) measured.push({ position, ...distances(expected.top, got.top) });
    if (expected.token === got.token) continue;
    const shared = first.slice(Math.max(0, at - CONTEXT_SHOWN), at);
    const difference: Difference = {
      position,
      unit: hasTokens ? "token" : "word",
      after: shared.map(({ token }) => token).join(""),
      expected: expected.token,
      got: got.token,
      gap: gapOf(expected, got) ?? gapOf(got, expected) ?? null,
    };
    return { compared: position, measured, difference };
  }
  return { compared: length, measured, difference: null };
}

/** A server that samples, or that adds a penalty, picks tokens that it does not rank first. */
export function isGreedy({ positions = [] }: Decoding): boolean {
  return positions.every(({ token, top }) => !top || top.get(token) === Math.max(...top.values()));
}
