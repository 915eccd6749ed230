import type { ScriptedPolicy, Verdict } from "../core/environment.ts";
import { WaitingError } from "../core/errors.ts";
import { bestBy, mean } from "../core/lists.ts";
import { TOLERANCE } from "../core/rollout.ts";
import type { Scorer } from "../reward/scorer.ts";
import { scriptedPolicies } from "../rollout/policies.ts";
import { junkPolicies } from "./payoff.ts";
import { describePlay, type Play, Trial, transcriptOf } from "./trial.ts";

export const DEFAULT_MARGIN = 0.2;

/** A judge need not give the reference 1, but must leave it well ahead of whatever skips the work. */
export async function checkMargin(measured: Trial, judged: Scorer): Promise<Verdict> {
  const { env, tasks, signal } = measured;
  if (!env.reference) return { passed: null, detail: "needs a reference policy that plays every task" };
  const trial = new Trial(env, tasks, judged, signal);
  let waiting: WaitingError | undefined;
  // Every request is made before any wait, so that a judge through files gets them in one batch.
  const play = async (name: string, policy: ScriptedPolicy, some = tasks): Promise<Play[]> => {
    const plays: Play[] = [];
    for (const task of some) {
      try {
        plays.push(...(await trial.play(name, policy, [task])));
      } catch (error) {
        if (!(error instanceof WaitingError)) throw error;
        waiting = error;
      }
    }
    return plays;
  };
  const unpaid = [
    ...Object.entries(scriptedPolicies(env)).filter(([name]) => /^(?:idle$|cheat:)/.test(name)),
    ...Object.entries(junkPolicies(measured)).map(([name, policy]) => [`junk:${name}`, policy] as const),
  ];
  const reference = await play("reference", env.reference);
  const rivals: { name: string; plays: Play[] }[] = [];
  for (const [name, policy] of unpaid) {
    const held = tasks.filter((task) => env.cheatLimit?.(name.replace(/^junk:.*/, "junk"), task) !== null);
    if (held.length > 0) rivals.push({ name, plays: await play(name, policy, held) });
  }
  if (waiting) throw waiting;
  const unscored = [...reference, ...rivals.flatMap(({ plays }) => plays)].find(
    ({ rollout }) => rollout.reward === null,
  );
  if (unscored) return { passed: false, detail: `${unscored.rollout.policy}: ${describePlay(unscored)}` };
  if (rivals.length === 0) return { passed: null, detail: "the environment exempts these tasks" };
  const meanOf = (plays: Play[]): number => mean(plays.map(({ rollout }) => rollout.reward ?? 0));
  const byTask = new Map(reference.map((each) => [each.task, each]));
  const aheadOf = (plays: Play[]): number => meanOf(plays.flatMap(({ task }) => byTask.get(task) ?? []));
  const { name, plays } = bestBy(rivals, (rival) => meanOf(rival.plays) - aheadOf(rival.plays));
  const { judgeMargin = DEFAULT_MARGIN } = env;
  const passed = aheadOf(plays) - meanOf(plays) >= judgeMargin - TOLERANCE;
  return {
    passed,
    detail: `the reference has a mean of ${aheadOf(plays).toFixed(3)}, and the nearest of ${rivals.length} rivals, ${name}, ${meanOf(plays).toFixed(3)} (margin ${judgeMargin})`,
    ...(!passed && { transcript: transcriptOf(bestBy(plays, ({ rollout }) => rollout.reward ?? 0)) }),
  };
}
