/** Plays a family without tools or words. */

import { bestBy } from "../../core/lists.ts";
import { Memo } from "../../core/memo.ts";
import { type Family, keyOf, type Params, type Strategy } from "./family.ts";

export type Plan = (object | null)[];

export interface Solution {
  /** The most that can still be gained from a state. */
  value(state: object): number;
  best: Strategy;
}

/** Follows `strategy` to the end. */
export function playOut(
  family: Family,
  params: Params,
  strategy: Strategy,
  from = family.start(params),
): { plan: Plan; utility: number } {
  const plan: Plan = [];
  let utility = 0;
  for (let state = from; !family.isOver(params, state); ) {
    const decision = strategy(state);
    const next = family.step(params, state, decision);
    plan.push(decision);
    utility += next.gain;
    state = next.state;
  }
  return { plan, utility };
}

export const idle: Strategy = () => null;

async function solveAnew(family: Family, params: Params): Promise<Solution> {
  const solver = await family.solve(params);
  const value = (state: object): number => (family.isOver(params, state) ? 0 : solver.value(state));
  const best: Strategy = (state) => {
    const candidates = solver.candidates(state);
    if (candidates.length === 1) return candidates[0];
    return bestBy(candidates, (decision) => {
      const next = family.step(params, state, decision);
      return next.gain + value(next.state);
    });
  };
  return { value, best };
}

const SOLUTIONS_KEPT = 32;
const recent = new Memo<Solution>(SOLUTIONS_KEPT);

/** Admission, the scripted players and every rollout of a group ask for the same instance, so the latest are kept. */
export async function solve(family: Family, params: Params): Promise<Solution> {
  return recent.get(keyOf(family) + JSON.stringify(params), () => solveAnew(family, params));
}
