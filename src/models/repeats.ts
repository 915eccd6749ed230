import { shortHash } from "../core/hash.ts";
import { Memo } from "../core/memo.ts";
import type { Reply } from "../core/messages.ts";
import type { Model } from "../core/model.ts";

/** Wrappers for a role whose requests may be answered once for many, or twice for one: a judge. */

const REPLIES_KEPT = 10_000;
const SHORTEST_HEDGE_MS = 32_000;

/** The first to ask gave up. Others who waited for its reply ask again. */
class Abandoned {
  constructor(readonly reason: unknown) {}
}

/** Equal requests get one reply, which is paid for once. So equal artifacts in a group get equal grades. */
export function withCache(model: Model): Model {
  const replies = new Memo<Reply>(REPLIES_KEPT);
  const complete: Model["complete"] = async (request) => {
    const { signal, ...asked } = request;
    let isFirst = false;
    try {
      const { usage, ...reply } = await replies.get(shortHash(asked, 32), () => {
        isFirst = true;
        return model.complete(request).catch((error: unknown) => {
          throw signal?.aborted ? new Abandoned(error) : error;
        });
      });
      return isFirst ? { ...reply, usage } : reply;
    } catch (error) {
      if (!(error instanceof Abandoned)) throw error;
      if (signal?.aborted) throw error.reason;
      return complete(request);
    }
  };
  return { ...model, complete };
}

/**
 * Sends a slow request a second time, and takes the first reply. Slow is at least `afterMs`, and twice what replies have
 * lately taken: a server that is slow for everyone must not get twice the load.
 */
export function withHedging(model: Model, afterMs = SHORTEST_HEDGE_MS): Model {
  let usualMs = 0;
  return {
    ...model,
    async complete(request) {
      const started = performance.now();
      const losers = new AbortController();
      const signal = AbortSignal.any([losers.signal, ...(request.signal ? [request.signal] : [])]);
      let timer: NodeJS.Timeout | undefined;
      try {
        const reply = await new Promise<Reply>((resolve, reject) => {
          let inFlight = 0;
          const send = (): void => {
            inFlight++;
            model.complete({ ...request, signal }).then(resolve, (error: unknown) => --inFlight === 0 && reject(error));
          };
          timer = setTimeout(send, Math.max(afterMs, 2 * usualMs));
          send();
        });
        usualMs += 0.2 * (performance.now() - started - usualMs);
        return reply;
      } finally {
        clearTimeout(timer);
        losers.abort();
      }
    },
  };
}
