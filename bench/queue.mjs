import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { startRedis } from "../test/support/redis.mjs";
import { CLI, inTemporaryFolder, measure } from "./support/measure.mjs";

const TASKS = 200;
const SAMPLES = 8;
const JOBS = 8;
const CALL_MS = 200;
const REPLY = JSON.stringify({ choices: [{ message: { content: "Answer: 7" }, finish_reason: "stop" }] });

async function startWorker(...flags) {
  const child = spawn(process.execPath, [CLI, "worker", ...flags.map(String)], { stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(child, "close");
  await once(child.stderr, "data");
  return () => child.kill() && ended;
}

export default async function bench() {
  const model = createServer((request, response) =>
    request.resume().on("end", () => setTimeout(() => response.end(REPLY), CALL_MS)),
  );
  await once(model.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${model.address().port}`;
  const redis = await startRedis();
  try {
    return await inTemporaryFolder(async (path) => {
      await measure(CLI, "generate", "history", "--count", TASKS, "--out", path("tasks"));
      const rate = async (workers, policy = "openai:m", samples = SAMPLES) => {
        const flags = ["--redis", redis.url, "--jobs", JOBS, "--base-url", baseUrl];
        const stops = await Promise.all(Array.from({ length: workers }, () => startWorker(...flags)));
        try {
          const asked = ["--policy", policy, "--samples", samples, "--out", path(`run-${workers}-${samples}`)];
          return (TASKS * samples) / (await measure(CLI, "run", path("tasks"), "--redis", redis.url, ...asked)).seconds;
        } finally {
          await Promise.all(stops.map((stop) => stop()));
        }
      };
      const [one, four, instant] = [await rate(1), await rate(4), await rate(1, "idle", 50)];
      return [
        { name: `one worker of ${JOBS} jobs, a model that takes ${CALL_MS} ms`, value: one, unit: "rollouts/s" },
        { name: "four workers, from the run's start to its exit", value: four, unit: "rollouts/s" },
        { name: "four workers / one", value: four / one, unit: "x", atLeast: 3.5 },
        { name: "one worker, a policy that takes no time", value: instant, unit: "rollouts/s" },
      ];
    });
  } finally {
    model.close();
    await redis.kill();
  }
}
