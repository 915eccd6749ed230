import { availableParallelism } from "node:os";
import { Browser, BrowserLost } from "./browser.ts";

const TRIES = 3;
const IDLE_MS = 120_000;

interface Kept<Item> {
  browser: Browser;
  item: Item;
  uses: number;
  expiry?: NodeJS.Timeout;
}

/** Keeps browsers warm, each with the tabs that `create` opens. It lends one a core, and one more to fill their waits. */
export class BrowserPool<Item> {
  readonly #idle: Kept<Item>[] = [];
  readonly #waiting: (() => void)[] = [];
  #free = availableParallelism() + 1;

  /** A browser is replaced after `lifetime` uses, which keeps memory flat. */
  constructor(
    readonly create: (browser: Browser) => Promise<Item>,
    readonly lifetime: number,
  ) {}

  /** Runs `work`, and runs it again in a fresh browser if that was lost. One under which `work` throws is ended. */
  async use<T>(work: (item: Item) => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      for (let attempt = 1; ; attempt++) {
        signal?.throwIfAborted();
        try {
          return await this.#lend(attempt === 1 ? this.#idle.pop() : undefined, work, signal);
        } catch (error) {
          if (!(error instanceof BrowserLost) || attempt === TRIES) throw error;
        }
      }
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }

  async #lend<T>(kept: Kept<Item> | undefined, work: (item: Item) => Promise<T>, signal?: AbortSignal): Promise<T> {
    clearTimeout(kept?.expiry);
    const browser = kept?.browser.isSound ? kept.browser : await Browser.launch();
    const abort = (): void => browser.close(signal?.reason);
    signal?.addEventListener("abort", abort);
    browser.setBusy(true);
    try {
      signal?.throwIfAborted();
      const { item, uses } = browser === kept?.browser ? kept : { item: await this.create(browser), uses: 0 };
      if (uses === 0) await browser.vouch();
      const result = await work(item);
      await browser.vouch();
      if (uses + 1 >= this.lifetime) browser.close();
      else
        this.#idle.push({ browser, item, uses: uses + 1, expiry: setTimeout(() => browser.close(), IDLE_MS).unref() });
      return result;
    } catch (error) {
      browser.close();
      throw error;
    } finally {
      signal?.removeEventListener("abort", abort);
      browser.setBusy(false);
    }
  }
}
