import { range, sum } from "../../../core/lists.ts";
import type { Rect } from "./inside.ts";
import {
  areaOf,
  chartFault,
  common,
  contentOf,
  excess,
  type Item,
  inkOf,
  isVisible,
  overlaps,
  WHOLE,
} from "./scene.ts";

export interface Finding {
  rule: string;
  /** Their ids. */
  elements: string[];
  detail: string;
  /** Points off the score of 5. */
  penalty: number;
}

type Fault = [items: Item[], detail: string, severity?: number];

const SMALLEST_FONT = 11;
const LEAST_CONTRAST = 2.5;
/** Rounding, and fonts that differ a little from machine to machine. */
const SLACK = 6;
const CELL = 25;

const each =
  (test: (item: Item, all: Item[]) => string | false | undefined) =>
  (items: Item[]): Fault[] =>
    items.flatMap((item): Fault[] => {
      const detail = test(item, items);
      return detail ? [[[item], detail]] : [];
    });

const textOf = ({ runs }: Item): string => runs.map(({ text }) => text).join("");
const boxOf = ({ element }: Item): Rect => [
  element.left,
  element.top,
  element.left + element.width,
  element.top + ("height" in element ? element.height : 0),
];
const isMedia = ({ element }: Item): boolean => element.type === "image" || element.type === "video";

/** Content with the space that belongs to it, as a share of the canvas; and the share that it spans. */
function usage(items: Item[]): { filled: number; spanned: number } {
  const rects = items
    .flatMap(contentOf)
    .map((rect) => common(rect, WHOLE))
    .filter((rect) => areaOf(rect) > 0);
  const [columns, rows] = [WHOLE[2] / CELL, Math.floor(WHOLE[3] / CELL)];
  const isUsed = (cell: number): boolean => {
    const [x, y] = [((cell % columns) + 0.5) * CELL, (Math.floor(cell / columns) + 0.5) * CELL];
    return rects.some(
      ([left, top, right, bottom]) => x > left - CELL && x < right + CELL && y > top - CELL && y < bottom + CELL,
    );
  };
  const hull = rects.reduce(
    (a, b): Rect => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])],
    rects[0] ?? [0, 0, 0, 0],
  );
  return {
    filled: range(columns * rows).filter(isUsed).length / (columns * rows),
    spanned: areaOf(hull) / areaOf(WHOLE),
  };
}

function canvasUse(items: Item[]): Fault[] {
  const { filled, spanned } = usage(items);
  // A picture that is only named cannot carry a slide.
  const hasWords = items.some((item) => !isMedia(item) && contentOf(item).length > 0);
  const shortfall = hasWords ? Math.max(1 - filled / 0.2, 0.6 * (1 - spanned / 0.3)) : 1;
  const detail = hasWords
    ? `content fills ${Math.round(100 * filled)}% of the canvas, and spans ${Math.round(100 * spanned)}%`
    : "nothing can be read";
  return shortfall > 0 ? [[[], detail, shortfall]] : [];
}

function collisions(items: Item[]): Fault[] {
  const contents = items.map(contentOf);
  const collide = (a: number, b: number): boolean => {
    // A caption may lie on a picture, and a note on a free part of a chart.
    const isNote = items[b].element.type === "text" || items[b].element.type === "shape";
    if (isMedia(items[a]) && (!isMedia(items[b]) || areaOf(items[a].rect) > 0.8 * areaOf(WHOLE))) return false;
    const isSmall = sum(contents[b].map(areaOf)) < 0.03 * areaOf(items[a].rect);
    const first = items[a].element.type === "chart" && isNote && isSmall ? inkOf(items[a].runs) : contents[a];
    return first.some((one) => contents[b].some((other) => overlaps(one, other)));
  };
  const pairs = items.flatMap((_, b) =>
    range(b)
      .filter((a) => collide(a, b))
      .map((a): Fault => [[items[a], items[b]], "they are drawn over each other"]),
  );
  const struck = items.flatMap((item) =>
    [...new Set(item.runs.flatMap(({ crossedBy }) => crossedBy))].map(
      (line): Fault => [[item, items[line]], "a line runs through the text", 0.6],
    ),
  );
  const squeezed = each((item) => {
    const lines = item.element.type === "text" || item.element.type === "shape" ? inkOf(item.runs).slice(0, 300) : [];
    const isPiled = lines.some((a, index) =>
      lines.slice(0, index).some((b) => areaOf(common(a, b)) > 0.3 * Math.max(areaOf(a), areaOf(b))),
    );
    return isPiled && "its lines are drawn over each other";
  });
  return [...pairs, ...struck, ...squeezed(items)];
}

function textOverflow(item: Item, items: Item[]): string | undefined {
  const { element, runs } = item;
  if (element.type !== "text" && element.type !== "shape") return undefined;
  const past = (rect: Rect, some = runs): number =>
    Math.round(Math.max(0, ...inkOf(some).map((line) => excess(line, rect))));
  if (element.rotate === 0 && past(boxOf(item)) > SLACK)
    return `its text reaches ${past(boxOf(item))} px out of its box`;
  const card = items[runs[0]?.card ?? -1];
  const isOnCard = card && excess(boxOf(item), card.rect) < 20;
  return isOnCard && past(card.rect) > SLACK
    ? `its text reaches ${past(card.rect)} px out of the card under it`
    : undefined;
}

