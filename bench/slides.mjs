import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { checkSlides, generate, loadEnvironments, renderSlide } from "../dist/index.js";
import { findChromium } from "../dist/sandbox/browser-path.js";
import { ensureChromium } from "../test/support/chromium.mjs";
import { flatnessOver } from "./support/flatness.mjs";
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

export default async function bench() {
  await ensureChromium();
  const [env] = await loadEnvironments("courseware/slide");
  const texts = [];
  for await (const task of generate({ env, count: 1000, level: "all" })) texts.push(env.reference(task)({}).content);
  const flatness = await flatnessOver("slides", texts, check);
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
