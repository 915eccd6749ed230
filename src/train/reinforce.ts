/** A stage of GRPO or ECHO. */

import { StopError } from "../core/errors.ts";
import { mean, meanIfAny, range, sum } from "../core/lists.ts";
import { Rng } from "../core/rng.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Learner } from "../models/learner/learner.ts";
import { gainOf } from "../rollout/cascade.ts";
import { isFlat, spreadOf } from "../rollout/statistics.ts";
import { turnRewards } from "../rollout/turn-rewards.ts";
import { turnAdvantages } from "./credit.ts";
import { type Group, playCascade } from "./echo.ts";
import { countCauses, rewardFigures, rewardsOf, type StepFigures, tokenFigures } from "./figures.ts";
import { checkOutage } from "./outage.ts";
import { type Played, type Playing, playGroups } from "./play.ts";
import type { EchoStage, RlStage } from "./recipe.ts";
import type { Dealt, Supply } from "./supply.ts";
import { adamAt, type Credited, update } from "./update.ts";

type Scored = Played<Rollout & { status: "scored" }>;

export interface Reinforcing {
  stage: RlStage;
  supply: Supply;
  /** Its seed names the run and the stage. */
  playing: Playing;
  critic?: Learner;
}

const resultsOf = (played: readonly Played[]): Rollout[] => played.map(({ result }) => result);

/** What the policy did by itself, which is what the curriculum and the log go by. */
export const unaided = ({ attempt, played }: Group): Rollout[] => (attempt ? [attempt] : resultsOf(played));

async function play({ stage, playing, critic }: Reinforcing, tasks: Dealt[], label: string): Promise<Group[]> {
  const seeded = { ...playing, seed: [...playing.seed, label] };
  if (stage.type === "echo") return playCascade(seeded, critic, stage, tasks);
  const played = await playGroups(seeded, tasks, stage.samples + stage.oversample);
  return tasks.map((dealt, index) => ({ ...dealt, played: played[index] }));
}

/** The first that were scored, whatever their reward. A group with fewer than two has no baseline. */
function membersOf({ played }: Group, { samples }: RlStage): Scored[] {
  return played.filter((one): one is Scored => one.result.status === "scored").slice(0, samples);
}

const isFlatGroup = (group: Group, stage: RlStage): boolean => isFlat(rewardsOf(resultsOf(membersOf(group, stage))));

function creditPolicy(group: Group, stage: RlStage, rng: Rng): Credited[] {
  const members = membersOf(group, stage);
  const { env } = group.route;
  const rewards = members.map(({ result, dialogue }) => turnRewards(env, result, Math.max(1, dialogue.turns)));
  const advantages = turnAdvantages(rewards, stage.credit === "step" && !!env.turnLosses, stage, rng);
  return members.map(({ dialogue }, index) => ({ dialogue, advantages: advantages[index] }));
}

function gainsOf(group: Group, stage: EchoStage): number[] {
  const before = group.attempt?.reward as number;
  return membersOf(group, stage).map(({ result }) => gainOf(before, result.reward, stage.gain, stage.eta));
}

function creditCritic(group: Group, stage: EchoStage, rng: Rng): Credited[] {
  const gains = gainsOf(group, stage).map((gain) => [gain]);
  const advantages = turnAdvantages(gains, false, stage, rng);
  const critiques = group.critiques ?? [];
  return membersOf(group, stage).map(({ result }, index) => ({
    dialogue: critiques[result.sample].dialogue,
    advantages: advantages[index],
  }));
}

async function criticStep({ stage, critic }: Reinforcing, groups: Group[], kept: Group[], step: number, rng: Rng) {
  if (stage.type !== "echo" || !critic) return undefined;
  const figures = {
    gain: meanIfAny(groups.flatMap((group) => gainsOf(group, stage))),
    ...tokenFigures(groups.flatMap(({ critiques = [] }) => critiques)),
  };
  if (stage.critic !== "trained") return figures;
  const credited = kept.map((group) => creditCritic(group, stage, rng));
  const adam = adamAt(stage, step, stage.steps, stage.criticLearningRate);
  return { ...figures, ...(await update(critic, credited, stage, adam)) };
}

export async function reinforce(run: Reinforcing, step: number): Promise<{ figures: StepFigures; groups: Group[] }> {
  const { stage, supply, playing } = run;
  const levels = supply.levels;
  const groups: Group[] = [];
  let kept: Group[] = [];
  for (const round of range(1 + stage.refills)) {
    if (kept.length === stage.groups) break;
    groups.push(...(await play(run, await supply.deal(stage.groups - kept.length), `${step}.${round}`)));
    kept = groups.filter((group) => (stage.dropFlat ? !isFlatGroup(group, stage) : membersOf(group, stage).length > 1));
  }
  const episodesOf = ({ attempt, played }: Group): Rollout[] => [...(attempt ? [attempt] : []), ...resultsOf(played)];
  const episodes = groups.flatMap(episodesOf);
  const faults = episodes.flatMap((rollout) => (rollout.status === "unscored" ? rollout.error : []));
  if (faults.length === episodes.length) throw new StopError(`no rollout of this step was scored: ${faults[0]}`);
  checkOutage(groups.map((group) => ({ route: group.route, rollouts: episodesOf(group) })));
  for (const group of groups) {
    const rewards = rewardsOf(unaided(group));
    if (rewards.length > 0) supply.learn(group, mean(rewards));
  }

  const rng = new Rng(...playing.seed, step, "jitter");
  const adam = adamAt(stage, step, stage.steps);
  const credited = kept.map((group) => creditPolicy(group, stage, rng));
  const [updated, critic] = await Promise.all([
    update(playing.learner, credited, stage, adam),
    criticStep(run, groups, kept, step, rng.fork("critic")),
    step < stage.steps && supply.prepare(stage.groups),
  ]);

  const played = groups.flatMap((group) => group.played);
  const reward = rewardFigures(groups.map((group) => ({ env: group.task.env, rollouts: unaided(group) })));
  const critiques = groups.map((group) => group.critiques?.filter(({ result }) => result !== undefined).length ?? 0);
  const compared = groups.filter((group) => membersOf(group, stage).length > 1);
  const figures = {
    generations: episodes.length + sum(critiques),
    learningRate: adam.learningRate,
    reward: reward.all,
    rewardByType: reward.byType,
    retryReward: stage.type === "echo" ? meanIfAny(rewardsOf(resultsOf(played))) : undefined,
    flatGroups: meanIfAny(compared.map((group) => Number(isFlatGroup(group, stage)))),
    spread: meanIfAny(groups.flatMap((group) => spreadOf(rewardsOf(resultsOf(membersOf(group, stage)))) ?? [])),
    ...tokenFigures(played),
    ...updated,
    unscored: faults.length,
    fault: faults.at(0),
    causes: countCauses(groups.flatMap(unaided)),
    levels,
    rewardVersions:
      stage.evolve && Object.fromEntries(groups.map(({ task, route }) => [task.env, route.scorer.version])),
    critic,
  };
  return { figures, groups };
}
