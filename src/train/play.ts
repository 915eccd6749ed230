/** Groups of rollouts from the weights as they stand. */

import type { Policy } from "../core/environment.ts";
import { range } from "../core/lists.ts";
import type { SeedPart } from "../core/rng.ts";
import type { Rollout } from "../core/rollout.ts";
import { type Decoding, Dialogue } from "../models/learner/dialogue.ts";
import type { Learner } from "../models/learner/learner.ts";
import { runEpisode } from "../rollout/episode.ts";
import { Group } from "../rollout/group.ts";
import { modelPartner } from "../rollout/partner.ts";
import { inLockstep, type Member } from "./lockstep.ts";
import type { RoutedTask } from "./routes.ts";

export interface Playing {
  learner: Learner;
  decoding: Decoding;
  /** Episodes at a time. A group is never split. */
  jobs: number;
  maxTurns?: number;
  seed: SeedPart[];
  signal?: AbortSignal;
}

export interface Played<Result = Rollout> {
  result: Result;
  dialogue: Dialogue;
}

/** Runs `size` members for each of `count` groups. */
export async function sampleGroups<Result>(
  { learner, decoding, jobs, seed }: Playing,
  count: number,
  size: number,
  memberOf: (group: number, sample: number) => Member<Result>,
): Promise<Played<Result>[][]> {
  const groups: Played<Result>[][] = [];
  while (groups.length < count) {
    const wave = range(Math.min(count - groups.length, Math.max(1, Math.floor(jobs / size))));
    const members = wave.flatMap((offset) => {
      const group = [...seed, groups.length + offset];
      return range(size).map((sample) => ({
        dialogue: new Dialogue(group.join(" "), [...group, sample]),
        play: memberOf(groups.length + offset, sample),
      }));
    });
    const results = await inLockstep(learner, decoding, members);
    const played = members.map(({ dialogue }, index) => ({ result: results[index], dialogue }));
    for (const offset of wave) groups.push(played.slice(offset * size, (offset + 1) * size));
  }
  return groups;
}

export function playGroups(
  playing: Playing,
  tasks: readonly RoutedTask[],
  size: number,
  dress = (policy: Policy, _group: number, _sample: number): Policy => policy,
): Promise<Played[][]> {
  const { maxTurns, signal } = playing;
  const cut = maxTurns === undefined ? undefined : ({ turns: maxTurns, ending: "turn-limit" } as const);
  const peers = tasks.map(() => new Group(size));
  return sampleGroups(playing, tasks.length, size, (group, sample) => (policy, leave) => {
    const { route, task } = tasks[group];
    return runEpisode({
      env: route.env,
      scorer: route.scorer,
      // An episode may change its task.
      task: size > 1 ? { ...task, secret: structuredClone(task.secret) } : task,
      policy: dress(policy, group, sample),
      partner: route.partner && modelPartner(route.partner, `${playing.seed} ${task.id} ${sample}`, signal),
      group: peers[group],
      policyName: "train",
      sample,
      cut,
      signal,
      beforeScoring: async () => leave(),
    });
  });
}
