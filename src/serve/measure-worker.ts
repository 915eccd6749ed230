import { performance } from "node:perf_hooks";
import type { MeasureInput, Measurement, RewardGraph } from "../core/reward.ts";
import { loadEnvironments } from "../envs/registry.ts";

export interface MeasureJob {
  /** As `loadEnvironments` takes it. */
  source: string;
  env: string;
  revision: RewardGraph["revision"];
  measure: string;
  input: Omit<MeasureInput<unknown, unknown>, "judge">;
}

/** Undefined where this thread has no result to give. `busyMs` leaves out the time spent waiting. */
export type Measured = { result: number | Measurement; busyMs: number } | undefined;

function noJudge(): never {
  throw new Error("there is no judge in this thread");
}

export default async function measureOne({
  source,
  env: name,
  revision,
  measure,
  input,
}: MeasureJob): Promise<Measured> {
  try {
    const env = (await loadEnvironments(source)).find((found) => found.name === name);
    // The module may have been edited since the server started.
    if (!env || env.reward.revision !== revision) return undefined;
    const before = performance.eventLoopUtilization();
    const pending = env.measures[measure]({ ...input, judge: noJudge });
    // A needless wait would count the calls that run meanwhile.
    const result = pending instanceof Promise ? await pending : pending;
    return { busyMs: performance.eventLoopUtilization(before).active, result: structuredClone(result) };
  } catch {
    return undefined;
  }
}
