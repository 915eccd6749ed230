import { type Browser, BrowserLost, PageFault } from "./browser.ts";
import { type Command, type EventData, type EventName, type Params, ProtocolError, type Result } from "./devtools.ts";

export interface Resource {
  type: string;
  body: Buffer;
}

export interface Site {
  html: string;
  /** Undefined is "not found". What is found may be kept, and shown to later documents. */
  fetch(url: string, kind: string): Promise<Resource | undefined>;
}

export interface Viewport {
  width: number;
  height: number;
}

const ADDRESS = "https://page.invalid/";
const WORLD = "observer";
const POLICY =
  "sandbox allow-scripts allow-forms; default-src 'unsafe-inline' 'unsafe-eval' data: blob: https: http:; " +
  "frame-src 'none'; object-src 'none'";
const PX_AN_INCH = 96;

/**
 * A tab for a document that is not trusted. It has no origin, so no storage, and every request is answered by us.
 * Nothing may count on frames that it has not asked for.
 */
export class Tab {
  /** Why the document last asked to be replaced, as the protocol names it. The request is refused. */
  leaving: string | undefined;
  #site: Site | undefined;
  #isExpected = false;
  #world = 0;
  #viewport = "";
  #onCommit = (): void => {};
  #onLoad = (): void => {};
  readonly #requests = new Set<Promise<unknown>>();

  private constructor(
    readonly browser: Browser,
    /** Also the id of its main frame. */
    readonly id: string,
    readonly session: string,
  ) {}

  /** `main` runs before the document's own scripts, and `isolated` in a world that they cannot reach. */
  static async open(browser: Browser, viewport: Viewport, scripts: { main: string; isolated: string }): Promise<Tab> {
    const { devtools, drawsOnDemand: enableBeginFrameControl } = browser.launched;
    const target = { url: "about:blank", newWindow: true, enableBeginFrameControl, ...viewport };
    const { targetId } = await browser.watch(devtools.send("Target.createTarget", target));
    const { sessionId } = await devtools.send("Target.attachToTarget", { targetId, flatten: true });
    const tab = new Tab(browser, targetId, sessionId);
    tab.#listen();
    await Promise.all([
      tab.send("Page.enable"),
      tab.send("Inspector.enable"),
      tab.send("Fetch.enable", {}),
      tab.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      tab.send("Page.addScriptToEvaluateOnNewDocument", { source: scripts.main }),
      tab.send("Page.addScriptToEvaluateOnNewDocument", { source: scripts.isolated, worldName: WORLD }),
      tab.resize(viewport),
    ]);
    return tab;
  }

  on<Name extends EventName>(name: Name, listener: (data: EventData<Name>) => void): void {
    this.browser.devtools.on(this.session, name, listener);
  }

  send<Name extends Command>(method: Name, params?: Params<Name>): Promise<Result<Name>> {
    return this.#watch(this.browser.devtools.send(method, params, this.session));
  }

  #watch<T>(work: Promise<T>): Promise<T> {
    return this.browser.watch(work, () => {
      // The document may be waiting for a frame.
      if (this.browser.launched.drawsOnDemand && this.#requests.size === 0) this.#draw({}).catch(() => {});
      return this.#requests.size > 0;
    });
  }

