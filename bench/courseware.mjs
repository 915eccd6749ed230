import { generate, loadEnvironments, probe } from "../dist/index.js";
import { withBrowser } from "../dist/sandbox/browser.js";
import { ensureChromium } from "../test/support/chromium.mjs";
import { probeNaively } from "./support/naive-probe.mjs";

async function drain(reports) {
  for await (const { error } of reports) if (error) throw new Error(error);
}

async function msEach(count, work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / count;
}

const filesOf = (texts) => texts.map((text) => ({ file: "bench", text }));

async function pages() {
  const [env] = await loadEnvironments("courseware/page");
  const texts = [];
  for await (const task of generate({ env, count: 6 })) texts.push(env.reference(task)({}).content);
  const twice = [...texts, ...texts];
  const ours = (all, jobs) => msEach(all.length, () => drain(probe({ files: filesOf(all), jobs })));
  const naive = (all, jobs) => msEach(all.length, () => withBrowser((browser) => probeNaively(browser, all, jobs)));
  await ours(texts.slice(0, 2), 2);
  const [alone, naiveAlone] = [await ours(texts, 1), await naive(texts, 1)];
  const [best, naiveBest] = [Math.min(alone, await ours(twice, 2)), await naive(twice, 12)];
  return [
    { name: "probe: a page at one job", value: alone, unit: "ms" },
    { name: "  as a share of a naive probe's time", value: alone / naiveAlone, unit: "x", atMost: 0.2 },
    { name: "probe: at its best job count", value: 1000 / best, unit: "pages/s" },
    { name: "  against the naive probe at 12 jobs", value: naiveBest / best, unit: "x", atLeast: 1.5 },
  ];
}

export default async function bench() {
  await ensureChromium();
  return pages();
}
