import { once } from "node:events";
import { WebSocket } from "ws";
import { z } from "zod";
import { codeOf, messageOf, StopError } from "../../core/errors.ts";
import { tryJson } from "../../core/json.ts";
import { describeIssue } from "../../core/schema.ts";

const fields = z.record(z.string(), z.unknown());

const observedSchema = z.object({
  observation: fields,
  reward: z.union([z.number(), z.boolean().transform(Number)]).nullish(),
  done: z.boolean().default(false),
  metadata: fields.nullish(),
});

export type Observed = z.infer<typeof observedSchema>;

const errorSchema = z.object({
  message: z.string().default(""),
  code: z.string().default("error"),
  errors: z.array(z.object({ loc: z.array(z.unknown()), msg: z.string() })).catch([]),
});

const frameSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("observation"), data: observedSchema }),
  z.object({ type: z.literal("error"), data: errorSchema }),
]);

const LONGEST_ERROR = 400;
const CLOSING_MS = 2000;

/** The server's own error frame. */
export class Refusal extends Error {
  override name = "Refusal";
  readonly code: string;
  readonly detail: string;

  constructor(url: string, { code, message, errors }: z.infer<typeof errorSchema>) {
    const detail = (errors.map(({ loc, msg }) => `${loc.join(".")}: ${msg}`).join("; ") || message).slice(
      0,
      LONGEST_ERROR,
    );
    super(`${url} answered ${code}: ${detail}`);
    this.code = code;
    this.detail = detail;
  }
}

export const refusedToken = (url: string, status: number): StopError =>
  new StopError(`${url} answered HTTP ${status}; set OPENENV_TOKEN, and name the server as ENV or with --env`);

export const outage = (url: string, error: unknown): Error =>
  new Error(`no reply from ${url}: ${codeOf(error) === "ECONNREFUSED" ? "connection refused" : messageOf(error)}`);

/** One WebSocket, with one request at a time. */
export class Session {
  readonly #socket: WebSocket;
  /** Frames in order. A full server sends its error before it is asked anything. */
  readonly #inbox: string[] = [];
  #failure: unknown;
  #wake = (): void => {};

  constructor(
    readonly url: string,
    readonly options: { headers: Record<string, string>; seconds: number; signal?: AbortSignal },
  ) {
    const fail = (error: unknown): void => {
      this.#failure ??= error;
      this.#wake();
    };
    this.#socket = new WebSocket(`${url.replace(/^http/, "ws")}/ws`, { headers: options.headers })
      .on("open", () => this.#wake())
      .on("message", (data) => {
        this.#inbox.push(data.toString());
        this.#wake();
      })
      .on("unexpected-response", (_, { statusCode = 0 }) =>
        fail([401, 403].includes(statusCode) ? refusedToken(url, statusCode) : outage(url, `HTTP ${statusCode}`)),
      )
      .on("error", (error) => fail(outage(url, error)))
      .on("close", () => fail(outage(url, "the session was closed")));
  }

  async #until(isReady: () => boolean): Promise<void> {
    const { seconds, signal } = this.options;
    const wake = (): void => this.#wake();
    const timer = setTimeout(() => {
      this.#failure ??= outage(this.url, `silence for ${seconds} s`);
      wake();
    }, 1000 * seconds);
    signal?.addEventListener("abort", wake);
    try {
      while (!isReady()) {
        signal?.throwIfAborted();
        if (this.#failure) throw this.#failure;
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
    }
  }

  /** `data` is JSON text, so that a model's numbers arrive as it wrote them. */
  async ask(type: "reset" | "step", data: string): Promise<Observed> {
    await this.#until(() => this.#socket.readyState !== WebSocket.CONNECTING);
    this.#socket.send(`{"type":"${type}","data":${data}}`);
    await this.#until(() => this.#inbox.length > 0);
    const frame = frameSchema.safeParse(tryJson(this.#inbox.shift() as string));
    if (!frame.success) throw new Error(`${this.url} sent what is not OpenEnv: ${describeIssue(frame.error)}`);
    if (frame.data.type === "error") throw new Refusal(this.url, frame.data.data);
    return frame.data.data;
  }

  /** Waits for the server to hang up, which it does once the session's place is free. */
  async close(): Promise<void> {
    if (this.#socket.readyState === WebSocket.OPEN && !this.#failure && !this.options.signal?.aborted) {
      this.#socket.send('{"type":"close"}');
      await once(this.#socket, "close", { signal: AbortSignal.timeout(CLOSING_MS) }).catch(() => {});
    }
    this.#socket.terminate();
  }
}
