import { entryOf, mean, meanIfAny, tally } from "../../core/lists.ts";
import { addUsage, noUsage, type Usage } from "../../core/messages.ts";
import { isFullReward, LIMITS, type Limit } from "../../core/rollout.ts";
import { type Interval, isFlat, meanInterval, passAtK } from "../statistics.ts";
import { type Group, rewardsOf } from "./results.ts";

/** A figure is null where no rollout gives it. */
export interface Summary {
  tasks: number;
  scored: number;
  unscored: number;
  /** Scored rollouts that a limit cut short. */
  truncated: number;
  /** Over scored rollouts. */
  mean: number | null;
  /** 95%, with the samples of one task taken as one cluster. */
  interval: Interval | null;
  k: number;
  /** The mean of each task's mean. */
  avgAtK: number | null;
  /** The chance that any of k samples has the full reward, over the tasks that have k scored. */
  passAtK: number | null;
  /** Of the tasks with two scored samples or more, the share whose rewards are all equal. */
  flatGroups: number | null;
  tokens: Usage;
  /** The mean of each number in the trace. */
  trace: Record<string, number>;
}

export interface Cause {
  /** The reward node that named it. */
  node: string;
  cause: string;
  count: number;
  /** The rollout with the lowest reward. */
  example: { task: string; sample: number; reward: number; reason?: string };
}

const meanOrNull = (values: number[]): number | null => meanIfAny(values) ?? null;

/** A report runs this over every rollout once for each grouping, hence the plain loops. */
export function summarise(groups: readonly Group[], k: number): Summary {
  const rewards = groups.map(rewardsOf).filter((group) => group.length > 0);
  const counts = { scored: 0, unscored: 0, truncated: 0 };
  const tokens = noUsage();
  const trace = new Map<string, { total: number; count: number }>();
  const noTally = () => ({ total: 0, count: 0 });
  let total = 0;
  for (const { results } of groups) {
    for (const result of results.values()) {
      addUsage(tokens, result.usage);
      for (const name in result.trace) {
        const value = result.trace[name];
        if (typeof value !== "number") continue;
        const tally = entryOf(trace, name, noTally);
        tally.total += value;
        tally.count++;
      }
      total += result.reward ?? 0;
      if (result.reward === null) counts.unscored++;
      else counts.scored++;
      if (result.reward !== null && LIMITS.includes(result.ending as Limit)) counts.truncated++;
    }
  }
  return {
    tasks: groups.length,
    ...counts,
    mean: counts.scored > 0 ? total / counts.scored : null,
    interval: rewards.length > 0 ? meanInterval(rewards) : null,
    k,
    avgAtK: meanOrNull(rewards.map(mean)),
    passAtK: meanOrNull(
      rewards
        .filter(({ length }) => length >= k)
        .map((group) => passAtK(group.length, group.filter(isFullReward).length, k)),
    ),
    flatGroups: meanOrNull(rewards.filter(({ length }) => length > 1).map((group) => Number(isFlat(group)))),
    tokens,
    trace: Object.fromEntries([...trace].map(([name, tally]) => [name, tally.total / tally.count])),
  };
}

/** `summarise` for each value of `keyOf`, in the order of the values. */
export function summariseBy(
  groups: readonly Group[],
  k: number,
  keyOf: (group: Group) => string | undefined,
): Record<string, Summary> {
  const parts = new Map<string, Group[]>();
  for (const group of groups) {
    const key = keyOf(group);
    if (key !== undefined) entryOf(parts, key, () => []).push(group);
  }
  return Object.fromEntries(
    [...parts].sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, part]) => [key, summarise(part, k)]),
  );
}

/** Why rollouts fell short of the full reward, the commonest cause first. */
export function causesOf(groups: readonly Group[]): Cause[] {
  const causes = new Map<string, Cause>();
  for (const { task, results } of groups) {
    for (const [sample, { reward, notes, ending }] of results) {
      if (reward === null || isFullReward(reward)) continue;
      for (const node in notes) {
        const note = notes[node];
        if (note.cause === undefined) continue;
        // A reply that was cut off has no answer, but that is no fault of its format.
        const cause = ending === "token-limit" || ending === "context-limit" ? ending : note.cause;
        const example = { task: task.id, sample, reward, reason: note.reason };
        const entry = entryOf(causes, `${node}\0${cause}`, () => ({ node, cause, count: 0, example }));
        entry.count++;
        if (reward < entry.example.reward) entry.example = example;
      }
    }
  }
  return [...causes.values()].sort((a, b) => b.count - a.count);
}

/** How often each text occurs, the commonest first. */
export function countsOf(texts: readonly string[]): Record<string, number> {
  return Object.fromEntries([...tally(texts)].sort(([, a], [, b]) => b - a));
}
