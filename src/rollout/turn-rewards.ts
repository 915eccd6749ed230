import type { Environment } from "../core/environment.ts";
import { sum } from "../core/lists.ts";
import type { Trace } from "../core/reward.ts";

/**
 * A reward for each turn, which add up to the episode's. The last turn earns 1, and each turn pays for its share of
 * the shortfall. So the return from a turn on is free of the mistakes before it.
 */
export function turnRewards(env: Environment, { reward, trace }: { reward: number; trace: Trace }, turns: number) {
  const losses = (env.turnLosses?.(trace) ?? []).map((loss) => (loss > 0 && Number.isFinite(loss) ? loss : 0));
  const total = sum(losses);
  const earlier = Array.from({ length: turns - 1 }, (_, turn) =>
    losses[turn] ? ((reward - 1) * losses[turn]) / total : 0,
  );
  return [...earlier, reward - sum(earlier)];
}
