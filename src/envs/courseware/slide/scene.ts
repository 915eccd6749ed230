import { bestBy } from "../../../core/lists.ts";
import {
  anyOverlap,
  areaOf,
  centreOf,
  common,
  excess,
  grown,
  heightOf,
  hullOf,
  overlaps,
  type Rect,
  shareIn,
  WHOLE,
  widthOf,
} from "./geometry.ts";
import type { Drawn, Run } from "./inside/measure.ts";
import type { SlideElement } from "./schema.ts";

/** An element, with what it drew. */
export interface Item extends Drawn {
  element: SlideElement;
  /** As it is declared. */
  box: Rect;
  /** Where its letters can be seen. */
  ink: Rect[];
  /** Where it shows content. A plain shape, and whatever cannot be seen, shows none. */
  content: Rect[];
  /** The shape that its text lies on. */
  card?: Item;
}

/** The elements at fault, what is wrong, and how badly, where 1 is the usual. */
export type Fault = [items: Item[], detail: string, severity?: number];
export type Rule = (items: Item[]) => Fault[];

/** A rule about single elements. */
export const each =
  (test: (item: Item, all: Item[]) => string | [string, number] | false | undefined): Rule =>
  (items) =>
    items.flatMap((item): Fault[] => {
      const found = test(item, items);
      return !found ? [] : typeof found === "string" ? [[[item], found]] : [[[item], ...found]];
    });

/** Below these, text is as good as absent. */
const LEGIBLE = { size: 9.5, contrast: 1.7 };

export const isLegible = ({ size, contrast, hidden, isScript }: Run): boolean =>
  size >= LEGIBLE.size * (isScript ? 0.75 : 1) && contrast >= LEGIBLE.contrast && hidden < 0.5;

/** A line's box is taller than its letters. */
export const lettersOf = (runs: Run[]): Rect[] =>
  runs.flatMap(({ lines }) => lines.map((line) => grown(line, 0, -0.15 * Math.min(heightOf(line), 2 * widthOf(line)))));

export const textOf = (runs: Run[]): string => runs.map(({ text }) => text).join("");
export const hasWords = ({ text }: Run): boolean => /[\p{L}\p{N}]/u.test(text);
export const isMedia = ({ element }: Item): boolean => element.type === "image" || element.type === "video";
export const isProse = ({ element }: Item): boolean => element.type === "text" || element.type === "shape";
export const isUpright = ({ element }: Item): boolean => element.type === "line" || element.rotate % 180 === 0;
export const isBackdrop = ({ rect }: Item): boolean => shareIn(WHOLE, rect) > 0.8;

function contentOf({ element, rect, stands, hidden }: Drawn & { element: SlideElement }, ink: Rect[]): Rect[] {
  if (element.type === "text" || element.type === "shape" || element.type === "latex") return ink;
  const isBlank = element.type === "chart" && element.data.series.flat().every((value) => value === 0);
  const isSeen = element.type === "table" ? ink.length > 0 : stands && !isBlank && element.type !== "line";
  return isSeen && hidden <= 0.5 && areaOf(common(rect, WHOLE)) > 0 ? [rect] : [];
}

/** The smallest shape under the first line that is meant to hold the text, as a badge or an underline is not. */
function cardOf(item: Item, earlier: Item[]): Item | undefined {
  const { element, box, ink } = item;
  if (ink.length === 0 || (element.type !== "text" && element.type !== "latex")) return undefined;
  const [x, y] = centreOf(ink[0]);
  const holdsIt = ({ rect }: Item): boolean =>
    excess([x, y, x, y], rect) < 0 &&
    (shareIn(box, rect) >= 0.6 ||
      (widthOf(common(box, rect)) >= 0.8 * widthOf(box) && heightOf(rect) >= 4 * heightOf(ink[0])));
  const cards = earlier.filter(
    (other) =>
      isProse(other) &&
      (other.stands || (other.element.type === "shape" && other.element.shadow)) &&
      !isBackdrop(other) &&
      holdsIt(other),
  );
  return cards.length > 0 ? bestBy(cards, ({ rect }) => -areaOf(rect)) : undefined;
}

export function sceneOf(elements: SlideElement[], drawings: Drawn[]): Item[] {
  const items: Item[] = [];
  for (const [index, element] of elements.entries()) {
    const { left, top, width } = element;
    const drawn = { ...drawings[index], element };
    const ink = lettersOf(drawn.runs.filter(isLegible)).filter((line) => areaOf(common(line, WHOLE)) > 0);
    const box: Rect = element.type === "line" ? drawn.rect : [left, top, left + width, top + element.height];
    const item: Item = { ...drawn, box, ink, content: contentOf(drawn, ink) };
    items.push({ ...item, card: cardOf(item, items) });
  }
  return items;
}

const MOST_LINES_COMPARED = 400;

/** The share of an element's lines that lie on others of its own. */
export function piledShare({ ink }: Item): number {
  const lines = ink.slice(0, MOST_LINES_COMPARED);
  const isPiled = (a: Rect, at: number): boolean =>
    lines.some((b, other) => other !== at && overlaps(a, b) && shareIn(a, b) > 0.3);
  return lines.filter(isPiled).length / (lines.length || 1);
}

/** The runs that can be read: not tiny, faint, reversed, hidden, off the canvas or under other text. */
export function readableRuns(item: Item, items: Item[]): Run[] {
  if (item.element.type !== "chart" && item.element.type !== "latex" && isUpright(item) && piledShare(item) > 0.5)
    return [];
  const hull = hullOf(item.ink);
  const others = items.flatMap((other) => (other === item ? [] : other.ink.filter((line) => overlaps(line, hull))));
  return item.runs.filter(
    (run) =>
      isLegible(run) &&
      !run.isReversed &&
      run.hidden < 0.25 &&
      run.lines.every((line) => excess(line, WHOLE) < 8) &&
      !anyOverlap(lettersOf([run]), others),
  );
}
