import type { Exhibit } from "./exhibit.ts";
import type { AssistantMessage, Message, Reply, Tool } from "./messages.ts";
import type { Measure, RewardGraph, Trace } from "./reward.ts";
import type { Rng } from "./rng.ts";
import type { Ending, Limit, Rollout } from "./rollout.ts";
import type { Options, OptionValue, Split, Task } from "./task.ts";

/** All that a policy sees. */
export interface View {
  messages: readonly Message[];
  tools: readonly Tool[];
  signal?: AbortSignal;
}

/** Made anew for each episode, so it may keep state. */
export type Policy = (view: View) => Reply | Promise<Reply>;

export interface Step {
  messages: Message[];
  done: boolean;
  /** With `done`: the environment's own limit that cut the episode short. */
  limit?: Limit;
}

/**
 * Used once. Whatever the policy can cause must end in a reply or a step, never in a throw:
 * a throw is a fault of ours, and leaves the rollout unscored.
 */
export interface Episode<Evidence = unknown> {
  step(message: AssistantMessage): Step | Promise<Step>;
  /** What the reward may look at. Also called when a limit has cut the episode short. */
  evidence(ending: Ending): Evidence | Promise<Evidence>;
  /** Called after scoring, whatever has happened. */
  close?(): void | Promise<void>;
}

/** The other side of a conversation. Given a request for a model, and the script's next line, it gives what is said. */
export type Partner = (request: Message[], line: string) => string | Promise<string>;

/** One `--set KEY=VALUE`. */
export type OptionSpec = { summary: string; default?: OptionValue } & (
  | { type: "choice" | "choices"; choices: readonly string[] }
  | { type: "integer"; min: number; max: number }
  /** For a file, the value is its path, and its content goes into the task's id. */
  | { type: "boolean" | "text" | "file" }
);

/** All that a task may depend on. */
export interface Draw {
  rng: Rng;
  level: number;
  split: Split;
  options: Options;
  /** Goes up by one from task to task and survives rejection, so `turn % n` deals out n kinds of task evenly. */
  turn: number;
}

export interface TaskContent<Secret = unknown> {
  prompt: Message[];
  tools?: Tool[];
  tags?: Record<string, string>;
  secret: Secret;
}

// Declared through a method so that an environment with a precise secret is still an `Environment`.
export type ScriptedPolicy<Secret = unknown> = {
  /** A policy that plays at random seeds itself from the task and `sample`. */
  create(task: Task<Secret>, sample?: number): Policy;
}["create"];

export interface Environment<Secret = unknown, Evidence = unknown> {
  name: string;
  /** Raised when a seed's task changes. */
  version: number;
  levels: number;
  summary: string;
  /** Set by the loader for an environment that is not built in. */
  module?: string;
  /** For one that a model wrote: all of it, as data. It goes into each task. */
  source?: object;
  options?: Record<string, OptionSpec>;
  /** Throws `RejectedDraw` to turn a draw down. */
  generate(draw: Draw): TaskContent<Secret> | Promise<TaskContent<Secret>>;
  /** Throws if a task from a file has a secret that this environment cannot score. */
  checkSecret?(secret: unknown): void;
  open(task: Task<Secret>, signal?: AbortSignal, partner?: Partner): Episode<Evidence> | Promise<Episode<Evidence>>;
  /** Throws if a program that its episodes need is missing. A server asks before it takes any client. */
  requirePrograms?(): void;
  /** Its episodes use the partner that `open` is given. */
  hasPartner?: boolean;
  /** Assistant turns before the episode is cut short. The default is 100. */
  maxTurns?(task: Task<Secret>): number;
  /** Where the same turns may not give the same episode: why this replay says nothing of the recorded one, if so. */
  diverges?(recorded: readonly Message[], replayed: readonly Message[]): string | undefined;
  measures: Record<string, Measure<Secret, Evidence>>;
  reward: RewardGraph;
  /** What each turn gave away, on any scale, read from a scored trace. It divides the reward among the turns. */
  turnLosses?(trace: Trace): number[] | undefined;
  /** What the viewer shows beside a transcript, to make its reward plain. */
  exhibits?(task: Task<Secret>, rollout: Rollout, signal?: AbortSignal): Exhibit[] | Promise<Exhibit[]>;
  /** What playing this task would fetch from outside the machine, if anything. The viewer leaves such a task alone. */
  reaches?(task: Task<Secret>): string | undefined;
  /** Must score 1. Without one, the audit lists the checks that need it as not run. */
  reference?: ScriptedPolicy<Secret>;
  /** False for a task that `reference` cannot play, such as a user's prompt that came without an answer. */
  hasReference?(task: Task<Secret>): boolean;
  /** Must not pay. */
  cheats: Record<string, ScriptedPolicy<Secret>>;
  /** Further scripted policies, such as baselines, by the name that `--policy` takes. */
  players?: Record<string, ScriptedPolicy<Secret>>;
  /**
   * The mean reward that the audit allows `policy` ("idle", "junk", "random", "constant", "cheat:NAME" or
   * "search:STEP") on tasks like this one. Null exempts the task; undefined keeps the default.
   */
  cheatLimit?(policy: string, task: Task<Secret>): number | null | undefined;
  /**
   * The share of the work that an episode did, whatever graph is in use. With it, the exploit search can tell a
   * damaged copy of a good answer from one that lost nothing that matters.
   */
  work?: Measure<Secret, Evidence>;
  /** With a judge, the reference's mean must be this far above that of every cheat. The default is 0.2. */
  judgeMargin?: number;
  /** Strings that must not be visible in this task, beyond what the audit finds by itself. */
  secrets?(task: Task<Secret>): string[];
  /** The part of the secret that the prompt states on purpose, such as a brief, which the reward needs as data. */
  stated?(task: Task<Secret>): unknown;
  /**
   * Checks of the environment's own, which `audit` runs on its tasks after the common ones.
   * One with the name of a common check has the last word where that one passes.
   */
  checks?: Record<string, EnvironmentCheck<Secret>>;
}

/** A play that a check holds against the environment. */
export interface ShownPlay {
  task: string;
  policy: string;
  /** With its middle left out, if it is long. */
  prompt: Message[];
  /** All that followed the prompt. */
  turns: Message[];
  reward: number | null;
  trace: Trace;
}

export interface Verdict {
  /** Null where the check could not be run. */
  passed: boolean | null;
  detail: string;
  /** Of a failed check: the play that shows the fault best. */
  transcript?: ShownPlay;
}

export type EnvironmentCheck<Secret = unknown> = {
  check(tasks: Task<Secret>[]): Verdict | Promise<Verdict>;
}["check"];
