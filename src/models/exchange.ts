import type { Dispatcher } from "undici";

export interface HttpReply {
  status: number;
  retryAfter: string | undefined;
  text: string;
}

const inFlight = new WeakMap<AbortSignal, Set<(reason: Error) => void>>();

/** One listener a signal, however many requests it governs. */
function abortersOf(signal: AbortSignal): Set<(reason: Error) => void> {
  const aborters = inFlight.get(signal) ?? new Set();
  if (!inFlight.has(signal)) {
    inFlight.set(signal, aborters);
    signal.addEventListener("abort", () => {
      for (const abort of aborters) abort(signal.reason);
    });
  }
  return aborters;
}

/** One request and its whole reply. It uses no streams, which would cost as much as all the rest of a rollout. */
export function exchange(
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  signal?: AbortSignal,
): Promise<HttpReply> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const aborters = signal && abortersOf(signal);
    const chunks: Buffer[] = [];
    const reply: HttpReply = { status: 0, retryAfter: undefined, text: "" };
    let started: Dispatcher.DispatchController | undefined;
    const fail = (error: Error): void => {
      aborters?.delete(fail);
      reject(error);
      started?.abort(error);
    };
    aborters?.add(fail);
    dispatcher.dispatch(request, {
      onRequestStart(controller) {
        started = controller;
        if (signal?.aborted) controller.abort(signal.reason);
      },
      onResponseStart(_, status, headers) {
        reply.status = status;
        reply.retryAfter = headers["retry-after"]?.toString();
      },
      onResponseData: (_, chunk) => void chunks.push(chunk),
      onResponseEnd() {
        aborters?.delete(fail);
        reply.text = Buffer.concat(chunks).toString();
        resolve(reply);
      },
      onResponseError(_, error) {
        started = undefined;
        fail(error);
      },
    });
  });
}
