import { setImmediate } from "node:timers/promises";

/** Long work reports to this. */
export type OnProgress = (done: number, total: number) => void;

let lastBreath = 0;

/** Lets timers and signals through, which work that never waits for input would starve. */
export async function breathe(signal?: AbortSignal): Promise<void> {
  if (performance.now() - lastBreath > 50) {
    await setImmediate();
    lastBreath = performance.now();
  }
  signal?.throwIfAborted();
}

/** Works on `jobs` items at a time. After a failure no item is begun, but those in flight end before it is thrown. */
export async function forEachLimited<T>(
  items: Iterable<T>,
  jobs: number,
  work: (item: T) => Promise<void>,
  onFailure?: (error: unknown) => void,
): Promise<void> {
  const iterator = items[Symbol.iterator]();
  const failures: unknown[] = [];
  const worker = async (): Promise<void> => {
    try {
      for (let next = iterator.next(); !next.done && failures.length === 0; next = iterator.next())
        await work(next.value);
    } catch (error) {
      failures.push(error);
      onFailure?.(error);
    }
  };
  await Promise.all(Array.from({ length: jobs }, worker));
  if (failures.length > 0) throw failures[0];
}

/** Works on up to `jobs` items at a time, and gives the results in the order of the items. */
export async function* mapInOrder<T, R>(
  items: Iterable<T> | AsyncIterable<T>,
  jobs: number,
  work: (item: T) => Promise<R>,
): AsyncGenerator<R> {
  const pending: Promise<R>[] = [];
  try {
    for await (const item of items) {
      const result = work(item);
      // Its failure is thrown when its turn comes.
      result.catch(() => {});
      if (pending.push(result) >= jobs) yield await (pending.shift() as Promise<R>);
    }
    while (pending.length > 0) yield await (pending.shift() as Promise<R>);
  } finally {
    await Promise.allSettled(pending);
  }
}

/** Calls `act` once `signal` aborts, or soon if it has. Gives the function that calls this off. */
export function onAbort(signal: AbortSignal | undefined, act: () => void): () => void {
  if (signal?.aborted) queueMicrotask(act);
  signal?.addEventListener("abort", act, { once: true });
  return () => signal?.removeEventListener("abort", act);
}
