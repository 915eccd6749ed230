// A model's functions that are called thousands of times a task, where a round trip to script.ts's worker would cost
// far more than the call. They stay loaded in a QuickJS of their own, on this thread, with the same confinement:
// no files, network, modules, clock or randomness, and limits on work and memory. Each piece of work starts from the
// memory as it was loaded, so that no task or episode can leave anything for the next.

import { Script } from "node:vm";
import type { QuickJSContext, QuickJSHandle } from "quickjs-emscripten";
import { codeOf, messageOf } from "../core/errors.ts";
import { range } from "../core/lists.ts";
import { quickJsEngine } from "./script.ts";

/** The script's own doing. */
export class ScriptError extends Error {
  override name = "ScriptError";
}

/** For one call. A tick is 10,000 branches or calls. */
const TICKS = 100;
const MEMORY_MB = 32;
const PAGE = 2 ** 16;
const PAGES = MEMORY_MB * 16;
const STACK_KB = 128;
const LONGEST_RESULT = 200_000;
/** For all the calls of one piece of work. It ends what ticks do not count. */
export const WALL_SECONDS = 30;
export const CELLS = 4096;
const MARK = [0x67796d73, 0x6d697468, 0x63656c6c, 0x73213f21];

const PRELUDE = `"use strict";
const cells = new Int32Array(${CELLS});
cells.set(${JSON.stringify(MARK)});
// Takes an expression, or statements.
const compile = (what, names, code) => {
  try { return Function(...names, '"use strict"; return (' + code + '\\n)'); } catch {}
  try { return Function(...names, '"use strict"; ' + code); } catch (error) { throw Error(what + ": " + error); }
};
{
  Math.random = () => { throw Error("there is no unseeded randomness here"); };
  for (const name of ["Date", "WeakRef", "FinalizationRegistry", "performance"]) delete globalThis[name];
  for (const name of ["transfer", "transferToFixedLength"]) delete ArrayBuffer.prototype[name];
  const seen = new Set();
  for (const left = [globalThis]; left.length > 0; ) {
    const item = left.pop();
    if (Object(item) !== item || seen.has(item)) continue;
    seen.add(Object.freeze(item));
    left.push(Object.getPrototypeOf(item));
    for (const key of Reflect.ownKeys(item)) left.push(Object.getOwnPropertyDescriptor(item, key).value);
  }
}`;

// Node's only way to end a call on its own thread. Nothing of the script's runs in node:vm.
const TIMED = new Script("globalThis[Symbol.for('gymsmith.work')]()");

function timed<Result>(work: () => Result, seconds: number): Result {
  const [holder, key] = [globalThis as Record<symbol, unknown>, Symbol.for("gymsmith.work")];
  holder[key] = work;
  try {
    return TIMED.runInThisContext({ timeout: Math.ceil(1000 * seconds), displayErrors: false });
  } finally {
    delete holder[key];
  }
}

/** Gives a function that puts the memory back as it is now. The engine lays it out as data, stack and heap. */
function snapshot({ buffer }: WebAssembly.Memory): () => void {
  const [bytes, empty] = [Buffer.from(buffer), Buffer.alloc(PAGE)];
  const pages = (from: number, to: number): Buffer => bytes.subarray(from * PAGE, to * PAGE);
  const used = range(PAGES).filter((page) => !pages(page, page + 1).equals(empty));
  // The stack's 5 MB hold nothing between calls, and would take most of the time.
  const gap = used.findIndex((page, at) => page > at);
  const parts = [pages(0, gap + 1), pages(used[gap], used[used.length - 1] + 1)];
  const copies = parts.map((part) => Buffer.from(part));
  return () => {
    for (const [at, part] of parts.entries()) part.set(copies[at]);
  };
}

export class Instance {
  /** The script's `cells`: numbers that both sides read and write with no copying. */
  readonly cells: Int32Array;
  /** The limit that it met, after which it is of no more use. */
  spent: string | undefined;
  readonly #functions = new Map<string, QuickJSHandle>();
  #ticks = 0;
  /** Goes back to the moment after `load`. */
  reset = (): void => {};

