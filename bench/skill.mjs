import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { Rng } from "../dist/core/rng.js";
import { FEWEST_ROUNDS, labelOf } from "../dist/envs/skill/dependence.js";
import { generate, loadEnvironments, report, say, toolCall } from "../dist/index.js";
import { ensureSandbox } from "../test/support/debian.mjs";
import { CLI, inTemporaryFolder, measure } from "./support/measure.mjs";

const [STEPS, EPISODES, JOBS, TRIALS] = [300, 200, 16, 10_000];
const BARE = "--unshare-all --ro-bind / / true".split(" ");

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

async function millisecondsOf(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function steps() {
  const [env] = await loadEnvironments("skill/ledger-reconciliation");
  const { value: task } = await generate({ env, count: 1 }).next();
  const episode = await env.open(task);
  const turn = { ...say(""), tool_calls: [toolCall("call", "bash", { command: "true" })] };
  const [ours, bare] = [[], []];
  for (let step = 0; step < STEPS; step++) {
    ours.push(await millisecondsOf(() => episode.step(turn)));
    bare.push(await millisecondsOf(() => once(spawn("bwrap", BARE, { stdio: "ignore" }), "close")));
  }
  await episode.close();
  return [
    { name: "a shell step", value: median(ours), unit: "ms" },
    { name: "  over a bare start of bubblewrap", value: median(ours) / median(bare), unit: "x", atMost: 2 },
  ];
}

/** bubblewrap itself, and whatever is in a process namespace below ours. */
const sandboxed = () =>
  readdirSync("/proc").filter((id) => {
    try {
      return /^Name:\tbwrap$|^NSpid:\t\d+\t/m.test(readFileSync(`/proc/${id}/status`, "utf8"));
    } catch {
      return false;
    }
  });

const episodes = () =>
  inTemporaryFolder(async (path) => {
    await measure(CLI, "generate", "skill/tasks", "--count", EPISODES, "--out", path("tasks.jsonl"));
    const [before, temporary] = [new Set(sandboxed()), process.env.TMPDIR];
    mkdirSync(path("tmp"));
    process.env.TMPDIR = path("tmp");
    const args = ["run", path("tasks.jsonl"), "--policy", "reference", "--jobs", JOBS, "--out", path("run")];
    const { seconds } = await measure(CLI, ...args);
    if (temporary) process.env.TMPDIR = temporary;
    else delete process.env.TMPDIR;
    const [{ scored, mean }] = await report({ runs: [path("run")] });
    return [
      { name: `${EPISODES} episodes of the reference, ${JOBS} at a time`, value: seconds, unit: "s" },
      { name: "  passed", value: scored * mean, unit: "", atLeast: EPISODES },
      { name: "  processes left", value: sandboxed().filter((id) => !before.has(id)).length, unit: "", atMost: 0 },
      { name: "  folders left", value: readdirSync(path("tmp")).length, unit: "", atMost: 0 },
    ];
  });

function labels(withSkill, without, target) {
  const rng = new Rng("labels", withSkill, without);
  let [labelled, played] = [0, 0];
  for (let trial = 0; trial < TRIALS; trial++) {
    const rounds = [];
    while (rounds.length < FEWEST_ROUNDS || !labelOf(rounds, 24))
      rounds.push({ with: +rng.chance(withSkill), without: +rng.chance(without), unrelated: +rng.chance(without) });
    labelled += labelOf(rounds, 24) === "skill-dependent";
    played += rounds.length;
  }
  const name = `labelled at pass rates ${withSkill} and ${without}, after ${(played / TRIALS).toFixed(1)} rounds`;
  return { name, value: (100 * labelled) / TRIALS, unit: "%", ...target };
}

export default async function bench() {
  await ensureSandbox();
  const simulated = [
    labels(0.5, 0.5, { atMost: 5 }),
    labels(0.174, 0.174, { atMost: 5 }),
    labels(0.8, 0.2),
    labels(0.9, 0.1),
  ];
  return [...(await steps()), ...(await episodes()), ...simulated];
}
