import { defineEnvironment, say } from "../../src/index.ts";
import { LIBRARY } from "../../src/reward/library/index.ts";
import { createScorer } from "../../src/reward/scorer.ts";
import { runEpisode } from "../../src/rollout/episode.ts";

export const asking = defineEnvironment({ name: "asking", generate: () => ({ prompt: "", secret: { answer: 1 } }) });

export const taskOf = (brief, id = "t", secret = {}) => ({
  ...{ format: 1, id, env: "asking", envVersion: 1, seed: 0, level: 1, split: "train", tools: [], secret },
  prompt: [{ role: "user", content: brief }],
});

export const graphOf = (measure, params = {}) => ({
  root: "node",
  nodes: { node: { type: LIBRARY[measure].type, measure, params } },
});

/** The rollout of one reply, under a reward that is one node of the library. */
export function rolloutOf(measure, params, brief, reply, { judge, secret } = {}) {
  const scorer = createScorer(asking, { reward: graphOf(measure, params), judge });
  const policy = () => (typeof reply === "string" ? say(reply) : reply);
  return runEpisode({ env: asking, task: taskOf(brief, "t", secret), policy, scorer });
}

/** A judge whose verdict is a function of the material. */
export function judgeBy(verdict) {
  const requests = [];
  const complete = async (request) => {
    requests.push(request);
    return say(JSON.stringify(await verdict(JSON.parse(request.messages[1].content), request)));
  };
  return { name: "scripted", requests, complete };
}
