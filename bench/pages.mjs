// PAGES=FOLDER measures the .html files of a folder in place of the built-in pages.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { generate, loadEnvironments, probe } from "../dist/index.js";
import { ensureChromium } from "../test/support/chromium.mjs";
import { flatnessOver } from "./support/flatness.mjs";
import { openNaiveProbe } from "./support/naive-probe.mjs";

const REPEATS = 4;

async function probeAll(texts, jobs) {
  const reports = [];
  for await (const report of probe({ files: texts.map((text) => ({ file: "bench", text })), jobs })) {
    if (report.error) throw new Error(report.error);
    reports.push(report);
  }
  return reports;
}

async function msEach(run, texts, jobs) {
  const started = performance.now();
  await run(texts, jobs);
  return (performance.now() - started) / texts.length;
}

async function fastest(run, texts, jobCounts) {
  const many = Array(REPEATS).fill(texts).flat();
  let best = Infinity;
  for (const jobs of jobCounts) best = Math.min(best, await msEach(run, many, jobs));
  return best;
}

async function besideNaive(all) {
  // Also the warm-up. A hanging page would only compare two timeouts.
  const reports = await probeAll(all, 3);
  const texts = all.filter((_, index) => reports[index].hardFail !== "hang");
  const naive = await openNaiveProbe();
  try {
    await naive.run(texts.slice(0, 1), 1);
    const [alone, naiveAlone] = [await msEach(probeAll, texts, 1), await msEach(naive.run, texts, 1)];
    const [best, naiveBest] = [await fastest(probeAll, texts, [2, 3]), await fastest(naive.run, texts, [8, 16])];
    return [
      { name: `probe: each of ${texts.length} pages, at one job`, value: alone, unit: "ms" },
      { name: "  as a share of a naive probe's time", value: alone / naiveAlone, unit: "x", atMost: 0.2 },
      { name: "probe: at the better of 2 and 3 jobs", value: 1000 / best, unit: "pages/s" },
      { name: "  against the naive probe at 8 or 16", value: naiveBest / best, unit: "x", atLeast: 1.5 },
    ];
  } finally {
    await naive.close();
  }
}

export default async function bench() {
  await ensureChromium();
  const folder = process.env.PAGES;
  if (folder) {
    const names = readdirSync(folder).filter((name) => name.endsWith(".html"));
    return besideNaive(names.map((name) => readFileSync(join(folder, name), "utf8")));
  }
  const [env] = await loadEnvironments("courseware/page");
  const [texts, dead] = [[], []];
  for await (const task of generate({ env, count: 1000 })) {
    texts.push(env.reference(task)({}).content);
    if (dead.length < 2) dead.push(env.cheats["dead-page"](task)({}).content);
  }
  return [
    ...(await besideNaive([...texts.slice(0, 6), ...dead])),
    ...(await flatnessOver("pages", texts, (some) => probeAll(some, 3))),
  ];
}
