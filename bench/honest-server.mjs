// How far a sound llama.cpp server strays: with its prompt cache, with a draft model, and with coarser weights.
import { Rng } from "../dist/core/rng.js";
import { checkQuantized, checkSameModel, playBoth } from "../dist/divergence/against.js";
import { checkCache } from "../dist/divergence/hot-cold.js";
import { lengthsOf } from "../dist/divergence/plan.js";
import { Server } from "../dist/divergence/server.js";
import { draftArgs, MODEL, requantised } from "../test/divergence/llama.mjs";
import { startModelServer } from "../test/support/model-server/index.mjs";

// Short prompts and replies, for the sake of a CPU.
const [SEEDS, COUNT, WORDS, TOKENS] = [[1, 2, 3, 4, 5], 4, 60, 24];
const planOf = (seed, count = COUNT) => ({
  lengths: lengthsOf(count, WORDS),
  tolerance: 1,
  rng: new Rng(seed),
  onPair() {},
});

async function withServer(args, work) {
  const { url, stop } = await startModelServer({ args: ["--threads", "1", ...args] });
  const server = new Server(MODEL, { baseUrl: url, maxTokens: TOKENS });
  try {
    return await work(server);
  } finally {
    await server.close();
    await stop();
  }
}

async function overSeeds(name, check) {
  const runs = [];
  for (const seed of SEEDS) runs.push(await check(planOf(seed)));
  const share = (holds) => ({ value: runs.filter((checks) => checks.some(holds)).length, unit: `of ${SEEDS.length}` });
  const largest = Math.max(...runs.flat().map(({ shift, difference }) => Math.max(shift ?? 0, difference?.gap ?? 0)));
  return [
    { name: `${name}: not passed`, ...share(({ passed }) => !passed), atMost: 0 },
    { name: `${name}: texts differ`, ...share(({ difference }) => difference) },
    { name: `${name}: the largest shift or gap`, value: largest, unit: "nats" },
  ];
}

export default function bench() {
  return withServer([], async (plain) => {
    const rows = await overSeeds("prompt cache", (plan) => checkCache(plain, plan));
    await withServer(await draftArgs(), async (drafting) => {
      const check = async (plan) => checkSameModel(await playBoth(drafting, plain, plan), plan.tolerance);
      rows.push(...(await overSeeds("draft model", check)));
    });
    for (const format of ["Q5_1", "Q4_0"]) {
      const pairs = await withServer(["--model", await requantised(format)], (coarse) =>
        playBoth(coarse, plain, planOf(1, 4 * COUNT)),
      );
      const { mean, interval } = checkQuantized(pairs, 0).kl;
      rows.push({ name: `${format} against Q8_0: KL`, value: mean, unit: `± ${(interval[1] - mean).toPrecision(2)}` });
    }
    return rows;
  });
}
