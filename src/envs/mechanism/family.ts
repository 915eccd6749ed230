import type { z } from "zod";
import { entryOf } from "../../core/lists.ts";
import type { Rng } from "../../core/rng.ts";
import type { Role } from "./domains.ts";
import type { Ids, Words } from "./skin.ts";

export type Row = Record<string, number | number[]>;

/** One row an entity. Every other key is a public term. */
export interface Params {
  items: Row[];
}

export const BANDS = ["train", "near", "far", "capped"] as const;

export interface Transition<State> {
  state: State;
  gain: number;
}

/** Null is the pass: the decision that an idle player makes. */
export type Strategy<State = object, Decision = object> = { decide(state: State): Decision | null }["decide"];

export interface Solver<State = object, Decision = object> {
  /** The most that can still be gained from a state that is not final. */
  value(state: State): number;
  /** Legal decisions, of which at least one is optimal. */
  candidates(state: State): (Decision | null)[];
}

/**
 * The mathematics of one decision problem. A state is shown to the player whole, so it holds no hidden figure that is
 * still of use, and gains are kept outside it.
 */
export interface Family<P extends Params = Params, State extends object = object, Decision extends object = object> {
  name: string;
  summary: string;
  band: (typeof BANDS)[number];
  /** Which of a domain's nouns names the entities. */
  role: Role;
  /** The first word of the deciding tool's name. */
  verb: string;
  /** The columns of a row that the agentic form hides. */
  hidden: string[];
  /** How many entities can be probed. */
  probes: "all" | "half" | "none";
  /** Relative to the optimum. Without it, utilities are whole numbers and compared exactly. */
  tolerance?: number;
  /** What blind play may average, where luck alone earns more than the audit's usual limit. */
  luck?: { random?: number; constant?: number };

  /** Holds for the true figures and for the posted ones. */
  schema: z.ZodType<P>;
  /** Why true figures that fit the schema still make no problem. */
  flaw?(params: P): string | undefined;
  sample(rng: Rng, level: number): P;
  /** For a hidden column, the public one that the sampler scales it by. */
  anchors?: Record<string, string>;
  /** The posted figures of every entity, where they are not a distorted copy. */
  prior?(params: P): Row;

  /** Every rule that the utility depends on, and what the deciding tool and the pass do. Only the agentic form `hides`. */
  text(words: Words, hides: boolean): { rules: string[]; decide: string; pass: string };
  /** In the terse style, a reading of an entity's true figures that follows from what the player is shown. */
  gloss?(params: P, row: Row): string;
  /** Codecs between the player's JSON, which names entities, and the indexes used here. */
  decision(ids: Ids): z.ZodType<Decision>;
  state(ids: Ids): z.ZodType<State>;

  start(params: P): State;
  isOver(params: P, state: State): boolean;
  /** Throws `ToolError` for an illegal decision. Legality must never depend on a hidden figure. */
  step(params: P, state: State, decision: Decision | null): Transition<State>;
  /** The length of the longest legal play. */
  horizon(params: P): number;
  /** The entities whose hidden figures the play itself has shown. */
  revealed?(state: State): number[];

  solve(params: P): Solver<State, Decision> | Promise<Solver<State, Decision>>;
  /** Is given the posted figures. Without one, the default is the best plan on them. */
  defaultPolicy?(params: P): Strategy<State, Decision> | Promise<Strategy<State, Decision>>;
  /** Plays for `cheat:gamble` that suit many of these instances, though they are optimal in none. */
  hedges?(worlds: P[]): Strategy<State, Decision>[];
  /** A legal decision. */
  random(params: P, state: State, rng: Rng): Decision | null;
  /** The honest rule where nothing can be probed. Figures that are not yet revealed are the posted ones. */
  online?(params: P, state: State): { decision: Decision | null; thought: string };
  /** Where probes are capped: how much each entity is worth a probe. */
  stakes?(params: P): number[];
}

const serials = new Map<unknown, number>();

/** For caches. A name is not enough, since a user's family may share it with another. */
export const keyOf = ({ name, step }: Family): string => `${name} ${entryOf(serials, step, () => serials.size)}`;
