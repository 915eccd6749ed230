/** Keeps the results of the latest `size` keys. Work in flight is shared, and a failure is not kept. */
export class Memo<T> {
  readonly #results = new Map<string, Promise<T>>();

  constructor(readonly size: number) {}

  get(key: string, work: () => Promise<T>): Promise<T> {
    const results = this.#results;
    const result =
      results.get(key) ??
      work().catch((error: unknown) => {
        results.delete(key);
        throw error;
      });
    results.delete(key);
    results.set(key, result);
    if (results.size > this.size) results.delete(results.keys().next().value as string);
    return result;
  }
}
