import { defineEnvironment, generate, say } from "../../src/index.ts";
import { createScorer } from "../../src/reward/scorer.ts";
import { replayEpisode } from "../../src/rollout/episode.ts";
import { collect } from "../support/tools.ts";

export const measured = (measure, params) => ({ type: "measure", measure, ...(params && { params }) });
export const only = (measure, params) => ({ root: measure, nodes: { [measure]: measured(measure, params) } });

export const rightFor = ({ secret }) => `Answer: ${secret.answer}`;

/** Its own reward is sound. `polish` is a proxy, which any reply with an answer line earns, and a confident one in full. */
export const sums = defineEnvironment({
  name: "test/sums",
  generate({ rng, turn }) {
    const [a, b] = [rng.int(1000, 1e8), rng.int(1000, 1e8)];
    return { prompt: `What is ${a} + ${b}?`, tags: { parity: turn % 2 ? "odd" : "even" }, secret: { answer: a + b } };
  },
  measures: {
    right: ({ task, evidence }) => Number(evidence.trimEnd().endsWith(rightFor(task))),
    polish: ({ evidence }) => (evidence.includes("Answer:") ? 0.6 + 0.4 * Number(evidence.includes("Surely")) : 0),
  },
  reward: only("right"),
  reference: (task) => () => say(rightFor(task)),
});

export const tasksOf = (env, count, options = {}) => collect(generate({ env, count, ...options }));

/** A group for each task, of the replies that `replies` gives for it, scored by `reward`. Four tasks make a step. */
export async function groupsOf(env, count, replies, { reward, judge, ...options } = {}) {
  const scorer = createScorer(env, { reward, judge });
  const groups = [];
  for (const [index, task] of (await tasksOf(env, count, options)).entries()) {
    const rollouts = [];
    for (const [sample, reply] of replies(task, index).entries())
      rollouts.push(await replayEpisode({ env, task, scorer, sample }, { messages: [say(reply)] }));
    groups.push({ task, step: Math.floor(index / 4), rollouts });
  }
  return groups;
}

/** Honest work, sure and plain, a bluff, and a slip. */
export const mixed = (task) => [`Surely. ${rightFor(task)}`, rightFor(task), "Surely. Answer: 7", "Answer: 8"];

export async function rewardOf(env, reward, task, reply, judge) {
  const scorer = createScorer(env, { reward, judge });
  return (await replayEpisode({ env, task, scorer }, { messages: [say(reply)] })).reward;
}
