import { PageFault } from "../../../sandbox/browser.ts";
import { measureSlide } from "./easel.ts";
import { parseSlide } from "./parse.ts";
import { applyRules, type Finding, readableText } from "./rules.ts";
import { chartFault, contentOf, isVisible } from "./scene.ts";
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
  /** What can be read, and what can be seen even where it collides. */
  text: string;
  visibleText: string;
  /** The values that charts draw. */
  charted: number[];
}

export function invalid(detail: string, element?: string): Inspection {
  const findings = [{ rule: "contract", elements: element === undefined ? [] : [element], detail, penalty: 5 }];
  return { valid: false, ruleScore: 0, findings, repairs: [], text: "", visibleText: "", charted: [] };
}

export async function inspectSlide(reply: string, isRetry = false): Promise<Inspection> {
  const parsed = parseSlide(reply);
  if (!parsed.slide) return invalid(parsed.problem, parsed.element);
  const { slide, repairs } = parsed;
  try {
    const items = (await measureSlide(slide)).map((drawn, index) => ({ ...drawn, element: slide.elements[index] }));
    const charted = items.flatMap((item) =>
      item.element.type === "chart" && !chartFault(item.element) && contentOf(item).length > 0
        ? item.element.data.series.flat()
        : [],
    );
    const visibleText = items.flatMap(({ runs }) => runs.filter(isVisible).map(({ text }) => text)).join("");
    return { valid: true, visibleText, ...applyRules(items), repairs, slide, text: readableText(items), charted };
  } catch (error) {
    if (!(error instanceof PageFault)) throw error;
    return isRetry ? invalid(`it cannot be drawn: ${error.message}`) : inspectSlide(reply, true);
  }
}
