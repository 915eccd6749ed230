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

/** A tab can die of something else once, so only a second fault is the slide's. */
async function twice<T>(work: () => Promise<T>, isRetry = false): Promise<T | PageFault> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof PageFault)) throw error;
    return isRetry ? error : twice(work, true);
  }
}

/** `hasAssets` is false where no picture was supplied, so that one that is only named shows nothing. */
export async function inspectSlide(reply: string, { hasAssets = true } = {}): Promise<Inspection> {
  const parsed = parseSlide(reply);
  if (!parsed.slide) return invalid(parsed.problem, parsed.element);
  const { slide, repairs } = parsed;
  const drawings = await twice(() => measureSlide(slide));
  if (drawings instanceof PageFault) return invalid(`it cannot be drawn: ${drawings.message}`);
  for (const [index, element] of slide.elements.entries())
    if (!hasAssets && "src" in element && !element.src.startsWith("data:image/")) drawings[index].stands = false;
  const items = sceneOf(slide.elements, drawings);
  return { valid: true, ...applyRules(items), repairs, slide, items };
}

/** A PNG. There is none of a slide that hangs or crashes its tab when it is painted. */
export async function photograph(slide: Slide): Promise<Buffer | undefined> {
  const picture = await twice(() => drawSlide(slide, "png"));
  return picture instanceof PageFault ? undefined : picture;
}
