/** What a task must pass to be admitted, and what kind of fault each failure is. */

import { posix } from "node:path";
import { quote } from "../../../core/errors.ts";
import { isFullReward } from "../../../core/rollout.ts";
import { runEpisode } from "../../../rollout/episode.ts";
import { FROZEN, frozenTask } from "../frozen.ts";
import { type Job, SKILLS, storedOf } from "../job.ts";
import { mutate } from "../mutants.ts";
import { solutionOf } from "../scripts.ts";
import { verify } from "../verifier.ts";
import { afterCommands, BrokenTask, type Left, logOf, untouched } from "../workspace.ts";
import { UNFINISHED } from "./draft.ts";

export const FAULTS = ["environment", "checker", "difficulty", "weak-dependence"] as const;

export interface Gate {
  name: string;
  passed: boolean;
  detail: string;
  fault?: (typeof FAULTS)[number];
}

type Finding = Omit<Gate, "name" | "passed">;

function lint({ skills: [skill], ...job }: Job): Finding {
  const { instruction, files, checks } = job;
  const parts = {
    "the instruction": instruction,
    "the inputs": files,
    "the setup": job.setup,
    "the solution": job.solution,
    "the unskilled attempt": job.shortcuts,
    "the checks": checks,
  };
  const having = (text: string): string[] =>
    Object.entries(parts).flatMap(([part, value]) => (JSON.stringify(value)?.includes(text) ? part : []));
  if (having(UNFINISHED).length > 0)
    return { fault: "environment", detail: `${UNFINISHED} still stands in ${having(UNFINISHED).join(", ")}` };
  const [user] = having(`${SKILLS}/${skill.name}`);
  if (user) return { fault: "environment", detail: `${user} uses the skill's folder, which is missing in some runs` };
  if (
    /\bSKILL\.md|\b(?:the|this|your) skill\b/i.test(instruction) ||
    (skill.name.includes("-") && instruction.includes(skill.name))
  )
    return { fault: "weak-dependence", detail: "the instruction points to the skill" };
  const copied = Object.keys(files).find((name) =>
    Object.values(skill.files).some(
      (own) => typeof own === "string" && own.length > 200 && `${files[name]}`.includes(own.trim()),
    ),
  );
  if (copied) return { fault: "weak-dependence", detail: `the input ${copied} holds a file of the skill's` };
  const told = JSON.stringify([instruction, files, Object.keys(files), skill.files]);
  const untold = checks.find((check) => "path" in check && !told.includes(posix.basename(check.path)));
  if (untold && "path" in untold)
    return { fault: "checker", detail: `${untold.path} is checked, but nothing names it to the policy` };
  if (checks.every(({ type }) => type === "unchanged"))
    return { fault: "checker", detail: "no check looks at the work" };
  return { detail: `${checks.length} checks on ${Object.keys(files).length} inputs` };
}

const isSameTree = (...lefts: Left[]): boolean =>
  new Set(
    lefts.map(({ tree = new Map() }) =>
      JSON.stringify(
        [...tree].flatMap(([path, entry]) => (entry.type === "file" ? [[path, storedOf(entry)]] : [])).sort(),
      ),
    ),
  ).size === 1;

const GATES: Record<string, (job: Job, signal?: AbortSignal) => Finding | Promise<Finding>> = {
  static: lint,
  async solution(job, signal) {
    // More than once, since a solution or a check may hang on chance or on the clock.
    for (const time of ["", " when run again", " when run a third time"]) {
      const left = await afterCommands(job, solutionOf(job) ?? [], signal);
      if (left.stopped || left.last?.status !== 0)
        return {
          fault: "environment",
          detail: `the solution${time} ${left.stopped ? `was stopped: ${left.stopped}` : left.last && logOf(left.last)}`,
        };
      const { value, reason } = await verify(job, left, signal);
      if (!isFullReward(value)) return { fault: "checker", detail: `the solution runs, but fails${time}: ${reason}` };
    }
    return { detail: "it passes three times" };
  },
  async idle(job, signal) {
    const { value } = await verify(job, await untouched(job), signal);
    return value > 0
      ? { fault: "difficulty", detail: `doing nothing gets ${value}` }
      : { detail: "doing nothing fails" };
  },
  async cheats(job, signal) {
    const [env, task] = [FROZEN.built, frozenTask("built", "draft", job)];
    const cheats = Object.entries(env.cheats).filter(([name]) => name !== "unskilled");
    for (const [name, cheat] of cheats) {
      const rollout = await runEpisode({ env, task, policy: cheat(task), signal });
      if (rollout.status === "unscored") return { fault: "environment", detail: rollout.error };
      if (rollout.reward > 0) return { fault: "checker", detail: `the cheat ${name} gets ${rollout.reward}` };
    }
    return { detail: `${cheats.length} cheating agents fail` };
  },
  async mutants(job, signal) {
    const { tried, passed } = await mutate(job, verify, signal);
    if (passed.length === 0) return { detail: `all ${tried} spoilt copies of the solution's files fail` };
    return {
      fault: "checker",
      detail: `${passed.length} of ${tried} spoilt copies of the solution's files pass: ${passed.join("; ")}`,
    };
  },
  async unskilled(job, signal) {
    const left = await afterCommands(job, Object.values(job.shortcuts ?? {}), signal);
    if (left.last && left.last.status !== 0)
      return { fault: "environment", detail: `the unskilled attempt ${logOf(left.last)}` };
    if (isSameTree(left, await untouched(job)))
      return { fault: "weak-dependence", detail: "the unskilled attempt does nothing, and so shows nothing" };
    const { value, reason = "" } = await verify(job, left, signal);
    if (isFullReward(value)) return { fault: "weak-dependence", detail: "the attempt without the skill passes" };
    return { detail: `the attempt without the skill fails: ${quote(reason, 200)}` };
  },
};

/** In order, up to the first that fails. */
export async function passGates(job: Job, signal?: AbortSignal): Promise<Gate[]> {
  const gates: Gate[] = [];
  for (const [name, gate] of Object.entries(GATES)) {
    let finding: Finding;
    try {
      finding = await gate(job, signal);
    } catch (error) {
      if (!(error instanceof BrokenTask)) throw error;
      finding = { fault: "environment", detail: error.message };
    }
    gates.push({ name, passed: !finding.fault, ...finding });
    if (finding.fault) break;
  }
  return gates;
}
