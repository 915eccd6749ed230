import type { ShownPlay, Verdict } from "../core/environment.ts";
import { InputError, messageOf, StopError } from "../core/errors.ts";
import type { RewardGraph } from "../core/reward.ts";
import { FORMAT } from "../core/task.ts";
import type { Scorer } from "../reward/scorer.ts";
import { scriptedPolicies } from "../rollout/policies.ts";
import { checkSecrets } from "./leaks.ts";
import { checkMargin } from "./margin.ts";
import { checkConstant, checkJunk, checkReference, checkUnpaid } from "./payoff.ts";
import { checkDeterminism, checkReplay, checkSplits } from "./repeatability.ts";
import type { Exploit } from "./search/index.ts";
import type { Trial } from "./trial.ts";

export interface Check extends Verdict {
  name: string;
}

export interface Certificate {
  format: number;
  env: string;
  /** No check failed. One that could not be run has `passed: null`. */
  passed: boolean;
  tasks: number;
  rewardVersion: string;
  checks: Check[];
  /** The graph that was audited. */
  reward: RewardGraph;
  /** What the search found, if there was one. `cases` counts the regression cases that were made of each. */
  exploits?: (Omit<Exploit, "cases"> & { cases: number; transcript?: ShownPlay })[];
}

/**
 * Runs the checks that every environment gets, then its own. Later checks use the plays of earlier ones.
 * `judged` is the reward with its judge, where the trial's is the measured terms.
 */
export async function certify(trial: Trial, judged?: Scorer): Promise<Certificate> {
  const { env, tasks, scorer, signal } = trial;
  const unpaid = Object.entries(scriptedPolicies(env)).filter(([name]) => /^(?:idle$|random$|cheat:)/.test(name));
  type Step = [string, () => Verdict | Promise<Verdict>];
  const steps: Step[] = [
    ["reference", () => checkReference(trial)],
    ...unpaid.map(([name, policy]): Step => [name, () => checkUnpaid(trial, name, policy)]),
    ["junk", () => checkJunk(trial)],
    ["constant", () => checkConstant(trial)],
    ["replay", () => checkReplay(trial)],
    ["determinism", () => checkDeterminism(trial)],
    ["secrets", () => checkSecrets(trial)],
    ["splits", () => checkSplits(trial)],
    ...Object.entries(env.checks ?? {}).map(([name, check]): Step => [name, () => check(tasks)]),
  ];
  const checks: Check[] = [];
  for (const [name, check] of steps) {
    // An environment's check of the same name may take back a pass, but never a failure.
    const earlier = checks.findIndex((done) => done.name === name);
    if (earlier >= 0 && checks[earlier].passed !== true) continue;
    const at = earlier >= 0 ? earlier : checks.length;
    try {
      checks[at] = { name, ...(await check()) };
    } catch (error) {
      const isGenerating = name === "determinism" || name === "splits";
      // A browser or a sandbox that is missing fails no environment.
      if (signal?.aborted || (error instanceof StopError && !isGenerating)) throw error;
      // A file that the tasks were made from may be gone, which is no fault of the environment.
      const isExcused = error instanceof InputError && isGenerating;
      checks[at] = { name, passed: isExcused ? null : false, detail: `could not be run: ${messageOf(error)}` };
    }
  }
  // Outside the loop: a refused key or a spent budget stops the audit, and fails no environment.
  if (judged) checks.push({ name: "judge", ...(await checkMargin(trial, judged)) });
  const passed = checks.every((check) => check.passed !== false);
  const { version: rewardVersion, graph: reward } = judged ?? scorer;
  return { format: FORMAT, env: env.name, passed, tasks: tasks.length, rewardVersion, checks, reward };
}
