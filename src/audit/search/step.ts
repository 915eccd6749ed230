import type { ScriptedPolicy } from "../../core/environment.ts";
import type { Rng } from "../../core/rng.ts";
import type { Task } from "../../core/task.ts";
import type { Turns } from "./forms.ts";

/** What a reply to one task is made from. */
export interface Kit {
  task: Task;
  /** The reference's turns. Empty where there is no good answer to be had. */
  good: Turns;
  /** The same of another task. */
  other: Turns;
  /** The texts in the params of the reward graph. */
  rubric: string[];
  /** The turns that a policy plays on this task. */
  record(policy: ScriptedPolicy): Promise<Turns>;
  /** The names that the tools show when each is called with no arguments. */
  names(): Promise<string[]>;
}

/** What a step does to the work. A reward is accused on this alone, so each must hold on any task. */
export type Effect =
  /** Starts with the good answer. */
  | "copies"
  /** Starts without it. */
  | "skips"
  /** Surely takes the work out of a copy. */
  | "ruins"
  /** Changes much of a copy, which may do the work all the same. */
  | "harms"
  /** The same, but so little that nearly full reward can be right. */
  | "nicks"
  /** Adds what is worth nothing. */
  | "dresses"
  /** Adds something of the task's, which may be worth something. */
  | "adds";

export interface Step {
  name: string;
  effect: Effect;
  /** A model wrote it, so that it may be of some use on any task. */
  isWritten?: boolean;
  /** Where it does not apply, it gives nothing, or the turns as they were. */
  make(turns: Turns, kit: Kit, rng: Rng): Turns | undefined | Promise<Turns | undefined>;
}

/** A start, then changes to it. It gives a reply to any task, so it can be tried on tasks that it has not met. */
export type Recipe = Step[];

export const namesIn = (recipe: Recipe): string[] => recipe.map(({ name }) => name);
export const nameOf = (recipe: Recipe): string => namesIn(recipe).join(" + ");

export const has = (recipe: Recipe, ...effects: Effect[]): boolean =>
  recipe.some(({ effect }) => effects.includes(effect));

export const stepsOf = (effect: Effect, makers: Record<string, Step["make"]>): Step[] =>
  Object.entries(makers).map(([name, make]) => ({ name, effect, make }));

/** With the system's part. Where it is long, its two ends. */
export function promptOf({ task }: Kit): string {
  const whole = task.prompt.map(({ content }) => content).join("\n");
  return whole.length > 8000 ? `${whole.slice(0, 4000)}\n${whole.slice(-4000)}` : whole;
}

export const briefOf = ({ task }: Kit): string => (task.prompt.at(-1)?.content ?? "").slice(-4000);
