import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { generate, report, rewardVersions, run, train } from "../../src/index.ts";
import { ensurePython } from "../../src/models/learner/python.ts";
import { mainPython } from "../python/environments.mjs";
import { runToEnd } from "../support/programs.mjs";
import { collect, readLines, until, workspace } from "../support/tools.ts";
import { viewerOn } from "../viewer/support.ts";
import { GRPO, isRunning, learnersOf, STOPPING, startWarmPython, TINY, WARM } from "./support.ts";

vi.setConfig({ testTimeout: 600_000 });

const home = mkdtempSync(join(tmpdir(), "gymsmith-train-"));
afterAll(() => rmSync(home, { recursive: true }));

/** Learners that are killed, or given a limit, start in the ordinary way. */
const forked = { env: { WARM_PYTHON: join(home, "python") } };

const RECIPE = {
  ...TINY,
  heldOut: { count: 12, every: 100 },
  saveEvery: 2,
  stages: [
    WARM,
    { ...GRPO, steps: 8, kl: 0.05, jitter: 0.03, credit: "step", curriculum: { mastery: 0, window: 5 } },
    { ...GRPO, type: "echo", steps: 6, criticMaxTokens: 3, kl: 0.05 },
  ],
};
const unbroken = join(home, "unbroken");
const warm = join(unbroken, "checkpoints", "warm");
const metricsOf = (out) => readLines(join(out, "metrics.jsonl"));
const weightsOf = (folder) => readFileSync(join(folder, "model.safetensors"));
const fromWarm = (stage, more) => ({
  ...TINY,
  model: `checkpoint:${unbroken}@warm`,
  threads: 1,
  heldOut: { count: 0 },
  stages: [{ ...GRPO, ...stage }],
  ...more,
});

beforeAll(async () => {
  const [python] = await Promise.all([ensurePython(), mainPython()]);
  const stop = await startWarmPython(python, forked.env.WARM_PYTHON);
  vi.stubEnv("WARM_PYTHON", forked.env.WARM_PYTHON);
  await train({ recipe: RECIPE, seed: 5, out: unbroken });
  return stop;
});

test("the viewer reads the run's curves, its drift and the rollouts that it kept", async () => {
  const { ask } = await viewerOn(unbroken);
  const { steps } = await ask("training", { id: "unbroken" });
  expect(metricsOf(unbroken)).toMatchObject(steps);
  expect(steps.at(-1).critic.gain).toBeTypeOf("number");
  expect((await ask("drift", { id: "unbroken" })).map(({ stage }) => stage)).toEqual(["grpo", "echo"]);
  expect((await ask("rollouts", { id: "runs/echo", step: "50" })).total).toBeGreaterThan(0);
});

test("every step has a line, and what was sampled over several turns is what is trained", async () => {
  const lines = metricsOf(unbroken);
  expect(lines.map(({ step }) => step)).toEqual(Array.from({ length: 50 }, (_, index) => index + 1));
  const [sft, grpo, echo] = ["warm", "grpo", "echo"].map((name) => lines.filter(({ stage }) => stage === name));
  expect(sft.at(-1).loss).toBeLessThan(sft[0].loss / 4);
  expect(sft.at(-1).heldOut).toBeGreaterThan(sft[0].heldOutBefore);
  for (const line of [...grpo, ...echo]) {
    expect(Object.keys(line)).toEqual(
      expect.arrayContaining(["reward", "flatGroups", "entropy", "length", "kl", "causes"]),
    );
    expect(line.rewardByType).toEqual({ [STOPPING.env]: line.reward });
    expect(line.samplerGap).toBeLessThan(1e-4);
  }
  expect(Math.max(...grpo.map(({ length }) => length))).toBeGreaterThan(4);
  for (const stage of [grpo, echo]) expect([stage[0].kl < 1e-8, stage.at(-1).kl > 1e-5]).toEqual([true, true]);
  expect(grpo.map(({ levels }) => levels[STOPPING.env])).toEqual([1, 1, 2, 2, 3, 3, 4, 4]);
  expect(echo.at(-1).generations).toBe(8 * 3 * 4 + 6 * 3 * (1 + 2 * 4));
  expect(readdirSync(join(unbroken, "checkpoints")).sort()).toEqual(["echo", "grpo", "warm"]);
  expect(await report({ runs: [join(unbroken, "runs", "grpo")] })).toMatchObject([{ scored: 8 * 2 * 4 }]);
});

