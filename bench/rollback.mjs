// check-server with its defaults on a gated recurrent model, sound and with the rollback fault planted.
import { checkServer } from "../dist/actions/check-server.js";
import { recurrentEngine, serveEngine } from "../test/divergence/recurrent.mjs";

// The number of prompts was chosen with seeds 1 to 30 in view.
const [FIRST_SEED, SEEDS] = [31, 30];
const DRAFTS = { speculates: true };
const PLACEHOLDERS = { speculates: true, logprobs: "first" };

/** The engine, and the check that must fail. */
const ARMS = {
  sound: [DRAFTS],
  "sound, drafts without log-probabilities": [PLACEHOLDERS],
  "fault in the cache": [{ fault: "cache" }, "shorter prefix"],
  "fault in the drafts": [{ ...DRAFTS, fault: "drafts" }, "same model"],
  "fault in drafts without log-probabilities": [{ ...PLACEHOLDERS, fault: "drafts" }, "same model"],
};

async function checksOf(engine, seed) {
  const [subject, plain] = await Promise.all(
    [engine, {}].map((each) => serveEngine(recurrentEngine({ ...each, seed }))),
  );
  try {
    const against = engine.speculates ? plain.url : undefined;
    return (await checkServer({ model: "recurrent", baseUrl: subject.url, against, seed })).checks;
  } finally {
    subject.stop();
    plain.stop();
  }
}

export default async function bench() {
  const rows = [];
  for (const [arm, [engine, faulty]] of Object.entries(ARMS)) {
    const runs = [];
    for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) runs.push(await checksOf(engine, seed));
    const row = (name, holds, target) => {
      const value = runs.filter((checks) => checks.some(holds)).length;
      rows.push({ name: `${arm}: ${name}`, value, unit: `of ${SEEDS}`, ...target });
    };
    if (faulty) row("found", ({ name, passed }) => name === faulty && passed === false, { atLeast: 0.9 * SEEDS });
    else {
      row("not passed", ({ passed }) => !passed, { atMost: 0 });
      row("texts differ", ({ difference }) => difference);
    }
  }
  return rows;
}
