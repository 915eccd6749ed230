// One model, one pass over the same histories, the same batch and the same Python, in gymsmith and in TRL.
import { execFileSync } from "node:child_process";
import { mainPython } from "../test/python/environments.mjs";
import { CLI, inTemporaryFolder, measure, script } from "./support/measure.mjs";
import { mean, trained } from "./support/training.mjs";

const [STEPS, GROUPS, SAMPLES, TOKENS] = [6, 4, 8, 32];

export default async function bench() {
  const python = await mainPython();
  return inTemporaryFolder(async (path) => {
    const tasks = path("tasks.jsonl");
    await measure(CLI, "generate", "history", "--level", 1, "--count", STEPS * GROUPS, "--out", tasks);
    await measure(CLI, "export", tasks, "--format", "trl", "--out", `${tasks}.trl`);
    const recipe = {
      model: "tiny",
      tiny: { phrases: false, vocabulary: 4096 },
      device: "cpu",
      maxTokens: TOKENS,
      tasks: [{ file: tasks }],
      heldOut: { count: 0 },
      // Random weights earn nothing. Without the jitter, gymsmith would skip the backward pass of every group.
      stages: [{ type: "grpo", steps: STEPS, groups: GROUPS, samples: SAMPLES, jitter: 0.01, learningRate: 1e-6 }],
    };
    const lines = await trained({ recipe, python, out: path("ours") });
    if (!lines.every(({ gradNorm }) => gradNorm > 0)) throw new Error("a step had no backward pass");
    const args = [script("./trl_steps.py"), path("ours/base"), tasks, STEPS, GROUPS, SAMPLES, TOKENS];
    const env = {
      ...process.env,
      PYTHONPATH: script("../../python/src"),
      GYMSMITH_COMMAND: `${process.execPath} ${CLI}`,
    };
    const printed = execFileSync(python, args.map(String), { env, encoding: "utf8", stdio: "pipe" });
    // The first step of each warms up.
    const ours = mean(lines.slice(1).map(({ seconds }) => seconds));
    const theirs = mean(JSON.parse(printed.trim().split("\n").at(-1)).slice(1));
    return [
      { name: `a GRPO step of ${GROUPS} histories x ${SAMPLES} samples`, value: ours, unit: "s" },
      { name: "  in TRL", value: theirs, unit: "s" },
      { name: "  share of TRL's time", value: ours / theirs, unit: "x", atMost: 0.5 },
    ];
  });
}
