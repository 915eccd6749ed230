import type { Message } from "./messages.ts";
import type { Task } from "./task.ts";

/** Every node has a value from 0 to 1. Nodes refer to each other by name. */
export type RewardNode =
  /** A measure of the environment's or the library's, computed by code. */
  | { type: "measure"; measure: string; params?: Record<string, unknown> }
  /** A measure that asks the judge. Without a judge it is left out of the graph. */
  | { type: "judge"; measure: string; params?: Record<string, unknown> }
  /** A weighted mean. A weight of 0 puts a node in the trace without paying for it. */
  | { type: "mean"; weights: Record<string, number> }
  /** The product of its factors, which are evaluated in order until one is 0. */
  | { type: "product"; factors: string[] }
  /** `open` if `when` reaches `atLeast` (default 1). Otherwise 0, and `open` is never evaluated. */
  | { type: "gate"; when: string; atLeast?: number; open: string }
  /** `yes` if `when` reaches `atLeast` (default 1), otherwise `no`. Only one of the two is evaluated. */
  | { type: "branch"; when: string; atLeast?: number; yes: string; no: string };

export interface RewardGraph {
  root: string;
  nodes: Record<string, RewardNode>;
  /** Change this when the code of a measure changes, so that the graph's version does. */
  revision?: string | number;
}

export const measureNode = (measure: string, params?: Record<string, unknown>): RewardNode => ({
  type: "measure",
  measure,
  ...(params && { params }),
});

/** The graph that pays one measure and nothing else. */
export const graphOfMeasure = (measure: string): RewardGraph => ({
  root: measure,
  nodes: { [measure]: measureNode(measure) },
});

/** Each node's value (null where it was skipped), and the figures that measures add. */
export type Trace = Record<string, number | number[] | null>;

/** Why a leaf has its value. */
export interface Note {
  reason?: string;
  /** The class of a shortfall, from a small set. `report` counts these. */
  cause?: string;
  /** The answer as it was parsed. */
  answer?: string;
}

export interface Measurement extends Note {
  value: number;
  /** Further entries for the trace, on any scale. */
  figures?: Record<string, number | number[]>;
}

export interface JudgeQuestion<Verdict> {
  messages: Message[];
  /** Data URLs, shown after the text of the last user message. */
  images?: string[];
  /** The JSON Schema of the verdict. */
  schema: Record<string, unknown>;
  /** Checks the judge's JSON, and throws if it is no verdict. */
  read(json: unknown): Verdict;
}

export type AskJudge = <Verdict>(question: JudgeQuestion<Verdict>) => Promise<Verdict>;

/** The samples of one task that were played to their end, as one of them sees the others. */
export interface Peers {
  /** Their transcripts, this episode's among them, in the order of the samples. */
  transcripts: readonly (readonly Message[])[];
  /** Does `work` once for the whole group, whichever episode asks first. */
  once<T>(key: string, work: () => Promise<T>): Promise<T>;
}

/** An episode that has ended, as its reward sees it. */
export interface Ended<Secret = unknown, Evidence = unknown> {
  task: Task<Secret>;
  evidence: Evidence;
  /** The whole transcript, which starts with the task's prompt. */
  messages: readonly Message[];
  /** Only where the reward needs the group. */
  peers?: Peers;
}

export interface MeasureInput<Secret, Evidence> extends Ended<Secret, Evidence> {
  params: Record<string, unknown>;
  /** Works in `judge` nodes only. */
  judge: AskJudge;
}

// Declared through a method so that an environment with a precise secret is still an `Environment`.
export type Measure<Secret = unknown, Evidence = unknown> = {
  measure(input: MeasureInput<Secret, Evidence>): number | Measurement | Promise<number | Measurement>;
}["measure"];
