/** Lets so many through at a time, in order. One whose signal aborts gives up its place. */
export class Queue {
  running = 0;
  readonly #waiting = new Set<() => void>();

  constructor(readonly jobs: number) {}

  get length(): number {
    return this.running + this.#waiting.size;
  }

  /** Once this has resolved, `leave` must be called. */
  async enter(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (this.running < this.jobs) {
      this.running++;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const giveUp = (): void => {
        this.#waiting.delete(start);
        reject(signal.reason);
      };
      const start = (): void => {
        signal.removeEventListener("abort", giveUp);
        resolve();
      };
      this.#waiting.add(start);
      signal.addEventListener("abort", giveUp, { once: true });
    });
  }

  leave(): void {
    const [next] = this.#waiting;
    if (!next) this.running--;
    else {
      this.#waiting.delete(next);
      next();
    }
  }
}
