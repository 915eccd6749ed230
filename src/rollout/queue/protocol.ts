import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { VERSION } from "../../core/version.ts";

/**
 * What a run and its workers say to each other. Redis holds nothing that the run cannot put there again:
 * the folder alone says what is done.
 */

export const QUEUE = "gymsmith";

/** For what outlives a killed coordinator. */
export const KEPT_SECONDS = 24 * 3600;

export const keysOf = (run: string) => ({
  /** The `Lease`, which ends soon after its coordinator does. */
  lease: `gymsmith:${run}:lease`,
  /** A list of `Reply`. A job's own result would be lost with its lock, and copied into the queue's events. */
  replies: `gymsmith:${run}:replies`,
  spent: (start: string) => `gymsmith:${run}:spent:${start}`,
});

const amount = z.number().min(0);
const usageSchema = z.object({ inputTokens: amount, outputTokens: amount });

/** No address, path or key is among these. */
const samplingSchema = z.object({
  temperature: amount.optional(),
  topP: amount.optional(),
  maxTokens: z.number().optional(),
  seed: z.number().optional(),
  tools: z.enum(["native", "text"]).optional(),
  extra: z.record(z.string(), z.unknown()).optional(),
});

export const planSchema = z.object({
  policy: z.string(),
  settings: samplingSchema.extend({ maxTurns: z.number().optional() }),
  judge: z.object({ model: z.string(), settings: samplingSchema }).optional(),
  /** An object, since text would be taken for a path. */
  reward: z.looseObject({}).optional(),
  rewards: z.record(z.string(), z.object({ envVersion: z.int(), version: z.string() })),
  caps: z.object({
    maxTotalTokens: amount.optional(),
    maxCost: amount.optional(),
    price: z.object({ input: amount, output: amount }).optional(),
  }),
  /** By earlier starts. */
  spent: usageSchema,
});

export type Plan = z.infer<typeof planSchema>;

/** Every release must be able to read this much, so that it can say that it is the wrong one. */
export const leaseSchema = z.object({
  build: z.string(),
  /** Tells one start of a run from the next. */
  start: z.string(),
  /** Once it is stopping, no episode begins. Once it has ended, those in flight are broken off. */
  state: z.enum(["running", "stopping", "ended"]),
  plan: z.unknown(),
});

export type Lease = z.infer<typeof leaseSchema>;

export const jobSchema = z.object({
  run: z.string(),
  task: z.unknown(),
  sample: z.int().min(0),
  /** A rollout that needs only its score. */
  played: z.unknown().optional(),
});

export type JobData = z.infer<typeof jobSchema>;

export const replySchema = z.object({
  job: z.string(),
  start: z.string(),
  worker: z.string(),
  rollout: z.unknown().optional(),
  /** An episode that was broken off between its last turn and its score. */
  played: z.unknown().optional(),
  /** What must stop the run. */
  stop: z.object({ message: z.string(), isInput: z.boolean() }).optional(),
});

export type Reply = z.infer<typeof replySchema>;

let build: string | undefined;

/** The release and a hash of its code, since two checkouts of one release can score differently. */
export function buildOf(): string {
  if (build !== undefined) return build;
  const root = fileURLToPath(new URL("../..", import.meta.url));
  const files = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => extname(file) === extname(import.meta.url))
    .map((file) => file.replaceAll("\\", "/"));
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(readFileSync(join(root, file), "utf8").replaceAll("\r", ""));
  build = `${VERSION}+${hash.digest("hex").slice(0, 8)}`;
  return build;
}
