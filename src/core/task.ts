import type { Message, Tool } from "./messages.ts";

/** The version of every stored file. */
export const FORMAT = 1;

export type Split = "train" | "eval";

export type OptionValue = string | number | boolean | string[];
export type Options = Record<string, OptionValue>;

/** A policy sees `prompt` and `tools`, and nothing else. */
export interface Task<Secret = unknown> {
  format: number;
  id: string;
  env: string;
  envVersion: number;
  /** The file, or `openenv:URL`, of an environment that is not built in. */
  module?: string;
  /** A world or skin that a model wrote, whole. */
  source?: object;
  seed: number;
  /** With the environment, seed, level, split and options, this rebuilds the task. */
  index?: number;
  level: number;
  split: Split;
  options?: Options;
  /** What `report` groups by, such as the question's family. */
  tags?: Record<string, string>;
  prompt: Message[];
  tools: Tool[];
  secret: Secret;
}
