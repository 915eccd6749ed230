import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { WebSocketServer } from "ws";
import { onAbort } from "../core/concurrency.ts";
import { InputError } from "../core/errors.ts";
import { checkInteger } from "../core/schema.ts";
import { type Address, declineUpgrade, guardOf, listen } from "../sandbox/loopback.ts";
import { Metrics } from "./metrics.ts";
import { routesOf } from "./routes.ts";
import { Service, type ServiceOptions } from "./service.ts";
import { Sessions } from "./sessions.ts";
import { serveSocket } from "./socket.ts";

export interface ServeOptions extends ServiceOptions, Address {
  /** The default is 16,384. */
  maxSessions?: number;
  /** Responses of one environment that `/score` holds at a time. The default is 4,096. */
  maxQueue?: number;
  /** Of a request or a frame. The default is 32 MiB. */
  maxBytes?: number;
  /** Seconds of silence that end a session. The default is 1,800. */
  idle?: number;
  /** The last observation divides the reward among the turns. */
  turnRewards?: boolean;
}

export interface Serving {
  url: string;
  /** Rejects if the server had to stop by itself, as for a full disk. */
  closed: Promise<void>;
  /** Takes no new work, and gives what is open `drain` seconds to end. A second call may shorten that. */
  close(drain?: number): Promise<void>;
}

const POLL_MS = 20;
/** For the last replies to be sent. */
const LINGER_MS = 1000;

export async function serve(options: ServeOptions): Promise<Serving> {
  const { maxSessions = 16_384, maxQueue = 4096, maxBytes = 2 ** 25, idle = 1800, turnRewards = false } = options;
  checkInteger("--max-sessions", maxSessions, 1);
  checkInteger("--max-queue", maxQueue, 1);
  checkInteger("--max-bytes", maxBytes, 1, 2 ** 28);
  if (!(idle > 0)) throw new InputError(`--idle must be more than 0, not ${idle}`);
  const guard = guardOf(options);

  let failure: unknown;
  let deadline = Infinity;
  let startClosing = (): void => {};
  const closing = new Promise<void>((resolve) => {
    startClosing = resolve;
  });
  const stopWithin = (seconds: number): void => {
    sessions.isDraining = true;
    deadline = Math.min(deadline, performance.now() + 1000 * seconds);
    startClosing();
  };
  const metrics = new Metrics();
  const service = await Service.open(options, "served", {
    onRollout: (rollout, env) => metrics.ended(rollout, env),
    onStop(error) {
      failure ??= error;
      stopWithin(LINGER_MS / 1000);
    },
  });
  const sessions = new Sessions(service, { maxSessions, idle, turnRewards });
  metrics.watch(sessions);
  if (turnRewards && ![...service.supply.environments.values()].some((env) => env.turnLosses))
    options.onWarning?.("no environment here has per-turn rewards, so the last turn gets the whole reward");

  let requests = 0;
  const handle = getRequestListener(routesOf(sessions, metrics, { maxBytes, maxQueue }).fetch, {
    overrideGlobalObjects: false,
  });
  const { server, url } = await listen(options, guard, (request, response) => {
    requests++;
    response.once("close", () => requests--);
    void handle(request, response);
  }).catch(async (error) => {
    sessions.closeAll("");
    await service.close();
    throw error;
  });
  const sockets = new WebSocketServer({ noServer: true, maxPayload: maxBytes });
  server.on("upgrade", (request, socket, head) => {
    // Some clients, such as Java's, offer HTTP/2 with every request.
    if (request.headers.upgrade?.toLowerCase() !== "websocket") return declineUpgrade(server, request, socket, head);
    const [path, query] = (request.url ?? "").split("?");
    const status = guard(request)?.status ?? (path === "/ws" ? undefined : 404);
    if (status === undefined) {
      const id = query ? new URLSearchParams(query).get("session_id") : null;
      return sockets.handleUpgrade(request, socket, head, (client) => serveSocket(client, id, sessions, metrics));
    }
    socket.on("error", () => {});
    socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Length: 0\r\n\r\n`, () => socket.destroy());
  });

  const stopListening = onAbort(options.signal, () => stopWithin(0));
  const closed = closing.then(async () => {
    const isBusy = (): boolean => requests > 0 || [...sessions.all].some((session) => session.isBusy);
    while (isBusy() && performance.now() < deadline) await sleep(POLL_MS);
    stopListening();
    server.close();
    sessions.closeAll("the server has shut down");
    server.closeAllConnections();
    const lingerUntil = performance.now() + LINGER_MS;
    while (sockets.clients.size > 0 && performance.now() < lingerUntil) await sleep(POLL_MS);
    for (const client of sockets.clients) client.terminate();
    await service.close();
    if (failure) throw failure;
  });
  return {
    url,
    closed,
    close(drain = 0) {
      stopWithin(drain);
      return closed;
    },
  };
}
