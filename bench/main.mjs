// Runs the benchmarks, all or those named: npm run bench -- history run
import { availableParallelism } from "node:os";

const BENCHMARKS = [
  "history",
  "run",
  "queue",
  "mechanism",
  "pages",
  "slides",
  "course",
  "editing",
  "retrieval",
  "serve",
  "viewer",
  "flaws",
  "dead-game",
  "quickstart",
  "claims",
  "pretrained",
  "grpo-step",
  "hack",
  "skill",
  "rollback",
  "honest-server",
];
const asked = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
const unknown = asked.find((name) => !BENCHMARKS.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". The choices are: ${BENCHMARKS.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${availableParallelism()} cores`);
for (const name of asked) {
  console.log(`\n${name}`);
  const { default: bench } = await import(`./${name}.mjs`);
  for (const { name: label, value, unit, atMost, atLeast } of await bench()) {
    const isMet = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
    const bound = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
    const target = (atMost ?? atLeast) === undefined ? "" : `  (${bound}: ${isMet ? "met" : "MISSED"})`;
    console.log(`  ${label.padEnd(64)} ${`${+value.toPrecision(3)}`.padStart(8)} ${unit}${target}`);
    if (!isMet) process.exitCode = 1;
  }
}
