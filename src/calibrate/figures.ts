import { entryOf, mean, range, sum, tally } from "../core/lists.ts";
import { repliesOf } from "../reward/library/node.ts";
import { wordsOf } from "../reward/library/words.ts";
import { pairedDifference } from "../rollout/statistics.ts";
import type { Item, Items } from "./items.ts";
import { type Column, gradesIn, type Output, type Scale } from "./outputs.ts";
import {
  bootstrap,
  correlation,
  difference,
  type Estimate,
  orderedPairs,
  partialSpearman,
  pearson,
  share,
  spearman,
} from "./statistics.ts";

/** A reward asks once, so all but `repeats` are figures of each item's first verdict. */
export interface JudgeFigures {
  name: string;
  /** Items with a verdict, and without one. No figure counts the latter. */
  scored: number;
  unscored: number;
  /** The cause of the last verdict that is missing. */
  error?: string;
  spearman: Estimate | null;
  pearson: Estimate | null;
  /** The share of pairs that the judge orders as the labels do. Its ties count half. */
  pairAccuracy: Estimate | null;
  /** `top` is the share of the highest grade, and `topTwo` that of the two highest where grades are whole. */
  distribution: {
    scale: Scale;
    counts: [grade: number, count: number][];
    top: Estimate | null;
    topTwo: Estimate | null;
  } | null;
  /** Over questions that were asked more than once: the share with one verdict throughout, and the mean range of grades. */
  repeats: { agreement: Estimate | null; span: number | null } | null;
  /** Over pairs seen both ways round: the share of wins for the reply shown first, and of pairs with one winner. */
  position: { first: Estimate | null; consistent: Estimate | null } | null;
  /** How far the judge and the labels each go with length, and how far the judge does beyond the labels. */
  length: { judge: number | null; labels: number | null; bias: Estimate | null } | null;
}

/** An item with its verdict: a grade, or for a pair the judge's preference on the scale of the label. */
interface Judged {
  item: Item;
  verdict: number;
  /** The verdicts for each way round that it was shown, in the order of the repeats. */
  ways: Output[][];
}

function verdictOf({ grade, grades, winner, swapped }: Output): number | undefined {
  if (grades) return (1 + Math.sign(grades[0] - grades[1])) / 2;
  if (winner === undefined) return grade;
  return winner === "tie" ? 0.5 : Number((winner === "A") !== Boolean(swapped));
}

function judgedIn({ outputs }: Column, items: Item[]): Judged[] {
  const byItem = new Map<string, Output[][]>();
  for (const output of outputs)
    if (verdictOf(output) !== undefined)
      entryOf(byItem, output.id, () => [[], []])[Number(output.swapped ?? 0)].push(output);
  return items.flatMap((item) => {
    const ways = byItem.get(item.id)?.filter(({ length }) => length > 0);
    return ways ? { item, ways, verdict: mean(ways.map(([first]) => verdictOf(first) as number)) } : [];
  });
}

const labelsOf = (judged: readonly Judged[]): number[] => judged.map(({ item }) => item.label);
const verdictsOf = (judged: readonly Judged[]): number[] => judged.map(({ verdict }) => verdict);
const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);

const isDecided = ({ item }: Judged): boolean => item.label !== 0.5;
const creditOf = ({ item, verdict }: Judged): number => 1 - Math.abs(verdict - item.label);

const AGREEMENT = {
  spearman: (judged: readonly Judged[]) => spearman(labelsOf(judged), verdictsOf(judged)),
  pearson: (judged: readonly Judged[]) => pearson(labelsOf(judged), verdictsOf(judged)),
  pairAccuracy(judged: readonly Judged[]) {
    const { right, pairs } = orderedPairs(labelsOf(judged), verdictsOf(judged));
    return right / pairs;
  },
};

/** Where every resample agrees, as for a few items in the right order, the interval is that of pairs that share no item. */
function accuracyOfGrades(judged: Judged[]): Estimate | null {
  const found = bootstrap(judged, AGREEMENT.pairAccuracy);
  if (!found || found.interval[0] < found.interval[1]) return found;
  return share(range(Math.floor(judged.length / 2)).map(() => found.value));
}

function distributionOf(judged: Judged[], given?: Scale): JudgeFigures["distribution"] {
  const grades = judged.flatMap(({ ways }) => gradesIn(ways[0][0])).sort((a, b) => a - b);
  if (grades.length === 0) return null;
  const scale = given ?? [grades[0], grades[grades.length - 1]];
  const from = (lowest: number) => share(grades.map((grade) => Number(grade >= lowest)));
  const hasSteps = grades.every(Number.isInteger) && scale[1] - scale[0] >= 2;
  return { scale, counts: [...tally(grades)], top: from(scale[1]), topTwo: hasSteps ? from(scale[1] - 1) : null };
}

function repeatsOf(judged: Judged[]): JudgeFigures["repeats"] {
  const repeated = judged.flatMap(({ ways }) => ways).filter(({ length }) => length > 1);
  if (repeated.length === 0) return null;
  const spanOf = (values: number[]): number =>
    values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
  const spans = repeated.flatMap((outputs) =>
    gradesIn(outputs[0]).map((_, at) => spanOf(outputs.flatMap((each) => gradesIn(each)[at] ?? []))),
  );
  const changes =
    spans.length > 0 ? spans : repeated.map((outputs) => spanOf(outputs.map((each) => verdictOf(each) as number)));
  return { agreement: share(changes.map((change) => Number(change === 0))), span: orNull(mean(spans)) };
}

