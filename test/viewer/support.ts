import { onTestFinished } from "vitest";
import { scoreToRun, view } from "../../src/index.ts";
import { rightFor, sums, tasksOf } from "../evolve/support.ts";

/** A viewer that lasts for one test. `ask` gives an answer, or throws the server's error. */
export async function viewerOn(paths, options) {
  const { url, close } = await view({ paths: [paths].flat(), ...options });
  onTestFinished(close);
  async function ask(name, query = {}) {
    const { answer, error } = await (
      await fetch(`${url}/api/${name}`, { method: "POST", body: JSON.stringify(query) })
    ).json();
    if (error) throw new Error(error);
    return answer;
  }
  return { url, ask };
}

/** A run of sums, in which each task has a sample for each of `replies`. */
export async function sumsRun(out, { count = 4, replies = (task) => [rightFor(task), "Answer: 7"], reward } = {}) {
  const tasks = await tasksOf(sums, count);
  const responses = tasks.flatMap((task, at) => replies(task, at).map((response) => ({ task: task.id, response })));
  await scoreToRun({ env: sums, tasks, responses, reward, out });
  return tasks;
}
