import { statSync } from "node:fs";
import { generate } from "../dist/index.js";
import { CLI, inTemporaryFolder, measure, script } from "./support/measure.mjs";

/** Seconds in this thread. 168 tasks are each of the 7 families in each of the 24 worlds that need no sandbox. */
async function secondsFor(events) {
  const started = performance.now();
  for await (const _ of generate({ env: "history/coded", count: 168, level: 5, set: { events }, jobs: 1 }));
  return (performance.now() - started) / 1000;
}

const corpusOf = (env) =>
  inTemporaryFolder(async (path) => {
    const make = (split, count) =>
      measure(CLI, "generate", env, "--level", "all", "--split", split, "--count", count, "--out", path(split));
    const parts = [await make("train", 35_100), await make("eval", 585)];
    const plain = await measure(script("./rewrite.mjs"), path("copy"), path("train"), path("eval"));
    const seconds = parts[0].seconds + parts[1].seconds;
    return [
      {
        name: `${env}: size of 35,100 + 585 tasks, even over the levels`,
        value: (statSync(path("train")).size + statSync(path("eval")).size) / 1e6,
        unit: "MB",
      },
      { name: "generating them", value: seconds, unit: "s" },
      { name: "parsing and rewriting them", value: plain.seconds, unit: "s" },
      { name: "generating / parsing and rewriting", value: seconds / plain.seconds, unit: "x", atMost: 10 },
      {
        name: "peak memory of generating",
        value: Math.max(...parts.map(({ megabytes }) => megabytes)),
        unit: "MB",
        atMost: 500,
      },
    ];
  });

export default async function bench() {
  const corpus = [...(await corpusOf("history")), ...(await corpusOf("history/coded"))];
  await secondsFor(1000);
  const [small, medium, large] = [await secondsFor(1000), await secondsFor(10_000), await secondsFor(100_000)];
  return [
    ...corpus,
    { name: "168 tasks of 10,000 events / of 1,000", value: medium / small, unit: "x", atMost: 12 },
    { name: "168 tasks of 100,000 events / of 10,000", value: large / medium, unit: "x", atMost: 12 },
  ];
}
