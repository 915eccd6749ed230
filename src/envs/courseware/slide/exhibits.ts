import type { Exhibit } from "../../../core/exhibit.ts";
import { dataUrl } from "../data-url.ts";
import { inspectSlide, photograph } from "./check.ts";
import { VIEWPORT } from "./easel.ts";
import { heightOf, hullOf, type Rect, widthOf } from "./geometry.ts";
import type { Item } from "./scene.ts";

/** With text that spills out of it, and within the picture: an element that is off the canvas lies on its edge. */
function boxOf({ rect, runs }: Item) {
  const limits = [VIEWPORT.width, VIEWPORT.height];
  const hull = hullOf([rect, ...runs.flatMap(({ lines }) => lines)]);
  const box = hull.map((edge, side) => Math.round(Math.min(limits[side % 2], Math.max(0, edge)))) as Rect;
  return { left: box[0], top: box[1], width: widthOf(box), height: heightOf(box) };
}

export async function slideExhibits(reply: string, signal?: AbortSignal): Promise<Exhibit[]> {
  const { slide, items, findings, ruleScore } = await inspectSlide(reply, { hasAssets: false, signal });
  const table: Exhibit = {
    type: "table",
    title: "Findings",
    note: `The rules leave ${ruleScore} of 5 points.`,
    columns: ["Rule", "Elements", "Fault", "Points off"],
    rows: findings.map(({ rule, elements, detail, penalty }) => ({
      cells: [rule, elements.join(", "), detail, `${penalty}`],
    })),
  };
  const picture = slide && (await photograph(slide, signal));
  if (!picture) return [table];
  const boxes = items.flatMap((item) => {
    const rules = new Set(
      findings.filter(({ elements }) => elements.includes(item.element.id)).map(({ rule }) => rule),
    );
    return rules.size > 0 ? { ...boxOf(item), label: [...rules].join(", "), tone: "bad" as const } : [];
  });
  return [{ type: "picture", title: "Slide", source: dataUrl(picture), ...VIEWPORT, boxes }, table];
}
