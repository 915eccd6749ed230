import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";

export const STOPPING = { env: "mechanism/stopping", set: { style: "terse" } };
export const TINY = { model: "tiny", tiny: { layers: 1, width: 32 }, device: "cpu", maxTokens: 4, tasks: [STOPPING] };
export const WARM = {
  name: "warm",
  type: "sft",
  players: { random: 1 },
  count: 48,
  batch: 4,
  epochs: 3,
  learningRate: 0.02,
};
export const GRPO = { type: "grpo", steps: 3, groups: 3, samples: 4, learningRate: 0.003 };

/** While it runs, a learner that has `address` in WARM_PYTHON starts as a fork of it. Gives the way to stop it. */
export async function startWarmPython(python, address) {
  const child = spawn(python, ["-m", "warm", address], { stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  await Promise.race([once(child.stdout, "data"), closed]);
  return async () => {
    child.stdin.end();
    await closed;
  };
}

/** The learners that a process has started. */
export function learnersOf(pid) {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
  );
  return children
    .filter((child) => readFileSync(`/proc/${child}/cmdline`, "utf8").includes("gymsmith_learner"))
    .map(Number);
}

export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
