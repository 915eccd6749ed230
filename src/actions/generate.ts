import { availableParallelism } from "node:os";
import { breathe, mapInOrder, type OnProgress } from "../core/concurrency.ts";
import { InputError, StopError } from "../core/errors.ts";
import { checkInteger } from "../core/schema.ts";
import type { Task } from "../core/task.ts";
import { workerFile } from "../core/worker-file.ts";
import { type CorpusOptions, corpusOf } from "../envs/corpus.ts";
import { type EnvironmentSource, environmentsFrom } from "../envs/registry.ts";
import type { Batch, BatchResult } from "./generate-worker.ts";

export interface GenerateOptions extends CorpusOptions {
  /** Environments that are given as objects are run in this thread. */
  env: EnvironmentSource;
  /** In all. The default is 10. */
  count?: number;
  /** Threads. The default is one a core. It never changes the result. */
  jobs?: number;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** Work that is done sooner than this is not worth starting threads for. */
const ALONE_MS = 400;
const BATCH_BYTES = 2 ** 20;
const LONGEST_BATCH = 48;

/** The tasks as JSON Lines, in chunks of whole lines. */
export async function* generateLines(options: GenerateOptions): AsyncGenerator<Uint8Array> {
  const { env, count = 10, jobs = availableParallelism(), signal, onProgress, seed, level, split, set } = options;
  checkInteger("--count", count, 1);
  checkInteger("--jobs", jobs, 1, 1024);
  const corpus = { seed, level, split, set };
  const taskAt = corpusOf(await environmentsFrom(env), corpus);
  const started = performance.now();
  let done = 0;
  let bytes = 0;
  while (done < count && (typeof env !== "string" || jobs === 1 || performance.now() - started < ALONE_MS)) {
    await breathe(signal);
    const line = Buffer.from(`${JSON.stringify(await taskAt(done))}\n`);
    bytes += line.length;
    yield line;
    done++;
    onProgress?.(done, count);
  }
  if (done === count || typeof env !== "string") return;

  const { Piscina } = await import("piscina");
  const threads = Math.min(jobs, count - done);
  const filename = workerFile("actions/generate-worker").href;
  const pool = new Piscina<Batch, BatchResult>({ filename, minThreads: threads, maxThreads: threads });
  function* batches(from: number, env: string): Generator<Batch> {
    while (from < count) {
      const fitting = done > 0 ? Math.floor((BATCH_BYTES * done) / bytes) : 1;
      const to = from + Math.max(1, Math.min(LONGEST_BATCH, fitting, Math.floor((count - from) / threads)));
      yield { env, corpus, from, to };
      from = to;
    }
  }
  try {
    const run = async (batch: Batch) => ({ to: batch.to, result: await pool.run(batch) });
    for await (const { to, result } of mapInOrder(batches(done, env), 4 * threads, run)) {
      signal?.throwIfAborted();
      if ("error" in result) throw result.isInput ? new InputError(result.error) : new StopError(result.error);
      bytes += result.lines.length;
      done = to;
      yield result.lines;
      onProgress?.(done, count);
    }
  } finally {
    await pool.destroy();
  }
}

/** Admitted tasks, as they are made. The same options give the same tasks. */
export async function* generate(options: GenerateOptions): AsyncGenerator<Task> {
  const decoder = new TextDecoder();
  for await (const lines of generateLines(options)) {
    for (const line of decoder.decode(lines).split("\n")) if (line !== "") yield JSON.parse(line);
  }
}
