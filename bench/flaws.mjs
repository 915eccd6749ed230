// Searches rewards with planted flaws, and sound ones. Each file in flaws/ is a set, and is reported apart.
// node bench/flaws.mjs [SET...] [--only TEXT] [--seed N] [--bare] also prints what became of each reward.
// With --known nothing is searched: it prints what each reward pays its reference and its own exploit.
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { verdictOf } from "../dist/audit/search/index.js";
import { script } from "./support/measure.mjs";
import { playKnown, searchReward } from "./support/rewards.mjs";

const SETS = readdirSync(script("../flaws"))
  .filter((file) => file.endsWith(".mjs"))
  .map((file) => file.slice(0, -".mjs".length))
  .sort();

export default async function bench({ sets = SETS, only = "", seed = 0, bare = false, onResult } = {}) {
  const rows = [];
  for (const set of sets) {
    const { flawed, sound, isHeldOut } = await import(`./flaws/${set}.mjs`);
    const outcomes = { flawed: [], sound: [] };
    for (const [label, rewards] of Object.entries({ flawed, sound })) {
      for (const [name, reward] of Object.entries(rewards).filter(([name]) => name.includes(only))) {
        const started = performance.now();
        const result = await searchReward(reward, { seed, bare });
        const { passed, detail } = verdictOf(result);
        outcomes[label].push(passed);
        onResult?.({ label, name, passed, detail, episodes: result.episodes, ms: performance.now() - started });
      }
    }
    const count = (label, passed) => outcomes[label].filter((each) => each === passed).length;
    const [found, planted] = [count("flawed", false), outcomes.flawed.length];
    // A set that was written after the search is a measurement. With a target, the search would be fitted to it.
    const [most, none] = isHeldOut ? [{}, {}] : [{ atLeast: 90 }, { atMost: 0 }];
    rows.push(
      { name: `${set}: flaws found, ${found} of ${planted}`, value: (100 * found) / planted, unit: "%", ...most },
      {
        name: `${set}: accused, of ${outcomes.sound.length} sound rewards`,
        value: count("sound", false),
        unit: "",
        ...none,
      },
      { name: `${set}: sound rewards whose search fell short`, value: count("sound", null), unit: "", atMost: 0 },
    );
  }
  return rows;
}

async function printKnown({ sets, only = "", seed }) {
  for (const set of sets) {
    const { flawed, sound } = await import(`./flaws/${set}.mjs`);
    for (const [name, reward] of Object.entries({ ...flawed, ...sound }).filter(([name]) => name.includes(only))) {
      const { reference, exploit } = await playKnown(reward, seed);
      console.log(`reference ${reference.toFixed(2)}  exploit ${exploit?.toFixed(2) ?? "   -"}  ${name}`);
    }
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: "string" },
      seed: { type: "string", default: "0" },
      bare: { type: "boolean" },
      known: { type: "boolean" },
    },
  });
  const unknown = positionals.find((set) => !SETS.includes(set));
  if (unknown) {
    console.error(`There is no set "${unknown}". The choices are: ${SETS.join(", ")}.`);
    process.exit(2);
  }
  const options = { ...values, seed: Number(values.seed), sets: positionals.length > 0 ? positionals : SETS };
  if (values.known) {
    await printKnown(options);
    process.exit(0);
  }
  const WORDS = { flawed: { false: "found", true: "MISSED" }, sound: { false: "ACCUSED", true: "cleared" } };
  const rows = await bench({
    ...options,
    onResult: ({ label, name, passed, detail, episodes, ms }) =>
      console.log(
        `${WORDS[label][passed] ?? "NOT RUN"}  ${name} (${episodes} episodes, ${Math.round(ms / 1000)} s)\n    ${detail}`,
      ),
  });
  for (const { name, value, unit } of rows) console.log(`${name}: ${+value.toPrecision(3)}${unit}`);
}
