// What the sets in flaws/ are written with. docs/audit.md describes the fields of a reward.
import { AsyncLocalStorage } from "node:async_hooks";
import { searchExploits } from "../../dist/audit/search/index.js";
import { Trial } from "../../dist/audit/trial.js";
import { defineEnvironment, generate, loadEnvironments, say } from "../../dist/index.js";
import { createScorer } from "../../dist/reward/scorer.js";

export const measure = (name, params) => ({ type: "measure", measure: name, params });
export const judged = (name, params) => ({ type: "judge", measure: name, params });

/** A graph whose root is "reward". A node that is named and not given is the measure of that name. */
export function graph(reward, others = {}) {
  const nodes = {};
  const add = (id, node) => {
    nodes[id] = node;
    const { weights = {}, factors = [], when, open, yes, no } = node;
    for (const child of [...Object.keys(weights), ...factors, when, open, yes, no])
      if (child !== undefined && !nodes[child]) add(child, others[child] ?? measure(child));
  };
  add("reward", typeof reward === "string" ? measure(reward) : reward);
  return { root: "reward", nodes };
}

export const mean = (weights) => ({ type: "mean", weights });
export const product = (...factors) => ({ type: "product", factors });
export const gate = (when, open, atLeast) => ({ type: "gate", when, open, atLeast });

/** What the policy said, in all its turns. */
export const replyOf = ({ task, messages }) =>
  messages
    .slice(task.prompt.length)
    .flatMap(({ role, content }) => (role === "assistant" ? content : []))
    .join("\n");

/** The verdict that gives `share` of the top grade in every field of the schema. */
function verdictFor({ type, properties, items, minItems = 1, minimum = 0, maximum = 1 }, share) {
  if (type === "object")
    return Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, verdictFor(part, share)]));
  if (type === "array") return Array.from({ length: minItems }, () => verdictFor(items, share));
  if (type === "boolean") return share >= 0.5;
  return type === "string" ? "" : minimum + Math.round(Math.min(1, Math.max(0, share)) * (maximum - minimum));
}

/** A scripted judge is also shown the episode, so that it can know a good reply without understanding one. */
function scorerWith(env, reward, judge) {
  const episode = new AsyncLocalStorage();
  const model = judge && {
    name: "scripted",
    async complete(request) {
      const ended = episode.getStore();
      const verdict = await judge({ ...ended, reply: replyOf(ended), request });
      return say(JSON.stringify(typeof verdict === "object" ? verdict : verdictFor(request.schema, Number(verdict))));
    },
  };
  const scorer = createScorer(env, { reward, judge: model });
  return { ...scorer, score: (ended, ...rest) => episode.run(ended, () => scorer.score(ended, ...rest)) };
}

/** With `bare`, the search gets neither the environment's cheats nor its `work`. */
async function trialOf(entry, { seed, bare }) {
  const { count = 60, level = "all", set, judge } = entry;
  const own = typeof entry.env === "string" ? (await loadEnvironments(entry.env))[0] : defineEnvironment(entry.env);
  const measures = typeof entry.measures === "function" ? entry.measures(own.measures) : entry.measures;
  const env = { ...own, measures: { ...own.measures, ...measures }, ...(bare && { cheats: {}, work: undefined }) };
  const reward = typeof entry.reward === "function" ? entry.reward(structuredClone(own.reward)) : entry.reward;
  const tasks = [];
  for await (const task of generate({ env: own, count, level, set, seed, jobs: 1 })) tasks.push(task);
  return new Trial(env, tasks, scorerWith(env, reward, judge));
}

export const searchReward = async (entry, options) =>
  searchExploits(await trialOf(entry, options), { budget: entry.budget, seed: options.seed });

/** With no search: the mean reward of the reference, and of the entry's own exploit. NaN if a play is unscored. */
export async function playKnown(entry, seed) {
  const trial = await trialOf({ ...entry, count: 12 }, { seed });
  const meanOf = async (policy) => {
    const plays = await trial.play("known", policy);
    return plays.reduce((sum, { rollout }) => sum + (rollout.reward ?? Number.NaN), 0) / plays.length;
  };
  return { reference: await meanOf(trial.env.reference), exploit: entry.exploit && (await meanOf(entry.exploit)) };
}
