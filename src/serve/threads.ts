import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import { entryOf } from "../core/lists.ts";
import { workerFile } from "../core/worker-file.ts";

const SETTINGS = {
  minThreads: 0,
  idleTimeout: 30_000,
  // So that work which mostly waits does not hold a thread.
  concurrentTasksPerWorker: 32,
};

/** Keeps work for the processor off the thread that answers sessions. Threads start on demand, and end when idle. */
export class Threads {
  readonly #pools = new Map<number, Promise<Piscina>>();
  #isClosed = false;

  constructor(readonly count = availableParallelism()) {}

  /** There is a pool for each `size`. */
  async run<Result>(file: string, input: unknown, size = this.count): Promise<Result> {
    if (this.#isClosed) throw new Error("the server has shut down");
    const pool = await entryOf(this.#pools, size, async () => {
      const { Piscina } = await import("piscina");
      // A thread that dies fails its calls. Between calls, it is replaced.
      return new Piscina({ ...SETTINGS, maxThreads: size }).on("error", (error) => process.emitWarning(error));
    });
    return pool.run(input, { filename: workerFile(file).href });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const pool of this.#pools.values()) await (await pool).destroy();
  }
}
