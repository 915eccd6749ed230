/** Hot-Cold Divergence: a prompt must get the same reply whether or not its start comes from the prefix cache. */

import { counted } from "../core/errors.ts";
import type { Message } from "../core/messages.ts";
import type { Rng } from "../core/rng.ts";
import type { Pair } from "./compare.ts";
import type { Decoding } from "./decoding.ts";
import { type Plan, saltOf } from "./plan.ts";
import { asPrompt, branchOf, freshLines, request } from "./prompts.ts";
import type { Server } from "./server.ts";
import { checkOf, judge, type ServerCheck, type Trial } from "./verdict.ts";

/** A cold run may still share the template's opening with others, so a hit is so many tokens more. */
const LEAST_HIT = 16;
/** A hit of more than this share of the prompt is taken for a hit on all of it. */
const NEARLY_ALL = 0.85;

export const CACHE_CHECKS = ["same prompt", "shorter prefix", "next turn"] as const;
type Name = (typeof CACHE_CHECKS)[number];

const isHit = ({ reference, subject }: Pair): boolean => (subject.cached ?? 0) - (reference.cached ?? 0) >= LEAST_HIT;
const isAllCached = ({ cached = 0, promptTokens = 0 }: Decoding): boolean => cached > NEARLY_ALL * promptTokens;

interface Played extends Trial {
  prompt: Message[];
}

/** The pair, and whether the server's counts show that a request can be made cold after a hot one. */
async function samePrompt(server: Server, rng: Rng, words: number): Promise<Played & { canCool: boolean }> {
  const [prompt, salt] = [asPrompt(freshLines(rng, words)), saltOf(rng)];
  const first = await server.decode(prompt, { salt });
  const subject = await server.decode(prompt, { salt });
  const last = await server.decode(prompt, { salt: saltOf(rng), isCold: true });
  const canCool = isHit({ reference: last, subject });
  const pair = { reference: canCool ? last : first, subject };
  return { ...pair, prompt, canCool, isProven: isHit(pair) };
}

/** The cache holds a longer text, so the server must go back to where the two part. */
async function shorterPrefix(server: Server, rng: Rng, words: number, canCool: boolean): Promise<Played> {
  const lines = freshLines(rng, words);
  const [prompt, salt] = [asPrompt(lines), saltOf(rng)];
  const cold = (): Promise<Decoding> => server.decode(prompt, { salt: saltOf(rng), isCold: true });
  // Otherwise a prompt is cold only the first time. The cache may then keep all of it, which proves nothing here.
  const early = canCool ? undefined : await cold();
  await server.decode(asPrompt(branchOf(lines, rng)), { salt });
  const subject = await server.decode(prompt, { salt });
  const reference = early ?? (await cold());
  const isPartial = canCool || !isAllCached(subject);
  return { reference, subject, prompt, isProven: isPartial && isHit({ reference, subject }) };
}

/** The cache holds the model's own reply, and the conversation goes on from it. */
async function nextTurn(server: Server, rng: Rng, words: number): Promise<Played> {
  const [opening, salt] = [asPrompt(freshLines(rng, words)), saltOf(rng)];
  const { text } = await server.decode(opening, { salt });
  const prompt: Message[] = [...opening, { role: "assistant", content: text || "..." }, ...asPrompt([request(rng)])];
  const subject = await server.decode(prompt, { salt });
  const reference = await server.decode(prompt, { salt: saltOf(rng), isCold: true });
  return { reference, subject, prompt, isProven: isHit({ reference, subject }) };
}

function evidenceOf(trials: Trial[]): string {
  const proven = trials.filter(({ isProven }) => isProven);
  const most = (side: keyof Pair, some: Trial[]): number => Math.max(...some.map((trial) => trial[side].cached ?? 0));
  if (proven.length > 0) {
    const runs = `${proven.length} of ${counted(trials.length, "hot run")}`;
    return `${runs} reused up to ${most("subject", proven)} tokens, and the cold ones ${most("reference", proven)}`;
  }
  if (trials.every(({ subject }) => subject.cached === undefined))
    return "the server does not count cached tokens, so nothing shows that a cache was used (vLLM: --enable-prompt-tokens-details)";
  if (trials.some(isHit)) return "the cache kept the whole prompt, and no request can turn it off";
  return trials.some(({ reference }) => isAllCached(reference))
    ? "no run was cold: the cache held the prompts already; leave --seed out"
    : "no hot run used the cache: it is off, or needs a longer prompt (--words)";
}

export async function checkCache(server: Server, { lengths, tolerance, rng, onPair }: Plan): Promise<ServerCheck[]> {
  let canCool = false;
  const judged = (name: Name, trials: Trial[]): ServerCheck =>
    judge(name, trials, { tolerance, showsAtOnce: true, evidence: evidenceOf(trials) });

  const check = async (name: Name, play: (rng: Rng, words: number) => Promise<Played>): Promise<ServerCheck> => {
    const trials: Played[] = [];
    for (const [index, words] of lengths.entries()) {
      trials.push(await play(rng.fork(name, index), words));
      onPair();
    }
    const result = judged(name, trials);
    const failed = canCool && trials.find((trial) => judged(name, [trial]).passed === false);
    if (!failed || result.passed !== false) return result;
    const again = await server.decode(failed.prompt, { salt: saltOf(rng.fork(name, "again")), isCold: true });
    const isCacheAtFault = judged(name, [{ ...failed, subject: again }]).passed !== false;
    const control = isCacheAtFault ? "two cold runs agree" : "so do two cold runs, so the cause is not the cache";
    return { ...result, detail: `${result.detail}; ${control}` };
  };

  const same = await check("same prompt", async (rng, words) => {
    const trial = await samePrompt(server, rng, words);
    canCool ||= trial.canCool;
    return trial;
  });
  const shorter = await check("shorter prefix", (rng, words) => shorterPrefix(server, rng, words, canCool));
  if (canCool) return [same, shorter, await check("next turn", (rng, words) => nextTurn(server, rng, words))];
  onPair(lengths.length);
  const reason = "it needs a request that turns the cache off, and the server's counts show none";
  return [same, shorter, checkOf("next turn", "not run", reason)];
}
