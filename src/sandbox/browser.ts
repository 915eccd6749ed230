import { readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { type Launched, launchChromium } from "./browser-launch.ts";
import type { DevTools } from "./devtools.ts";

/** What a document did to its browser. */
export class PageFault extends Error {
  override name = "PageFault";
  constructor(
    readonly kind: "hang" | "crash",
    message: string,
  ) {
    super(message);
  }
}

/** A fault that need not be the document's. It is held against it only if it comes again in fresh browsers. */
export class BrowserLost extends PageFault {
  override name = "BrowserLost";
}

/** Processor time, so that a busy machine does not turn a slow page into a hanging one. */
const HANG_CPU_SECONDS = 5;
/** A learner has a graphics card, and we draw without one. */
const SOFTWARE_GRAPHICS = 4;
/** For a browser that blocks without working. */
const STALL_SECONDS = 60;
/** The heap's own cap leaves out buffers and canvases. */
const LARGEST_PROCESS_MB = 1536;
const WATCH_MS = 250;
const IDLE_CPU_SECONDS = 0.03;

/** 0 where the system does not tell. */
function residentMb(pid: number): number {
  try {
    return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

interface Wait {
  reject(error: Error): void;
  /** Called while the browser is idle. True if there is a reason for that. */
  onIdle(): boolean;
  ticks: number;
  cpuAtStart?: Map<number, number>;
}

/**
 * One Chromium, which serves one piece of work at a time. So all that it spends is that work's, and a document that
 * stalls the compositor or the graphics process, which tabs share, can stall no other.
 */
export class Browser {
  /** What its processes have spent, as last seen. */
  cpuSeconds = 0;
  #fault: Error | undefined;
  #timer: NodeJS.Timeout | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #graphicsProcess: number | undefined;
  readonly #waits = new Set<Wait>();

  private constructor(readonly launched: Launched) {
    launched.child.on("exit", () => this.close(new BrowserLost("crash", "the browser died")));
  }

  static async launch(): Promise<Browser> {
    return new Browser(await launchChromium());
  }

  get devtools(): DevTools {
    return this.launched.devtools;
  }

  get isSound(): boolean {
    return this.#fault === undefined;
  }

  /** A busy browser is watched. An idle one does not keep the process alive. */
  setBusy(isBusy: boolean): void {
    const { child } = this.launched;
    for (const handle of [child, ...(child.stdio as (Socket | null)[])]) handle?.[isBusy ? "ref" : "unref"]();
    clearInterval(this.#timer);
    if (isBusy) this.#timer = setInterval(() => this.#inspect().catch(() => {}), WATCH_MS);
  }

  /** `work`, unless the browser hangs or crashes first. */
  watch<T>(work: Promise<T>, onIdle: Wait["onIdle"] = () => false): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const wait = { reject, onIdle, ticks: 0 };
      this.#waits.add(wait);
      work.then(resolve, reject).finally(() => this.#waits.delete(wait));
      if (this.#fault) reject(this.#fault);
    });
  }

  /** For work that tabs must not do at once: two frames that overlap crash the compositor. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turn.then(work, work);
    this.#turn = done;
    return this.watch(done);
  }

  /** Throws if what it has just done cannot be trusted. */
  async vouch(): Promise<void> {
    await this.watch(this.#inspect());
  }

  async #inspect(): Promise<void> {
    for (const wait of this.#waits)
      if (++wait.ticks * WATCH_MS > STALL_SECONDS * 1000) this.close(new BrowserLost("hang", "it does not answer"));
    const { processInfo } = await this.devtools.send("SystemInfo.getProcessInfo");
    const spent = new Map(processInfo.map(({ id, cpuTime }) => [id, cpuTime]));
    // The browser lives on without its graphics process, but a page's WebGL does not.
    const graphics = processInfo.find(({ type }) => type === "GPU")?.id;
    this.#graphicsProcess ??= graphics;
    if (graphics !== this.#graphicsProcess) this.close(new BrowserLost("crash", "it crashes the graphics process"));
    const before = this.cpuSeconds;
    this.cpuSeconds = processInfo.reduce((total, { cpuTime }) => total + cpuTime, 0);
    for (const wait of this.#waits) {
      const start = wait.cpuAtStart ?? spent;
      if (wait.cpuAtStart && this.cpuSeconds - before < IDLE_CPU_SECONDS && wait.onIdle()) wait.ticks = 0;
      wait.cpuAtStart = start;
      const limitOf = (id: number): number => (id === graphics ? SOFTWARE_GRAPHICS : 1) * HANG_CPU_SECONDS;
      if ([...spent].some(([id, seconds]) => seconds - (start.get(id) ?? 0) > limitOf(id)))
        this.close(new PageFault("hang", `it works for over ${HANG_CPU_SECONDS} s without a break`));
    }
    // It may be what documents before this one have left.
    if ([...spent.keys()].some((id) => residentMb(id) > LARGEST_PROCESS_MB))
      this.close(new BrowserLost("crash", "it hoards memory"));
  }

  /** Ends the browser. Whatever waits on it gets `fault`. */
  close(fault = new Error("the browser was closed")): void {
    this.#fault ??= fault;
    clearInterval(this.#timer);
    this.devtools.fail(this.#fault);
    for (const { reject } of this.#waits) reject(this.#fault);
    this.#waits.clear();
    this.launched.kill();
  }
}
