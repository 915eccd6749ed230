/** The strongest players we know that never probe. They know the sampler and the rules of admission. */

import { bestBy, entryOf, mean, range, sum } from "../../core/lists.ts";
import { Rng } from "../../core/rng.ts";
import { isGapWide } from "./admission.ts";
import { type Family, keyOf, type Params, type Row } from "./family.ts";
import { believed } from "./instance.ts";
import { playOut, solve } from "./plan.ts";
import { byDefault, type Planner } from "./players.ts";
import { grade } from "./score.ts";

const SAMPLES = 200;
const POOL = 1000;
const WORLDS = 60;
const PLANS = 20;

const pools = new Map<string, number[]>();

function anchorOf({ anchors }: Family, row: Row, column: string): number {
  return anchors?.[column] ? Number(row[anchors[column]]) : 1;
}

/** What the sampler draws for a hidden column, in units of its anchor. */
const poolOf = (family: Family, level: number, column: string): number[] =>
  entryOf(pools, `${keyOf(family)} ${level} ${column}`, () => {
    const rng = new Rng("pool");
    const rows = range(SAMPLES).flatMap(() => family.sample(rng, level).items);
    const drawn = rows.flatMap((row) => [row[column]].flat().map((value) => value / anchorOf(family, row, column)));
    return rng.shuffle(drawn).slice(0, POOL);
  });

/** A true figure for each world, given the posted one. Where the sampler could not have led to it, it stands. */
function posterior(pool: number[], anchor: number, posted: number, rng: Rng): number[] {
  const values = pool.map((value) => Math.round(value * anchor));
  let total = 0;
  const below = values.map((value) => {
    total += Math.max(0, Math.min(1.5, (posted + 0.5) / value) - Math.max(0.5, (posted - 0.5) / value)) || 0;
    return total;
  });
  return range(WORLDS).map(() => {
    const point = total * rng.float();
    return values[below.findIndex((weight) => weight > point)] ?? posted;
  });
}

/** Instances that could lie behind what is shown, and their mean. */
function imagine(family: Family, shown: Params, level: number): { worlds: Params[]; middle: Params } {
  const rng = new Rng("worlds");
  const draws = shown.items.map((row) =>
    family.hidden.map((column) =>
      [row[column]]
        .flat()
        .map((posted) => posterior(poolOf(family, level, column), anchorOf(family, row, column), posted, rng)),
    ),
  );
  const filled = (choose: (values: number[]) => number): Params => ({
    ...shown,
    items: shown.items.map((row, index) => {
      const columns = family.hidden.map((column, at) => {
        const figures = draws[index][at].map(choose);
        return [column, Array.isArray(row[column]) ? figures : figures[0]];
      });
      return { ...row, ...Object.fromEntries(columns) };
    }),
  });
  return {
    worlds: range(WORLDS).map((world) => filled((values) => values[world])),
    middle: filled((values) => (family.tolerance ? mean(values) : Math.round(mean(values)))),
  };
}

/** Plans on what each figure is on average, given its estimate. */
export const shrunk =
  (level: number): Planner =>
  async (family, instance) =>
    (await solve(family, imagine(family, believed(instance), level).middle)).best;

/** Tries many plans on the imagined instances whose default is poor enough to be admitted, and takes the best paid. */
export const gamble =
  (level: number): Planner =>
  async (family, instance) => {
    const { worlds, middle } = imagine(family, believed(instance), level);
    const standard = await byDefault(family, instance);
    const plans = [(await solve(family, middle)).best, ...(family.hedges?.(worlds) ?? [])];
    const admitted: { params: Params; optimum: number; baseline: number }[] = [];
    for (const params of worlds) {
      const { value, best } = await solve(family, params);
      const [optimum, baseline] = [value(family.start(params)), playOut(family, params, standard).utility];
      if (!isGapWide(optimum, baseline)) continue;
      admitted.push({ params, optimum, baseline });
      if (plans.length < PLANS) plans.push(best);
    }
    return bestBy(plans, (plan) =>
      sum(admitted.map((world) => grade(family, world, playOut(family, world.params, plan).utility).reward)),
    );
  };
