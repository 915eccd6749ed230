/** One server against another: speculative against plain decoding, or a quantised model against its original. */

import { counted } from "../core/errors.ts";
import { bestBy, sum } from "../core/lists.ts";
import { Z_95 } from "../rollout/statistics.ts";
import { compare, type Pair } from "./compare.ts";
import { type Plan, saltOf } from "./plan.ts";
import { asPrompt, freshLines } from "./prompts.ts";
import type { Server } from "./server.ts";
import { checkOf, judge, nats, type ServerCheck } from "./verdict.ts";

const LEAST_PROMPTS = 4;

/** Both sides are cold, so that a cache has no part in a difference. */
export async function playBoth(subject: Server, reference: Server, { lengths, rng, onPair }: Plan): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for (const [index, words] of lengths.entries()) {
    const own = rng.fork("against", index);
    const prompt = asPrompt(freshLines(own, words));
    const cold = (server: Server) => server.decode(prompt, { salt: saltOf(own), isCold: true });
    pairs.push({ reference: await cold(reference), subject: await cold(subject) });
    onPair();
  }
  return pairs;
}

/** Servers that make different prompts of one conversation differ for that reason, whatever else they do. */
function excused(check: ServerCheck, pairs: Pair[]): ServerCheck {
  const counts = pairs.map(({ subject, reference }) => [subject.promptTokens, reference.promptTokens]);
  const unequal = counts.find(([ours, theirs]) => ours && theirs && ours !== theirs);
  if (check.passed || !unequal) return check;
  const detail = `one prompt has ${unequal.join(" tokens on this server and ")} on the other; give both one chat template`;
  return checkOf(check.name, "undecided", detail);
}

export function checkSameModel(pairs: Pair[], tolerance: number): ServerCheck[] {
  const trials = pairs.map((pair) => ({ ...pair, isProven: true }));
  const evidence = `${counted(pairs.length, "prompt")} on both servers`;
  const same = excused(judge("same model", trials, { tolerance, showsAtOnce: false, evidence }), pairs);
  const rejected = sum(pairs.map(({ subject, reference }) => subject.rejectedDrafts + reference.rejectedDrafts));
  if (rejected === 0) {
    if (same.passed === false) same.detail += "; if one model is quantised, add --quantized";
    return [same, checkOf("rejected drafts", "not run", "neither server says that it rejected a drafted token")];
  }
  return [same, checkOf("rejected drafts", same.verdict, `${counted(rejected, "drafted token")} had to be taken back`)];
}

/** Student's 97.5% point, by its expansion about the normal one: within 1% from 3 degrees of freedom on. */
function student(freedom: number): number {
  const z = Z_95;
  return (
    z + (z ** 3 + z) / (4 * freedom) + (5 * z ** 5 + 16 * z ** 3 + 3 * z) / (96 * freedom ** 2) + 2.6 / freedom ** 3
  );
}

/** The mean over tokens, with a 95% interval for which only the prompts count as independent. */
function meanOverTokens(prompts: number[][]): NonNullable<ServerCheck["kl"]> {
  const [count, tokens] = [prompts.length, prompts.flat().length];
  const mean = sum(prompts.flat()) / tokens;
  const variance = (sum(prompts.map((each) => (sum(each) - mean * each.length) ** 2)) * count) / (count - 1);
  const half = (student(count - 1) * Math.sqrt(variance)) / tokens;
  return { mean, interval: [Math.max(0, mean - half), mean + half] };
}

/** Other weights move every log-probability, so the question is how far on average, and not whether. */
export function checkQuantized(pairs: Pair[], maxKl: number): ServerCheck {
  const name = "quantised model";
  const all = pairs.map(compare);
  const prompts = all.map(({ measured }) => measured.map(({ kl }) => kl)).filter(({ length }) => length > 0);
  const differences = all.flatMap(({ difference }) => difference ?? []);
  const changed = `the likeliest token changes at ${differences.length} of ${sum(all.map(({ compared }) => compared))} places`;
  const shown: Partial<ServerCheck> = {};
  if (differences.length > 0)
    shown.difference = { ...bestBy(differences, ({ gap, position }) => gap ?? -position), cause: "quantisation" };
  if (prompts.length < LEAST_PROMPTS) {
    const need = `a verdict needs log-probabilities from both servers on ${LEAST_PROMPTS} prompts, and has ${prompts.length}`;
    return { ...checkOf(name, "undecided", `${changed}; ${need}`), ...shown };
  }
  const kl = meanOverTokens(prompts);
  const [low, high] = kl.interval;
  const verdict = high <= maxKl ? "passed" : low > maxKl ? "failed" : "undecided";
  const figure = `KL from the original is ${nats(kl.mean)} nats a token (${nats(low)} to ${nats(high)})`;
  const advice = verdict === "undecided" ? "; a larger --count narrows the interval" : "";
  const detail = `${figure}, where ${maxKl} is allowed; ${changed}${advice}`;
  return excused({ ...checkOf(name, verdict, detail), ...shown, kl }, pairs);
}
