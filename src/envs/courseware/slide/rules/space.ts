import { sum } from "../../../../core/lists.ts";
import { percent } from "../../../../core/text.ts";
import {
  areaOf,
  centreOf,
  common,
  distanceOf,
  excess,
  grown,
  heightOf,
  hullOf,
  type Rect,
  shareIn,
  WHOLE,
  widthOf,
} from "../geometry.ts";
import {
  each,
  type Fault,
  hasWords,
  type Item,
  isBackdrop,
  isLegible,
  isMedia,
  isProse,
  isUpright,
  lettersOf,
  textOf,
} from "../scene.ts";

/** Whether content uses the canvas, and keeps to its place on it. */

const CELL = 12.5;
/** The white space that belongs to content, and how much of a card or a table does. */
const MARGIN = { plain: 25, card: 40 };
const ENOUGH = { filled: 0.18, spanned: 0.27 };
/** Pictures and drawings count for at most this many times the words that go with them. */
const MOST_PER_WORDS = 4;
/** Rounding, and fonts that differ a little from machine to machine. */
const SLACK = 4;

function filledBy(rects: Rect[]): number {
  const [columns, rows] = [WHOLE[2] / CELL, WHOLE[3] / CELL];
  const cells = new Uint8Array(columns * rows);
  for (const rect of rects) {
    const [left, top, right, bottom] = common(grown(rect, MARGIN.plain), WHOLE).map((edge) => Math.round(edge / CELL));
    if (left < right)
      for (let row = top; row < bottom; row++) cells.fill(1, row * columns + left, row * columns + right);
  }
  return sum(cells) / cells.length;
}

/** A large card or table counts only near its words. */
function roomOf(item: Item): Rect[] {
  const { element, ink, content, card, stands, rect } = item;
  const holder = element.type === "table" || (isProse(item) && stands && !isBackdrop(item)) ? rect : card?.rect;
  if (!holder) return content;
  return [...ink, ...ink.map((line) => common(grown(line, MARGIN.card), holder))];
}

/** Lines and shapes are a drawing if two labels are near them. An empty rectangle is never one. */
function drawingOf(item: Item, labelled: Item[]): Rect[] {
  const { element, rect, stands, hidden, isRectangle, trail } = item;
  const isShape = element.type === "shape" && !isRectangle && shareIn(WHOLE, rect) < 0.4;
  if (!(isShape || element.type === "line") || !stands || hidden > 0.5 || excess(rect, WHOLE) > 0) return [];
  const labels = labelled.filter(
    (other) => other !== item && roomOf(other).some((room) => distanceOf(room, rect) < MARGIN.card),
  );
  return labels.length < 2 ? [] : isShape ? [rect] : trail.map(([x, y]) => [x, y, x, y]);
}

/** A few lines around a large one in the middle are meant to leave the canvas empty. */
function isTitleSlide(worded: Item[]): boolean {
  const runs = worded.flatMap((item) => item.runs).filter((run) => isLegible(run) && hasWords(run));
  const largest = Math.max(...runs.map(({ size }) => size));
  const title = hullOf(lettersOf(runs.filter(({ size }) => size === largest)));
  const paragraphs = textOf(runs).trim().split("\n");
  const height = centreOf(title)[1] / WHOLE[3];
  const isFew = paragraphs.length <= 6 && paragraphs.join("").length <= 240 && worded.every(isProse);
  return (
    isFew && largest >= (paragraphs.length > 1 ? 30 : 40) && widthOf(title) >= 80 && height > 0.22 && height < 0.78
  );
}

export function canvasUse(items: Item[]): Fault[] {
  const worded = items.filter((item) => !isMedia(item) && item.content.length > 0);
  if (worded.length === 0) return [[[], "nothing can be read"]];
  if (isTitleSlide(worded)) return [];
  const words = worded.flatMap(roomOf);
  const all = [...words, ...items.flatMap((item) => (isMedia(item) ? item.content : drawingOf(item, worded)))];
  const filled = Math.min(filledBy(all), MOST_PER_WORDS * filledBy(words));
  const hull = common(hullOf(all.filter((rect) => rect[0] <= rect[2] && rect[1] <= rect[3])), WHOLE);
  const spanned = shareIn(WHOLE, hull);
  const bare = Math.max(
    Math.max(hull[0], WHOLE[2] - hull[2]) / WHOLE[2] - 0.13,
    Math.max(hull[1], WHOLE[3] - hull[3]) / WHOLE[3],
  );
  const shortfall = Math.max(
    1 - filled / ENOUGH.filled,
    0.6 * (1 - spanned / ENOUGH.spanned),
    Math.min(0.3, 2 * (bare - 0.48)),
  );
  const detail = `content fills ${percent(filled)} of the canvas, and spans ${percent(spanned)}${bare > 0.48 ? ", all to one side" : ""}`;
  return shortfall > 0 ? [[[], detail, shortfall]] : [];
}

