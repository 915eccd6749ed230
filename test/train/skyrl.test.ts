import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { train } from "../../src/index.ts";
import { Learner } from "../../src/models/learner/learner.ts";
import { mainPython } from "../python/environments.mjs";
import { freePort } from "../support/redis.mjs";
import { startSkyrl, tinkerPython } from "../support/skyrl.mjs";
import { readLines, until, workspace } from "../support/tools.ts";

// JAX compiles for minutes on a busy machine.
vi.setConfig({ testTimeout: 1_200_000, hookTimeout: 1_800_000 });

const KEY = "tml-never-to-be-seen";
const TASKS = [{ env: "mechanism/stopping", level: 1, set: { style: "terse" } }];
const home = mkdtempSync(join(tmpdir(), "gymsmith-skyrl-"));
const model = join(home, "start", "checkpoints", "sft");
const recipe = join(home, "recipe.yaml");
const trained = join(home, "on-tinker");
let torch: string;
let client: string;
let server: { baseUrl: string; stop(): Promise<void> };

beforeAll(async () => {
  for (const name of Object.keys(process.env)) if (name.startsWith("TINKER_")) vi.stubEnv(name, undefined);
  [torch, client] = [await mainPython(), await tinkerPython()];
  const shared = { device: "cpu", threads: 1, maxTokens: 4, tasks: TASKS, heldOut: { count: 0 } };
  const learnsTheMoves = { type: "sft", players: { random: 1 }, count: 320, batch: 8, learningRate: 1e-2 };
  const tiny = { model: "tiny", tiny: { layers: 1, width: 64 }, stages: [learnsTheMoves] };
  await train({ recipe: { ...shared, ...tiny }, out: join(home, "start"), python: torch });
  const stages = [
    { name: "warm", type: "sft", players: { honest: 1 }, count: 4, batch: 4, epochs: 3, learningRate: 1e-3 },
    { type: "grpo", steps: 3, groups: 2, samples: 4, kl: 0.05, jitter: 0.01, learningRate: 2e-3 },
  ];
  writeFileSync(recipe, JSON.stringify({ ...shared, model, lora: 8, maxTurns: 3, saveEvery: 2, stages }));
  server = await startSkyrl(model, home);
});

afterAll(async () => {
  await server?.stop();
  rmSync(home, { recursive: true, force: true });
});

function onTinker(out, { baseUrl = server.baseUrl, more = [], env = { TINKER_API_KEY: KEY } } = {}) {
  const changes = ["--set", "backend=tinker", "--set", `baseUrl=${baseUrl}`, ...more];
  return workspace().start(["train", recipe, "--out", out, ...changes], { env: { GYMSMITH_PYTHON: client, ...env } });
}

async function play(run, env = {}) {
  const { cli, path } = workspace();
  await cli("generate mechanism/stopping --level 1 --set style=terse --count 4 --out tasks.jsonl");
  const args = ["run", "tasks.jsonl", "--policy", `checkpoint:${run}`, "--out", "played"];
  return { ...(await cli(args, { env: { GYMSMITH_PYTHON: client, ...env } })), path };
}

const metricsOf = (run) => readLines(join(run, "metrics.jsonl"));
const turnsOf = ({ messages }) => messages.filter(({ role }) => role === "assistant").length;

test("one recipe runs on both back ends, and on SkyRL a resumed run ends as an unbroken one", async () => {
  const { cli, path } = workspace();
  expect(await cli(["train", recipe, "--out", "on-torch", "--python", torch])).toMatchObject({ status: 0 });
  const { child, ended } = onTinker(trained);
  await until(() => child.exitCode !== null || existsSync(join(trained, "checkpoints", "grpo.2")));
  child.kill("SIGSTOP");
  cpSync(trained, path("resumed"), { recursive: true });
  child.kill("SIGCONT");
  const outcome = await ended;
  expect(outcome).toMatchObject({ status: 0 });

  for (const run of [path("on-torch"), trained]) {
    const [first, , third, ...grpo] = metricsOf(run);
    expect(first.loss).toBeCloseTo(metricsOf(path("on-torch"))[0].loss, 4);
    expect(third.loss).toBeLessThan(first.loss);
    expect(grpo).toHaveLength(3);
    for (const { samplerGap } of grpo) expect(samplerGap).toBeLessThan(1e-4);
    // The reference is the stage's start, and stays behind.
    expect(grpo[0].kl).toBeLessThan(1e-8);
    expect(grpo[2].kl).toBeGreaterThan(1e-6);
    expect(Math.max(...readLines(join(run, "runs", "grpo", "rollouts.jsonl")).map(turnsOf))).toBeGreaterThan(2);
  }

  const resumed = await onTinker(path("resumed")).ended;
  expect(resumed).toMatchObject({ status: 0, stderr: expect.stringContaining("resuming after step 5") });
  // The server adds in another order for another adapter slot. A lost optimizer would show at the learning rate's size.
  const [again, unbroken] = [path("resumed"), trained].map((run) => {
    const file = readFileSync(join(run, "checkpoints", "grpo", "adapter_model.safetensors"));
    const weights = new Float32Array(Uint8Array.from(file.subarray(8 + file.readUInt32LE(0))).buffer);
    return [
      ...metricsOf(run).flatMap(({ step, loss, gradNorm, reward = 0 }) => [step, loss, gradNorm, reward]),
      ...weights,
    ];
  });
  expect(again).toHaveLength(unbroken.length);
  expect(Math.max(...again.map((value, at) => Math.abs(value - unbroken[at])))).toBeLessThan(2e-5);

  const files = readdirSync(trained, { recursive: true }).map((name) => join(trained, name));
  const stored = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, "latin1"));
  expect([outcome.stdout, outcome.stderr, ...stored].filter((text) => text.includes(KEY))).toEqual([]);
});

