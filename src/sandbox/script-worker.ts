// The worker's side of script.ts. Every job gets a new WebAssembly instance, which is dropped whole afterwards:
// no handle needs disposing, and nothing that a script breaks outlives it.
import { parentPort, workerData } from "node:worker_threads";
import { newQuickJSWASMModule, newVariant, type QuickJSHandle, RELEASE_SYNC } from "quickjs-emscripten";
import { messageOf } from "../core/errors.ts";
import type { ScriptJob, ScriptReply } from "./script.ts";

const PAGES_PER_MB = 16;
const ERROR_CHARS = 300;

// Values become text inside the sandbox, so that their getters run under the script's limits.
// Text leaves as JSON, because a C string would end at the first NUL.
const PRELUDE = `(write, globalsJson, maxChars) => {
  const { JSON: { stringify }, String, Error, Map, Set } = globalThis;
  const plain = (_, value) =>
    typeof value === "bigint" ? String(value) : value instanceof Map || value instanceof Set ? [...value] : value;
  const show = (value) => {
    try { if (typeof value === "object" && !(value instanceof Error)) return String(stringify(value, plain)); } catch {}
    try { return String(value); } catch { return "[unprintable]"; }
  };
  const pack = (text) => stringify(text.slice(0, maxChars + 1));
  const log = (...values) => { write(pack(values.map(show).join(" "))); };
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  Object.assign(globalThis, JSON.parse(globalsJson));
  return (value) => pack(show(value));
}`;

// The engine takes its clock, its time zone and the seed of Math.random from this thread's Date.
Date.now = () => 0;
Date.prototype.getTimezoneOffset = () => 0;

const wasmModule: object = workerData;

function send(reply: ScriptReply): void {
  parentPort?.postMessage(reply);
}

function cut(text: string, chars: number, note: string): string {
  return (text.length > chars ? text.slice(0, chars) + note : text).toWellFormed();
}

async function run({ code, globalsJson, limits }: ScriptJob): Promise<void> {
  const memoryLimit = `memory limit of ${limits.memoryMb} MB reached`;
  const stackLimit = `stack limit of ${limits.stackKb} KB reached`;
  let output: string | undefined;
  let started = false;
  let ticks = 0;

  const report = (error: string | undefined, reusable: boolean) => {
    const result = { output: cut(output ?? "", limits.outputChars, `\n[cut at ${limits.outputChars} characters]`) };
    send({ result: error === undefined ? result : { ...result, error: cut(error, ERROR_CHARS, "...") }, reusable });
  };
  // Ends this thread only. An exception would not do: an async function swallows even the engine's interrupt.
  const stop = (error: string): never => {
    if (started) report(error, false);
    else send({ fault: `${error} while the globals were copied in` });
    process.exit();
  };
  const print = (line: string) => {
    output = output === undefined ? line : `${output}\n${line}`;
    if (output.length > limits.outputChars) stop(`output limit of ${limits.outputChars} characters reached`);
  };

  // Pages cost nothing until they are touched. With all of them there, a request for more means that they are spent.
  const pages = limits.memoryMb * PAGES_PER_MB;
  const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  wasmMemory.grow = () => stop(memoryLimit);
  const vm = (await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmModule, wasmMemory }))).newContext();
  vm.runtime.setMaxStackSize(limits.stackKb * 1024);

  const unpack = (text: QuickJSHandle) => String(JSON.parse(vm.getString(text)));
  const write = vm.newFunction("write", (text) => print(unpack(text)));
  const prelude = vm.evalCode(PRELUDE, "prelude.js").unwrap();
  const maxChars = vm.newNumber(Math.max(limits.outputChars, ERROR_CHARS));
  const describe = vm.callFunction(prelude, vm.undefined, write, vm.newString(globalsJson), maxChars).unwrap();
  const show = (value: QuickJSHandle) => {
    const shown = vm.callFunction(describe, vm.undefined, value);
    return shown.error ? "[unprintable]" : unpack(shown.value);
  };
  const explain = (thrown: QuickJSHandle) => {
    const text = show(thrown);
    if (/^InternalError: (out of memory|string too long)$/.test(text)) return memoryLimit;
    return /^\w+Error: stack overflow$/.test(text) ? stackLimit : `uncaught ${text}`;
  };
  const evaluate = (): string | undefined => {
    const last = vm.evalCode(code, "script.js", { type: "global" });
    if (last.error) return explain(last.error);
    const jobs = vm.runtime.executePendingJobs();
    if (jobs.error) return explain(jobs.error);
    const state = vm.getPromiseState(last.value);
    if (state.type === "pending") return "the last expression is a promise that never settles";
    if (state.type === "rejected") return explain(state.error);
    if (vm.typeof(state.value) !== "undefined") print(show(state.value));
    return undefined;
  };

  vm.runtime.setInterruptHandler(() => ++ticks > limits.ticks && stop(`work limit of ${limits.ticks} ticks reached`));
  started = true;
  send("started");
  try {
    report(evaluate(), true);
  } catch (error) {
    // The engine was sound until the script ran, so its crash is the script's doing.
    stop(error instanceof RangeError ? stackLimit : `the script crashed the engine: ${messageOf(error)}`);
  }
}

// A rejection is a fault of ours. Left unhandled, it reaches the parent as the worker's error.
parentPort?.on("message", run);