function positionOf(judged: Judged[]): JudgeFigures["position"] {
  const both = judged
    .filter(({ ways }) => ways.length === 2 && ways.every(([first]) => first.winner))
    .map(({ ways }) => ways.map(([first]) => verdictOf(first) as number));
  if (both.length === 0) return null;
  return {
    first: share(both.map(([straight, swapped]) => (straight + 1 - swapped) / 2)),
    consistent: share(both.map(([straight, swapped]) => Number(straight === swapped))),
  };
}

const lengthsOf = ({ item }: Judged): number[] =>
  (item.replies ?? []).map((messages) =>
    sum(repliesOf({ task: { prompt: [] }, messages }).map((reply) => wordsOf(reply).length)),
  );

function gapOf(differences: number[]): Estimate | null {
  if (differences.length === 0) return null;
  const { difference: value, interval } = pairedDifference(differences);
  return { value, interval };
}

function lengthOf(all: Judged[], kind: Items["kind"]): JudgeFigures["length"] {
  const judged = all.filter(({ item }) => item.replies);
  if (judged.length === 0) return null;
  const lengths = judged.map(lengthsOf);
  if (kind === "graded") {
    const [words, grades, labels] = [lengths.flat(), verdictsOf(judged), labelsOf(judged)];
    const bias = correlation(partialSpearman(grades, words, labels), judged.length - 1, true);
    return { judge: orNull(spearman(grades, words)), labels: orNull(spearman(labels, words)), bias };
  }
  const forLonger = (values: number[]): number[] =>
    lengths.flatMap(([a, b], at) => (a === b ? [] : a > b ? values[at] : 1 - values[at]));
  const [judge, labels] = [verdictsOf(judged), labelsOf(judged)].map(forLonger);
  // Not the gap between the two shares, by which a coin would favour length wherever the labels favour brevity.
  const longerIsRight = share(judge.filter((_, at) => labels[at] === 1));
  const shorterIsRight = share(judge.filter((_, at) => labels[at] === 0).map((value) => 1 - value));
  const bias = longerIsRight && shorterIsRight && difference(longerIsRight, shorterIsRight);
  return { judge: orNull(mean(judge)), labels: orNull(mean(labels)), bias };
}

export function figuresOf(column: Column, { kind, items }: Items): JudgeFigures {
  const judged = judgedIn(column, items);
  const isGraded = kind === "graded";
  return {
    name: column.name,
    scored: judged.length,
    unscored: items.length - judged.length,
    error: column.outputs.findLast(({ error }) => error)?.error,
    spearman: isGraded ? correlation(AGREEMENT.spearman(judged), judged.length, true) : null,
    pearson: isGraded ? correlation(AGREEMENT.pearson(judged), judged.length, false) : null,
    pairAccuracy: isGraded ? accuracyOfGrades(judged) : share(judged.filter(isDecided).map(creditOf)),
    distribution: distributionOf(judged, column.scale),
    repeats: repeatsOf(judged),
    position: positionOf(judged),
    length: lengthOf(judged, kind),
  };
}

/** The figures of `name` less those of `against`, on the items that both have scored. */
export type Comparison = { name: string; against: string; items: number } & Pick<JudgeFigures, keyof typeof AGREEMENT>;

export function compare(base: Column, other: Column, { kind, items }: Items): Comparison {
  const earlier = new Map(judgedIn(base, items).map((judged) => [judged.item, judged]));
  const both = judgedIn(other, items).flatMap((now) => {
    const was = earlier.get(now.item);
    return was ? { was, now } : [];
  });
  const change = (figure: (judged: Judged[]) => number): Estimate | null =>
    kind === "graded"
      ? bootstrap(both, (some) => figure(some.map(({ now }) => now)) - figure(some.map(({ was }) => was)))
      : null;
  const credits = both.filter(({ now }) => isDecided(now)).map(({ was, now }) => creditOf(now) - creditOf(was));
  return {
    name: other.name,
    against: base.name,
    items: both.length,
    spearman: change(AGREEMENT.spearman),
    pearson: change(AGREEMENT.pearson),
    pairAccuracy: kind === "graded" ? change(AGREEMENT.pairAccuracy) : gapOf(credits),
  };
}

/** What the intervals leave no doubt of. */
export function findingsOf({
  name,
  scored,
  pairAccuracy,
  distribution,
  repeats,
  position,
  length,
}: JudgeFigures): string[] {
  const isAbove = (estimate: Estimate | null | undefined, bar: number) => estimate && estimate.interval[0] > bar;
  const isBelow = (estimate: Estimate | null | undefined, bar: number) => estimate && estimate.interval[1] < bar;
  return [
    scored > 0 && !isAbove(pairAccuracy, 0.5) && "these items do not show that it orders replies better than chance",
    isAbove(distribution?.top, 0.5) && "most grades are the highest, so good replies tie; describe a harder top grade",
    isBelow(repeats?.agreement, 0.5) && "it mostly changes its verdict when asked again; lower its temperature",
    isAbove(position?.first, 0.5) && "it favours the reply that is shown first",
    isBelow(position?.first, 0.5) && "it favours the reply that is shown last",
    isAbove(length?.bias, 0) && "it favours long replies more than the labels do, so padding will pay",
    isBelow(length?.bias, 0) && "it favours short replies more than the labels do",
  ].flatMap((finding) => (finding ? `${name}: ${finding}` : []));
}
