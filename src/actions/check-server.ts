import { randomInt } from "node:crypto";
import type { OnProgress } from "../core/concurrency.ts";
import { InputError, quote } from "../core/errors.ts";
import { Rng } from "../core/rng.ts";
import { checkInteger } from "../core/schema.ts";
import { checkQuantized, checkSameModel, playBoth } from "../divergence/against.ts";
import { CACHE_CHECKS, checkCache } from "../divergence/hot-cold.ts";
import { lengthsOf, type Plan } from "../divergence/plan.ts";
import { Server } from "../divergence/server.ts";
import type { ServerCheck } from "../divergence/verdict.ts";
import { endpointOf } from "../models/http.ts";
import type { Connection, ModelSettings, Sampling } from "../models/settings.ts";

export interface CheckServerOptions extends Connection, Pick<Sampling, "maxTokens" | "extra"> {
  /** "NAME" or "openai:NAME". */
  model: string;
  /** The URL of the server to trust: one that decodes plainly, or holds the original model. */
  against?: string;
  againstModel?: string;
  /** The default is GYMSMITH_AGAINST_API_KEY. The first server's key goes to no other origin. */
  againstApiKey?: string;
  /** `model` is a quantised copy of the other, and may differ from it by `maxKl`. */
  quantized?: boolean;
  maxKl?: number;
  /** In nats: the most that rounding may move a log-probability. */
  tolerance?: number;
  /** Prompts for each check of the cache. */
  count?: number;
  /** The length of the longest prompt. */
  words?: number;
  /** The default is a new one each time, since a cache may still hold the prompts of an earlier run. */
  seed?: number;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

export interface ServerReport {
  model: string;
  seed: number;
  /** False if a check failed. Null if one is undecided, or if none could be run. */
  passed: boolean | null;
  checks: ServerCheck[];
}

/** Two servers get so many times `count` prompts: a pair that parts early, or has only its gap to show, says little. */
const TIMES_AGAINST = 4;

/** A name may have a colon of its own, as "qwen3:8b" has. */
function servedName(model: string): string {
  const name = model.replace(/^openai:/, "");
  if (name === "" || /^(?:anthropic|files|checkpoint):/.test(model))
    throw new InputError(`${quote(model)} is no model of an OpenAI-compatible server; give NAME or openai:NAME`);
  return name;
}

function referenceOf(subject: Server, options: CheckServerOptions): Server | undefined {
  const { against, againstModel, againstApiKey = process.env.GYMSMITH_AGAINST_API_KEY } = options;
  if (against === undefined && againstModel === undefined) {
    if (options.quantized) throw new InputError("--quantized needs the original: give --against or --against-model");
    return undefined;
  }
  if (against !== undefined && !/^\s*https?:\/\//i.test(against))
    throw new InputError(
      "--against takes a URL that starts with http:// or https://; for a model, give --against-model",
    );
  const url = endpointOf(against ?? subject.url.href, "/chat/completions");
  const model = servedName(againstModel ?? options.model);
  if (url.href === subject.url.href && model === subject.model)
    throw new InputError("--against names the model and the server that are being checked; give another of either");
  const apiKey = againstApiKey ?? (url.origin === subject.url.origin ? options.apiKey : "");
  return new Server(model, { ...subject.settings, baseUrl: url.href, apiKey }, options.signal);
}

/** Tests whether a server's prefix cache, its speculative decoding or its quantisation changes what the model says. */
export async function checkServer(options: CheckServerOptions): Promise<ServerReport> {
  const { count = 8, words = 1000, maxTokens = 48, tolerance = 1, maxKl = 0.05, seed = randomInt(2 ** 31) } = options;
  checkInteger("--count", count, 1, 10_000);
  checkInteger("--words", words, 20, 1_000_000);
  checkInteger("--max-tokens", maxTokens, 1);
  if (options.maxKl !== undefined && !options.quantized) throw new InputError("--max-kl needs --quantized");
  const settings: ModelSettings = { ...options, maxTokens, seed: undefined };
  const subject = new Server(servedName(options.model), settings, options.signal);
  const reference = referenceOf(subject, options);

  const shared = reference ? count * TIMES_AGAINST : 0;
  let done = 0;
  const onPair = (pairs = 1): void => {
    done += pairs;
    options.onProgress?.(done, CACHE_CHECKS.length * count + shared);
  };
  const plan: Plan = { lengths: lengthsOf(count, words), tolerance, rng: new Rng("check-server", seed), onPair };
  try {
    // First, so that a wrong second server is found at once.
    const pairs = reference && (await playBoth(subject, reference, { ...plan, lengths: lengthsOf(shared, words) }));
    const checks = await checkCache(subject, plan);
    if (pairs) checks.push(...(options.quantized ? [checkQuantized(pairs, maxKl)] : checkSameModel(pairs, tolerance)));
    const has = (verdict: ServerCheck["verdict"]): boolean => checks.some((check) => check.verdict === verdict);
    const passed = has("failed") ? false : (has("passed") && !has("undecided")) || null;
    return { model: subject.model, seed, passed, checks };
  } finally {
    await Promise.all([subject.close(), reference?.close()]);
  }
}
