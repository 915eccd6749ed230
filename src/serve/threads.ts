import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import { workerFile } from "../core/worker-file.ts";

const IDLE_MS = 30_000;

/** Keeps work for the processor off the thread that answers sessions. Threads start on demand, and end when idle. */
export class Threads {
  #isClosed = false;
  #pool: Promise<Piscina> | undefined;

  constructor(readonly count = Math.max(2, availableParallelism())) {}

  async run<Result>(file: string, input: unknown): Promise<Result> {
    if (this.#isClosed) throw new Error("the server has shut down");
    this.#pool ??= import("piscina").then(
      ({ Piscina }) => new Piscina({ minThreads: 0, maxThreads: this.count, idleTimeout: IDLE_MS }),
    );
    return (await this.#pool).run(input, { filename: workerFile(file).href });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#pool)?.destroy();
  }
}
