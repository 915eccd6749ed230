import type { Rng } from "../../core/rng.ts";

/** What the author of a world writes. Every value in a world is a whole number; an entity is its index in the cast. */

export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];
export type Words = Record<Language, string>;

/** Sentences with slots: `{item}`, or `{qty|unit|units}` for a number and its noun. */
export type Phrasings = Record<Language, string[]>;

export type Range = readonly [min: number, max: number];

/** The value of a variable that `holds` an entity, while it holds none. */
export const NONE = -1;

export interface KindDeclaration {
  /** English singular, English plural, Chinese. */
  noun: readonly [string, string, string];
  /** English names, then the same in Chinese, each list divided by commas. A task draws its cast from them. */
  names: Words;
  /** How many take part at each level. "all" keeps every name in the order written, as for a ticket's states. */
  count?: "all" | readonly [number, number, number, number, number];
}

export interface VariableDeclaration<Kind extends string = string> {
  /** Each entity of this kind has one value. */
  of: Kind;
  /** The value is an entity of this kind, or NONE. Without it, the value is a number. */
  holds?: Kind;
  label: Words;
  start: number | Range;
  /** Stated at the opening and never asked about, like a price or a capacity. */
  constant?: boolean;
  /** A number such as a rank or an hour of the day, which no question adds up. */
  ordinal?: boolean;
}

export interface FieldDeclaration<Kind extends string = string> {
  /** An entity of a kind, or a number in a range. Two fields of one kind never name the same entity. */
  is: Kind | Range;
  /** How corrections and questions name the field. */
  label: Words;
  /** As for a variable. */
  ordinal?: boolean;
}

export type State<Variable extends string = string, Memory = unknown> = Record<Variable, Int32Array> & {
  memory: Memory;
};

export interface EventDeclaration<S = State, Kind extends string = string, Field extends string = string> {
  name: Words;
  /** How often it happens, beside the other events. The default is 1. */
  weight?: number;
  fields: Record<Field, FieldDeclaration<Kind>>;
  /** All that `allowed` and `apply` do, in words. The prompt states it. */
  rule: Words;
  /** The guard. A replay may offer any values of the fields in any state; where this is false, nothing changes. */
  allowed?(state: S, event: Record<Field, number>): boolean;
  apply(state: S, event: Record<Field, number>): void;
  /** Every phrasing names every field. */
  say: Phrasings;
}

export interface WorldDeclaration<Kind extends string = string, Variable extends string = string, Memory = unknown> {
  name: string;
  theme: string;
  summary: string;
  /** The default is all. */
  languages?: readonly Language[];
  /** Who keeps this log, and any rule that belongs to no single event. */
  setting: Words;
  /** A counter such as `{ en: "turn {n}", zh: "第{n}回合" }`. The default is a day and a time of day. */
  timeUnit?: Words;
  entities: Record<Kind, KindDeclaration>;
  variables: Record<Variable, VariableDeclaration<NoInfer<Kind>>>;
  /** Adjusts the drawn opening values, where they depend on each other. */
  open?(state: Record<NoInfer<Variable>, Int32Array>, rng: Rng): void;
  /** State that is no variable, such as a queue. It must follow from the opening values, which the prompt states. */
  memory?(opening: Record<NoInfer<Variable>, Int32Array>): Memory;
  /** Recomputes the variables that follow from the rest. Runs at the opening and after each accepted event. */
  derive?(state: NoInfer<State<Variable, Memory>>): void;
  /** What the guards are there to keep true. Checked after each accepted event of every replay. */
  invariant(state: NoInfer<State<Variable, Memory>>): boolean;
  events(
    event: <Field extends string>(
      declaration: EventDeclaration<NoInfer<State<Variable, Memory>>, NoInfer<Kind>, Field>,
    ) => EventDeclaration,
  ): EventDeclaration[];
  /** Ways to say that an `{event}` never really happened: a drill, a test run, an old draft. */
  voids: Phrasings;
  /** Talk that looks relevant and changes nothing. Slots are kinds, and `{n}` for a small number. */
  noise: Phrasings;
}

/** Gives a world's callbacks their precise types. */
export function defineWorld<Kind extends string, Variable extends string, Memory = undefined>(
  declaration: WorldDeclaration<Kind, Variable, Memory>,
): WorldDeclaration {
  return declaration as unknown as WorldDeclaration;
}