test("PEFT loads the downloaded adapter, and finds the server's losses and gradients", async () => {
  const learners = [new Learner(torch), new Learner(client)];
  onTestFinished(() => Promise.all(learners.map((learner) => learner.close())));
  const folder = join(trained, "checkpoints", "grpo");
  await learners[0].open({ model: folder, device: "cpu", threads: 1 });
  await learners[1].open({ model: folder, backend: "tinker", baseUrl: server.baseUrl });
  // Of unequal length and weight, so that any averaging by the server shows.
  const examples = [
    { ids: [2, 40, 41, 3, 50, 0], targets: [4, 5], weights: [0.5, 0.25], group: "a" },
    { ids: [2, 60, 61, 62, 63, 3, 70, 0, 2, 80, 3, 71, 0], targets: [6, 11, 12], weights: [-1, 2, 0.5], group: "b" },
  ];
  const still = { learningRate: 0, beta1: 0.9, beta2: 0.99, weightDecay: 0, maxGradNorm: 0 };
  for (const name of ["cross_entropy", "ppo"]) {
    const found = [];
    for (const learner of learners) {
      const { loss, logprobs } = await learner.call(
        "backward",
        examples.map((one) => ({ logprobs: [], ...one })),
        { name, low: 0.9, high: 1.3, temperature: 1 },
      );
      found.push({ logprobs, figures: [loss, await learner.call("step", still), ...logprobs.flat()] });
    }
    expect(found[1].figures).toEqual(found[0].figures.map((value) => expect.closeTo(value, 2)));
    // For PPO: ratios inside the clip, and beyond each end.
    for (const [index, one] of examples.entries())
      one.logprobs = found[0].logprobs[index].map((logprob, at) => logprob + [0.15, -0.35, -0.22][at]);
  }
});

test("checkpoint:DIR plays", async () => {
  const { status, stderr, path } = await play(trained);
  expect(status, stderr).toBe(0);
  const rollouts = readLines(path("played/rollouts.jsonl"));
  expect(rollouts.map((rollout) => rollout.status)).toEqual(Array(4).fill("scored"));
  expect(Math.max(...rollouts.map(turnsOf))).toBeGreaterThan(1);
});

/** It is healthy, refuses all else, and notes the headers. */
async function lockedServer() {
  const headers = [];
  const locked = createServer((request, response) => {
    headers.push(...request.rawHeaders);
    response.writeHead(request.url.endsWith("/healthz") ? 200 : 401).end(JSON.stringify(request.headers));
  });
  await once(locked.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void locked.close());
  return { headers, baseUrl: `http://127.0.0.1:${locked.address().port}` };
}

test("an address that came with a checkpoint gets no key, until the user names it", async () => {
  const { headers, baseUrl } = await lockedServer();
  const folder = workspace().path("someones");
  cpSync(join(trained, "checkpoints", "grpo"), folder, { recursive: true });
  const progress = join(folder, "gymsmith.json");
  writeFileSync(progress, readFileSync(progress, "utf8").replace(server.baseUrl, baseUrl));
  const keys = { TINKER_API_KEY: KEY, CLOUDFLARE_ACCESS_CLIENT_SECRET: KEY };
  expect((await play(folder, keys)).stderr).toContain("name it in TINKER_BASE_URL");
  expect(headers.join()).not.toContain(KEY);

  const { stderr } = await play(folder, { ...keys, TINKER_BASE_URL: baseUrl });
  expect(stderr).toContain("refuses the key in TINKER_API_KEY");
  expect(stderr).not.toContain(KEY);
  expect(headers).toContain(KEY);

  rmSync(join(folder, "tinker.json"));
  headers.length = 0;
  expect((await play(folder, keys)).stderr).toContain("it has no tinker.json");
  expect(headers).toEqual([]);
});

test("a missing server, a missing key and a model that is not served are named before the first step", async () => {
  const out = workspace().path("never");
  const failures = [
    [{ baseUrl: `http://127.0.0.1:${await freePort()}` }, 1, "no Tinker server answers at http://127.0.0.1"],
    [{ baseUrl: (await lockedServer()).baseUrl, env: {} }, 2, "asks for a key; set TINKER_API_KEY"],
    [{ more: ["--set", `model=${join(home, "start", "base")}`] }, 2, `it has: ${model}`],
  ];
  for (const [options, status, cause] of failures)
    expect(await onTinker(out, options).ended).toMatchObject({ status, stderr: expect.stringContaining(cause) });
  expect(metricsOf(out)).toEqual([]);
});

test("a server that dies stops the run, with its last checkpoint whole", async () => {
  const out = workspace().path("cut");
  const { child, ended } = onTinker(out);
  await until(() => child.exitCode !== null || existsSync(join(out, "checkpoints", "warm.2")));
  await server.stop();
  const { status, stderr } = await ended;
  expect(stderr).toMatch(/no longer answers.*holds a whole checkpoint of step 2/);
  expect(status).toBe(1);
});
