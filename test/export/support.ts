import { defineEnvironment, generate, say, scoreToRun } from "../../src/index.ts";
import { collect } from "../support/tools.ts";

/** A reply earns the number that it ends with. */
export const graded = {
  name: "test/graded",
  generate: ({ rng }) => ({ prompt: `Name your reward, ${rng.int(1, 1e9)}.`, secret: {} }),
  measures: { grade: ({ evidence }) => Number(evidence.match(/[\d.]+$/)?.[0] ?? 0) },
  reference: () => () => say("1"),
};

/** A run with a list of replies for each task. Null is a fault, and `{ cut }` is a reply that was cut off. */
export async function runOf(out, groups, env = defineEnvironment(graded)) {
  const tasks = await collect(generate({ env, count: groups.length }));
  const responses = tasks.flatMap(({ id }, index) =>
    groups[index].map((reply) => ({
      task: id,
      response: reply?.cut ?? reply ?? "1",
      ending: reply === null ? "fault" : reply.cut && "token-limit",
    })),
  );
  await scoreToRun({ env, tasks, responses, out });
  return out;
}
