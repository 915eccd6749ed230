import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { messageOf, StopError } from "../core/errors.ts";
import { HOW_TO_GET_CHROMIUM, requireChromium } from "./browser-path.ts";
import { DevTools } from "./devtools.ts";

const LARGEST_HEAP_MB = 512;
const START_MS = 120_000;

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-breakpad",
  "--disable-dev-shm-usage",
  "--disable-extensions",
  "--use-mock-keychain",
  "--mute-audio",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-proxy-server",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  `--js-flags=--max-old-space-size=${LARGEST_HEAP_MB}`,
  // Equal pages must give equal pixels.
  "--disable-gpu",
  "--enable-unsafe-swiftshader",
  "--disable-partial-raster",
  "--disable-lcd-text",
  "--disable-smooth-scrolling",
  "--force-color-profile=srgb",
  "--hide-scrollbars",
  "--lang=en-US",
  "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
  // No waiting on real time.
  "--allow-pre-commit-input",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-ipc-flooding-protection",
  // A load keeps its tab's process and compositor, which halves its cost.
  "--disable-site-isolation-trials",
  `--disable-features=${[
    "RenderDocument",
    "BackForwardCache",
    "PaintHolding",
    "ProactivelySwapBrowsingInstance",
    "IsolateSandboxedIframes",
    "SpareRendererForSitePerProcess",
    "MediaRouter",
    "DeferRendererTasksAfterInput",
  ]}`,
];
const FRAME_FLAGS = ["--enable-begin-frame-control", "--run-all-compositor-stages-before-draw"];

export interface Launched {
  child: ChildProcess;
  devtools: DevTools;
  version: string;
  /** Frames are drawn when they are asked for, and not sixty times a second. */
  drawsOnDemand: boolean;
  /** Ends the browser and all its processes. */
  kill(): void;
}

interface Confinement {
  /** In a network namespace of its own, which has no interface. */
  isOffline: boolean;
  /** Chromium's own process sandbox, which does not work for root. */
  hasSandbox: boolean;
}

/** The strictest first. A container may allow neither. */
function confinements(): Confinement[] {
  return (process.getuid?.() === 0 ? [false] : [true, false]).flatMap((hasSandbox) =>
    (process.platform === "linux" ? [true, false] : [false]).map((isOffline) => ({ isOffline, hasSandbox })),
  );
}

async function start(program: string, { isOffline, hasSandbox }: Confinement): Promise<Launched> {
  const isShell = /headless.shell[^/]*$/.test(program);
  const drawsOnDemand = isShell && process.platform !== "darwin";
  const profile = isShell ? undefined : mkdtempSync(join(tmpdir(), "gymsmith-browser-"));
  const [command, ...args] = [
    ...(isOffline ? ["unshare", "--user", "--map-current-user", "--net"] : []),
    program,
    ...FLAGS,
    ...(drawsOnDemand ? FRAME_FLAGS : []),
    ...(hasSandbox ? [] : ["--no-sandbox"]),
    ...(profile ? [`--user-data-dir=${profile}`] : []),
  ];
  // A browser has no use for keys, and a page must not find them in its process.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/key|token|secret|passw/i.test(name)));
  // Its own process group. If this process is killed, the pipe closes, and the browser ends by itself.
  const child = spawn(command, args, {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    detached: true,
    env: { ...env, TZ: "UTC" },
  });
  const devtools = new DevTools(child.stdio[3] as Writable, child.stdio[4] as Readable);
  let isKilled = false;
  const kill = (): void => {
    if (isKilled) return;
    isKilled = true;
    process.off("exit", kill);
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      child.kill("SIGKILL");
    }
    if (profile) rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  if (profile) process.setMaxListeners(process.getMaxListeners() + 1).on("exit", kill);
  for (const pipe of child.stdio) pipe?.on("error", () => {});
  const timer = setTimeout(kill, START_MS);
  try {
    const { product } = await new Promise<{ product: string }>((resolve, reject) => {
      child.on("error", reject).on("exit", (code, signal) => reject(new Error(`it ended with ${signal ?? code}`)));
      devtools.send("Browser.getVersion").then(resolve, reject);
    });
    return { child, devtools, version: product, drawsOnDemand, kill };
  } catch (error) {
    kill();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

let hasWarned = false;

/** Starts a Chromium that is cut off from every network. */
export async function launchChromium(): Promise<Launched> {
  const program = requireChromium();
  let problem = "";
  // The last once more: it may have been killed as it started.
  for (const confinement of [...confinements(), ...confinements().slice(-1)]) {
    try {
      const launched = await start(program, confinement);
      if (!confinement.hasSandbox && process.getuid?.() !== 0 && !hasWarned) {
        hasWarned = true;
        process.emitWarning("Chromium's own process sandbox does not work on this machine, so it runs without it");
      }
      return launched;
    } catch (error) {
      problem = messageOf(error);
    }
  }
  throw new StopError(`${program} did not start (${problem}); ${HOW_TO_GET_CHROMIUM}`);
}
