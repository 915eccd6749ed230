import { generate, say, score } from "../../src/index.ts";
import { collect } from "../support/tools.ts";

export const tasksOf = (env, options = {}) => collect(generate({ env, jobs: 1, count: 1, ...options }));

/** The rollout of these replies, one a turn. */
export async function scored(task, replies, options = {}) {
  const responses = [{ task: task.id, messages: [replies].flat().map(say) }];
  return (await collect(score({ tasks: [task], responses, ...options })))[0];
}

export const referencesOf = ({ secret }) => secret.turns.map(({ reference }) => reference);
