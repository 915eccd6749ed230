import { BrowserPool } from "../../../sandbox/browser-pool.ts";
import { Tab } from "../../../sandbox/browser-tab.ts";
import { paletteOf } from "./chart.ts";
import { documentOf, slideMarkup } from "./html.ts";
import { type Drawn, measure, show } from "./inside.ts";
import { CANVAS, type Slide } from "./schema.ts";

export const SLIDE_FORMATS = ["png", "html", "pdf"] as const;
export type SlideFormat = (typeof SLIDE_FORMATS)[number];

const SLIDES_A_TAB = 1000;
const VIEWPORT = { width: CANVAS.width, height: Math.floor(CANVAS.height) };

// Slides hold no script, so one document serves them all and none costs a load.
const pool = new BrowserPool(async (browser) => {
  const tab = await Tab.open(browser, VIEWPORT, {
    main: "",
    isolated: `Object.assign(globalThis, { show: ${show}, measure: ${measure} })`,
  });
  await tab.load({ html: documentOf(""), fetch: async () => undefined });
  return tab;
}, SLIDES_A_TAB);

const showing = async (slide: Slide): Promise<string> => `show(${JSON.stringify(await slideMarkup(slide))})`;

export async function measureSlide(slide: Slide): Promise<Drawn[]> {
  const inks = slide.elements.map((element) => (element.type === "chart" ? paletteOf(element).slice(0, 1) : []));
  // As text: the protocol is slow to carry a tree of objects.
  const call = `${await showing(slide)}.then(() => JSON.stringify(measure(${JSON.stringify(inks)})))`;
  return JSON.parse(await pool.use((tab) => tab.evaluate<string>("isolated", call)));
}

export async function drawSlide(slide: Slide, format: SlideFormat): Promise<Buffer> {
  const call = await showing(slide);
  return pool.use(async (tab) => {
    await tab.evaluate("isolated", call);
    if (format === "png") return tab.screenshot();
    if (format === "pdf") return tab.pdf({ width: CANVAS.width, height: Math.ceil(CANVAS.height) });
    const hasMath = slide.elements.some(({ type }) => type === "latex");
    return Buffer.from(documentOf(await tab.evaluate("isolated", "document.body.innerHTML"), hasMath));
  });
}
