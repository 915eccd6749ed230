import { StopError } from "../core/errors.ts";
import { entryOf } from "../core/lists.ts";
import type { Rollout } from "../core/rollout.ts";
import { paysJudge } from "../reward/graph.ts";
import type { Route } from "./routes.ts";

/** One task may be at fault itself, and would stop every resumed run again. */
const FEWEST_TASKS = 2;

/**
 * Stops where an environment can no longer be scored, also while others can. With a judge that is down, a gate still
 * scores the failures, and these alone would make the figures and the gradient.
 */
export function checkOutage(played: readonly { route: Pick<Route, "env" | "scorer">; rollouts: Rollout[] }[]): void {
  const byEnv = new Map<string, { route: Pick<Route, "scorer">; rollouts: Rollout[] }>();
  for (const { route, rollouts } of played)
    entryOf(byEnv, route.env.name, () => ({ route, rollouts: [] })).rollouts.push(...rollouts);
  for (const [name, { route, rollouts }] of byEnv) {
    const faults = rollouts.filter((rollout) => rollout.status === "unscored");
    if (new Set(faults.map(({ task }) => task)).size < FEWEST_TASKS) continue;
    if (faults.length === rollouts.length) throw new StopError(`no rollout of ${name} was scored: ${faults[0].error}`);
    const { graph } = route.scorer;
    const judged = Object.keys(graph.nodes).filter((id) => graph.nodes[id].type === "judge");
    if (paysJudge(graph) && !rollouts.some(({ trace }) => judged.some((id) => typeof trace[id] === "number")))
      throw new StopError(`the judge graded no rollout of ${name}: ${faults[0].error}`);
  }
}
