import { z } from "zod";
import { messageSchema, parseStored, traceSchema } from "../core/formats.ts";
import { readJsonLines } from "../core/jsonl.ts";
import { graphSchema } from "../reward/graph.ts";

const transcript = z
  .object({
    task: z.string(),
    policy: z.string(),
    prompt: z.array(messageSchema),
    turns: z.array(messageSchema),
    reward: z.number().nullable(),
    trace: traceSchema,
  })
  .optional();

const certificateSchema = z.object({
  env: z.string(),
  passed: z.boolean(),
  tasks: z.int(),
  rewardVersion: z.string(),
  reward: graphSchema.optional(),
  checks: z.array(z.object({ name: z.string(), passed: z.boolean().nullable(), detail: z.string(), transcript })),
  exploits: z
    .array(
      z.object({
        recipe: z.string(),
        fault: z.string(),
        where: z.string().optional(),
        tasks: z.int(),
        reward: z.number().nullable(),
        example: z.array(messageSchema),
        transcript,
      }),
    )
    .default([]),
});

export type StoredCertificate = z.infer<typeof certificateSchema>;

/** What `audit --out` writes, and `audit --json` prints. */
export async function readCertificates(path: string): Promise<StoredCertificate[]> {
  const certificates: StoredCertificate[] = [];
  for await (const entry of readJsonLines(path)) certificates.push(parseStored(entry, certificateSchema));
  return certificates;
}
