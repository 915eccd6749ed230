import { InputError, messageOf } from "../core/errors.ts";
import { type CorpusOptions, corpusOf } from "../envs/corpus.ts";
import { loadEnvironments } from "../envs/registry.ts";

export interface Batch {
  env: string;
  corpus: CorpusOptions;
  from: number;
  to: number;
}

/** An error loses its class on the way out of a worker. */
export type BatchResult = { lines: Uint8Array } | { error: string; isInput: boolean };

export default async function generateBatch({ env, corpus, from, to }: Batch): Promise<BatchResult> {
  try {
    const taskAt = corpusOf(await loadEnvironments(env), corpus);
    const lines: Buffer[] = [];
    for (let position = from; position < to; position++)
      lines.push(Buffer.from(`${JSON.stringify(await taskAt(position))}\n`));
    return { lines: Buffer.concat(lines) };
  } catch (error) {
    return { error: messageOf(error), isInput: error instanceof InputError };
  }
}
