import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { codeOf, InputError, messageOf } from "../core/errors.ts";
import { digest } from "../core/hash.ts";
import { checkInteger } from "../core/schema.ts";

export interface Address {
  /** The default is 127.0.0.1. Any but a loopback address needs a token. */
  host?: string;
  /** With 0, any free one. */
  port?: number;
  /** Clients send it as `Authorization: Bearer`. */
  token?: string;
}

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/i;
const inUrl = (host: string): string => (isIPv6(host) ? `[${host}]` : host);

export type Guard = (request: IncomingMessage) => { status: 401 | 403; error: string } | undefined;

/** Says why a request is not let in. On loopback, that keeps out web pages, also ones whose name points here. */
export function guardOf({ host = "127.0.0.1", port = 0, token: given }: Address): Guard {
  // One from a file ends in a newline, which no header can hold.
  const token = given?.trim();
  checkInteger("--port", port, 0, 65_535);
  const isLocal = LOOPBACK.test(inUrl(host));
  if (!isLocal && !token) throw new InputError(`to listen on ${host}, set GYMSMITH_TOKEN to a long random text`);
  const wanted = token ? digest(token) : undefined;
  return ({ headers, url }) => {
    if (isLocal && !LOOPBACK.test(headers.host ?? "")) return { status: 403, error: "the Host header is not local" };
    if (isLocal && headers.origin !== undefined && !LOOPBACK.test(headers.origin.replace(/^https?:\/\//, "")))
      return { status: 403, error: "the Origin header is not local" };
    if (!wanted || url === "/health") return undefined;
    const sent = /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
    if (timingSafeEqual(digest(sent), wanted)) return undefined;
    return { status: 401, error: 'send the server\'s GYMSMITH_TOKEN as "Authorization: Bearer TOKEN"' };
  };
}

/**
 * For a server whose one client is its own page. It also keeps out pages on other local ports and frames with no
 * origin. A link from anywhere may open the page, in a tab of its own.
 */
export function ownPageGuard(port?: number): Guard {
  const local = guardOf({ port });
  return (request) => {
    const { host, origin, "sec-fetch-site": site = "none", "sec-fetch-dest": destination } = request.headers;
    const isLink = request.method === "GET" && destination === "document";
    const isOwn = (origin ?? `http://${host}`) === `http://${host}` && (isLink || /^(?:none|same-origin)$/.test(site));
    return local(request) ?? (isOwn ? undefined : { status: 403, error: "the request comes from another page" });
  };
}

/** Longer than the clients' own, so that a connection is not closed just as one reuses it. */
const KEEP_ALIVE_MS = 120_000;
/** A trainer opens its sessions all at once. */
const BACKLOG = 16_384;

export async function listen(
  { host = "127.0.0.1", port = 0 }: Address,
  guard: Guard,
  handle: RequestListener,
): Promise<{ server: Server; url: string }> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const objection = guard(request);
    if (!objection) return handle(request, response);
    const challenge = objection.status === 401 && { "WWW-Authenticate": "Bearer" };
    response.writeHead(objection.status, { "Content-Type": "application/json", ...challenge });
    response.end(JSON.stringify({ error: objection.error }));
  });
  try {
    await once(server.listen({ host, port, backlog: BACKLOG }), "listening");
  } catch (error) {
    const cause = codeOf(error) === "EADDRINUSE" ? "it is in use; give another --port" : messageOf(error);
    throw new InputError(`cannot listen on ${inUrl(host)}:${port}: ${cause}`);
  }
  // Such as a want of file descriptors, which must not end the sessions that there are.
  server.on("error", (error) => process.emitWarning(`a connection was not accepted: ${error.message}`));
  return { server, url: `http://${inUrl(host)}:${(server.address() as AddressInfo).port}` };
}

/** Node takes any `Upgrade` header for a demand. This hands the request back to the server without it. */
export function declineUpgrade(server: Server, request: IncomingMessage, socket: Duplex, rest: Buffer): void {
  const { method, url, httpVersion, headersDistinct } = request;
  const fields = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    name === "upgrade" ? [] : values.map((value) => `${name}: ${value}\r\n`),
  );
  const head = `${method} ${url} HTTP/${httpVersion}\r\n${fields.join("")}\r\n`;
  socket.unshift(Buffer.concat([Buffer.from(head, "latin1"), rest]));
  server.emit("connection", socket);
}