  constructor(
    readonly vm: QuickJSContext,
    readonly memory: WebAssembly.Memory,
  ) {
    vm.runtime.setMaxStackSize(STACK_KB * 1024);
    vm.evalCode(PRELUDE, "prelude.js").unwrap();
    this.cells = new Int32Array(
      memory.buffer,
      Buffer.from(memory.buffer).indexOf(Buffer.from(Int32Array.from(MARK).buffer)),
      CELLS,
    );
    memory.grow = () => {
      this.spent ??= `memory limit of ${MEMORY_MB} MB reached`;
      throw new RangeError(this.spent);
    };
    vm.runtime.setInterruptHandler(() => {
      if (++this.#ticks > TICKS)
        this.spent ??= `work limit of ${TICKS * 10_000} steps reached; it may loop without end`;
      return this.spent !== undefined;
    });
  }

  #settle(run: () => ReturnType<QuickJSContext["evalCode"]>): QuickJSHandle {
    this.#ticks = 0;
    let thrown: unknown;
    try {
      const result = run();
      if (!result.error && !this.spent) return result.value;
      if (result.error && !this.spent) thrown = result.error.consume(this.vm.dump);
    } catch (error) {
      this.spent ??= error instanceof RangeError ? "stack limit reached" : `it crashed the engine: ${messageOf(error)}`;
    }
    const { name = "Error", message = thrown } = Object(thrown) as { name?: string; message?: unknown };
    throw new ScriptError(this.spent ?? `${name === "Error" ? "" : `${name}: `}${message}`.slice(0, 400));
  }

  /** `source` ends in an object of functions. */
  load(source: string): void {
    const { vm } = this;
    const exported = this.#settle(() => vm.evalCode(`"use strict"; ${source}`, "script.js"));
    for (const name of vm.getOwnPropertyNames(exported).unwrap())
      this.#functions.set(vm.getString(name), vm.getProp(exported, name));
    this.reset = snapshot(this.memory);
  }

  /** For a function that works on `cells`, and returns nothing. */
  run(name: string): void {
    this.#settle(() => this.vm.callFunction(this.#functions.get(name) as QuickJSHandle, this.vm.undefined)).dispose();
  }

  /** For a function from text to text. */
  ask(name: string, input: string): string {
    const { vm } = this;
    const call = () =>
      vm
        .newString(input)
        .consume((text) => vm.callFunction(this.#functions.get(name) as QuickJSHandle, vm.undefined, text));
    const output = this.#settle(call).consume((text) => vm.getString(text));
    if (output.length > LONGEST_RESULT) throw new ScriptError(`its result is over ${LONGEST_RESULT} characters`);
    return output;
  }
}

export class ResidentScript {
  #loading: Promise<Instance> | undefined;

  /** `source` is ours, and hands the model's code to `compile` as text. It is loaded on first use. */
  constructor(readonly source: string) {}

  async #start(): Promise<Instance> {
    const { newQuickJSWASMModule, newVariant, RELEASE_SYNC } = await import("quickjs-emscripten");
    const wasmMemory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES });
    const engine = await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmModule: quickJsEngine(), wasmMemory }));
    const instance = new Instance(engine.newContext(), wasmMemory);
    return this.#limited(instance, () => {
      instance.load(this.source);
      return instance;
    });
  }

  #limited<Result>(instance: Instance, work: () => Result, seconds = WALL_SECONDS): Result {
    try {
      return timed(work, seconds);
    } catch (error) {
      if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      instance.spent = `time limit of ${Math.ceil(seconds)} s reached`;
      throw new ScriptError(instance.spent);
    }
  }

  /** `work` must not wait for anything. */
  async use<Result>(work: (instance: Instance) => Result, seconds?: number): Promise<Result> {
    for (;;) {
      this.#loading ??= this.#start();
      const loading = this.#loading;
      const instance = await loading;
      if (!instance.spent) {
        instance.reset();
        return this.#limited(instance, () => work(instance), seconds);
      }
      if (this.#loading === loading) this.#loading = undefined;
    }
  }
}