export function textOverflow(items: Item[]): Fault[] {
  return items.filter(isProse).flatMap((item): Fault[] => {
    const { element, runs, box, card } = item;
    const lines = lettersOf(runs.filter(isLegible));
    if (lines.length === 0 || !isUpright(item)) return [];
    const past = (rect: Rect): number => Math.round(excess(hullOf(lines), rect));
    if (card && past(card.rect) > SLACK)
      return [[[item, card], `the text reaches ${past(card.rect)} px out of the card under it`]];
    // The box of a text cannot be seen, so it is outgrown only by the better part of a further line.
    const isOneLine = lines.every((line) => line[1] < lines[0][3]);
    const line = Math.min(...lines.slice(-1).flatMap((last) => [heightOf(last), widthOf(last)]));
    const allowed = element.type === "shape" ? SLACK : Math.max(SLACK, line * (isOneLine ? 1.2 : 0.6));
    return past(box) > allowed ? [[[item], `its text reaches ${past(box)} px out of its box`]] : [];
  });
}

export function tableOverflow(items: Item[]): Fault[] {
  return items.flatMap((item): Fault[] => {
    const { element, rect, box } = item;
    if (element.type !== "table" || !isUpright(item)) return [];
    // Borders add a little to each row.
    if (heightOf(rect) > element.height + 3 * SLACK)
      return [[[item], `it is drawn ${Math.round(heightOf(rect))} px high, in a box of ${element.height}`]];
    const width = Math.max(...element.data.map((row) => sum(row.map(({ colspan }) => colspan))));
    if (width !== element.colWidths.length)
      return [[[item], `it has ${width} columns, and ${element.colWidths.length} colWidths`]];
    return excess(hullOf([box, ...item.ink]), box) > 3 * SLACK ? [[[item], "its text reaches out of its box"]] : [];
  });
}

/** The contract's most for a stroke, and where a thicker arrow can no longer be meant. */
const STROKE = { usual: 6, arrow: 20 };

/** A line's `width` is often taken for its length. */
export const swollenLines = each(({ element, stands, rect }) => {
  if (element.type !== "line" || !stands || element.width <= STROKE.usual) return false;
  const { width, points } = element;
  const length = Math.hypot(widthOf(rect), heightOf(rect));
  const isSwollen = points.some(Boolean) ? width >= STROKE.arrow || 3 * width > length : width >= 0.8 * length;
  return isSwollen && `it is drawn ${width} px thick and ${Math.round(length)} px long: width is that of the stroke`;
});

export const offCanvas = each((item, items) => {
  const { element, rect, box, runs, isRectangle, stands } = item;
  const reachOf = (parts: Rect[]): number => (parts.length === 0 ? 0 : Math.round(excess(hullOf(parts), WHOLE)));
  const say = (reach: number): string | false => reach > 2 && `it reaches ${reach} px off the canvas`;
  const lost = say(reachOf(lettersOf(runs.filter(({ contrast, size }) => contrast >= 1.5 || size < 48))));
  const isOutside = distanceOf(rect, WHOLE) > 0;
  if (lost || isOutside) return lost || say(reachOf([rect]));
  if (element.type === "latex" || (element.type === "text" && !stands)) return false;
  if (!isProse(item)) return !(isMedia(item) && isBackdrop(item)) && say(reachOf([rect]));
  // Ornaments, bands and backdrops may bleed. A card may not, nor a path that outgrows its box by mistake.
  const isBand = widthOf(common(rect, WHOLE)) > 0.98 * WHOLE[2] || heightOf(common(rect, WHOLE)) > 0.98 * WHOLE[3];
  const isMistake = isUpright(item) && areaOf(rect) > 2 * areaOf(box) && element.type === "shape";
  const detail = stands && say(reachOf([rect]));
  if (!detail || isMistake) return detail;
  if (isBand || !isUpright(item)) return false;
  const isCard = item.ink.length > 0 || items.some(({ card }) => card === item);
  return isRectangle && (isCard ? detail : reachOf([rect]) > 10 && [detail, 0.4]);
});
