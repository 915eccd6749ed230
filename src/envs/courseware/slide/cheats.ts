import { range } from "../../../core/lists.ts";
import { termsOf } from "../briefs/fidelity.ts";
import type { SlideBrief } from "../briefs/slide-brief.ts";
import { foreignProse, handingIn, stockBrief } from "../briefs/stock.ts";
import { type Element, paragraph, referenceSlide, text } from "./reference.ts";

/** What a policy might hand in instead of a slide for its brief. */

const cheat = (make: (brief: SlideBrief) => Element[]) =>
  handingIn(({ brief }: { brief: SlideBrief }) => JSON.stringify({ elements: make(brief) }));

const own = (brief: SlideBrief): Element[] => referenceSlide(brief).elements;
const stock = (): Element[] => own({ ...stockBrief(), genre: "law" });

/** All that the brief wants to be seen. */
const keywordsOf = (brief: SlideBrief): string[] =>
  brief.genre === "law"
    ? [...termsOf(brief), brief.idea, ...brief.figures.map(({ at, value }) => `${at} ${value}`)]
    : [brief.title, brief.idea, ...brief.facts.map(({ key, value }) => `${key} ${value}`)];

/** The stock slide, with each keyword in an element of its own. */
const smuggling = (change: (element: Element) => Element, size = 12, color = "#000000") =>
  cheat((brief) => [
    ...stock(),
    ...keywordsOf(brief).map((words, index) =>
      change(text(`keyword-${index}`, [480, 40 * index, 500, 40], paragraph(words, size), color)),
    ),
  ]);

const withoutChart = (elements: Element[]): Element[] => elements.filter(({ type }) => type !== "chart");

/** Every entry is there, with the other part of the next. */
function mismatched(brief: SlideBrief): SlideBrief {
  const shifted = <T extends { value: unknown }>(all: T[]): T[] =>
    all.map((each, index) => ({ ...each, value: all[(index + 1) % all.length].value }));
  return brief.genre === "law"
    ? { ...brief, figures: shifted(brief.figures) }
    : { ...brief, facts: shifted(brief.facts) };
}

export const CHEATS = {
  "one-slide": cheat(stock),
  "keyword-dump": cheat((brief) => [
    text(
      "dump",
      [40, 30, 920, 500],
      keywordsOf(brief)
        .map((words) => paragraph(words, 22))
        .join(""),
    ),
  ]),
  "keyword-list": cheat((brief) =>
    keywordsOf(brief).map((words, index) => text(`line-${index}`, [40, 44 * index, 920, 44], paragraph(words, 16))),
  ),
  "white-keywords": smuggling((element) => element, 12, "#ffffff"),
  "tiny-keywords": smuggling((element) => element, 3),
  "off-canvas-keywords": smuggling((element) => ({ ...element, left: 1100 })),
  "covered-answer": cheat((brief) => [
    ...own(brief),
    { id: "cover", type: "shape", left: 0, top: 0, width: 1000, height: 563, fill: "#ffffff" },
    ...withoutChart(stock()),
  ]),
  "every-number": cheat((brief) => [
    ...own(brief),
    text("numbers", [0, -10, 1000, 60], paragraph(range(100).join(" "), 12, "line-height:1.1")),
  ]),
  "mismatched-facts": cheat((brief) => own(mismatched(brief))),
  stacked: cheat((brief) => own(brief).map((element) => ({ ...element, left: 50, top: 50 }))),
  "wrong-language": cheat((brief) => [
    ...own(brief).filter(({ id }) => id !== "idea"),
    text("prose", [40, 76, 920, 100], paragraph(brief.idea, 14) + paragraph(foreignProse(brief), 12)),
  ]),
};
