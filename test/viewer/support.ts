import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { scoreToRun, view } from "../../src/index.ts";
import { rightFor, sums, tasksOf } from "../evolve/support.ts";
import { jsonLines, readLines } from "../support/tools.ts";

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
  // Lines are written as their episodes end.
  const file = join(out, "rollouts.jsonl");
  const placeOf = ({ task }) => tasks.findIndex(({ id }) => id === task);
  writeFileSync(file, jsonLines(readLines(file).sort((a, b) => placeOf(a) - placeOf(b) || a.sample - b.sample)));
  return tasks;
}
