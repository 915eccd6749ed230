import { entryOf } from "../../../../core/lists.ts";
import { numbersIn } from "../../numbers.ts";
import { gapsOf, heightOf, hullOf, widthOf } from "../geometry.ts";
import { each, type Fault, type Item, isUpright, piledShare, textOf } from "../scene.ts";
import type { SlideElement } from "../schema.ts";

/** A chart draws its data only if the data is whole. */
export function chartFault(element: SlideElement): string | false {
  if (element.type !== "chart") return false;
  const { chartType, data } = element;
  const { labels, legends, series } = data;
  const isRound = chartType === "pie" || chartType === "ring";
  if (series.flat().length === 0 || labels.length === 0) return "it has no data";
  if (series.flat().every((value) => value === 0)) return "every value is 0";
  if (chartType === "scatter")
    return series[1]?.length !== series[0].length && "a scatter needs a series of x, and as many of y";
  if (series.some(({ length }) => length !== labels.length)) return "a series has not one value for each label";
  if (isRound && series[0].some((value) => value < 0)) return "a slice is negative";
  if (isRound && series.length > 1) return "only its first series is drawn";
  // The legend of a single series is not drawn.
  if (!isRound && legends.length !== series.length && Math.max(legends.length, series.length) > 1)
    return "it has not one legend for each series";
  return (
    labels.length < (chartType === "radar" ? 3 : 2) &&
    series.length < (chartType === "radar" ? 99 : 2) &&
    "it has too few values to compare"
  );
}

export const chartData = each(({ element }) => chartFault(element));

/** Months and years can be told from their neighbours, but a name that is left out is lost. */
const FEWEST_IN_A_SEQUENCE = 12;
const isName = (label: string): boolean => /\p{L}/u.test(label) && !/\d/.test(label);

/** ECharts leaves out the labels that would touch. */
function namesLeftOut({ runs }: Item, labels: string[]): string[] {
  const shown = new Set(runs.map(({ text }) => text.trim()));
  const isShown = (label: string): boolean => shown.has(label.trim().split("\n")[0].replace(/\s+/g, " ").trim());
  return labels.length < FEWEST_IN_A_SEQUENCE ? labels.filter((label) => isName(label) && !isShown(label)) : [];
}

export const chartGeometry = each((item) => {
  const { element } = item;
  if (element.type !== "chart") return false;
  const { width, height, chartType, data, options } = element;
  // ECharts keeps 145 px of the height of a chart with axes for its margins.
  const hasAxes = !/pie|ring|radar/.test(chartType);
  if (width < 180 || height < (hasAxes ? 170 : 140)) return `${width} x ${height} px is too small to read`;
  if (width / height > 6 || height / width > 2.5) return `${width} x ${height} px is too narrow`;
  const bars = data.labels.length * (options.stack ? 1 : data.series.length);
  const hasBars = /bar|column/.test(chartType);
  if (hasBars && (chartType === "column" ? height - 145 : 0.75 * width) / bars < 8)
    return "its bars are too many for its size";
  const lost = hasBars && item.runs.length > 0 ? namesLeftOut(item, data.labels).length : 0;
  if (lost >= data.labels.length / 3 && lost > 0)
    return `there is no room for ${lost} of its ${data.labels.length} labels`;
  if (/pie|ring/.test(chartType) && item.runs.filter(({ isOnOwnData }) => isOnOwnData).length > 1)
    return "its legend lies on its slices";
  return piledShare(item) > 0.4 && "its labels are drawn over each other";
});

