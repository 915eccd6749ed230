import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { delimiter } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onAbort } from "../../core/concurrency.ts";
import { InputError, StopError } from "../../core/errors.ts";
import type { Calls, LearnerSettings } from "./calls.ts";

const SOURCE = fileURLToPath(new URL("../../../learner", import.meta.url));
const TAIL = 2000;

const QUIET = {
  HF_HUB_DISABLE_TELEMETRY: "1",
  HF_HUB_DISABLE_PROGRESS_BARS: "1",
  TINKER_TELEMETRY: "0",
  TOKENIZERS_PARALLELISM: "false",
  TRANSFORMERS_VERBOSITY: "error",
};

const DEFAULTS: Omit<LearnerSettings, "model"> = {
  backend: "torch",
  lora: 0,
  seed: 0,
  device: "auto",
  dtype: "auto",
  threads: availableParallelism(),
  batchTokens: 4096,
  gradientCheckpointing: false,
  baseUrl: null,
  chatTemplate: null,
  templateOptions: {},
};

/** The Python process that holds one model's weights. It ends when ours does, however that comes about. */
export class Learner {
  /** The most tokens in a sequence. */
  context = Number.POSITIVE_INFINITY;
  summary = "";
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiting: { resolve(result: never): void; reject(error: unknown): void }[] = [];
  readonly #ended: Promise<void>;
  #failure: unknown;

  constructor(python: string, signal?: AbortSignal) {
    const path = [SOURCE, process.env.PYTHONPATH].filter(Boolean).join(delimiter);
    // A file in the user's folder must not stand in for a library.
    const env = { ...QUIET, ...process.env, PYTHONPATH: path, PYTHONSAFEPATH: "1" };
    const child = spawn(python, ["-m", "gymsmith_learner"], { env });
    this.#child = child;
    let tail = "";
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      if (process.env.GYMSMITH_DEBUG) process.stderr.write(text);
      tail = (tail + text).slice(-TAIL);
    });
    createInterface({ input: child.stdout }).on("line", (line) => this.#settle(line));
    const callOff = onAbort(signal, () => void this.close(signal?.reason));
    this.#ended = new Promise((resolve) => {
      const end = (cause: string): void => {
        callOff();
        this.#fail(new StopError(`the learner died: ${cause}`));
        resolve();
      };
      child.on("error", ({ message }) => end(message));
      child.on("close", (status, killer) => {
        if (killer === "SIGKILL")
          return end("it was killed, perhaps for lack of memory; batchTokens and jobs lower that");
        end(`${tail.trim().split("\n").at(-1) || "no message"} (${killer ?? `exit ${status}`})`);
      });
    });
  }

  #settle(line: string): void {
    // Only a learner that dies in mid-reply leaves a line that is cut short.
    if (!line.endsWith("}")) return;
    const { result, error, isInput } = JSON.parse(line);
    const waiter = this.#waiting.shift();
    if (error === undefined) waiter?.resolve(result as never);
    else waiter?.reject(isInput ? new InputError(error) : new StopError(`the learner stopped: ${error}`));
  }

  #fail(cause: unknown): void {
    this.#failure ??= cause;
    for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
  }

  /** Calls are answered in the order made. Every failure is an interruption, so none is mistaken for a score. */
  call<Name extends keyof Calls>(call: Name, ...args: Parameters<Calls[Name]>): Promise<ReturnType<Calls[Name]>> {
    if (this.#failure) return Promise.reject(this.#failure);
    this.#child.stdin.write(`${JSON.stringify({ call, args })}\n`);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  async open(
    settings: Partial<LearnerSettings> & { model: string },
    longest = Number.POSITIVE_INFINITY,
  ): Promise<this> {
    const given = Object.entries(settings).filter(([, value]) => value !== undefined);
    const { context, summary } = await this.call("open", { model: "", ...DEFAULTS, ...Object.fromEntries(given) });
    this.context = Math.min(context || longest, longest);
    this.summary = summary;
    return this;
  }

  close(cause: unknown = new StopError("the learner was closed")): Promise<void> {
    this.#fail(cause);
    this.#child.kill("SIGKILL");
    return this.#ended;
  }
}
