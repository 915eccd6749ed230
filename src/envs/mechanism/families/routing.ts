import { z } from "zod";
import { bestBy, range, sum } from "../../../core/lists.ts";
import { ToolError } from "../../../core/tools.ts";
import type { Family } from "../family.ts";
import { LARGEST, limit, listOf, positive, tooLarge, whole } from "../fields.ts";
import { lowestMember, maskOf, membersOf, others, skewed, subsetSums } from "../numbers.ts";

const coordinate = z.int().min(-LARGEST).max(LARGEST);

const schema = z.strictObject({
  periods: z.int().min(1).max(12, tooLarge(12)),
  capacity: limit(),
  penalty: whole,
  items: listOf(z.strictObject({ x: coordinate, y: coordinate, release: positive, load: positive, fee: whole }), 12),
});

type Routing = z.infer<typeof schema>;
type State = { period: number; served: number[] };
type Point = { x: number; y: number };

const DEPOT = { x: 0, y: 0 };

// Street distance keeps the triangle inequality exactly, so a stop that is not served never shortens a tour.
const distance = (from: Point, to: Point): number => Math.abs(from.x - to.x) + Math.abs(from.y - to.y);

const waiting = ({ items }: Routing, { period, served }: State): number[] =>
  others(items.length, served).filter((stop) => items[stop].release <= period);

/** Held-Karp: the shortest tour of every set of stops that fits the vehicle. Other sets have an infinite length. */
function shortestTours({ items, capacity }: Routing) {
  const count = items.length;
  const loads = subsetSums(items.map(({ load }) => load));
  const lengths = new Float64Array(1 << count).fill(Infinity, 1);
  const paths = new Float64Array(count << count);
  const lastBefore = (mask: number, to: Point): number =>
    bestBy(membersOf(mask), (last) => -paths[mask * count + last] - distance(items[last], to));
  const reach = (mask: number, to: Point): number => {
    let shortest = mask === 0 ? distance(DEPOT, to) : Infinity;
    for (let rest = mask; rest > 0; rest &= rest - 1) {
      const last = lowestMember(rest);
      shortest = Math.min(shortest, paths[mask * count + last] + distance(items[last], to));
    }
    return shortest;
  };
  for (let mask = 1; mask < lengths.length; mask++) {
    if (loads[mask] > capacity) continue;
    for (const last of membersOf(mask)) paths[mask * count + last] = reach(mask ^ (1 << last), items[last]);
    lengths[mask] = reach(mask, DEPOT);
  }
  const order = (mask: number, to: Point = DEPOT): number[] => {
    if (mask === 0) return [];
    const last = lastBefore(mask, to);
    return [...order(mask ^ (1 << last), items[last]), last];
  };
  return { lengths, order };
}

/** Backward induction over the set of stops that are served. */
function solve(params: Routing) {
  const { items, periods, penalty } = params;
  const { lengths, order } = shortestTours(params);
  const fees = subsetSums(items.map(({ fee }) => fee));
  const values: Float64Array[] = [];
  const tours: Int32Array[] = [];
  values[periods + 1] = subsetSums(items.map(() => penalty)).map((avoided) => avoided - penalty * items.length);
  for (let period = periods; period >= 1; period--) {
    const released = maskOf(waiting(params, { period, served: [] }));
    const later = values[period + 1];
    const value = new Float64Array(lengths.length).fill(-Infinity);
    const best = new Int32Array(lengths.length);
    for (let served = 0; served < lengths.length; served++) {
      if (served & ~released) continue;
      const open = released ^ served;
      let tour = 0;
      do {
        const total = later[served | tour] - lengths[tour] - fees[open ^ tour];
        if (total > value[served]) {
          value[served] = total;
          best[served] = tour;
        }
        tour = (tour - open) & open;
      } while (tour !== 0);
    }
    values[period] = value;
    tours[period] = best;
  }
  return {
    value: ({ period, served }: State) => values[period][maskOf(served)],
    candidates: ({ period, served }: State) => [{ tour: order(tours[period][maskOf(served)]) }],
  };
}

