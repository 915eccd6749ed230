/** What a chat completion tells of how it was decoded. */

import { isUtf8 } from "node:buffer";
import { z } from "zod";
import type { Reply } from "../core/messages.ts";

/** Servers spell the end of a turn in many ways, or leave it out. */
export const END = "<end>";
const END_SPELLINGS = /^$|^<\S*(?:end|eos|eot|return)\S*>$|^<\/s>$/i;
/** OpenAI's stand-in for a probability of 0. */
const IMPOSSIBLE = -9999;

export interface Position {
  token: string;
  /** The log-probabilities of the likeliest tokens here. */
  top?: Map<string, number>;
}

export interface Decoding {
  /** The reasoning and the answer. */
  text: string;
  /** Undefined where the server lists no tokens. */
  positions?: Position[];
  promptTokens?: number;
  /** Of the prompt's tokens, those that the server says it took from its cache. */
  cached?: number;
  rejectedDrafts: number;
}

const tokenSchema = z.object({ token: z.string(), bytes: z.array(z.int()).nullish(), logprob: z.number().nullish() });
const entrySchema = tokenSchema.extend({ top_logprobs: z.array(tokenSchema).nullish() });
const optional = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
const count = optional(z.int().min(0));

const evidenceSchema = z.object({
  choices: z.array(z.object({ logprobs: optional(z.object({ content: z.array(entrySchema).min(1) })) })),
  usage: optional(
    z.object({
      prompt_tokens: count,
      prompt_tokens_details: optional(z.object({ cached_tokens: count })),
      // DeepSeek's name.
      prompt_cache_hit_tokens: count,
    }),
  ),
  // llama.cpp's own.
  timings: optional(z.object({ cache_n: count, draft_n: count, draft_n_accepted: count })),
});

function nameOf({ token, bytes }: z.infer<typeof tokenSchema>): string {
  const raw = Buffer.from(bytes ?? []);
  // Different parts of a character would have one text.
  if (!isUtf8(raw)) return `<bytes ${raw.toString("hex")}>`;
  return END_SPELLINGS.test(token) ? END : token;
}

function positionOf(entry: z.infer<typeof entrySchema>): Position {
  const top = new Map<string, number>();
  for (const listed of entry.top_logprobs ?? []) {
    const [name, logprob] = [nameOf(listed), listed.logprob ?? IMPOSSIBLE];
    if (logprob > (top.get(name) ?? IMPOSSIBLE)) top.set(name, logprob);
  }
  // A token with no rival is a placeholder: llama.cpp gives one for each token that a draft's verification yields.
  return { token: nameOf(entry), top: top.size > 1 ? top : undefined };
}

/** `reply` was read from the same `completion`. */
export function decodingOf(completion: unknown, reply: Reply): Decoding {
  const { choices, usage, timings } = evidenceSchema.parse(completion);
  const positions = choices[0].logprobs?.content.map(positionOf);
  if (positions && !reply.truncated && positions.at(-1)?.token !== END) positions.push({ token: END });
  return {
    text: [reply.reasoning, reply.content].filter(Boolean).join("\n"),
    positions,
    promptTokens: usage?.prompt_tokens,
    cached: usage?.prompt_tokens_details?.cached_tokens ?? usage?.prompt_cache_hit_tokens ?? timings?.cache_n,
    rejectedDrafts: Math.max(0, (timings?.draft_n ?? 0) - (timings?.draft_n_accepted ?? 0)),
  };
}
