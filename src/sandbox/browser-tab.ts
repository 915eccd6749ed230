import type { Browser, CDPSession, Page } from "playwright-core";

/** A tab for a document that is not trusted. It has no origin, so no storage, and every request is answered by us. */

export interface Resource {
  type: string;
  body: Buffer;
}

export interface Site {
  html: string;
  /** Undefined is "not found". */
  fetch(url: string, kind: string): Promise<Resource | undefined>;
}

export interface Viewport {
  width: number;
  height: number;
}

/** What a document did to its tab. */
export class PageFault extends Error {
  override name = "PageFault";
  constructor(
    readonly kind: "hang" | "crash",
    message: string,
  ) {
    super(message);
  }
}

const ADDRESS = "https://page.invalid/";
const WORLD = "observer";
const POLICY =
  "sandbox allow-scripts allow-forms; default-src 'unsafe-inline' 'unsafe-eval' data: blob: https: http:; " +
  "frame-src 'none'; object-src 'none'";

/** Processor time, so that a busy machine does not turn a slow page into a hanging one. */
const HANG_CPU_SECONDS = 4;
/** For a page that blocks without working. */
const HANG_WALL_SECONDS = 90;
const WATCH_MS = 250;

export class Tab {
  /** Uncaught errors since the last load. */
  errors: string[] = [];
  /** Why the document last asked to be replaced, as the protocol names it. The request is refused. */
  leaving: string | undefined;
  #site: Site | undefined;
  #isExpected = false;
  #frame = "";
  #world = 0;
  #fault: Error | undefined;
  readonly #requests = new Set<Promise<unknown>>();
  readonly #waiting = new Set<(error: Error) => void>();

  private constructor(
    readonly page: Page,
    readonly session: CDPSession,
  ) {}

  /** `main` runs before the document's own scripts, and `isolated` in a world that they cannot reach. */
  static async open(browser: Browser, viewport: Viewport, scripts: { main: string; isolated: string }): Promise<Tab> {
    const options = { viewport, acceptDownloads: false, locale: "en-US", timezoneId: "UTC" };
    const context = await browser.newContext(options);
    const page = await context.newPage();
    const session = await context.newCDPSession(page);
    const tab = new Tab(page, session);
    tab.#listen();
    const [{ frameTree }] = await Promise.all([
      session.send("Page.getFrameTree"),
      session.send("Page.enable"),
      session.send("Performance.enable"),
      session.send("Fetch.enable"),
      session.send("Page.addScriptToEvaluateOnNewDocument", { source: scripts.main }),
      session.send("Page.addScriptToEvaluateOnNewDocument", { source: scripts.isolated, worldName: WORLD }),
    ]);
    tab.#frame = frameTree.frame.id;
    return tab;
  }