export const routing: Family<Routing, State, { tour: number[] }> = {
  name: "routing",
  summary: "Plan one delivery tour a period, while orders with hidden loads and fees wait",
  band: "train",
  role: "place",
  verb: "deliver_to",
  hidden: ["load", "fee"],
  probes: "all",
  schema,
  flaw({ items, capacity, periods }) {
    const stop = items.findIndex(({ load, release }) => load > capacity || release > periods);
    if (stop < 0) return undefined;
    return `infeasible: items.${stop} can never be served, as its load exceeds the capacity or it is released too late`;
  },
  sample(rng, level) {
    const [count, periods] = [
      [7, 3],
      [8, 3],
      [9, 4],
      [10, 4],
    ][level - 1];
    const items = range(count).map(() => ({
      x: rng.int(-5, 5),
      y: rng.int(-5, 5),
      release: rng.int(1, periods - 1),
      load: skewed(rng, 5, 20),
      fee: skewed(rng, 2, 10),
    }));
    // With room to spare, a margin of safety would do instead of probing.
    const capacity = Math.max(20, Math.round((sum(items.map(({ load }) => load)) * rng.int(100, 108)) / 100 / periods));
    return { periods, capacity, penalty: rng.int(80, 120), items };
  },
  text: ({ item, items, period, periods, unit }) => ({
    rules: [
      `Each ${item} has one order of \`load\` ${unit}, which can be delivered from ${period} \`release\` on. The ${periods} run from 1 to \`periods\`.`,
      `In each ${period} your one vehicle may drive one tour: from the depot at (0, 0) through the ${items} that you list, in that order, and back. You may list only ${items} whose order is released and not yet delivered.`,
      "You pay 1 for each unit of distance, measured along the streets: the difference in `x` plus the difference in `y`.",
      `The vehicle carries \`capacity\` ${unit}, and orders cannot be split. From the first order that does not fit in what is left, it delivers nothing more, but it still drives the whole tour.`,
      `At the end of every ${period}, the last included, you pay the \`fee\` of each order that is released and still waiting.`,
      `After the last ${period} you also pay \`penalty\` for each order that was never delivered.`,
    ],
    decide: `Drives this ${period}'s whole tour, through the listed ${items} in order, and moves on to the next ${period}.`,
    pass: `Drives no tour this ${period} and moves on.`,
  }),
  decision: (ids) => z.strictObject({ tour: ids.many }),
  state: (ids) => z.object({ period: z.int(), served: ids.many }),
  start: () => ({ period: 1, served: [] }),
  isOver: ({ periods }, { period }) => period > periods,
  horizon: ({ periods }) => periods,
  step(params, state, decision) {
    const { items, capacity, periods, penalty } = params;
    const { period } = state;
    const served = [...state.served];
    let at: Point = DEPOT;
    let load = 0;
    let cost = 0;
    for (const [place, stop] of (decision?.tour ?? []).entries()) {
      if (served.includes(stop)) throw new ToolError(`stop ${place + 1} of the tour has had its order already`);
      if (items[stop].release > period) throw new ToolError(`stop ${place + 1} of the tour is not released yet`);
      cost += distance(at, items[stop]);
      at = items[stop];
      load += items[stop].load;
      if (load <= capacity) served.push(stop);
    }
    cost += distance(at, DEPOT) + sum(waiting(params, { period, served }).map((stop) => items[stop].fee));
    if (period === periods) cost += penalty * (items.length - served.length);
    return { state: { period: period + 1, served }, gain: -cost };
  },
  solve,
  defaultPolicy: (params) => (state) => {
    const { items } = params;
    const tour: number[] = [];
    let at: Point = DEPOT;
    let room = params.capacity;
    for (;;) {
      const fitting = waiting(params, state).filter((stop) => !tour.includes(stop) && items[stop].load <= room);
      if (fitting.length === 0) return { tour };
      const nearest = bestBy(fitting, (stop) => -distance(at, items[stop]));
      tour.push(nearest);
      at = items[nearest];
      room -= items[nearest].load;
    }
  },
  random: (params, state, rng) => ({ tour: rng.shuffle(waiting(params, state)).filter(() => rng.chance(0.5)) }),
};
