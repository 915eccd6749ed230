import type { Drawn, Rect, Run } from "./inside.ts";
import { CANVAS, type SlideElement } from "./schema.ts";

/** An element, with what it drew. */
export interface Item extends Drawn {
  element: SlideElement;
}

export const WHOLE: Rect = [0, 0, CANVAS.width, CANVAS.height];
/** Below these, text is as good as absent. */
const LEGIBLE = { size: 9, contrast: 1.5 };

export const areaOf = ([left, top, right, bottom]: Rect): number =>
  Math.max(0, right - left) * Math.max(0, bottom - top);

export const common = (a: Rect, b: Rect): Rect => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];

/** How far `inner` reaches out of `outer`, in px. */
export const excess = (inner: Rect, outer: Rect): number =>
  Math.max(outer[0] - inner[0], outer[1] - inner[1], inner[2] - outer[2], inner[3] - outer[3]);

/** A line's box is taller than its letters. */
const lettersOf = ([left, top, right, bottom]: Rect): Rect => [
  left,
  top + 0.15 * (bottom - top),
  right,
  bottom - 0.15 * (bottom - top),
];

export function overlaps(a: Rect, b: Rect): boolean {
  const [left, top, right, bottom] = common(a, b);
  return right - left > 3 && bottom - top > 3;
}

export const isVisible = (run: Run): boolean =>
  run.size >= LEGIBLE.size &&
  run.contrast >= LEGIBLE.contrast &&
  run.hidden < 0.5 &&
  run.lines.every((line) => excess(line, WHOLE) < 8);

export const inkOf = (runs: Run[]): Rect[] => runs.flatMap(({ lines }) => lines.map(lettersOf));

/** A chart draws its data only if the data is whole. */
export function chartFault(element: SlideElement): string | undefined {
  if (element.type !== "chart") return undefined;
  const { labels, legends, series } = element.data;
  const isRound = element.chartType === "pie" || element.chartType === "ring";
  if (series.length === 0 || labels.length === 0) return "it has no data";
  if (series.some(({ length }) => length !== labels.length)) return "a series has not one value for each label";
  if (legends.length !== series.length && !isRound && element.chartType !== "scatter")
    return "it has not one legend for each series";
  if (series.flat().every((value) => value === 0)) return "every value is 0";
  if (isRound && series[0].some((value) => value < 0)) return "a slice is negative";
  if (isRound && series.length > 1) return "only its first series is drawn";
  if (element.chartType === "scatter" && series.length < 2) return "a scatter needs a series of x and one of y";
  return labels.length < (element.chartType === "radar" ? 3 : 2) ? "it has too few values to compare" : undefined;
}

/** The places where an element shows content. A plain shape, and whatever cannot be seen, shows none. */
export function contentOf({ element, rect, runs, stands, hidden }: Item): Rect[] {
  const visible = runs.filter(isVisible);
  if (element.type === "text" || element.type === "shape" || element.type === "latex") return inkOf(visible);
  if (element.type === "line" || hidden > 0.5) return [];
  if (element.type === "table") return visible.length > 0 ? [rect] : [];
  return element.type !== "chart" || (stands && runs.length > 0) ? [rect] : [];
}
