import { setTimeout as sleep } from "node:timers/promises";
import { Redis, type RedisOptions } from "ioredis";
import { codeOf, InputError, messageOf, StopError } from "../../core/errors.ts";

const SILENCE_MS = 30_000;
const FAREWELL_MS = 1000;

/** The error never quotes the URL, since a mistyped one can have its password anywhere. */
function optionsOf(text: string): RedisOptions {
  const refusal = new InputError(
    "--redis must have the form redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS. " +
      "Percent-encode the password, or give it in REDIS_PASSWORD.",
  );
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^\/?\d*$/.test(url.pathname + url.search + url.hash))
    throw refusal;
  const decode = (part: string): string | undefined => {
    try {
      return decodeURIComponent(part) || undefined;
    } catch {
      throw refusal;
    }
  };
  return {
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decode(url.username),
    password: decode(url.password) ?? (process.env.REDIS_PASSWORD || undefined),
    tls: url.protocol === "rediss:" ? {} : undefined,
  };
}

/** A Redis or Valkey that has answered once. From then on, commands wait out any outage. */
export class RedisLink {
  /** Without user and password. */
  readonly address: string;
  readonly redis: Redis;
  #isUp = false;

  private constructor(options: RedisOptions) {
    this.address = `${options.host}:${options.port}`;
    this.redis = new Redis({
      ...options,
      protocol: 2,
      lazyConnect: true,
      maxRetriesPerRequest: null,
      // A host that loses its power closes no connection.
      socketTimeout: SILENCE_MS,
      disconnectTimeout: 0,
      retryStrategy: (tries) => Math.min(100 * tries, 1000),
    });
  }

  static async open(url: string, onWarning?: (warning: string) => void): Promise<RedisLink> {
    const link = new RedisLink(optionsOf(url));
    const { redis, address } = link;
    try {
      await new Promise((resolve, reject) => {
        redis.on("error", reject);
        redis.connect().then(resolve, reject);
      });
    } catch (error) {
      redis.disconnect();
      throw link.failure(error);
    }
    link.#isUp = true;
    redis.on("reconnecting", () => {
      if (link.#isUp) onWarning?.(`Redis at ${address} is out of reach; waiting for it`);
      link.#isUp = false;
    });
    redis.on("ready", () => {
      link.#isUp = true;
    });
    return link;
  }

  failure(error: unknown): StopError {
    const { password } = this.redis.options;
    const refused = "connection refused; start Redis 6.2 or later, or Valkey, or give another --redis";
    const cause = codeOf(error) === "ECONNREFUSED" ? refused : messageOf(error);
    // A server quotes the arguments of a command that it does not know.
    return new StopError(`Redis at ${this.address}: ${password ? cause.replaceAll(password, "[password]") : cause}`);
  }

  /** Gives the last commands a moment, which is all that they get if Redis is down. */
  async close(...last: Promise<unknown>[]): Promise<void> {
    const waiting = new AbortController();
    await Promise.race([Promise.allSettled(last), sleep(FAREWELL_MS, undefined, waiting)]);
    waiting.abort();
    this.redis.disconnect();
  }
}

/** The results of a transaction, or its first error. */
export async function resultsOf(batch: ReturnType<Redis["multi"]>): Promise<unknown[]> {
  const replies = await batch.exec().catch((error: { previousErrors?: Error[] }) => {
    throw error.previousErrors?.[0] ?? error;
  });
  return (replies ?? []).map(([error, result]) => {
    if (error) throw error;
    return result;
  });
}
