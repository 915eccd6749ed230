import { sum } from "../../../../core/lists.ts";
import { anyOverlap, areaOf, excess, hullOf, overlaps, shareIn } from "../geometry.ts";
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
  piledShare,
} from "../scene.ts";

/** Content that is drawn over other content. */

const isNote = (item: Item): boolean => isProse(item) || item.element.type === "latex";

/** A note may stand in a free part of a chart, or in an empty cell. */
function isInFreePart(note: Item, host: Item): boolean {
  if (!isNote(note) || anyOverlap(note.ink, host.ink)) return false;
  if (host.element.type === "chart") return sum(note.ink.map(areaOf)) < 0.04 * areaOf(host.rect);
  return host.emptyCells.some((cell) => excess(hullOf(note.ink), cell) < 4);
}

/** `over` is drawn after `under`. */
function collide(under: Item, over: Item): boolean {
  if (under.content.length === 0 || over.content.length === 0) return false;
  if (!overlaps(hullOf(under.content), hullOf(over.content)) || !anyOverlap(under.content, over.content)) return false;
  if (!isMedia(under)) return !isInFreePart(over, under) && !isInFreePart(under, over);
  // A caption or an inset may lie on a picture, but not across its edge.
  const isOnCard = over.card !== undefined || (isProse(over) && over.stands);
  if (isBackdrop(under) || isOnCard) return false;
  const isWithin = excess(hullOf(over.content), under.rect) < 6;
  return !isWithin || (!isNote(over) && areaOf(over.rect) > 0.3 * areaOf(under.rect));
}

/** Two solid cards of like size, of which neither lies in the other. */
function cardsClash(under: Item, over: Item): boolean {
  const [small, large] = [under.rect, over.rect].sort((a, b) => areaOf(a) - areaOf(b));
  return overlaps(small, large, 14) && excess(small, large) > 14 && areaOf(small) > 0.4 * areaOf(large);
}

function pairsOf(items: Item[], test: (under: Item, over: Item) => boolean): Item[][] {
  return items.flatMap((over, index) =>
    items.slice(0, index).flatMap((under) => (test(under, over) ? [[under, over]] : [])),
  );
}

export function collisions(items: Item[]): Fault[] {
  const hides = (over: Item, under: Item): boolean => coversOf(under).includes(items.indexOf(over));
  const contents = pairsOf(items, (under, over) => collide(under, over) && !hides(over, under));
  const cards = items.filter(
    (item) =>
      item.stands &&
      item.isRectangle &&
      item.isOpaque &&
      isUpright(item) &&
      (item.ink.length > 0 || items.some(({ card }) => card === item)),
  );
  const struck = items.flatMap((item) => {
    const crossing = new Set(
      item.runs.filter(isLegible).flatMap(({ crossedBy }) => crossedBy.map((index) => items[index])),
    );
    // An arrow may point into a chart, past its labels.
    return [...crossing]
      .filter(
        (other) =>
          item.element.type !== "chart" && !contents.some((pair) => pair.includes(item) && pair.includes(other)),
      )
      .map(
        (other): Fault =>
          other.element.type === "line"
            ? [[item, other], "a line runs through the text", 0.6]
            : [[other, item], "text lies on the chart's data"],
      );
  });
  return [
    ...contents.map((pair): Fault => [pair, "they are drawn over each other"]),
    ...pairsOf(cards, cardsClash).map((pair): Fault => [pair, "the cards overlap", 0.6]),
    ...struck,
    ...each(
      (item) => isProse(item) && isUpright(item) && piledShare(item) > 0.2 && "its lines are drawn over each other",
    )(items),
  ];
}

/** The indexes of the elements that hide too much of this one. */
function coversOf(item: Item): number[] {
  const { element, runs, hidden, hiddenBy } = item;
  const isBlock = element.type === "chart" || element.type === "table" || (isMedia(item) && !isBackdrop(item));
  // More than a letter, or most of a short label. A faint ornament may lie under anything.
  const lost = runs.filter(
    (run) => hasWords(run) && run.contrast >= 1.5 && (run.hidden >= 0.5 || run.hidden * run.text.length > 2.5),
  );
  return [
    ...new Set([
      ...lost.flatMap((run) => run.hiddenBy),
      ...(isBlock && hidden > (isMedia(item) ? 0.5 : 0.15) ? hiddenBy : []),
    ]),
  ];
}

export function occlusions(items: Item[]): Fault[] {
  return items.flatMap((item): Fault[] => {
    const covers = coversOf(item).map((index) => items[index]);
    // The middle of a ring is empty, and may hold a badge.
    const isBadge = (cover: Item): boolean =>
      item.element.type === "chart" &&
      item.element.chartType === "ring" &&
      shareIn(item.rect, cover.rect) < 0.15 &&
      !anyOverlap(item.ink, [cover.rect]);
    return covers.some((cover) => !isBadge(cover))
      ? [[[item, ...covers], "the first is hidden by what is drawn after it"]]
      : [];
  });
}
