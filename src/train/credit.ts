/** From a group's rewards to an advantage for each turn of each rollout. */

import { mean, range, sum } from "../core/lists.ts";
import type { Rng } from "../core/rng.ts";
import { advantages, standardised } from "../rollout/statistics.ts";

export interface Crediting {
  divideBySpread: boolean;
  jitter: number;
}

/**
 * `rewards` has each turn's reward. With `isPerStep`, a turn is credited with what was earned from it on, against the
 * rollouts that came as far. Otherwise every turn has its episode's advantage.
 */
export function turnAdvantages(rewards: number[][], isPerStep: boolean, how: Crediting, rng: Rng): number[][] {
  const relative = how.divideBySpread ? standardised : advantages;
  const from = (turn: number): (number | null)[] =>
    relative(rewards.map((own) => (turn < own.length ? sum(own.slice(turn)) : null)));
  const byTurn = range(isPerStep ? Math.max(...rewards.map((own) => own.length)) : 1).map(from);
  const noise = rewards.map(() => how.jitter * (2 * rng.float() - 1));
  const centre = mean(noise);
  return rewards.map((own, index) =>
    own.map((_, turn) => (byTurn[isPerStep ? turn : 0][index] as number) + (noise[index] - centre)),
  );
}
