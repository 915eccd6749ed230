import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";
import type { Browser, CDPSession } from "playwright-core";
import { isInterruption, messageOf, StopError } from "../core/errors.ts";
import { findChromium, HOW_TO_GET_CHROMIUM } from "./browser-path.ts";

/** One Chromium for the process: started on first use, cut off from every network, and started again if it dies. */

const LARGEST_HEAP_MB = 512;
const LARGEST_RENDERER_MB = 1536;
const BROWSER_TRIES = 3;

const FLAGS = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-proxy-server",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  `--js-flags=--max-old-space-size=${LARGEST_HEAP_MB}`,
  // Equal pages must give equal pixels.
  "--disable-gpu",
  "--disable-partial-raster",
  "--disable-lcd-text",
  "--disable-smooth-scrolling",
  // A load keeps its tab's process and compositor, which halves its cost.
  "--disable-site-isolation-trials",
  "--disable-features=RenderDocument,PaintHolding,ProactivelySwapBrowsingInstance,IsolateSandboxedIframes,MediaRouter",
];

interface Running {
  browser: Browser;
  session: CDPSession;
  child: ChildProcess | undefined;
}

async function launch(): Promise<Running> {
  const executablePath = findChromium();
  if (!executablePath) throw new StopError(`Chromium is needed and was not found; ${HOW_TO_GET_CHROMIUM}`);
  const { chromium } = await import("playwright-core");
  const start = (chromiumSandbox: boolean): Promise<Browser> =>
    chromium.launch({ executablePath, chromiumSandbox, args: FLAGS, handleSIGINT: false, handleSIGTERM: false });
  // Playwright does not hand out its child process, which must be let go of when idle.
  const children: ChildProcess[] = [];
  const note = (message: unknown): void => void children.push((message as { process: ChildProcess }).process);
  subscribe("child_process", note);
  try {
    const isRoot = process.getuid?.() === 0;
    const browser = await start(!isRoot).catch(async (error: unknown) => {
      if (isRoot) throw error;
      const unconfined = await start(false);
      process.emitWarning("Chromium's own process sandbox does not work on this machine, so it runs without it");
      return unconfined;
    });
    const child = children.findLast(({ spawnfile }) => spawnfile === executablePath);
    return { browser, session: await browser.newBrowserCDPSession(), child };
  } catch (error) {
    throw new StopError(`${executablePath} did not start (${messageOf(error).split("\n")[0]}); ${HOW_TO_GET_CHROMIUM}`);
  } finally {
    unsubscribe("child_process", note);
  }
}

/** The heap's cap leaves out buffers and canvases. Where there is no /proc, only the heap is capped. */
async function endHoarders({ session }: Running): Promise<void> {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  for (const { id } of processInfo.filter(({ type }) => type === "renderer")) {
    const status = await readFile(`/proc/${id}/status`, "utf8").catch(() => "");
    if (Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]) > LARGEST_RENDERER_MB * 1024) process.kill(id, "SIGKILL");
  }
}

let current: Promise<Running> | undefined;
let users = 0;
let memoryWatch: NodeJS.Timeout | undefined;

function setBusy(running: Running, isBusy: boolean): void {
  const handles = [running.child, ...((running.child?.stdio ?? []) as (Socket | null)[])];
  for (const handle of handles) handle?.[isBusy ? "ref" : "unref"]();
  clearInterval(memoryWatch);
  if (isBusy) memoryWatch = setInterval(() => endHoarders(running).catch(() => {}), 250);
}

/** Runs `work`, and runs it again if the browser died under it. An idle browser does not keep the process alive. */
export async function withBrowser<T>(work: (browser: Browser) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    current ??= launch();
    const used = current;
    const forget = (): void => {
      if (current === used) current = undefined;
    };
    const running = await used.catch((error: unknown) => {
      forget();
      throw error;
    });
    users++;
    setBusy(running, true);
    try {
      return await work(running.browser);
    } catch (error) {
      const isAlive = await isAnswering(running);
      if (isAlive || isInterruption(error)) throw error;
      forget();
      if (attempt === BROWSER_TRIES) throw new Error(`the browser died ${BROWSER_TRIES} times in a row`);
    } finally {
      if (--users === 0) setBusy(running, false);
    }
  }
}

function isAnswering({ browser, session }: Running): Promise<boolean> {
  if (!browser.isConnected()) return Promise.resolve(false);
  return new Promise((resolve) => {
    const onDeath = (): void => resolve(false);
    browser.once("disconnected", onDeath);
    session
      .send("Browser.getVersion")
      .then(() => resolve(true), onDeath)
      .finally(() => browser.off("disconnected", onDeath));
  });
}
