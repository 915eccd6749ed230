import { availableParallelism } from "node:os";
import type { Browser } from "playwright-core";
import { withBrowser } from "./browser.ts";

export interface Pooled {
  /** False once it must not be used again. */
  readonly isSound: boolean;
  close(): Promise<void>;
}

/** Keeps tabs warm, and lends about as many as there are cores: more would only slow each other down. */
export class BrowserPool<Item extends Pooled> {
  readonly #idle = new WeakMap<Browser, { item: Item; uses: number }[]>();
  readonly #waiting: (() => void)[] = [];
  #free = availableParallelism() + 1;

  /** An item is replaced after `lifetime` uses, which keeps memory flat. */
  constructor(
    readonly create: (browser: Browser) => Promise<Item>,
    readonly lifetime: number,
  ) {}

  /** An item under which `work` throws is not used again. */
  async use<T>(work: (item: Item) => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await withBrowser((browser) => this.#lend(browser, work));
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }

  async #lend<T>(browser: Browser, work: (item: Item) => Promise<T>): Promise<T> {
    const idle = this.#idle.get(browser) ?? [];
    this.#idle.set(browser, idle);
    let kept = idle.pop();
    for (; kept && !kept.item.isSound; kept = idle.pop()) await kept.item.close();
    const { item, uses } = kept ?? { item: await this.create(browser), uses: 0 };
    let isKept = false;
    try {
      const result = await work(item);
      isKept = item.isSound && uses + 1 < this.lifetime;
      return result;
    } finally {
      if (isKept) idle.push({ item, uses: uses + 1 });
      else await item.close().catch(() => {});
    }
  }
}
