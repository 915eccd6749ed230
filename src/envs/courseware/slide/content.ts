import { bestBy, mean, range } from "../../../core/lists.ts";
import type { Measurement } from "../../../core/reward.ts";
import type { Brief } from "../briefs/brief.ts";
import { coverageOf, folded, isFigure, measureLanguage, termsOf } from "../briefs/fidelity.ts";
import { type FactsBrief, needsTable, type SlideBrief } from "../briefs/slide-brief.ts";
import { numbersIn } from "../numbers.ts";
import { type Block, blocksOf, type Entry, findEntries, placeOf } from "./facts.ts";
import { centreOf, heightOf, hullOf, shareIn, WHOLE, widthOf } from "./geometry.ts";
import type { Run } from "./inside/measure.ts";
import { chartFault, chartGeometry } from "./rules/charts.ts";
import { type Item, isLegible, readableRuns, textOf } from "./scene.ts";

/** What a slide shows, against what its brief asks for. */

export type Content = Record<"coverage" | "form" | "restraint" | "language", Measurement>;

/** What the brief asks to be drawn, and how much of each is. */
type Exhibits = Record<string, number>;
interface Reading {
  terms: string[];
  count: number;
  lacking: string[];
  exhibits: Exhibits;
}

/** Further numbers are free up to the first count, and leave nothing at the second. */
const STRAYS = { allowed: 12, fatal: 30 };

const valuesIn = (text: string): number[] => numbersIn(text).map(({ value }) => value);

/** The figures that one series draws, each at its own setting. */
function chartedFigures(brief: Brief, items: Item[]): Brief["figures"] {
  const drawn = items.flatMap((item) => {
    const { element, content, rect } = item;
    if (element.type !== "chart" || content.length === 0 || shareIn(rect, WHOLE) < 0.9) return [];
    if (chartFault(element) || chartGeometry([item]).length > 0) return [];
    const { labels, series } = element.data;
    const isScatter = element.chartType === "scatter";
    const settings = isScatter
      ? series[0].map((x) => [x])
      : labels.map(valuesIn).map((all) => (all.length > 2 ? [] : all));
    return (isScatter ? [series[1]] : series).map((values) =>
      brief.figures.filter(({ at, value }) =>
        isFigure(brief, value, values[settings.findIndex((all) => all.includes(at))]),
      ),
    );
  });
  return bestBy([[], ...drawn], ({ length }) => length);
}

/** The share of the figures that stand in a row, or else in a column, with their setting. */
function tabledShare(brief: Brief, blocks: Block[]): number {
  const cells = blocks.flatMap(({ item, cell, text }) =>
    cell ? [{ item, cell, shown: valuesIn(text).slice(0, 2) }] : [],
  );
  const isListed = ({ at, value }: Brief["figures"][number], side: number): boolean =>
    cells
      .filter(({ shown }) => shown.includes(at))
      .some((a) =>
        cells.some(
          (b) =>
            a !== b &&
            a.item === b.item &&
            a.cell[side] === b.cell[side] &&
            b.shown.some((each) => isFigure(brief, value, each)),
        ),
      );
  return Math.max(...[0, 1].map((side) => mean(brief.figures.map((figure) => Number(isListed(figure, side))))));
}

/** Spacing, brackets and the way that a fraction or a product is written make no difference. */
const bareFormula = (latex: string): string =>
  latex
    .replace(/\}\s*\{/g, "/")
    .replace(/\\(?:[dt]?frac|left|right|cdot|times|displaystyle|mathrm|[,;! ])|[\s{}()$]/g, "");

