import type { Exhibit } from "../../core/exhibit.ts";
import { range, sum } from "../../core/lists.ts";
import type { Rollout } from "../../core/rollout.ts";
import type { Task } from "../../core/task.ts";
import { turnsPlayed } from "../../reward/library/node.ts";
import type { GameEpisode } from "./episode.ts";
import type { Secret } from "./instance.ts";
import { rounded } from "./numbers.ts";
import { idle, playOut, solve } from "./plan.ts";
import { grade, regretsOf, replay } from "./score.ts";

/** Plays the recorded turns in a fresh episode, and holds each decision against the solver. */
export async function exhibitsOf(episode: GameEpisode, task: Task<Secret>, { messages }: Rollout): Promise<Exhibit[]> {
  for (const turn of turnsPlayed({ task, messages })) if ((await episode.step(turn)).done) break;
  const { family, skin, evidence, state } = episode.session;
  const { secret } = task;
  const { params, optimum, baseline } = secret;
  // The passes with which the reward finishes a plan are steps like any other.
  const passes = playOut(family, params, idle, state).plan.map((decision) => ({ turn: 0, decision }));
  const decisions = [...evidence.decisions, ...passes];
  const { path, total } = replay(family, params, { ...evidence, decisions });
  const { utility } = grade(family, secret, total);
  const regrets = await regretsOf(family, secret, path, rounded(optimum - utility));
  const { best } = await solve(family, params);
  const optimal = playOut(family, params, best).plan;

  const write = (decision: object | null | undefined): string =>
    decision === undefined ? "" : decision === null ? "pass" : JSON.stringify(skin.showDecision(decision));
  const rows = range(Math.max(decisions.length, optimal.length)).map((index) => {
    const { turn, decision } = decisions.at(index) ?? {};
    const isLoss = regrets[index] > 0;
    const better = isLoss ? write(best(path[index - 1]?.state ?? family.start(params))) : "";
    const played = turn === 0 ? "pass (left open)" : write(decision);
    return {
      cells: [`${index + 1}`, turn ? `${turn}` : "", played, `${regrets[index] ?? ""}`, better, write(optimal[index])],
      mark: isLoss ? { label: "regret", tone: "bad" as const } : undefined,
    };
  });
  return [
    {
      type: "chart",
      title: "Regret by step",
      note: `The play gained ${utility}, which is ${rounded(sum(regrets))} short of the optimum. The reward runs from 0 at ${baseline} to 1 at ${optimum}.`,
      xTitle: "Step",
      yTitle: "Regret",
      labels: decisions.map((_, index) => `${index + 1}`),
      series: [{ name: "Regret", values: regrets }],
    },
    {
      type: "table",
      title: "Plan",
      note: evidence.broken?.reason ?? "Several plans can be optimal, so a step may differ and have no regret.",
      columns: ["Step", "Turn", "Played", "Regret", "Best from there", "Optimal plan"],
      rows,
    },
  ];
}
