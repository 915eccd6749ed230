// The papers' claims, on the quickstart's model. The arms of a seed share a warm start, and get equal generations.
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { forEachLimited } from "../dist/core/concurrency.js";
import { Rng } from "../dist/core/rng.js";
import { generate, loadEnvironments, say } from "../dist/index.js";
import { criticView, withCritique } from "../dist/rollout/cascade.js";
import { runEpisode } from "../dist/rollout/episode.js";
import { inRunsFolder, mean, overSeeds, plot, SEEDS, trained } from "./support/training.mjs";

const STOPPING = { env: "mechanism/stopping", set: { style: "terse" } };
const COMMON = { device: "cpu", threads: 1, maxTokens: 4, keepGroups: 0, tasks: [STOPPING] };
const RL = { groups: 8, samples: 8, divideBySpread: false, learningRate: 1e-3, warmup: 5, decay: "linear" };
/** A task costs GRPO 8 generations, ECHO 17, and retries without critiques 9. This is a multiple of all three. */
const GENERATIONS = 8 * 8 * 17 * 9;
const POINTS = 8;

const LEVELS = [{ ...STOPPING, level: "all" }];
const HARDEST = [{ ...STOPPING, level: 4 }];
const echo = (more) => ({ type: "echo", criticMaxTokens: 4, ...more });
const ARMS = {
  GRPO: { cost: 8, stage: { type: "grpo" } },
  ECHO: { cost: 17, stage: echo() },
  "frozen critic": { cost: 17, stage: echo({ critic: "frozen" }) },
  "linear gain": { cost: 17, stage: echo({ gain: "linear" }) },
  "no critiques": { cost: 9, stage: echo({ critic: "none" }) },
  "regret by step": { cost: 8, stage: { type: "grpo", credit: "step" } },
  "level 4 throughout": { cost: 8, stage: { type: "grpo", tasks: HARDEST }, heldOut: HARDEST },
  curriculum: { cost: 8, stage: { type: "grpo", tasks: LEVELS, curriculum: { mastery: 0.6 } }, heldOut: HARDEST },
};
const CONTESTS = {
  echo: ["GRPO", "ECHO", "frozen critic", "linear gain", "no critiques"],
  regret: ["GRPO", "regret by step"],
  curriculum: ["level 4 throughout", "curriculum"],
};

/** The offers that a retry sells at, if it takes the advice. */
const ADVICE = { "Sell sooner.": [1, 4], "Wait longer.": [4, 10] };

/**
 * A model with random weights can neither give advice nor take it. This teaches both, weakly: half of the critiques
 * are drawn at random, and the others say "sooner" if the attempt passed over a better offer than it took.
 */
async function adviceLessons(seed) {
  const [env] = await loadEnvironments(STOPPING.env);
  const lines = [];
  for await (const task of generate({ ...STOPPING, count: 600, seed })) {
    const rng = new Rng("advice", task.id);
    const attempt = await runEpisode({ env, task, policy: env.players.random(task) });
    const offers = attempt.messages.flatMap(({ content }) => /offer=(\d+)/.exec(content)?.[1] ?? []).map(Number);
    const choices = Object.keys(ADVICE);
    const advice = rng.chance(0.5) ? rng.pick(choices) : choices[Math.max(...offers) > offers.at(-1) ? 0 : 1];
    let left = rng.int(...ADVICE[advice]);
    const policy = rng.chance(0.2) ? env.players.honest(task) : () => say(--left > 0 ? "pass" : "sell");
    const retry = await runEpisode({ env, task, policy });
    lines.push([...criticView(task, attempt).messages, say(advice)], withCritique(task, retry.messages, advice));
  }
  return lines.map((messages) => `${JSON.stringify({ messages })}\n`).join("");
}

async function warmStart(seed, path) {
  const data = path(`advice-${seed}.jsonl`);
  writeFileSync(data, await adviceLessons(seed));
  const players = { honest: 0.2, random: 0.8 };
  const warm = {
    name: "warm",
    type: "sft",
    data,
    players,
    count: 1600,
    learningRate: 3e-3,
    warmup: 10,
    decay: "linear",
  };
  const recipe = { ...COMMON, model: "tiny", tiny: { layers: 2, width: 64 }, heldOut: { count: 0 }, stages: [warm] };
  await trained({ recipe, seed, out: path(`warm-${seed}`) });
}

async function curveOf(arm, seed, path) {
  const { cost, stage, heldOut } = ARMS[arm];
  const steps = GENERATIONS / (cost * RL.groups);
  const recipe = {
    ...COMMON,
    model: path(`warm-${seed}/checkpoints/warm`),
    heldOut: { count: 200, every: Math.ceil(steps / POINTS), tasks: heldOut },
    stages: [{ ...RL, ...stage, steps }],
  };
  const lines = await trained({ recipe, seed, out: path(`${arm.replaceAll(" ", "-")}-${seed}`) });
  if (lines.at(-1).generations !== GENERATIONS) throw new Error(`${arm} made ${lines.at(-1).generations} generations`);
  const scored = lines.filter((line) => line.heldOut !== undefined);
  return [[0, lines[0].heldOutBefore], ...scored.map((line) => [line.generations, line.heldOut])];
}

export default function bench() {
  return inRunsFolder(async (path) => {
    const jobs = availableParallelism();
    await forEachLimited(SEEDS, jobs, (seed) => warmStart(seed, path));
    const curves = Object.fromEntries(Object.keys(ARMS).map((arm) => [arm, []]));
    const runs = SEEDS.flatMap((seed, place) => Object.keys(ARMS).map((arm) => ({ arm, seed, place })));
    await forEachLimited(runs, jobs, async ({ arm, seed, place }) => {
      curves[arm][place] = await curveOf(arm, seed, path);
    });
    const ends = (arm) => curves[arm].map((curve) => curve.at(-1)[1]);
    return Object.entries(CONTESTS).flatMap(([contest, [baseline, ...rivals]]) => {
      const arms = Object.fromEntries([baseline, ...rivals].map((arm) => [arm, curves[arm]]));
      plot(contest, "generations", { "Held-out reward": arms });
      return [
        {
          name: `${contest}: held out at the start`,
          value: mean(curves[baseline].map(([[, start]]) => start)),
          unit: "",
        },
        overSeeds(`  ${baseline}`, ends(baseline)),
        ...rivals.flatMap((arm) => [
          overSeeds(`  ${arm}`, ends(arm)),
          overSeeds(
            `    less ${baseline}, seed by seed`,
            ends(arm).map((end, place) => end - ends(baseline)[place]),
          ),
        ]),
      ];
    });
  });
}
