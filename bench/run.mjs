import { spawn } from "node:child_process";
import { once } from "node:events";
import { CLI, inTemporaryFolder, measure, script } from "./support/measure.mjs";

const TASKS = 5000;
const JOBS = 32;

export default async function bench() {
  const server = spawn(process.execPath, [script("./instant-server.mjs")], { stdio: ["pipe", "pipe", "inherit"] });
  const port = Number(await once(server.stdout, "data"));
  try {
    return await inTemporaryFolder(async (path) => {
      await measure(CLI, "generate", "history", "--count", TASKS, "--out", path("tasks"));
      const model = ["--policy", "openai:m", "--base-url", `http://127.0.0.1:${port}/v1`, "--jobs", JOBS];
      const run = (samples) =>
        measure(CLI, "run", path("tasks"), ...model, "--samples", samples, "--out", path(`run-${samples}`));
      const bare = (samples) => measure(script("./bare-loop.mjs"), path("tasks"), port, samples, JOBS);
      await bare(2);
      const [loop, few, many] = [await bare(8), await run(8), await run(32)];
      return [
        { name: `a bare keep-alive loop, ${JOBS} at a time`, value: (8 * TASKS) / loop.seconds, unit: "requests/s" },
        { name: "run, from start to exit, 5,000 tasks x 8", value: (8 * TASKS) / few.seconds, unit: "rollouts/s" },
        { name: "run / bare loop", value: loop.seconds / few.seconds, unit: "x", atLeast: 0.5 },
        { name: "peak memory at 40,000 rollouts", value: few.megabytes, unit: "MB" },
        {
          name: "peak memory at 160,000 rollouts / at 40,000",
          value: many.megabytes / few.megabytes,
          unit: "x",
          atMost: 1.2,
        },
      ];
    });
  } finally {
    server.stdin.end();
  }
}
