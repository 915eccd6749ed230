import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Rng } from "../dist/core/rng.js";
import { readRollouts } from "../dist/index.js";
import { openEnvPython } from "../test/support/openenv.mjs";
import { CLI, inTemporaryFolder, measure, script } from "./support/measure.mjs";
import { drive } from "./support/sessions.mjs";

const frame = (type, data) => JSON.stringify({ type, data });
const ours = (tasks) => [process.execPath, CLI, "serve", tasks, "--port", "0", "--json"];

/** Starts a server for one load, and adds the peak of its resident memory, which Linux keeps. */
async function loaded([program, ...args], load) {
  const env = { ...process.env, GYMSMITH_TOKEN: "" };
  const server = spawn(program, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const result = await drive(JSON.parse(line).url, load);
      const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1];
      return { ...result, megabytes: (1.024 * kilobytes) / 1000 };
    }
    throw new Error(`${args.join(" ")} did not start`);
  } finally {
    server.kill("SIGKILL");
    await exited;
  }
}

async function counter(path) {
  await measure(CLI, "generate", script("./counter.mjs"), "--count", 1, "--out", path("counter.jsonl"));
  const load = (action) => ({
    sessions: 2048,
    seconds: 8,
    scripts: [{ frames: [frame("reset", {}), ...Array(20).fill(frame("step", action))], reward: 1 }],
  });
  const theirs = await loaded([await openEnvPython(), script("./openenv-counter.py")], load({ n: 1 }));
  const own = await loaded(
    ours(path("counter.jsonl")),
    load({ type: "call_tool", tool_name: "add", arguments: { n: 1 } }),
  );
  return [
    { name: "OpenEnv's server, a counter, 2,048 sessions", value: theirs.rate, unit: "messages/s" },
    { name: "serve, the same", value: own.rate, unit: "messages/s" },
    { name: "serve / OpenEnv", value: own.rate / theirs.rate, unit: "x", atLeast: 3 },
    { name: "OpenEnv's peak memory", value: theirs.megabytes, unit: "MB" },
    { name: "serve's peak memory", value: own.megabytes, unit: "MB" },
    { name: "serve's / OpenEnv's", value: own.megabytes / theirs.megabytes, unit: "x", atMost: 0.5 },
    { name: "wrong replies from the two", value: own.errors + theirs.errors, unit: "", atMost: 0 },
  ];
}

/** The sessions repeat a run of the random player, whose rewards need the solver, and must earn what it earned. */
async function mechanism(path) {
  const tasks = path("tasks.jsonl");
  await measure(CLI, "generate", "mechanism/inventory", "--level", 2, "--count", 1000, "--out", tasks);
  await measure(CLI, "run", tasks, "--policy", "random", "--out", path("run"));
  const scripts = [];
  for await (const { task, messages, reward } of readRollouts(path("run"))) {
    const turns = messages.filter(({ role }) => role === "assistant");
    const steps = turns.map((message) => frame("step", { type: "message", message }));
    scripts.push({ frames: [frame("reset", { task }), ...steps], reward });
  }
  const rng = new Rng("pauses");
  const load = { sessions: 10_000, seconds: 30, scripts };
  const paced = await loaded(ours(tasks), { ...load, pause: () => rng.int(0, 10_000) });
  const flat = await loaded(ours(tasks), { ...load, seconds: 15 });
  const rows = (how, { rate, p99, megabytes, episodes }) => [
    { name: `10,000 sessions of mechanism/inventory, ${how}`, value: rate, unit: "messages/s" },
    { name: "  99th percentile of latency", value: p99, unit: "ms" },
    { name: "  episodes scored", value: episodes, unit: "" },
    { name: "  peak memory", value: megabytes, unit: "MB" },
  ];
  return [
    ...rows("0 to 10 s a turn", paced),
    ...rows("with no pause", flat),
    { name: "errors, lost sessions and wrong rewards", value: paced.errors + flat.errors, unit: "", atMost: 0 },
  ];
}

export default () => inTemporaryFolder(async (path) => [...(await counter(path)), ...(await mechanism(path))]);
