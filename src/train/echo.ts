/** ECHO's groups: an attempt, critiques of it, and a retry from each. */

import { ContextLimitError, StopError } from "../core/errors.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Learner } from "../models/learner/learner.ts";
import { advised, criticView } from "../rollout/cascade.ts";
import { type Played, type Playing, playGroups, sampleGroups } from "./play.ts";
import type { EchoStage } from "./recipe.ts";
import type { Dealt } from "./supply.ts";

export interface Group extends Dealt {
  played: Played[];
  /** With ECHO: what the policy did unaided. It is in no group and gets no gradient. */
  attempt?: Rollout;
  /** With a critic: the critique that each rollout began from, by its sample. */
  critiques?: Played<string | undefined>[];
}

/** A group whose attempt is unscored, or too long for the critic, has no retries. */
export async function playCascade(
  playing: Playing,
  critic: Learner | undefined,
  stage: EchoStage,
  tasks: Dealt[],
): Promise<Group[]> {
  const size = stage.samples + stage.oversample;
  const as = (role: string): Playing => ({ ...playing, seed: [...playing.seed, role] });
  const attempts = await playGroups(as("attempt"), tasks, 1);
  const groups = tasks.map((dealt, index): Group => ({ ...dealt, attempt: attempts[index][0].result, played: [] }));
  let open = groups.filter(({ attempt }) => attempt?.status === "scored");
  if (critic) {
    const views = open.map(({ task, attempt }) => criticView(task, attempt as Rollout & { status: "scored" }));
    const decoding = { ...playing.decoding, maxTokens: stage.criticMaxTokens };
    const reviewing = { ...as("critique"), learner: critic, decoding };
    const critiques = await sampleGroups(reviewing, open.length, size, (group) => async (policy) => {
      try {
        return (await policy(views[group])).content;
      } catch (error) {
        if (error instanceof ContextLimitError) return undefined;
        throw error;
      }
    });
    for (const [index, group] of open.entries()) group.critiques = critiques[index];
    open = open.filter((group) => group.critiques?.[0].result !== undefined);
    if (views.length > 0 && open.length === 0)
      throw new StopError("no attempt of this step fits the critic's window; raise context, or lower maxTokens");
  }
  const retries = await playGroups(as("retry"), open, size, (policy, group, sample) => {
    const { task, critiques } = open[group];
    return critiques ? advised(policy, task, () => critiques[sample].result ?? "") : policy;
  });
  for (const [index, group] of open.entries()) group.played = retries[index];
  return groups;
}