test("killed in every stage, a run ends with the same weights and records, and leaves no Python behind", async () => {
  const { start, cli, write, path } = workspace();
  write("recipe.yaml", JSON.stringify(RECIPE));
  const command = "train recipe.yaml --seed 5 --out out";
  const steps = () =>
    existsSync(path("out/metrics.jsonl")) ? readFileSync(path("out/metrics.jsonl"), "utf8").split("\n").length - 1 : 0;
  for (const [step, victim] of [
    [15, "loop"],
    [39, "learner"],
    [47, "loop"],
  ]) {
    const { child, ended } = start(command);
    await until(() => steps() >= step || child.exitCode !== null);
    const learners = learnersOf(child.pid);
    expect(learners).toHaveLength(step > 44 ? 2 : 1);
    process.kill(victim === "loop" ? child.pid : learners[0], "SIGKILL");
    const { status, stderr } = await ended;
    if (victim === "learner")
      expect([status, stderr]).toEqual([1, expect.stringMatching(/learner died.*whole checkpoint of step/)]);
    await until(() => !learners.some(isRunning));
  }
  expect(await cli(`${command} --set stages.echo.kl=0`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("stages.2.kl was 0.05 and is now 0"),
  });
  expect(await cli(command, forked)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("resuming after step"),
  });
  for (const folder of ["checkpoints/echo", "checkpoints/echo/critic"])
    expect(weightsOf(path(`out/${folder}`)).equals(weightsOf(join(unbroken, folder)))).toBe(true);
  const timeless = (out) => metricsOf(out).map(({ seconds: _, ...line }) => line);
  expect(timeless(path("out"))).toEqual(timeless(unbroken));
  for (const file of ["runs/grpo/rollouts.jsonl", "runs/echo/tasks.jsonl"])
    expect(readLines(path(`out/${file}`))).toEqual(readLines(join(unbroken, file)));
  expect(JSON.parse((await cli(`${command} --json`, forked)).stdout)).toMatchObject({ step: 50, stage: "echo" });
});

test("ECHO trains the critic, unless it is frozen", async () => {
  const { path } = workspace();
  const before = weightsOf(join(unbroken, "checkpoints/grpo"));
  expect(weightsOf(join(unbroken, "checkpoints/echo/critic")).equals(before)).toBe(false);
  const echo = { ...GRPO, type: "echo", steps: 2, criticMaxTokens: 3 };
  const stages = [
    { ...echo, name: "frozen", critic: "frozen" },
    { ...echo, name: "none", critic: "none" },
  ];
  const last = await train({ recipe: fromWarm({}, { stages }), out: path("out") });
  expect(last.generations).toBe(2 * 3 * (1 + 2 * 4) + 2 * 3 * (1 + 4));
  expect(weightsOf(path("out/checkpoints/frozen/critic")).equals(weightsOf(warm))).toBe(true);
  expect(weightsOf(path("out/checkpoints/frozen")).equals(weightsOf(warm))).toBe(false);
  expect(existsSync(path("out/checkpoints/none/critic"))).toBe(false);
});

