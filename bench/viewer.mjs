import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { CLI, inTemporaryFolder, measure, script } from "./support/measure.mjs";

const [TASKS, SAMPLES, TRIES] = [12_500, 8, 3];
const RUNS = {
  "level-1 histories": "history/coded",
  "mechanisms with tools": "mechanism/stopping,mechanism/knapsack",
};

async function secondsOf(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** From the start of the command until the run's scores are there, and then each later request. */
async function visit(folder) {
  const started = performance.now();
  const child = spawn(process.execPath, [CLI, "view", folder, "--port", "0", "--json"], { stdio: [0, "pipe", 2] });
  try {
    const { url } = JSON.parse(await once(child.stdout, "data"));
    const ask = async (name, query) => {
      const body = JSON.stringify({ id: "run", ...query });
      const { answer, error } = await (await fetch(`${url}/api/${name}`, { method: "POST", body })).json();
      if (error) throw new Error(error);
      return answer;
    };
    const [{ scored }] = await Promise.all([ask("overview"), ask("choices")]);
    const open = (performance.now() - started) / 1000;
    if (scored !== TASKS * SAMPLES) throw new Error(`the viewer counts ${scored} rollouts`);
    const [{ task }] = (await ask("rollouts", { page: "1000" })).rows;
    const requests = [
      ["rollouts", { page: "1999" }],
      ["rollouts", { outcome: "fell short", "by.level": "1", order: "highest reward" }],
      ["rollout", { task: task.id, sample: "0" }],
    ];
    const pages = [];
    for (const request of requests) pages.push(await secondsOf(() => ask(...request)));
    const search = () => ask("rollouts", { q: "no such words" });
    const firstFinds = await secondsOf(search);
    const rest = await secondsOf(async () => {
      while ((await search()).searched < 1);
    });
    return { open, page: Math.max(...pages), firstFinds, search: firstFinds + rest };
  } finally {
    child.kill();
    await once(child, "close");
  }
}

async function benchRun(name, env, path) {
  const file = path("run/rollouts.jsonl");
  await measure(CLI, "generate", env, "--count", TASKS, "--out", path("tasks"));
  await measure(CLI, "run", path("tasks"), "--policy", "random", "--samples", SAMPLES, "--out", path("run"));
  const read = async (how) => (await measure(script("./read-once.mjs"), file, how)).seconds;
  const tries = [];
  while (tries.length < TRIES)
    tries.push({ bytes: await read("bytes"), parsed: await read("parsed"), ...(await visit(path("run"))) });
  const best = (figure) => Math.min(...tries.map((each) => each[figure]));
  return [
    { name: `100,000 rollouts of ${name}`, value: statSync(file).size / 1e6, unit: "MB" },
    { name: "  reading and parsing the file once", value: best("parsed"), unit: "s" },
    { name: "  opening the run", value: best("open"), unit: "s" },
    { name: "  opening / reading and parsing", value: best("open") / best("parsed"), unit: "x", atMost: 2 },
    { name: "  opening / reading the bytes alone", value: best("open") / best("bytes"), unit: "x" },
    { name: "  the slowest of a page, a filter and a rollout", value: 1000 * best("page"), unit: "ms" },
    { name: "  a search's first answer", value: 1000 * best("firstFinds"), unit: "ms" },
    { name: "  a search through the whole run", value: best("search"), unit: "s" },
  ];
}

export default async function bench() {
  const figures = [];
  for (const [name, env] of Object.entries(RUNS))
    figures.push(...(await inTemporaryFolder((path) => benchRun(name, env, path))));
  return figures;
}