function readLaw(brief: Brief & SlideBrief, items: Item[], blocks: Block[]): Reading {
  const charted = chartedFigures(brief, items);
  const hasFormula = blocks.some(
    ({ item: { element, runs, hasBadFormula }, text }) =>
      element.type === "latex" &&
      !hasBadFormula &&
      text.length >= textOf(runs).length / 2 &&
      bareFormula(element.latex.replace(/(?<!\\)%.*/g, "")).includes(bareFormula(brief.latex)) &&
      folded(text).length >= folded(brief.latex.replace(/\\[a-z]+/g, "")).length / 2,
  );
  return {
    terms: termsOf(brief),
    count: brief.figures.length,
    lacking: brief.figures
      .filter((figure) => !charted.includes(figure))
      .map(({ at, value }) => `${at} → ${value} in a chart`),
    exhibits: {
      "a chart": Number(charted.length > 0),
      "the formula": Number(hasFormula),
      ...(needsTable(brief) && { "a table of the figures": tabledShare(brief, blocks) }),
    },
  };
}

const isSeen = ({ stands, hidden, rect }: Item): boolean =>
  stands && hidden < 0.9 && centreOf(rect).every((at, side) => at > 0 && at < WHOLE[side + 2]);
const middleOf = ({ key, value }: Entry): number[] => centreOf(hullOf([placeOf(key), placeOf(value)]));

function isTimeline(entries: Entry[], items: Item[]): boolean {
  const places = entries.map(({ key }) => centreOf(placeOf(key)));
  const steps = places.slice(1).map(([x, y], index) => [x - places[index][0], y - places[index][1]]);
  // Across, down, or in rows.
  const isOrdered = [
    ([x]: number[]) => x > 0,
    ([, y]: number[]) => y > 0,
    ([x, y]: number[]) => (Math.abs(y) < 30 ? x > 0 : y > 0),
  ].some((follows) => steps.every(follows));
  const spread = hullOf(places.map(([x, y]) => [x, y, x, y]));
  const extentOf = widthOf(spread) >= heightOf(spread) ? widthOf : heightOf;
  const isBar = ({ element, rect }: Item): boolean =>
    element.type === "line" || (element.type === "shape" && Math.min(widthOf(rect), heightOf(rect)) <= 60);
  const lines = items.filter((item) => isSeen(item) && isBar(item));
  const isJoined = lines.filter(({ element }) => element.type === "line").length >= steps.length;
  return isOrdered && (isJoined || lines.some(({ rect }) => extentOf(rect) >= 0.6 * extentOf(spread)));
}

/** The share of the steps from one stage to the next that an arrow takes. An arrow serves the nearest that goes its way. */
function arrowedShare(entries: (Entry | undefined)[], items: Item[]): number {
  const links = entries.slice(1).flatMap((next, index) => {
    const last = entries[index];
    return last && next ? [[middleOf(last), middleOf(next)]] : [];
  });
  const served = items.flatMap((item) => {
    const { element, trail } = item;
    if (element.type !== "line" || !element.points.includes("arrow") || !isSeen(item) || trail.length < 2) return [];
    const ends = [trail[0], trail[trail.length - 1]];
    const [tail, head] = element.points[1] === "arrow" ? ends : ends.reverse();
    const angleOf = (from: number[], to: number[]): number => Math.atan2(to[1] - from[1], to[0] - from[0]);
    const ahead = links.filter(([from, to]) => Math.cos(angleOf(from, to) - angleOf(tail, head)) > 0.3);
    const distance = ([from, to]: number[][]): number =>
      Math.hypot(...[0, 1].map((side) => from[side] + to[side] - tail[side] - head[side]));
    return ahead.length > 0 ? [bestBy(ahead, (link) => -distance(link))] : [];
  });
  return new Set(served).size / (entries.length - 1);
}