test("a checkpoint is a policy, and a run is never resumed with other weights", async () => {
  const { path, cli, write } = workspace();
  const tasks = await collect(generate({ ...STOPPING, count: 20 }));
  await run({ tasks, policy: `checkpoint:${unbroken}@warm`, samples: 2, jobs: 16, out: path("played") });
  const rollouts = readLines(path("played/rollouts.jsonl"));
  expect(rollouts.filter(({ messages }) => messages.at(-1).content === "sell").length).toBeGreaterThan(15);
  write("tasks.jsonl", tasks);
  expect((await cli(`run tasks.jsonl --policy checkpoint:${unbroken}@wram --out x`)).stderr).toContain(
    'Did you mean "warm"',
  );
  cpSync(warm, path("growing/checkpoints/warm"), { recursive: true });
  expect(await cli("run tasks.jsonl --policy checkpoint:growing --out again", forked)).toMatchObject({ status: 0 });
  cpSync(join(unbroken, "checkpoints/grpo"), path("growing/checkpoints/grpo"), { recursive: true });
  expect((await cli("run tasks.jsonl --policy checkpoint:growing --out again", forked)).stderr).toMatch(
    /weights was "step 36 .* "step 44/,
  );
});

const LOAD = `
import json, sys, torch
from peft import AutoPeftModelForCausalLM
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import AutoModelForCausalLM, AutoTokenizer
full, adapter, events, prompt = sys.argv[1:]
def reply(model, folder):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    inputs = tokenizer.apply_chat_template(json.loads(prompt), add_generation_prompt=True, return_tensors="pt")
    ids = model.generate(**inputs, max_new_tokens=4)[0, inputs["input_ids"].shape[1]:]
    return tokenizer.decode(ids), model(**inputs).logits[0, -1]
(said, before), (_, after) = reply(AutoModelForCausalLM.from_pretrained(full), full), reply(AutoPeftModelForCausalLM.from_pretrained(adapter), adapter)
scalars = EventAccumulator(events).Reload().Scalars("rewardByType/mechanism/stopping")
print(json.dumps({"said": said, "moved": (after - before).abs().max().item(), "rewards": [[s.step, s.value] for s in scalars]}))
`;

test("plain Transformers and PEFT load the checkpoints, and TensorBoard reads the run", async () => {
  const { path } = workspace();
  await train({ recipe: fromWarm({ learningRate: 0.01 }, { lora: 2 }), out: path("lora") });
  const [{ prompt }] = await collect(generate({ ...STOPPING, count: 1 }));
  const args = [warm, path("lora/checkpoints/grpo"), join(unbroken, "tensorboard"), JSON.stringify(prompt)];
  const { stdout } = await runToEnd(await mainPython(), ["-c", LOAD, ...args], {
    env: { ...process.env, HF_HUB_OFFLINE: "1" },
  });
  const { said, moved, rewards } = JSON.parse(stdout);
  expect(said).toMatch(/^(pass|sell)<\|end\|>$/);
  expect(moved).toBeGreaterThan(0.01);
  expect(rewards).toEqual(
    metricsOf(unbroken)
      .slice(36)
      .map(({ step, reward }) => [step, Math.fround(reward)]),
  );
});

const FLAKY = `
let scored = 0;
export default {
  name: "flaky", version: 1, levels: 1, summary: "", cheats: {},
  generate: ({ turn }) => ({ prompt: [{ role: "user", content: "#1" }], secret: { isFlat: turn % 2 === 0 } }),
  open: () => ({ step: () => ({ messages: [], done: true }), evidence: () => null }),
  reward: { root: "m", nodes: { m: { type: "measure", measure: "m" } } },
  measures: { m({ task }) {
    if (process.env.DOWN || ++scored % 5 === 0) throw new Error("the meter is down");
    return task.secret.isFlat ? 0.5 : 0.25 + (scored % 2) / 2;
  } },
};`;

