import { EventEmitter } from "node:events";
import type { Readable, Writable } from "node:stream";
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";

export type Command = keyof ProtocolMapping.Commands;
export type Params<Name extends Command> = ProtocolMapping.Commands[Name]["paramsType"][0];
export type Result<Name extends Command> = ProtocolMapping.Commands[Name]["returnType"];
export type EventName = keyof ProtocolMapping.Events;
export type EventData<Name extends EventName> = ProtocolMapping.Events[Name][0];

interface Incoming {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
  sessionId?: string;
}

/** The browser turned a call down. */
export class ProtocolError extends Error {
  override name = "ProtocolError";
}

/**
 * Chromium's DevTools protocol, over the pipes of a child process. A probe makes hundreds of calls a page and draws
 * its own frames, and an automation library's bookkeeping would cost more than that work.
 */
export class DevTools {
  readonly #events = new EventEmitter();
  readonly #calls = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #lastId = 0;
  #failure: Error | undefined;

  constructor(
    readonly output: Writable,
    input: Readable,
  ) {
    let rest = "";
    input.setEncoding("utf8").on("data", (chunk: string) => {
      const messages = chunk.split("\0");
      messages[0] = rest + messages[0];
      rest = messages.pop() ?? "";
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  #receive({ id, result, error, method, params, sessionId = "" }: Incoming): void {
    if (id === undefined) {
      this.#events.emit(`${sessionId} ${method}`, params);
      return;
    }
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (error) call?.reject(new ProtocolError(error.message));
    else call?.resolve(result);
  }

  send<Name extends Command>(method: Name, params?: Params<Name>, sessionId?: string): Promise<Result<Name>> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      this.#calls.set(++this.#lastId, { resolve, reject });
      this.output.write(`${JSON.stringify({ id: this.#lastId, method, params, sessionId })}\0`);
    });
  }

  on<Name extends EventName>(sessionId: string, name: Name, listener: (data: EventData<Name>) => void): void {
    this.#events.on(`${sessionId} ${name}`, listener);
  }

  /** Rejects every call, now and later. */
  fail(failure: Error): void {
    this.#failure ??= failure;
    for (const { reject } of this.#calls.values()) reject(this.#failure);
    this.#calls.clear();
  }
}
