// SmolLM2-135M on level-1 histories: what it gains, and how much of that is only the answer's format.
import { readFileSync } from "node:fs";
import { generate, run, score } from "../dist/index.js";
import { inRunsFolder, mean, trained } from "./support/training.mjs";

const FRESH = { env: "history", level: 1, count: 120, seed: 4242, split: "eval" };

const share = (name, values) => {
  const value = mean(values);
  return { name, value, unit: `± ${(1.96 * Math.sqrt((value * (1 - value)) / values.length)).toFixed(3)}` };
};

export default function bench() {
  return inRunsFolder(async (path) => {
    const tasks = [];
    for await (const task of generate(FRESH)) tasks.push(task);
    const out = path("smollm");
    const [{ heldOutBefore }] = await trained({ recipe: "smollm-histories", seed: 1, out });
    const play = async (policy, name) => {
      await run({ tasks, policy, out: path(name), settings: { temperature: 0 }, jobs: 4 });
      const lines = readFileSync(path(`${name}/rollouts.jsonl`), "utf8")
        .trim()
        .split("\n");
      return new Map(lines.map((line) => JSON.parse(line)).map((rollout) => [rollout.task, rollout]));
    };
    const rewards = (rollouts) => [...rollouts.values()].map(({ reward }) => reward);
    const [format, end] = [await play(`checkpoint:${out}@format`, "format"), await play(`checkpoint:${out}`, "end")];
    // A reply to another history with the same kind of question has the format and the likely answers, and no more.
    const responses = tasks.flatMap(({ id, tags }) =>
      tasks
        .filter((other) => other.id !== id && other.tags.operator === tags.operator)
        .map((other) => ({ task: id, response: end.get(other.id).messages.at(-1).content })),
    );
    const swapped = new Map();
    for await (const { task, reward } of score({ tasks, responses }))
      swapped.set(task, [...(swapped.get(task) ?? []), reward]);
    const isFormed = ({ messages }) => Number(/^Answer: \S/m.test(messages.at(-1).content));
    return [
      { name: "untrained, on the recipe's held-out tasks", value: heldOutBefore, unit: "" },
      share(`after the format alone, on ${tasks.length} fresh tasks`, rewards(format)),
      share("after the whole recipe", rewards(end)),
      { name: "  replies with an answer line", value: mean([...end.values()].map(isFormed)), unit: "" },
      share("  its replies, swapped between histories", [...swapped.values()].map(mean)),
    ];
  });
}