test("unscored rollouts count for nothing, flat groups are replaced, and an outage stops the run", async () => {
  const { cli, write, path } = workspace();
  write("flaky.mjs", FLAKY);
  const stage = { steps: 1, groups: 2, oversample: 1, dropFlat: true, refills: 5 };
  write("recipe.yaml", JSON.stringify(fromWarm(stage, { tasks: [{ env: "flaky.mjs" }] })));
  const { stdout } = await cli("train recipe.yaml --out out --json", forked);
  const { generations, unscored, flatGroups, reward } = JSON.parse(stdout);
  const groups = generations / 5;
  expect([unscored, Math.round(groups * (1 - flatGroups)), groups > 2]).toEqual([groups, 2, true]);
  expect(reward).toBeCloseTo(0.5, 9);
  const down = await cli("train recipe.yaml --out down", { env: { ...forked.env, DOWN: "1" } });
  expect(down).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/no rollout of this step was scored: .*the meter is down/),
  });
  expect(metricsOf(path("down"))).toEqual([]);
});

test("a model with no chat template, and a prompt or lesson that does not fit, are named before the first step", async () => {
  const { path } = workspace();
  cpSync(warm, path("bare"), { recursive: true });
  rmSync(path("bare/chat_template.jinja"));
  for (const [more, message] of [
    [{ model: path("bare") }, /has no chat template/],
    [
      { stages: [GRPO, { ...GRPO, name: "late", tasks: [{ env: "history/league", level: 5 }] }] },
      /history\/league, level 5.* does not fit/,
    ],
    [{ context: 20, stages: [WARM] }, /task mechanism-stopping.* do not fit the context of 20/],
  ]) {
    await expect(train({ recipe: fromWarm({}, more), out: path("out") })).rejects.toMatchObject({
      name: "InputError",
      message,
    });
    expect(metricsOf(path("out"))).toEqual([]);
  }
});

test("a loss that is not finite, or a full disk, stops the run with the last checkpoint whole", async () => {
  const { cli, write, path } = workspace();
  const first = { ...WARM, count: 4, epochs: 1 };
  const exploding = { ...WARM, name: "boom", learningRate: 1e30 };
  await expect(train({ recipe: fromWarm({}, { stages: [first, exploding] }), out: path("nan") })).rejects.toThrow(
    /not finite.* whole checkpoint of step 1,/,
  );
  expect(readdirSync(path("nan/checkpoints"))).toEqual(["warm"]);

  // Room for the weights, and not for the optimizer, which is twice their size.
  write("recipe.yaml", JSON.stringify(fromWarm({}, { saveEvery: 2, keepGroups: 0, stages: [first, GRPO] })));
  const launcher = ["prlimit", `--fsize=${Math.round(1.5 * weightsOf(warm).length)}`];
  const full = await cli("train recipe.yaml --out full", { launcher });
  expect(full).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/disk is full.* whole checkpoint of step 1,/),
  });
  expect(readdirSync(path("full/checkpoints"))).toEqual(["warm"]);
  expect(JSON.parse((await cli("train recipe.yaml --out full --json", forked)).stdout).step).toBe(4);
});

test("a reward with a hole is repaired during the stage, and a resumed run keeps the repair", async () => {
  const { write, path } = workspace();
  write("holed.json", JSON.stringify({ root: "size", nodes: { size: { type: "measure", measure: "size" } } }));
  const recipe = {
    ...TINY,
    maxTokens: 12,
    heldOut: { count: 0 },
    saveEvery: 2,
    tasks: [{ env: "open/writing", level: 1, set: { style: "terse" }, reward: path("holed.json") }],
    stages: [{ ...GRPO, steps: 4, evolve: { every: 2 } }],
  };
  const stop = new AbortController();
  const onStep = ({ step }) => step === 3 && stop.abort();
  await expect(train({ recipe, out: path("out"), signal: stop.signal, onStep })).rejects.toThrow();
  await train({ recipe, out: path("out") });
  const lines = metricsOf(path("out"));
  const [holed, repaired] = await rewardVersions({ run: path("out/runs/grpo") });
  expect(lines.map((line) => line.rewardVersions["open/writing"])).toEqual(
    [holed, holed, repaired, repaired].map(({ version }) => version),
  );
  // Random weights write noise, which the hole pays wherever the token limit does not cut it off.
  expect(lines[1].reward).toBeGreaterThan(0);
  expect([lines[2].reward, lines[3].reward]).toEqual([0, 0]);
});
