import type { Environment } from "../core/environment.ts";
import { sum } from "../core/lists.ts";
import type { Measure, RewardGraph } from "../core/reward.ts";
import { isBuiltIn, isModulePath, loadEnvironments } from "../envs/registry.ts";
import type { Measured, MeasureJob } from "./measure-worker.ts";
import type { Threads } from "./threads.ts";

/**
 * A measure is first tried out in a thread apart. A heavy one then goes to the pool, where it blocks no session. A light
 * one comes here, where it waits behind no heavy one, and is tried out again if it ever holds this thread up.
 */

const TRIALS = 16;
/** For one call, and on average. The first call is cold, and is left out of the average. */
const HEAVY_MS = { once: 50, mean: 2 };

/** Other evidence, such as a live page, would not survive the copy. */
function isPlainData(value: unknown, depth = 64): boolean {
  if (value === null || typeof value !== "object") return typeof value !== "function" && typeof value !== "symbol";
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isPlain && depth > 0 && Object.values(value).every((inner) => isPlainData(inner, depth - 1));
}

/** Also gives how long the work held this thread before its first real wait. */
async function timed<T>(work: () => T | Promise<T>): Promise<{ result: T; busyMs: number }> {
  const started = performance.now();
  const pending = work();
  const busyMs = performance.now() - started;
  if (!(pending instanceof Promise)) return { result: pending, busyMs };
  let hasWaited = false;
  setImmediate(() => {
    hasWaited = true;
  });
  const result = await pending;
  return { result, busyMs: hasWaited ? busyMs : performance.now() - started };
}

function offloadedMeasure(own: Measure, job: Omit<MeasureJob, "input">, threads: Threads): Measure {
  let isHeavy = false;
  let trials: number[] = [];
  return async (input) => {
    const { task, evidence, messages, params } = input;
    if ((!isHeavy && trials.length >= TRIALS) || !isPlainData(evidence)) {
      const { result, busyMs } = await timed(() => own(input));
      if (busyMs > HEAVY_MS.once) trials = [];
      return result;
    }
    const sent = { ...job, input: { task, evidence, messages, params } };
    const measured = await threads.run<Measured>("serve/measure-worker", sent, isHeavy ? threads.count : 1);
    // What fails there is tried here, where an error keeps its class.
    if (!measured) return own(input);
    if (trials.length < TRIALS) trials.push(measured.busyMs);
    isHeavy ||= measured.busyMs > HEAVY_MS.once || sum(trials.slice(1)) > TRIALS * HEAVY_MS.mean;
    return measured.result;
  };
}

/** Undefined for an environment that only this thread has. */
async function sourceOf(env: Environment): Promise<string | undefined> {
  const source = env.module ?? env.name;
  const isLoadable = isModulePath(source) ? env.module !== undefined : await isBuiltIn(source);
  return isLoadable && (await loadEnvironments(source)).includes(env) ? source : undefined;
}

/** The environment, with the measures that ask no judge in `graph` kept off this thread. */
export async function withOffloading(env: Environment, graph: RewardGraph, threads: Threads): Promise<Environment> {
  const source = threads.count > 0 ? await sourceOf(env) : undefined;
  if (source === undefined) return env;
  const judged = Object.values(graph.nodes).flatMap((node) => (node.type === "judge" ? node.measure : []));
  const measures = Object.entries(env.measures).map(([measure, own]) => {
    const job = { source, env: env.name, revision: env.reward.revision, measure };
    return [measure, judged.includes(measure) ? own : offloadedMeasure(own.bind(env.measures), job, threads)];
  });
  return { ...env, measures: Object.fromEntries(measures) };
}