  #listen(): void {
    const { page, session } = this;
    page.on("crash", () => this.#fail(new PageFault("crash", "it ran out of memory, or crashed its tab")));
    page.on("close", () => this.#fail(new PageFault("crash", "it closed its tab")));
    page.on("pageerror", ({ name, message }) => {
      if (this.errors.length < 10) this.errors.push(`${name}: ${message}`.slice(0, 300));
    });
    session.on("Page.frameRequestedNavigation", ({ frameId, reason }) => {
      if (frameId === this.#frame) this.leaving = reason;
    });
    session.on("Fetch.requestPaused", ({ requestId, request, resourceType }) => {
      const answered = this.#answer(requestId, request.url, resourceType)
        // The document that asked may be gone.
        .catch(() => {})
        .finally(() => this.#requests.delete(answered));
      this.#requests.add(answered);
    });
  }

  async #answer(requestId: string, url: string, kind: string): Promise<unknown> {
    const send = (responseCode: number, { type, body }: Resource): Promise<unknown> => {
      const headers = { "Content-Type": type, "Content-Security-Policy": POLICY, "Access-Control-Allow-Origin": "*" };
      const responseHeaders = Object.entries(headers).map(([name, value]) => ({ name, value }));
      const response = { requestId, responseCode, responseHeaders, body: body.toString("base64") };
      return this.session.send("Fetch.fulfillRequest", response);
    };
    if (kind !== "Document") {
      const found = await this.#site?.fetch(url, kind);
      return send(found ? 200 : 404, found ?? { type: "text/plain", body: Buffer.alloc(0) });
    }
    if (!this.#isExpected || url !== ADDRESS)
      return this.session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
    this.#isExpected = false;
    return send(200, { type: "text/html; charset=utf-8", body: Buffer.from(this.#site?.html ?? "") });
  }

  #fail(fault: Error): void {
    this.#fault ??= fault;
    for (const reject of this.#waiting) reject(this.#fault);
  }

  get isSound(): boolean {
    return this.#fault === undefined;
  }

  /** Of the document's thread. The browser answers this even while a script loops. */
  async cpuSeconds(): Promise<number> {
    const { metrics } = await this.session.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "ThreadTime")?.value ?? 0;
  }

  /** `work`, unless the document hangs or crashes first. */
  watch<T>(work: Promise<T>): Promise<T> {
    let first: number | undefined;
    let waited = 0;
    const hang = (): void => this.#fail(new PageFault("hang", "a script never ends"));
    const timer = setInterval(async () => {
      if (this.#requests.size === 0 && ++waited * WATCH_MS > HANG_WALL_SECONDS * 1000) hang();
      const now = await this.cpuSeconds().catch(() => undefined);
      first ??= now;
      if (now !== undefined && first !== undefined && now - first > HANG_CPU_SECONDS) hang();
    }, WATCH_MS);
    let abandon: (error: Error) => void = () => {};
    return new Promise<T>((resolve, reject) => {
      abandon = reject;
      this.#waiting.add(reject);
      work.then(resolve, (error: unknown) => reject(this.#fault ?? error));
      if (this.#fault) reject(this.#fault);
    }).finally(() => {
      clearInterval(timer);
      this.#waiting.delete(abandon);
    });
  }

  /** Replaces the document. It may still be loading when this returns. */
  async load(site: Site): Promise<void> {
    this.#site = site;
    this.#isExpected = true;
    const { session } = this;
    const committed = new Promise<void>((resolve) => {
      const onCommit = ({ frame }: { frame: { id: string } }): void => {
        if (frame.id !== this.#frame) return;
        session.off("Page.frameNavigated", onCommit);
        this.errors = [];
        this.leaving = undefined;
        resolve();
      };
      session.on("Page.frameNavigated", onCommit);
    });
    const { errorText } = await this.watch(session.send("Page.navigate", { url: ADDRESS }));
    if (errorText) throw new PageFault("crash", `it could not be loaded: ${errorText}`);
    await this.watch(committed);
    const world = session.send("Page.createIsolatedWorld", { frameId: this.#frame, worldName: WORLD });
    this.#world = (await this.watch(world)).executionContextId;
  }

  /** Waits for the requests in flight. True if there were any. */
  async finishRequests(): Promise<boolean> {
    const requests = [...this.#requests];
    await Promise.all(requests);
    return requests.length > 0;
  }

  async evaluate<T>(world: "main" | "isolated", expression: string): Promise<T> {
    const contextId = world === "isolated" ? this.#world : undefined;
    const call = this.session.send("Runtime.evaluate", {
      expression,
      contextId,
      awaitPromise: true,
      returnByValue: true,
    });
    const { result, exceptionDetails } = await this.watch(call).catch((error: unknown) => {
      const isGone = /context|navigated/i.test(String(error)) && !/closed/.test(String(error));
      throw isGone ? new PageFault("crash", "it navigates away") : error;
    });
    if (!exceptionDetails) return result.value as T;
    const problem = exceptionDetails.exception?.description?.split("\n")[0] ?? exceptionDetails.text;
    throw new PageFault("crash", `it could not be inspected: ${problem.slice(0, 200)}`);
  }

  /** The viewport, as a PNG. */
  async screenshot(): Promise<Buffer> {
    const { data } = await this.watch(this.session.send("Page.captureScreenshot", { optimizeForSpeed: true }));
    return Buffer.from(data, "base64");
  }

  close(): Promise<void> {
    return this.page.context().close();
  }
}
