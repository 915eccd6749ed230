import { readFileSync } from "node:fs";
import { checkSlides, generate, loadEnvironments, probe, renderSlide } from "../dist/index.js";
import { withBrowser } from "../dist/sandbox/browser.js";
import { ensureChromium } from "../test/support/chromium.mjs";
import { script } from "./support/measure.mjs";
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

async function slides() {
  const file = script("../../examples/slide.json");
  const files = filesOf(Array(60).fill(readFileSync(file, "utf8")));
  const check = () => msEach(files.length, () => drain(checkSlides({ files, jobs: 1 })));
  await check();
  const checked = await check();
  const html = String(await renderSlide({ file, format: "html" }));
  const photographed = await withBrowser(async (browser) => {
    const page = await browser.newPage({ viewport: { width: 1000, height: 562 } });
    await page.setContent(html);
    await page.screenshot();
    const ms = await msEach(20, async () => {
      for (let shot = 0; shot < 20; shot++) await page.screenshot();
    });
    await page.close();
    return ms;
  });
  return [
    { name: "slide check: a slide on a warm browser", value: checked, unit: "ms" },
    { name: "  as a share of one Playwright screenshot", value: checked / photographed, unit: "x", atMost: 0.5 },
  ];
}

export default async function bench() {
  await ensureChromium();
  return [...(await slides()), ...(await pages())];
}
