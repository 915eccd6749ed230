import type { Family } from "./family.ts";
import type { Game } from "./instance.ts";

/** Calls that only read or compute. Further ones cost an action each, so that every episode ends. */
export const FREE_CALLS = 40;

/** The written form has nothing to spend actions on but failed calls. */
const WRITTEN_ACTIONS = 3;

export function probeCap({ probes }: Pick<Family, "probes">, count: number): number {
  return { all: count, half: Math.floor(count / 2), none: 0 }[probes];
}

/** Probes, decisions and failed calls all spend `actions`. */
export function budgetOf(family: Family, { form, params }: Game): { actions: number; probes: number } {
  if (form === "written") return { actions: WRITTEN_ACTIONS, probes: 0 };
  const probes = form === "agentic" ? probeCap(family, params.items.length) : 0;
  return { actions: Math.ceil(1.5 * (family.horizon(params) + probes)), probes };
}

/** Every turn spends a free call or an action or ends the episode, so this never cuts one short. */
export const maxTurns = (family: Family, game: Game): number => budgetOf(family, game).actions + FREE_CALLS;