function readFacts(brief: FactsBrief, items: Item[], blocks: Block[]): Reading {
  const entries = findEntries(
    brief,
    blocks.filter(({ item }) => item.element.type !== "chart"),
  );
  const found = entries.flatMap((entry) => entry ?? []);
  const isHeld = ({ value: { cell, item } }: Entry): boolean =>
    cell !== undefined || item.stands || item.card !== undefined;
  const exhibits: Record<FactsBrief["genre"], () => Exhibits> = {
    timeline: () => ({ "the events in order along a line": Number(found.length > 1 && isTimeline(found, items)) }),
    process: () => ({ "an arrow from each stage to the next": arrowedShare(entries, items) }),
    glossary: () => ({ "a table or cards": found.filter(isHeld).length / (found.length || 1) }),
  };
  const lacking = brief.facts.filter((_, index) => !entries[index]).map(({ key, value }) => `${key} → ${value}`);
  return { terms: [brief.title], count: entries.length, lacking, exhibits: exhibits[brief.genre]() };
}

/** Numerals, units and the letters of a formula are no wording. */
const isWording = ({ text }: Run): boolean => /\p{L}{4}|\p{sc=Han}{2}/u.test(text);

/** The title is the largest wording, and larger than the key sentence. */
function hasHeading({ title, idea }: SlideBrief, runs: Run[]): boolean {
  const largest = Math.max(...runs.filter(isWording).map(({ size }) => size));
  const heading = folded(textOf(runs.filter(({ size }) => size >= largest)));
  return heading.includes(folded(title)) && !heading.includes(folded(idea));
}

function formOf(exhibits: Exhibits, isHeaded: boolean): Measurement {
  const value = mean(Object.values(exhibits)) * (isHeaded ? 1 : 0.5);
  const lacking = [
    ...Object.keys(exhibits).filter((name) => exhibits[name] < 1),
    ...(isHeaded ? [] : ["the title as the largest wording"]),
  ];
  return value === 1 ? { value } : { value, cause: "wrong-form", reason: `it lacks ${lacking.join(", and ")}` };
}

/** A list of numbers would hold the right ones by chance. */
function restraintOf(brief: SlideBrief, items: Item[]): Measurement {
  const known = new Set([...valuesIn(JSON.stringify(brief, null, 1)), ...range(7)]);
  const shown = items.flatMap(({ element, runs }) =>
    element.type === "chart" ? element.data.series.flat() : element.type === "latex" ? [] : valuesIn(textOf(runs)),
  );
  const strays = new Set(shown.filter((value) => !known.has(value)));
  // One rounding of each figure that was worked out is the figure itself.
  if (brief.genre === "law")
    for (const { value } of brief.figures)
      strays.delete([...strays].find((each) => isFigure(brief, value, each)) ?? Number.NaN);
  const value = Math.min(1, Math.max(0, (STRAYS.fatal - strays.size) / (STRAYS.fatal - STRAYS.allowed)));
  return value === 1
    ? { value }
    : { value, cause: "padded", reason: `it shows ${strays.size} numbers that the brief does not call for` };
}

export function measureContent(brief: SlideBrief, items: Item[]): Content {
  const readable = items.map((item) => readableRuns(item, items));
  const blocks = items.flatMap((item, index) => blocksOf(item, readable[index]));
  const { terms, count, lacking, exhibits } =
    brief.genre === "law" ? readLaw(brief, items, blocks) : readFacts(brief, items, blocks);
  const worded = (index: number): boolean => items[index].element.type !== "latex";
  // Foreign words count even where they collide.
  const seen = items.flatMap(({ runs }, index) =>
    runs.filter((run) => isLegible(run) && (worded(index) || isWording(run))),
  );
  // Text that runs off the canvas may count against a slide, but cannot thin out the foreign words that are on it.
  const onCanvas = seen.filter(({ lines }) => lines.every((line) => shareIn(line, WHOLE) > 0));
  const languages = [seen, onCanvas].map((runs) => measureLanguage(brief, textOf(runs)));
  return {
    coverage: coverageOf([...terms, brief.idea], textOf(readable.flat()), count, lacking),
    form: formOf(exhibits, hasHeading(brief, readable.filter((_, index) => worded(index)).flat())),
    restraint: restraintOf(brief, items),
    language: bestBy(languages, ({ value }) => -value),
  };
}
