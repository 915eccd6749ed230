// SmolLM2-135M on level-1 histories: what it gains, and how much of that is only the answer's format.
import { generate, readRollouts, run, score } from "../dist/index.js";
import { inRunsFolder, mean, trained } from "./support/training.mjs";

const FRESH = { env: "history/coded", level: 1, count: 120, seed: 4242, split: "eval" };

const share = (name, values) => {
  const value = mean(values);
  return { name, value, unit: `± ${(1.96 * Math.sqrt((value * (1 - value)) / values.length)).toFixed(3)}` };
};

export default function bench() {
  return inRunsFolder(async (path) => {
    const tasks = [];
    for await (const task of generate(FRESH)) tasks.push(task);
    const out = path("smollm");
    const lines = await trained({ recipe: "smollm-histories", seed: 1, out });
    await run({ tasks, policy: `checkpoint:${out}`, out: path("end"), settings: { temperature: 0 }, jobs: 4 });
    const end = new Map();
    for await (const rollout of readRollouts(path("end"))) end.set(rollout.task, rollout);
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
      { name: "on the recipe's held-out tasks: untrained", value: lines[0].heldOutBefore, unit: "" },
      ...lines.flatMap(({ stage, heldOut }) =>
        heldOut === undefined ? [] : { name: `  after ${stage}`, value: heldOut, unit: "" },
      ),
      share(
        `on ${tasks.length} fresh tasks, after the whole recipe`,
        [...end.values()].map(({ reward }) => reward),
      ),
      { name: "  replies with an answer line", value: mean([...end.values()].map(isFormed)), unit: "" },
      share("  its replies, swapped between histories", [...swapped.values()].map(mean)),
    ];
  });
}
