import type { Episode, Step } from "../../core/environment.ts";
import { shortHash } from "../../core/hash.ts";
import { Memo } from "../../core/memo.ts";
import type { Message } from "../../core/messages.ts";
import type { Measurement } from "../../core/reward.ts";
import { isFullReward } from "../../core/rollout.ts";
import { callTool } from "../../core/tools.ts";
import type { Shell } from "../../sandbox/shell.ts";
import { toolboxOf } from "./harness.ts";
import { type Job, workdirOf } from "./job.ts";
import { solutionOf } from "./scripts.ts";
import { NO_VERDICT } from "./verifier.ts";
import { afterCommands, BrokenTask, type Left, leftIn, logOf, openWorkspace, untouched } from "./workspace.ts";

export type Grade<J extends Job = Job> = (job: J, left: Left, signal?: AbortSignal) => Promise<Measurement>;

const soundJobs = new Memo<void>(4096);

/** Throws unless the job's own solution earns the full reward, here and now. Gives the files that it left. */
export async function solved<J extends Job>(job: J, grade: Grade<J>, signal?: AbortSignal): Promise<Left> {
  const left = await afterCommands({ ...job, offered: "with" }, solutionOf(job) ?? [], signal);
  const { value, reason } = await grade(job, left, signal);
  if (isFullReward(value)) return left;
  const crash = left.last && left.last.status !== 0 ? `; the solution ${logOf(left.last)}` : "";
  throw new BrokenTask(`its own solution gets ${value} (${reason})${crash}`);
}

/** All that can be asked of a job with no solution. */
async function givesAVerdict<J extends Job>(job: J, grade: Grade<J>): Promise<void> {
  const { cause, reason } = await grade(job, await untouched(job));
  if (cause === NO_VERDICT) throw new BrokenTask(`${reason}`);
}

/** A policy is blamed only on a task that its own solution passes. */
export async function gradeFairly<J extends Job>(
  job: J,
  left: Left,
  grade: Grade<J>,
  signal?: AbortSignal,
): Promise<Measurement> {
  const measured = await grade(job, left, signal);
  if (isFullReward(measured.value)) return measured;
  // Without the signal: other episodes wait for the same answer.
  if (job.solution !== undefined) await soundJobs.get(shortHash(job, 24), async () => void (await solved(job, grade)));
  else if (measured.cause === NO_VERDICT) await soundJobs.get(shortHash(job, 24), () => givesAVerdict(job, grade));
  return measured;
}

/** The sandbox starts with the first command, so an episode that runs none costs next to nothing. */
export function openEpisode<J extends Job>(job: J, grade: Grade<J>, signal?: AbortSignal): Episode<Measurement> {
  let shell: Shell | undefined;
  const toolbox = toolboxOf(job, async (command, input) => {
    shell ??= await openWorkspace(job, signal);
    return shell.run(command, workdirOf(job), input);
  });
  const isOutOfTime = (): boolean => (shell?.secondsLeft ?? 1) <= 0;
  return {
    async step({ tool_calls: calls = [] }): Promise<Step> {
      const messages: Message[] = [];
      for (const call of calls) {
        const answer = shell?.stopped || isOutOfTime() ? undefined : await callTool(toolbox, call);
        const content = shell?.stopped ? `Error: the sandbox was stopped: ${shell.stopped}` : answer?.content;
        messages.push({ role: "tool", tool_call_id: call.id, content: content ?? "Error: the time is up" });
      }
      if (isOutOfTime()) return { messages, done: true, limit: "time-limit" };
      return { messages, done: calls.length === 0 || shell?.stopped !== undefined };
    },
    evidence: async () => gradeFairly(job, await (shell ? leftIn(shell, job) : untouched(job)), grade, signal),
    close: () => shell?.close(),
  };
}
