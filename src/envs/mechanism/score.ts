import { bestBy, sum } from "../../core/lists.ts";
import type { Measurement } from "../../core/reward.ts";
import type { Family, Params } from "./family.ts";
import type { Secret } from "./instance.ts";
import { rounded } from "./numbers.ts";
import { idle, playOut, solve } from "./plan.ts";
import type { Evidence } from "./session.ts";

/** Utilities this near to the optimum are optimal. */
export const slackOf = ({ tolerance = 0 }: Family, optimum: number): number =>
  tolerance * Math.max(1, Math.abs(optimum));

/** The state and the utility so far after each decision, and the utility once the rest is played idle. */
export function replay(family: Family, params: Params, { decisions }: Evidence) {
  let state = family.start(params);
  let gained = 0;
  const path = decisions.map(({ decision }) => {
    const next = family.step(params, state, decision);
    state = next.state;
    gained += next.gain;
    return { state, gained };
  });
  return { path, total: rounded(gained + playOut(family, params, idle, state).utility) };
}

export function grade(family: Family, { optimum, baseline }: Pick<Secret, "optimum" | "baseline">, total: number) {
  const utility = Math.abs(total - optimum) <= slackOf(family, optimum) ? optimum : rounded(total);
  const unclipped = (utility - baseline) / (optimum - baseline);
  return { utility, unclipped, reward: Math.min(1, Math.max(0, unclipped)) };
}

export const utilityOf = (family: Family, params: Params, evidence: Evidence): number =>
  replay(family, params, evidence).total;

/** How much of the optimum each decision gave away. */
export async function regretsOf(family: Family, secret: Secret, path: ReturnType<typeof replay>["path"], loss: number) {
  if (loss <= 0) return path.map(() => 0);
  const { value } = await solve(family, secret.params);
  const slack = slackOf(family, secret.optimum);
  let lost = 0;
  return path.map(({ state, gained }) => {
    if (lost === loss) return 0;
    const before = lost;
    const now = rounded(secret.optimum - gained - value(state));
    // A change within the solver's tolerance is noise, and is no decision's fault.
    if (now - before > slack) lost = loss - now <= slack ? loss : now;
    return rounded(lost - before);
  });
}

export async function measureUtility(family: Family, secret: Secret, evidence: Evidence): Promise<Measurement> {
  const { optimum, baseline, honest } = secret;
  const { decisions, broken } = evidence;
  const { path, total } = replay(family, secret.params, evidence);
  const { utility, unclipped, reward } = grade(family, secret, total);
  const byDecision = await regretsOf(family, secret, path, rounded(optimum - utility));
  const lastTurn = Math.max(1, evidence.turns);
  const losses = [
    ...decisions.map(({ turn }, index) => ({ turn, regret: byDecision[index], cause: `decision ${index + 1}` })),
    { turn: lastTurn, regret: rounded(optimum - utility - sum(byDecision)), cause: "unfinished" },
  ];
  const regrets = new Array<number>(lastTurn).fill(0);
  for (const { turn, regret } of losses) regrets[turn - 1] = rounded(regrets[turn - 1] + regret);
  const figures = { utility, optimum, baseline, unclipped, honest, regrets };
  if (reward === 1) return { value: 1, figures };

  const worst = bestBy(losses, ({ regret }) => regret);
  const isPlayOut = worst === losses.at(-1);
  const what = isPlayOut ? `passing from decision ${decisions.length + 1} on` : worst.cause;
  const reason = `${what}, in turn ${worst.turn}, gave away ${worst.regret} of the ${rounded(optimum - utility)} lost`;
  const cause = (isPlayOut && broken?.cause) || worst.cause;
  return { value: reward, figures, cause, reason: broken ? `${broken.reason}; ${reason}` : reason };
}