  #listen(): void {
    this.on("Inspector.targetCrashed", () =>
      this.browser.close(new BrowserLost("crash", "it runs out of memory, or crashes its tab")),
    );
    this.on("Inspector.detached", () => this.browser.close(new BrowserLost("crash", "it closes its tab")));
    this.on("Page.frameNavigated", ({ frame }) => {
      if (frame.id !== this.id || !this.#site) return;
      // An address such as about:blank needs no request, so it cannot be refused.
      if (frame.url === ADDRESS) this.#onCommit();
      else this.browser.close(new PageFault("crash", "it navigates away"));
    });
    this.on("Page.frameStoppedLoading", ({ frameId }) => frameId === this.id && this.#onLoad());
    this.on("Page.frameRequestedNavigation", ({ frameId, reason }) => {
      if (frameId === this.id) this.leaving = reason;
    });
    this.on("Fetch.requestPaused", ({ requestId, request, resourceType }) => {
      const answered = this.#answer(requestId, request.url, resourceType)
        // The document that asked may be gone.
        .catch(() => {})
        .finally(() => this.#requests.delete(answered));
      this.#requests.add(answered);
    });
  }

  async #answer(requestId: string, url: string, kind: string): Promise<unknown> {
    const send = (responseCode: number, { type, body }: Resource, isKept = false): Promise<unknown> => {
      const responseHeaders = Object.entries({
        "Content-Type": type,
        "Content-Security-Policy": POLICY,
        "Access-Control-Allow-Origin": "*",
        "Cache-Control": isKept ? "max-age=86400" : "no-store",
      }).map(([name, value]) => ({ name, value }));
      const response = { requestId, responseCode, responseHeaders, body: body.toString("base64") };
      return this.browser.devtools.send("Fetch.fulfillRequest", response, this.session);
    };
    if (kind !== "Document") {
      const found = await this.#site?.fetch(url, kind);
      return found ? send(200, found, true) : send(404, { type: "text/plain", body: Buffer.alloc(0) });
    }
    // No content: the document that asked stays.
    if (!this.#isExpected || url !== ADDRESS) return send(204, { type: "text/html", body: Buffer.alloc(0) });
    this.#isExpected = false;
    return send(200, { type: "text/html; charset=utf-8", body: Buffer.from(this.#site?.html ?? "") });
  }

  async resize({ width, height }: Viewport): Promise<void> {
    if (this.#viewport === `${width} ${height}`) return;
    this.#viewport = `${width} ${height}`;
    await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  }

  /** Replaces the document, and waits until it has loaded. `setUp` may talk to the old one first. */
  async load(site: Site, setUp?: () => Promise<unknown>): Promise<void> {
    const isNewSite = site !== this.#site;
    let loaded: Promise<void> | undefined;
    try {
      await setUp?.();
      this.#site = site;
      const committed = new Promise<void>((resolve) => {
        this.#onCommit = () => {
          [this.#onCommit, this.leaving] = [() => {}, undefined];
          loaded = new Promise((onLoad) => {
            this.#onLoad = onLoad;
          });
          resolve();
        };
      });
      await this.#navigate();
      await this.#watch(committed);
    } catch (error) {
      // So far, only the document before this one has run.
      throw isNewSite && error instanceof PageFault ? new BrowserLost(error.kind, error.message) : error;
    }
    await this.#watch(Promise.resolve(loaded));
    const [world] = await Promise.all([
      this.send("Page.createIsolatedWorld", { frameId: this.id, worldName: WORLD }),
      // So that a back button has nowhere to go. It is refused while the document tries to leave.
      this.send("Page.resetNavigationHistory").catch(() => {}),
    ]);
    this.#world = world.executionContextId;
  }

  /** A reload that the old document has just asked for may take the answer that is meant for this one. */
  async #navigate(tries = 3): Promise<void> {
    this.#isExpected = true;
    const { errorText } = await this.send("Page.navigate", { url: ADDRESS });
    if (errorText && tries === 1) throw new BrowserLost("crash", `it could not be loaded: ${errorText}`);
    if (errorText) await this.#navigate(tries - 1);
  }

  /** Waits for the requests in flight. True if there were any. */
  async finishRequests(): Promise<boolean> {
    const requests = [...this.#requests];
    await this.#watch(Promise.all(requests));
    return requests.length > 0;
  }

  async evaluate<T>(world: "main" | "isolated", expression: string): Promise<T> {
    const contextId = world === "isolated" ? this.#world : undefined;
    const call = this.send("Runtime.evaluate", { expression, contextId, awaitPromise: true, returnByValue: true });
    const { result, exceptionDetails } = await call.catch((error: unknown) => {
      if (!(error instanceof ProtocolError)) throw error;
      const isGone = /context|navigated/i.test(error.message);
      throw new BrowserLost("crash", isGone ? "it navigates away" : `it could not be inspected: ${error.message}`);
    });
    if (!exceptionDetails) return result.value as T;
    const problem = exceptionDetails.exception?.description?.split("\n")[0] ?? exceptionDetails.text;
    throw new PageFault("crash", `it could not be inspected: ${problem.slice(0, 200)}`);
  }

  #draw(options: Params<"HeadlessExperimental.beginFrame">): Promise<Result<"HeadlessExperimental.beginFrame">> {
    const frame = { noDisplayUpdates: !options?.screenshot, ...options };
    return this.browser.inTurn(() =>
      this.browser.devtools.send("HeadlessExperimental.beginFrame", frame, this.session),
    );
  }

  /** Lets a real frame pass, with which come the events of scrolling, resizing and animations. */
  async frame(): Promise<void> {
    if (this.browser.launched.drawsOnDemand) await this.#draw({});
    else await this.evaluate("isolated", "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  }

  /** Draws frames until `work` is done: the compositor takes a wheel or a drop only for what it has drawn. */
  async withFrames<T>(work: Promise<T>): Promise<T> {
    let isDone = !this.browser.launched.drawsOnDemand;
    const stop = (): void => {
      isDone = true;
    };
    work.then(stop, stop);
    for (let count = 0; !isDone && count < 200; count++) await this.#draw({ noDisplayUpdates: false });
    return work;
  }

  /** The viewport, as a PNG. */
  async screenshot(): Promise<Buffer> {
    const options = { format: "png", optimizeForSpeed: true } as const;
    if (!this.browser.launched.drawsOnDemand)
      return Buffer.from((await this.send("Page.captureScreenshot", options)).data, "base64");
    // The first frame after a load or a resize may come too early.
    for (let attempt = 0; attempt < 50; attempt++) {
      const { screenshotData } = await this.#draw({ screenshot: options });
      if (screenshotData) return Buffer.from(screenshotData, "base64");
    }
    throw new BrowserLost("crash", "it cannot be drawn");
  }

  async pdf({ width, height }: Viewport): Promise<Buffer> {
    const paper = { paperWidth: width / PX_AN_INCH, paperHeight: height / PX_AN_INCH };
    const margins = { marginTop: 0, marginRight: 0, marginBottom: 0, marginLeft: 0 };
    const { data } = await this.send("Page.printToPDF", {
      ...paper,
      ...margins,
      printBackground: true,
      pageRanges: "1",
    });
    return Buffer.from(data, "base64");
  }
}
