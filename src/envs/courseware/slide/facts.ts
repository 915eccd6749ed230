import { bestBy, groupedBy } from "../../../core/lists.ts";
import { folded } from "../briefs/fidelity.ts";
import type { FactsBrief } from "../briefs/slide-brief.ts";
import { centreOf, gapsOf, hullOf, type Rect } from "./geometry.ts";
import type { Run } from "./inside/measure.ts";
import { type Item, lettersOf, textOf } from "./scene.ts";

/** Finds the entries of a brief on a slide, whatever its layout. */

/** What can be read of one element, or of one cell of a table. */
export interface Block {
  item: Item;
  text: string;
  rect: Rect;
  cell?: [number, number];
}

export function blocksOf(item: Item, runs: Run[]): Block[] {
  const cells = groupedBy(runs, ({ cell }) => `${cell}`);
  return [...cells.values()].map((own) => ({
    item,
    text: textOf(own),
    rect: hullOf(lettersOf(own)),
    cell: own[0].cell,
  }));
}

/** The blocks that show the two parts of an entry. They may be one. */
export interface Entry {
  key: Block;
  value: Block;
}

/** A label may number its key, as in "Stage 2: ...". */
const LABEL_SLACK = 20;

export const placeOf = ({ item, rect, cell }: Block): Rect => (cell ? rect : item.box);

/** A reader pairs by nearness, by rows or by columns, and may expect the key first. */
const READINGS = [
  [1, 1],
  [1, 30],
  [30, 1],
].flatMap(([across, down]) =>
  [false, true].flatMap((isKeyFirst) =>
    [placeOf, ({ rect }: Block) => rect].map((rectOf) => (key: Block, value: Block): number => {
      const [a, b] = [rectOf(key), rectOf(value)];
      if (isKeyFirst && (a[0] >= b[2] || a[1] >= b[3])) return Number.POSITIVE_INFINITY;
      const [x, y] = gapsOf(a, b).map(
        (gap, side) => Math.max(0, gap) + 0.01 * Math.abs(centreOf(a)[side] - centreOf(b)[side]),
      );
      return across * x + down * y;
    }),
  ),
);

/** For each fact, where it is shown with its two parts together and apart from the others. One reading serves them all. */
export function findEntries({ facts, title }: FactsBrief, blocks: Block[]): (Entry | undefined)[] {
  const keys = facts.map(({ key }) => folded(key).replace(/(?<=\d)年$/, ""));
  const values = facts.map(({ value }) => folded(value));
  const read = blocks.map((block) => {
    const text = folded(block.text);
    const held = values.filter((value) => text.includes(value));
    const rest = held.reduce((left, value) => left.replace(value, " "), text);
    return { block, held, rest, named: keys.filter((key) => rest.includes(key)) };
  });
  const labels = read.filter(
    ({ held, rest, named }) =>
      held.length === 0 && named.length === 1 && rest.length <= named[0].length + LABEL_SLACK && rest !== folded(title),
  );
  const under = (cost: (key: Block, value: Block) => number) =>
    facts.map((_, index): Entry | undefined => {
      for (const { block, named } of read.filter(({ held }) => held.length === 1 && held[0] === values[index])) {
        if (named.includes(keys[index])) return { key: block, value: block };
        const nearest = labels.length > 0 ? bestBy(labels, (label) => -cost(label.block, block)) : undefined;
        if (nearest?.named[0] === keys[index] && Number.isFinite(cost(nearest.block, block)))
          return { key: nearest.block, value: block };
      }
      return undefined;
    });
  return bestBy(READINGS.map(under), (entries) => entries.filter(Boolean).length);
}