function occlusions(items: Item[]): Fault[] {
  return items.flatMap((item): Fault[] => {
    const isBlock = /chart|table|image|video/.test(item.element.type) && areaOf(item.rect) < 0.8 * areaOf(WHOLE);
    const parts = [
      ...item.runs.filter(({ hidden }) => hidden > 0.15),
      ...(isBlock && item.hidden > (isMedia(item) ? 0.5 : 0.15) ? [item] : []),
    ];
    const covers = [...new Set(parts.flatMap(({ hiddenBy }) => hiddenBy))].map((index) => items[index]);
    return covers.length > 0 ? [[[item, ...covers], "the first is hidden by what is drawn after it"]] : [];
  });
}

function offCanvas(item: Item): string | false {
  const isDecoration = item.element.type === "shape" && areaOf(common(item.rect, WHOLE)) > 0;
  const parts = item.element.type === "text" || isDecoration ? inkOf(item.runs) : [item.rect];
  const reach = Math.round(Math.max(0, ...parts.map((part) => excess(part, WHOLE))));
  return reach > 2 && `it reaches ${reach} px off the canvas`;
}

function chartGeometry({ element }: Item): string | false {
  if (element.type !== "chart") return false;
  const { width, height, chartType, data } = element;
  if (width < 180 || height < 120) return `${width} x ${height} px is too small to read`;
  if (width / height > 6 || height / width > 3) return `${width} x ${height} px is too narrow`;
  const room = (chartType === "column" ? height : width) / (data.labels.length * data.series.length);
  return /bar|column/.test(chartType) && room < 8 && "its bars are too many for its size";
}

const DRAWN_IN_TEXT = /[█▉▊▋▌▍▎▏▇▆▅▄▃▂▁▓▒░■▮▬#|=]{4,}|[🟥🟦🟩🟨🟧🟪⬛]{3,}/gu;
const LATEX =
  /\\(?:frac|sqrt|sum|int|times|cdot|pi|alpha|beta|gamma|theta|lambda|mu|sigma|omega|[Dd]elta|approx|leq?|geq?|left|text|vec|infty)(?![a-z])|\$\$|\\[([]|[\^_]\{|\$[A-Za-z][^$\s]{0,20}[=^_][^$]{0,30}\$|\frac|\times/;

/** Each rule's faults, what one costs, and the most that the rule can cost. */
const RULES: Record<string, [find: (items: Item[]) => Fault[], each: number, most: number]> = {
  "canvas-use": [canvasUse, 5, 5],
  collision: [collisions, 1.25, 4],
  "text-overflow": [each(textOverflow), 0.75, 2.5],
  "table-overflow": [
    each(
      ({ element, rect }) =>
        element.type === "table" &&
        element.rotate === 0 &&
        rect[3] - rect[1] > element.height + 2 * SLACK &&
        `it is drawn ${Math.round(rect[3] - rect[1])} px high, in a box of ${element.height}`,
    ),
    1,
    2,
  ],
  occlusion: [occlusions, 1.5, 4],
  "off-canvas": [each(offCanvas), 1.25, 3],
  "chart-data": [each(({ element }) => chartFault(element)), 1.5, 3],
  "chart-geometry": [each(chartGeometry), 1, 2],
  "fake-chart": [
    (items) => {
      const bars = items.filter((item) => textOf(item).match(DRAWN_IN_TEXT));
      const lengths = new Set(bars.flatMap((item) => textOf(item).match(DRAWN_IN_TEXT) ?? []));
      return lengths.size > 1 ? [[bars, "bars are made of characters"]] : [];
    },
    1.5,
    1.5,
  ],
  "raw-latex": [
    each((item) =>
      item.element.type === "latex"
        ? item.hasBadFormula && "KaTeX cannot read it"
        : LATEX.test(textOf(item)) && "LaTeX in text is shown as it is typed",
    ),
    1,
    2,
  ],
  "small-text": [
    each(
      ({ runs }) =>
        runs.some(({ size, text }) => size < SMALLEST_FONT && text.trim().length > 2) &&
        `text is drawn under ${SMALLEST_FONT} px`,
    ),
    0.75,
    2.5,
  ],
  "low-contrast": [
    each(
      ({ runs }) =>
        runs.some(({ contrast }) => contrast < LEAST_CONTRAST) && `text has a contrast under ${LEAST_CONTRAST} to 1`,
    ),
    1,
    3,
  ],
  "blank-element": [
    each((item) => {
      const isSeen = item.element.type === "chart" ? item.stands : item.stands || item.runs.length > 0;
      // A white card on white is harmless, and one with a shadow is seen.
      return !isSeen && item.element.type !== "shape" && "it draws nothing that can be seen";
    }),
    0.25,
    1,
  ],
};

export function applyRules(items: Item[]): { ruleScore: number; findings: Finding[] } {
  const findings = Object.entries(RULES).flatMap(([rule, [find, cost, most]]) => {
    let left = most;
    return find(items)
      .slice(0, 50)
      .map(([involved, detail, severity = 1]): Finding => {
        const penalty = Math.min(left, Math.round(100 * cost * severity) / 100);
        left -= penalty;
        return { rule, elements: involved.map(({ element }) => element.id), detail, penalty };
      });
  });
  return {
    ruleScore: Math.max(0, Math.round(100 * (5 - sum(findings.map(({ penalty }) => penalty)))) / 100),
    findings,
  };
}

/** The text that can be read: not tiny, faint, hidden, off the canvas or under other text. */
export function readableText(items: Item[]): string {
  const inks = items.map(({ runs }) => inkOf(runs.filter(isVisible)));
  const isClear = (index: number, lines: Rect[]): boolean =>
    !lines.some((line) => inks.some((other, at) => at !== index && other.some((rect) => overlaps(line, rect))));
  const shown = items.map(({ runs }, index) =>
    runs.map((run) => (isVisible(run) && isClear(index, inkOf([run])) ? run.text : "\n")),
  );
  return shown.map((texts) => texts.join("")).join("\n");
}
