/** A command-line agent, run whole inside the policy's sandbox. */

import { z } from "zod";
import type { Episode, Policy } from "../../core/environment.ts";
import { type Message, say } from "../../core/messages.ts";
import type { Measurement } from "../../core/reward.ts";
import type { Task } from "../../core/task.ts";
import { CONTEXT } from "../../models/provider-error.ts";
import type { Shell } from "../../sandbox/shell.ts";
import type { WorkspaceEnvironment } from "./environment.ts";
import { gradeFairly } from "./episode.ts";
import { foldersOf, type Job, limitsOf, workdirOf } from "./job.ts";
import { READERS, type Transcript } from "./transcripts.ts";
import { type Left, leftIn, openWorkspace, skillsIn } from "./workspace.ts";

export const agentSchema = z
  .strictObject({
    format: z.int().optional(),
    command: z.string().includes("{prompt}", "it needs {prompt}"),
    model: z.string().optional(),
    transcript: z.enum(["claude", "codex", "text"]).default("text"),
    network: z.boolean().default(false),
    passEnv: z.array(z.string().regex(/^[A-Za-z_]\w*$/, "expected the name of a variable")).default([]),
    mounts: z.array(z.string()).default([]),
    seconds: z.number().positive().max(86_400).default(1800),
  })
  .refine(
    ({ command, model }) => model !== undefined || !command.includes("{model}"),
    "the command has {model}, so give a model",
  );

export type Agent = z.infer<typeof agentSchema>;

/** Empty, so that no skill of the user's reaches an arm that should have none. */
const HOME = "/agent-home";
const SKILL_FOLDERS = [".claude/skills", ".agents/skills", ".codex/skills"];
/** Shorter values are settings, and would be found in any text. */
const SHORTEST_KEY = 8;
/** The status of a program that a hang-up, an interrupt, a kill or the like has ended. A crash has others. */
const KILLED = [1, 2, 3, 9, 10, 12, 14, 15].map((signal) => 128 + signal);

async function isDiskFull(shell: Shell, job: Job): Promise<boolean> {
  const { output } = await shell.run(`stat -f -c %a ${HOME} /tmp ${foldersOf(job).join(" ")}`, "/");
  return /^0$/m.test(`${output}`);
}

async function work(
  agent: Agent,
  { prompt, secret: job }: Task<Job>,
  signal?: AbortSignal,
): Promise<Transcript & { left: Left }> {
  const { network, mounts, seconds, model = "" } = agent;
  const passed = Object.fromEntries(agent.passEnv.map((name) => [name, process.env[name] ?? ""]));
  const env = {
    ...passed,
    HOME,
    GYMSMITH_MODEL: model,
    GYMSMITH_PROMPT: prompt.map(({ content }) => content).join("\n\n"),
  };
  const own = limitsOf(job);
  // The agent itself needs room beside its commands.
  const limits = {
    ...own,
    seconds: seconds + 60,
    commandSeconds: seconds,
    memoryMb: own.memoryMb + 3072,
    processes: own.processes + 256,
  };
  const shell = await openWorkspace(job, signal, { folders: [HOME], env, limits, network, mounts });
  try {
    await shell.put(new Map(SKILL_FOLDERS.flatMap((folder) => [...skillsIn(job, `${HOME}/${folder}`)])));
    // Through variables, so that no text of a task is read as a command.
    const command = agent.command.replace(
      /(["']?)\{(prompt|model)\}\1/g,
      (_, _quote, name: string) => `"$GYMSMITH_${name.toUpperCase()}"`,
    );
    const ran = await shell.run(`exec 2>${HOME}/.errors\n${command}`, workdirOf(job));
    const errors = await shell.run(`tail -c 4000 ${HOME}/.errors`, "/");
    // It cannot have been an outage: the agent's own commands have brought it down.
    const isOwnFault = KILLED.includes(ran.status) || (await isDiskFull(shell, job));
    const keys = Object.values(passed)
      .filter((value) => value.length >= SHORTEST_KEY)
      .flatMap((value) => [JSON.stringify(value).slice(1, -1), value]);
    const hidden = (text: unknown): string => keys.reduce((rest, key) => rest.replaceAll(key, "[hidden]"), `${text}`);
    const transcript = READERS[agent.transcript](hidden(ran.output));
    const left = await leftIn(shell, job);
    if (left.stopped) return { ...transcript, end: {}, left };
    if (ran.isTimedOut) return { ...transcript, end: { limit: "time-limit" }, left };
    const { end = agent.transcript === "text" && ran.status === 0 ? {} : undefined } = transcript;
    if (end && !end.failure) return { ...transcript, end, left };
    if (isOwnFault) return { ...transcript, end: {}, left };
    if (CONTEXT.test(end?.failure ?? "")) return { ...transcript, end: { limit: "context-limit" }, left };
    const how =
      ran.status === 0
        ? `its output has no end in the ${agent.transcript} format`
        : `it ended with status ${ran.status}`;
    throw new Error(`the agent failed: ${end?.failure ?? `${how}: ${hidden(errors.output).trim().slice(-300)}`}`);
  } finally {
    await shell.close();
  }
}

/** The agent works as the episode opens. The one episode loop then reads its transcript out, turn by turn. */
export function agentEpisode(agent: Agent, env: WorkspaceEnvironment): { env: WorkspaceEnvironment; policy: Policy } {
  let rest: Message[] = [];
  let usage: Transcript["usage"] | undefined;
  const nextTurn = (): number => rest.findIndex(({ role }) => role === "assistant");
  async function open(task: Task<Job>, signal?: AbortSignal): Promise<Episode<Measurement>> {
    const { left, end, ...transcript } = await work(agent, task, signal);
    [rest, usage] = [transcript.messages, transcript.usage];
    return {
      step() {
        const messages = rest.splice(0, nextTurn() < 0 ? rest.length : nextTurn());
        return { messages, done: rest.length === 0, limit: end?.limit };
      },
      async evidence() {
        const measured = await gradeFairly(task.secret, left, env.grade, signal);
        // A reason quotes the agent's files, where a key may have been written.
        return agent.passEnv.length > 0 ? { ...measured, reason: undefined } : measured;
      },
    };
  }
  const policy: Policy = () => {
    const turn = rest.splice(0, nextTurn() + 1).at(-1);
    const reply = { ...(turn?.role === "assistant" ? turn : say("")), usage };
    usage = undefined;
    return reply;
  };
  return { env: { ...env, open, maxTurns: () => Number.POSITIVE_INFINITY }, policy };
}
