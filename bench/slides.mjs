import { readdirSync, readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { checkSlides, generate, loadEnvironments, renderSlide } from "../dist/index.js";
import { findChromium } from "../dist/sandbox/browser-path.js";
import { ensureChromium } from "../test/support/chromium.mjs";
import { script } from "./support/measure.mjs";

const ROUNDS = 7;
const REPEATS = 10;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function check(texts) {
  const files = texts.map((text) => ({ file: "bench", text }));
  for await (const { error, valid } of checkSlides({ files, jobs: 1 })) if (!valid) throw new Error(error ?? "invalid");
}

async function msOf(work) {
  const started = performance.now();
  for (let repeat = 0; repeat < REPEATS; repeat++) await work();
  return (performance.now() - started) / REPEATS;
}

/** The screenshot is of a slide that is already shown. The two take turns, so that a busy machine slows both. */
async function besideScreenshots(page, name, texts) {
  const [checks, shots] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    let [checked, shot] = [0, 0];
    for (const text of texts) {
      await page.setContent(String(await renderSlide({ file: { file: name, text }, format: "html" })));
      await page.screenshot();
      shot += await msOf(() => page.screenshot());
      checked += await msOf(() => check([text]));
    }
    checks.push(checked / texts.length);
    shots.push(shot / texts.length);
  }
  const share = median(checks.map((ms, round) => ms / shots[round]));
  return [
    { name: `slide check, warm: ${name}`, value: median(checks), unit: "ms" },
    { name: "  as a share of one Playwright screenshot", value: share, unit: "x", atMost: 0.5 },
  ];
}

/** Of a process and all below it, with shared pages counted once. Linux only. */
function megabytesOf(pid) {
  const read = (path) => readFileSync(`/proc/${pid}/${path}`, "utf8");
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap((id) => read(`task/${id}/children`).match(/\d+/g) ?? []);
    const own = Number(/^Pss:\s*(\d+)/m.exec(read("smaps_rollup"))[1]) / 1000;
    return children.reduce((total, child) => total + megabytesOf(child), own);
  } catch (error) {
    // A browser that is being replaced.
    if (pid === process.pid) throw error;
    return 0;
  }
}

async function memory(texts) {
  const sizes = [];
  for (let start = 0; start < texts.length; start += 50) {
    await check(texts.slice(start, start + 50));
    if (process.platform === "linux") sizes.push(megabytesOf(process.pid));
  }
  if (sizes.length === 0) return [];
  const [early, late] = [sizes.slice(0, 5), sizes.slice(-5)].map((some) => Math.max(...some));
  return [
    { name: "memory with the browser's, peak of slides 751 to 1,000", value: late, unit: "MB" },
    { name: "  against that of the first 250", value: late / early, unit: "x", atMost: 1.2 },
  ];
}

export default async function bench() {
  await ensureChromium();
  const [env] = await loadEnvironments("courseware/slide");
  const texts = [];
  for await (const task of generate({ env, count: 1000, level: "all" })) texts.push(env.reference(task)({}).content);
  const flatness = await memory(texts);
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1000, height: 562 } });
    const example = readFileSync(script("../../examples/slide.json"), "utf8");
    return [
      ...(await besideScreenshots(page, "a slide with all 8 types", [example])),
      ...(await besideScreenshots(page, "six reference slides", texts.slice(0, 6))),
      ...flatness,
    ];
  } finally {
    await browser.close();
  }
}
