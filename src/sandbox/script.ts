// Runs JavaScript that a model wrote: QuickJS, in a WebAssembly instance of its own, in a worker thread.
// A script has no files, network, modules or clock, and gives the same result every time.
//
// What this does not stop:
// - An escape through a flaw in V8's WebAssembly. The worker is a thread of this process, with its rights.
// - Slow work inside built-ins (a huge sort or BigInt), which ticks barely count. It holds a core until the wall
//   clock ends it, and a script that ends near that limit may pass on one machine and fail on another.
// - A script that lies. It can read all of `globals` and print or throw anything, the wording of a limit included.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { InputError, messageOf } from "../core/errors.ts";
import { workerFile } from "../core/worker-file.ts";

export interface ScriptLimits {
  /** Work. A tick is 10,000 branches or calls. */
  ticks: number;
  /** The backstop for work that ticks do not count. It runs from the start of the script, whose output is lost. */
  wallMs: number;
  /** All of the WebAssembly memory, of which the engine takes about 6. */
  memoryMb: number;
  stackKb: number;
  outputChars: number;
}

export interface ScriptOptions {
  /** JSON values, copied in. */
  globals?: Record<string, unknown>;
  limits?: Partial<ScriptLimits>;
  signal?: AbortSignal;
}

export interface ScriptResult {
  /** The lines printed, then the value of the last expression. */
  output: string;
  error?: string;
}

export interface ScriptJob {
  code: string;
  globalsJson: string;
  limits: ScriptLimits;
}

export type ScriptReply = "started" | { fault: string } | { result: ScriptResult; reusable: boolean };

export const SCRIPT_LIMITS: Readonly<ScriptLimits> = {
  ticks: 10_000,
  wallMs: 60_000,
  memoryMb: 256,
  stackKb: 2048,
  outputChars: 16_000,
};

// The engine is built for 16 to 2048 MB of memory, with a stack of 5 MB in it.
const RANGES: Record<keyof ScriptLimits, [number, number]> = {
  ticks: [1, 2 ** 31 - 1],
  wallMs: [1, 2 ** 31 - 1],
  memoryMb: [16, 1024],
  stackKb: [64, 4096],
  outputChars: [1, 2 ** 26],
};

const WORKER_FILE = workerFile("sandbox/script-worker");
// So large that the engine's own stack limit, which is the same on every machine, comes first.
const THREAD_STACK_MB = 256;

let engine: WebAssembly.Module | undefined;
const idle: Worker[] = [];
const waiting = new Set<() => void>();
let freeSlots = Math.min(4, availableParallelism());

/** Whatever the script causes comes back as `error`. Throws only on a fault of ours, or on the signal. */
export async function runScript(code: string, options: ScriptOptions = {}): Promise<ScriptResult> {
  const { globals = {}, signal } = options;
  const job = { code, globalsJson: JSON.stringify(globals), limits: withDefaults(options.limits) };
  await takeSlot(signal);
  try {
    signal?.throwIfAborted();
    return await runOn(idle.pop() ?? startWorker(), job, signal);
  } finally {
    const [next] = waiting;
    if (next) next();
    else freeSlots++;
  }
}

function withDefaults(given: Partial<ScriptLimits> = {}): ScriptLimits {
  const limits = { ...SCRIPT_LIMITS };
  for (const name of Object.keys(limits) as (keyof ScriptLimits)[]) {
    const value = given[name] ?? limits[name];
    const [min, max] = RANGES[name];
    if (!Number.isInteger(value) || value < min || value > max) {
      throw new InputError(`the script limit ${name} is ${value}; give a whole number from ${min} to ${max}`);
    }
    limits[name] = value;
  }
  return limits;
}

/** Throws, and holds no slot, if the signal comes first. */
async function takeSlot(signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (freeSlots > 0) {
    freeSlots--;
    return;
  }
  await new Promise<void>((resolve, reject) => {
    const leave = () => {
      waiting.delete(leave);
      signal?.removeEventListener("abort", leave);
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    };
    waiting.add(leave);
    signal?.addEventListener("abort", leave);
  });
}

/** Held by this thread, so that V8's optimised code outlives the workers: cold, it is several times slower. */
export function quickJsEngine(): WebAssembly.Module {
  if (engine) return engine;
  const library = createRequire(import.meta.url).resolve("quickjs-emscripten");
  const file = createRequire(library).resolve("@jitl/quickjs-wasmfile-release-sync/wasm");
  engine = new WebAssembly.Module(readFileSync(file));
  return engine;
}

function startWorker(): Worker {
  const resourceLimits = { stackSizeMb: THREAD_STACK_MB };
  const worker = new Worker(WORKER_FILE, { workerData: quickJsEngine(), execArgv: [], env: {}, resourceLimits });
  // An error between jobs must neither end the process nor leave a dead worker in the pool.
  return worker.on("error", () => {
    if (idle.includes(worker)) idle.splice(idle.indexOf(worker), 1);
  });
}

function runOn(worker: Worker, job: ScriptJob, signal?: AbortSignal): Promise<ScriptResult> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    let released = false;
    const release = (reusable: boolean) => {
      if (released) return;
      released = true;
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      worker.off("message", onReply).off("error", onFault).off("exit", onExit).unref();
      if (reusable) idle.push(worker);
      else void worker.terminate();
    };
    const fail = (reason: unknown) => {
      release(false);
      reject(reason);
    };
    const onAbort = () => fail(signal?.reason);
    const onFault = (cause: unknown) => fail(new Error(`the script sandbox failed: ${messageOf(cause)}`, { cause }));
    const onExit = (status: number) => onFault(`its worker ended with status ${status}`);
    const onLate = () => {
      release(false);
      resolve({ output: "", error: `time limit of ${job.limits.wallMs} ms reached` });
    };
    const onReply = (reply: ScriptReply) => {
      if (reply === "started") {
        // If this thread was busy, a result that came in time is still unread: let it be read first.
        timer = setTimeout(() => setImmediate(onLate), job.limits.wallMs);
      } else if ("fault" in reply) {
        onFault(reply.fault);
      } else {
        release(reply.reusable);
        resolve(reply.result);
      }
    };
    signal?.addEventListener("abort", onAbort);
    worker.on("message", onReply).on("error", onFault).on("exit", onExit).ref();
    worker.postMessage(job);
  });
}
