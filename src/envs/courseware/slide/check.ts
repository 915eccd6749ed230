import { PageFault } from "../../../sandbox/browser.ts";
import { drawSlide, measureSlide } from "./easel.ts";
import { parseSlide } from "./parse.ts";
import { applyRules, type Finding } from "./rules/index.ts";
import { type Item, sceneOf } from "./scene.ts";
import type { Slide } from "./schema.ts";

export interface SlideVerdict {
  /** It keeps the contract. */
  valid: boolean;
  /** From 0 to 5. */
  ruleScore: number;
  findings: Finding[];
  repairs: string[];
}

export interface Inspection extends SlideVerdict {
  slide?: Slide;
  items: Item[];
}

function invalid(detail: string, element?: string): Inspection {
  const findings = [{ rule: "contract", elements: element === undefined ? [] : [element], detail, penalty: 5 }];
  return { valid: false, ruleScore: 0, findings, repairs: [], items: [] };
}

const PLAIN: Slide = { elements: [], background: { type: "solid", color: "#ffffff" } };

/** A tab can die of something else, so a fault is the slide's only if it comes twice, and a plain slide has none. */
async function attempt<T>(slide: Slide, draw: (slide: Slide) => Promise<T>, isRetry = false): Promise<T | PageFault> {
  try {
    return await draw(slide);
  } catch (error) {
    if (!(error instanceof PageFault)) throw error;
    if (isRetry) return error;
    await draw(PLAIN).catch((cause: unknown) => {
      throw cause instanceof PageFault ? new Error(`the browser cannot draw any slide: ${cause.message}`) : cause;
    });
    return attempt(slide, draw, true);
  }
}

/** Every picture becomes a stand-in. One that a policy draws into the slide could show a judge what no rule sees. */
function withoutPictures({ elements, background }: Slide): Slide {
  return {
    elements: elements.map((each) => ("src" in each ? { ...each, src: "none", poster: undefined } : each)),
    background: background.type === "image" ? PLAIN.background : background,
  };
}

interface InspectOptions {
  /** False where no picture was supplied, so that none counts. */
  hasAssets?: boolean;
  signal?: AbortSignal;
}

export async function inspectSlide(
  reply: string,
  { hasAssets = true, signal }: InspectOptions = {},
): Promise<Inspection> {
  const parsed = parseSlide(reply);
  if (!parsed.slide) return invalid(parsed.problem, parsed.element);
  const slide = hasAssets ? parsed.slide : withoutPictures(parsed.slide);
  const drawings = await attempt(slide, (each) => measureSlide(each, signal));
  if (drawings instanceof PageFault) return invalid(`it cannot be drawn: ${drawings.message}`);
  for (const [index, element] of slide.elements.entries())
    if (!hasAssets && "src" in element) drawings[index].stands = false;
  const items = sceneOf(slide.elements, drawings);
  return { valid: true, ...applyRules(items), repairs: parsed.repairs, slide, items };
}

/** A PNG. There is none of a slide that hangs or crashes its tab when it is painted. */
export async function photograph(slide: Slide, signal?: AbortSignal): Promise<Buffer | undefined> {
  const picture = await attempt(slide, (each) => drawSlide(each, "png", signal));
  return picture instanceof PageFault ? undefined : picture;
}
