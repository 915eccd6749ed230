import { setTimeout as sleep } from "node:timers/promises";
import { type Dispatcher, EnvHttpProxyAgent } from "undici";
import { codeOf, InputError, messageOf, StopError } from "../core/errors.ts";
import { tryJson } from "../core/json.ts";
import { encodeTranscript } from "../core/transcript-json.ts";
import { exchange, type HttpReply } from "./exchange.ts";
import { errorFor, ProviderError } from "./provider-error.ts";
import type { Connection } from "./settings.ts";

const LARGEST_REPLY = 32 * 2 ** 20;
const FIRST_BACKOFF = 0.5;
const LONGEST_BACKOFF = 30;
const LOOPBACK = "localhost,127.0.0.1,[::1]";

export function endpointOf(baseUrl: string, path: string): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new InputError("the base URL must start with http:// or https://");
  if (url.username || url.password)
    throw new InputError("the base URL may hold no password; give the key in the environment");
  const base = url.pathname.replace(/\/+$/, "");
  url.pathname = base.endsWith(path) ? base : `${base || (path.startsWith("/v1") ? "" : "/v1")}${path}`;
  return url;
}

/** A lone surrogate, which a model can produce, makes strict servers refuse the whole transcript. */
function encode(body: Record<string, unknown>): Buffer | string {
  const { messages } = body;
  const bytes = Array.isArray(messages) ? encodeTranscript({ ...body, messages }) : undefined;
  if (bytes && !bytes.includes("\\ud")) return bytes;
  return JSON.stringify(body, (_, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value));
}

/** One URL, with kept-alive connections and retries. */
export class Endpoint {
  readonly #dispatcher: Dispatcher;
  readonly #headers: Record<string, string>;
  #hasWarned = false;

  constructor(
    readonly url: URL,
    headers: Record<string, string>,
    readonly connection: Connection,
  ) {
    if (/[^\x21-\x7e]/.test(connection.apiKey ?? ""))
      throw new InputError("the API key has a space or another stray character");
    const timeout = Math.ceil((connection.timeout ?? 3600) * 1000);
    const noProxy = [process.env.no_proxy ?? process.env.NO_PROXY, LOOPBACK].filter(Boolean);
    this.#dispatcher = new EnvHttpProxyAgent({
      noProxy: noProxy[0] === "*" ? "*" : noProxy.join(","),
      headersTimeout: timeout,
      bodyTimeout: timeout,
      maxResponseSize: LARGEST_REPLY,
    });
    this.#headers = { "content-type": "application/json", ...headers };
  }

  /** `read` throws a `ProviderError` on a body that is no reply, which is then tried again like any other. */
  async post<T>(body: Record<string, unknown>, read: (json: unknown) => T, signal?: AbortSignal): Promise<T> {
    const { retries = 5, maxWait = 600, onWarning } = this.connection;
    const json = encode(body);
    for (let attempt = 0, waited = 0; ; attempt++) {
      try {
        return read(await this.#send(json, signal));
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof ProviderError) || !error.canRetry) throw error;
        const asked = error.retryAfter ?? 0;
        if (asked > maxWait) {
          throw new StopError(
            `the server asks for a wait of ${Math.ceil(asked)} s, and --max-wait is ${maxWait} s (${error.message})`,
          );
        }
        const wait = Math.max(
          asked,
          Math.min(LONGEST_BACKOFF, FIRST_BACKOFF * 2 ** attempt) * (0.5 + Math.random() / 2),
        );
        waited += wait;
        if (attempt >= retries || waited > maxWait)
          throw new ProviderError(`${error.message} (tries: ${attempt + 1})`, false);
        if (!this.#hasWarned) onWarning?.(`${this.url.origin}: ${error.message}; trying again`);
        this.#hasWarned = true;
        await sleep(Math.ceil(wait * 1000) + 1, undefined, { signal });
      }
    }
  }

  async #send(body: Buffer | string, signal: AbortSignal | undefined): Promise<unknown> {
    const { origin, pathname, search } = this.url;
    let reply: HttpReply;
    try {
      const request = { origin, path: pathname + search, method: "POST", headers: this.#headers, body };
      reply = await exchange(this.#dispatcher, request, signal);
    } catch (error) {
      throw new ProviderError(
        `no reply from ${origin}: ${codeOf(error) === "ECONNREFUSED" ? "connection refused" : messageOf(error)}`,
      );
    }
    const { status, retryAfter, text } = reply;
    const json = tryJson(text) as { error?: unknown } | null | undefined;
    if (status < 300 && json && !json.error) return json;
    // Some servers quote the key that they refuse.
    const { apiKey } = this.connection;
    const shown = apiKey && apiKey.length >= 6 ? text.replaceAll(apiKey, "[key]") : text;
    throw errorFor(status, shown || "an empty reply", retryAfter);
  }

  async close(): Promise<undefined> {
    await this.#dispatcher.destroy();
  }
}
