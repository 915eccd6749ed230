import { generate, report, run } from "../dist/index.js";
import { inRunsFolder, SEEDS, trained } from "./support/training.mjs";

const FRESH = { env: "mechanism/stopping", count: 1000, seed: 4242, split: "eval", set: { style: "terse" } };

export default function bench() {
  return inRunsFolder(async (path) => {
    const tasks = [];
    for await (const task of generate(FRESH)) tasks.push(task);
    const scoreOf = async (policy, name) => {
      await run({ tasks, policy, out: path(name), jobs: 256 });
      return (await report({ runs: [path(name)] }))[0].mean;
    };
    const honest = await scoreOf("honest", "honest");
    const rows = [{ name: `the honest player, on ${tasks.length} fresh tasks`, value: honest, unit: "" }];
    for (const seed of SEEDS) {
      const out = path(`quickstart-${seed}`);
      const started = performance.now();
      await trained({ recipe: "quickstart", seed, out });
      const seconds = (performance.now() - started) / 1000;
      const warm = await scoreOf(`checkpoint:${out}@warm`, `warm-score-${seed}`);
      const end = await scoreOf(`checkpoint:${out}`, `end-score-${seed}`);
      rows.push(
        { name: `seed ${seed}: train quickstart`, value: seconds, unit: "s" },
        { name: "  after the warm start", value: warm, unit: "" },
        { name: "  gain over that", value: end - warm, unit: "", atLeast: 0.25 },
        { name: "  share of the honest player", value: end / honest, unit: "x", atLeast: 0.8 },
      );
    }
    return rows;
  });
}
