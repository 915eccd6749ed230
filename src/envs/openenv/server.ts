import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { InputError, StopError } from "../../core/errors.ts";
import { isJsonObject, tryJson } from "../../core/json.ts";
import { Memo } from "../../core/memo.ts";
import type { Rules } from "./rules.ts";
import { type Observed, outage, Refusal, refusedToken, Session } from "./session.ts";
import { openingOf } from "./view.ts";

const DESCRIBING_MS = 60_000;
const LONGEST_PAUSE_MS = 250;

/** The URL in `openenv:URL`, in one spelling. */
export function urlOf(spec: string): string {
  const text = spec.slice(spec.indexOf(":") + 1);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^(?:http|ws)s?:$/.test(url.protocol))
    throw new InputError("give an OpenEnv server by its URL, as in openenv:http://localhost:8000");
  if (url.username || url.password || url.search)
    throw new InputError(
      "the URL of an OpenEnv server goes into each task, so it may hold no password or query; use OPENENV_TOKEN",
    );
  return url.origin.replace(/^ws/, "http") + url.pathname.replace(/(?:\/ws)?\/*$/, "");
}

export interface Description {
  name: string;
  summary: string;
  /** A JSON Schema. */
  action: Record<string, unknown>;
}

/** A session that has been reset. */
export interface Game {
  first: Observed;
  step(action: string): Promise<Observed>;
  close(): Promise<void>;
}

export class Server {
  readonly #headers: Record<string, string>;
  readonly #description = new Memo<Description>(1);
  /** Those who wait for a place. A server made with OpenEnv's defaults has only one. */
  #line: Promise<unknown> | undefined;
  #held = 0;
  #lastHeld = 0;

  constructor(
    readonly url: string,
    token?: string,
  ) {
    if (/[^\x21-\x7e]/.test(token ?? "")) throw new InputError("OPENENV_TOKEN has a space or another stray character");
    this.#headers = token ? { authorization: `Bearer ${token}` } : {};
  }

  /** Empty if the server has no such route. */
  async #get(path: string): Promise<Record<string, unknown>> {
    const options = { headers: this.#headers, reset: true, signal: AbortSignal.timeout(DESCRIBING_MS) };
    const [status, text] = await request(this.url + path, options)
      .then(async ({ statusCode, body }) => [statusCode, await body.text()] as const)
      .catch((error) => Promise.reject(outage(this.url, error)));
    if (status === 401 || status === 403) throw refusedToken(this.url, status);
    if (status !== 200 && status !== 404) throw outage(this.url, `HTTP ${status}`);
    const json = status === 200 && tryJson(text);
    return isJsonObject(json) ? json : {};
  }

  describe(): Promise<Description> {
    return this.#description.get("", async () => {
      const [{ action }, { name, description }] = await Promise.all([this.#get("/schema"), this.#get("/metadata")]);
      if (!isJsonObject(action)) throw new StopError(`${this.url} is no OpenEnv server: its /schema has no action`);
      const own = typeof name === "string" && name ? name.slice(0, 80) : "server";
      const summary = typeof description === "string" && description ? description : own;
      return { name: `openenv/${own.replace(/[^\w./-]+/g, "-")}`, summary, action };
    });
  }

  /** Undefined if the server is full. */
  async #enter({ reset, timeout }: Rules, seed: number, signal?: AbortSignal): Promise<Game | undefined> {
    const session = new Session(this.url, { headers: this.#headers, seconds: timeout, signal });
    try {
      const first = await session.ask("reset", JSON.stringify({ ...reset, seed }));
      this.#held++;
      const close = async (): Promise<void> => {
        await session.close();
        this.#held--;
        this.#lastHeld = performance.now();
      };
      return { first, step: (action) => session.ask("step", action), close };
    } catch (error) {
      await session.close();
      if (error instanceof Refusal && error.code === "CAPACITY_REACHED") return undefined;
      throw error;
    }
  }

  /** Waits for a place for as long as our own episodes are in the way, and otherwise for the timeout. */
  async begin(rules: Rules, seed: number, signal?: AbortSignal): Promise<Game> {
    const game = this.#line ? undefined : await this.#enter(rules, seed, signal);
    if (game) return game;
    const arrival = performance.now();
    const wait = async (): Promise<Game> => {
      for (let pause = 4; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
        await sleep(pause, undefined, { signal });
        const game = await this.#enter(rules, seed, signal);
        if (game) return game;
        if (this.#held === 0 && performance.now() - Math.max(arrival, this.#lastHeld) > 1000 * rules.timeout)
          throw new Error(`${this.url} has had no free session for ${rules.timeout} s`);
      }
    };
    const turn = this.#line ? this.#line.then(wait, wait) : wait();
    this.#line = turn;
    return turn.finally(() => {
      if (this.#line === turn) this.#line = undefined;
    });
  }

  /** The hash of a seed's first observation. */
  async opening(rules: Rules, seed: number): Promise<string> {
    const game = await this.begin(rules, seed);
    await game.close();
    return openingOf(game.first, rules);
  }
}