const BLOCKS = /[▀-▐░-▓■□▪▬▮▰▱◼◻⬛⬜🟥-🟫]{2,}/gu;
const SIGNS = /([#|=*+@o●◆━])\1{2,}/g;

/** Rows of blocks or signs that differ, or one row that rises and falls. A rule or a row of stars is neither. */
function barsInText(items: Item[]): Fault[] {
  const barsOf = (item: Item): string[] =>
    textOf(item.runs)
      .split("\n")
      .flatMap((line) => [
        ...(line.match(BLOCKS) ?? []),
        ...(/[\p{L}\p{N}]/u.test(line.replace(SIGNS, ""))
          ? line.match(SIGNS)?.length === 1
            ? (line.match(SIGNS) ?? [])
            : []
          : []),
      ]);
  const holders = items.filter((item) => item.element.type !== "chart" && barsOf(item).length > 0);
  const bars = [...new Set(holders.flatMap(barsOf))];
  const isSparkline = bars.some((bar) => new Set(bar.match(/[▁-█]/g)).size >= 3);
  const isChart = bars.some(
    (bar) => [...bar].length >= 4 && bars.some((other) => other !== bar && other[0] === bar[0]),
  );
  const isColoured = bars.filter((bar) => bar.search(BLOCKS) === 0).length >= 3;
  return isChart || isSparkline || isColoured ? [[holders, "bars are made of characters"]] : [];
}

/** Three or more rectangles on one base, of one thickness and different lengths, with a number at the end of each. */
function barsOfShapes(items: Item[]): Fault[] {
  const figures = items.flatMap((item) => {
    const text = textOf(item.runs).trim();
    const numbers = item.ink.length > 0 && text.length <= 12 ? numbersIn(text) : [];
    return numbers.length === 1 ? [{ value: numbers[0].value, rect: hullOf(item.ink) }] : [];
  });
  const rows = new Map<string, { item: Item; length: number; value: number }[]>();
  for (const item of items.filter(
    (each) => each.element.type === "shape" && each.isRectangle && each.stands && isUpright(each),
  )) {
    const [left, top, right, bottom] = item.rect;
    const [width, height] = [widthOf(item.rect), heightOf(item.rect)];
    for (const [key, length, end, along] of [
      [`across ${Math.round(left)} ${Math.round(height)}`, width, [right, top, right, bottom], 0],
      [`up ${Math.round(bottom)} ${Math.round(width)}`, height, [left, top, right, top], 1],
    ] as const) {
      const figure = figures.find(({ rect }) =>
        gapsOf(rect, [...end]).every((gap, side) => gap < (side === along ? 35 : 0)),
      );
      if (figure) entryOf(rows, key, () => []).push({ item, length, value: figure.value });
    }
  }
  return [...rows.values()]
    .filter((bars) => new Set(bars.map(({ length }) => Math.round(length))).size >= 3)
    .map((bars): Fault => {
      const scales = bars.map(({ length, value }) => value / length);
      const isTrue = Math.max(...scales) <= 1.25 * Math.min(...scales);
      const involved = bars.map(({ item }) => item);
      return isTrue
        ? [involved, "bars are made of shapes", 1 / 3]
        : [involved, "bars are made of shapes, and are not to the scale of their numbers"];
    });
}

const NAMES_A_CHART = /\b(?:chart|graph|plot)\b|图表|[柱条][状形]图|折线图|饼图/i;
const STANDS_IN = /^[[【].*[\]】]$|placeholder|goes here|^insert |占位|此处/is;

/** A large box that says only that a chart belongs there. */
function placeholders(items: Item[]): Fault[] {
  if (items.some(({ element }) => element.type === "chart")) return [];
  return each(({ runs, card, rect, stands }) => {
    const words = textOf(runs).trim();
    const frame = stands ? rect : card?.rect;
    const isLarge = frame !== undefined && Math.min(widthOf(frame), heightOf(frame)) >= 140;
    return (
      isLarge &&
      words.length <= 80 &&
      NAMES_A_CHART.test(words) &&
      STANDS_IN.test(words) &&
      "words stand in for a chart"
    );
  })(items);
}

export const fakeCharts = (items: Item[]): Fault[] =>
  [barsInText, barsOfShapes, placeholders].flatMap((find) => find(items));
