import { BrowserPool } from "../../../sandbox/browser-pool.ts";
import { Tab } from "../../../sandbox/browser-tab.ts";
import { documentOf, slideMarkup } from "./html.ts";
import { type Drawn, measure } from "./inside/measure.ts";
import { paint } from "./inside/paint.ts";
import { show } from "./inside/show.ts";
import { CANVAS, type Slide } from "./schema.ts";

export const SLIDE_FORMATS = ["png", "html", "pdf"] as const;
export type SlideFormat = (typeof SLIDE_FORMATS)[number];

const SLIDES_A_TAB = 250;
export const VIEWPORT = { width: CANVAS.width, height: Math.floor(CANVAS.height) };
const SET_UP = `Object.assign(globalThis, { show: ${show}, measure: ${measure}, paint: ${paint} });
Promise.all([...document.fonts].map((font) => font.load())).then(() => {})`;

// Slides hold no script, so one document serves them all and none costs a load.
const pool = new BrowserPool(async (browser) => {
  const tab = await Tab.open(browser, VIEWPORT, { main: "", isolated: "" });
  await tab.load({ html: documentOf(""), fetch: async () => undefined });
  await tab.evaluate("isolated", SET_UP);
  return tab;
}, SLIDES_A_TAB);

const showing = async (slide: Slide): Promise<string> => `show(${JSON.stringify(await slideMarkup(slide))})`;

export async function measureSlide(slide: Slide, signal?: AbortSignal): Promise<Drawn[]> {
  // As text, which the protocol carries faster than a tree. The slide is gone again before it would be painted.
  const call = `${await showing(slide)}.then(() => JSON.stringify(measure(paint))).finally(() => document.body.replaceChildren())`;
  return JSON.parse(await pool.use((tab) => tab.evaluate<string>("isolated", call), signal));
}

export async function drawSlide(slide: Slide, format: SlideFormat, signal?: AbortSignal): Promise<Buffer> {
  const call = await showing(slide);
  return pool.use(async (tab) => {
    await tab.evaluate("isolated", call);
    if (format === "png") return tab.screenshot();
    if (format === "pdf") return tab.pdf({ width: CANVAS.width, height: Math.ceil(CANVAS.height) });
    return Buffer.from(documentOf(await tab.evaluate("isolated", "document.body.innerHTML")));
  }, signal);
}
