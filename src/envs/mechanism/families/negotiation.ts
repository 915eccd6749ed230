import { z } from "zod";
import { bestBy, range, sum } from "../../../core/lists.ts";
import { ToolError } from "../../../core/tools.ts";
import type { Family } from "../family.ts";
import { limit, listOf, positive, whole } from "../fields.ts";

const OFFERS = 3;

const schema = z.strictObject({
  cash: limit(50_000),
  items: listOf(z.strictObject({ value: whole, reserve: positive }), 30),
});

type Negotiation = z.infer<typeof schema>;
type State = { current: number | null; refusals: number; cash: number; bought: number[] };
type Offer = { id: number; price: number };

/** A knapsack over the cash, in which each deal costs its reserve. */
function solve({ cash, items }: Negotiation) {
  const values: Int32Array[] = [];
  values[items.length] = new Int32Array(cash + 1);
  for (let seller = items.length - 1; seller >= 0; seller--) {
    const { value, reserve } = items[seller];
    const later = values[seller + 1];
    const best = later.slice();
    for (let left = reserve; left <= cash; left++) {
      best[left] = Math.max(later[left], value - reserve + later[left - reserve]);
    }
    values[seller] = best;
  }
  return {
    value: (state: State) => values[state.current ?? items.length][state.cash],
    candidates({ current, cash: left }: State) {
      if (current === null || items[current].reserve > left) return [null];
      return [null, { id: current, price: items[current].reserve }];
    },
  };
}

/** Makes each seller's offers in turn. */
const climbing =
  (ladders: number[][]) =>
  ({ current, refusals, cash }: State): Offer | null => {
    if (current === null) return null;
    const price = Math.min(cash, ladders[current][refusals] ?? 0);
    return price > 0 ? { id: current, price } : null;
  };

/** The rising offers that gain the most, if each of `reserves` is as likely as any other. */
function bestLadder(value: number, reserves: number[]): number[] {
  const sorted = reserves.toSorted((a, b) => a - b);
  const none = { gain: 0, prices: [] as number[] };
  // By how many of the reserves the earlier offers have met.
  let best = range(sorted.length + 1).map(() => none);
  for (const _ of range(OFFERS)) {
    const later = best;
    best = later.map((_, met) => {
      const ladders = sorted.slice(met).map((price, more) => {
        const { gain, prices } = later[met + more + 1];
        return { gain: gain + (more + 1) * (value - price), prices: [price, ...prices] };
      });
      return bestBy([none, ...ladders], ({ gain }) => gain);
    });
  }
  return best[0].prices;
}

export const negotiation: Family<Negotiation, State, Offer> = {
  name: "negotiation",
  summary: "Bargain with sellers in turn, on limited cash, against hidden reserve prices",
  band: "train",
  role: "party",
  verb: "make_offer_to",
  hidden: ["reserve"],
  probes: "all",
  schema,
  anchors: { reserve: "value" },
  sample(rng, level) {
    const items = range(4 + 2 * level).map(() => {
      const value = rng.int(40, 160);
      return { value, reserve: Math.round((value * rng.int(60, 130)) / 100) };
    });
    return { cash: Math.round((sum(items.map(({ value }) => value)) * rng.int(30, 45)) / 100), items };
  },
  text: ({ item, items, goods }) => ({
    rules: [
      `Each ${item} has one lot of ${goods} for sale, which is worth its \`value\` to you. You meet the ${items} in the order listed, and cannot go back.`,
      "An offer is a whole price. If it is at least the seller's `reserve`, the deal closes: you pay what you offered, earn the `value` and meet the next seller.",
      `A lower offer is refused and costs no money. After ${OFFERS} refusals that seller leaves.`,
      "You start with `cash`, and cannot offer more than is left of it. What you earn does not add to it, and cash that is left over does not count towards the result.",
    ],
    decide: `Offers a price to the current ${item}, or to a later one, which walks away from all before it.`,
    pass: `Walks away from the current ${item} and meets the next.`,
  }),
  decision: (ids) => z.strictObject({ id: ids.one, price: positive }),
  state: (ids) => z.object({ current: ids.one.nullable(), refusals: z.int(), cash: z.int(), bought: ids.many }),
  start: ({ cash }) => ({ current: 0, refusals: 0, cash, bought: [] }),
  isOver: (_, { current }) => current === null,
  horizon: ({ items }) => OFFERS * items.length,
  step({ items }, state, offer) {
    const current = state.current ?? items.length;
    const after = (seller: number) => ({
      ...state,
      current: seller + 1 < items.length ? seller + 1 : null,
      refusals: 0,
    });
    if (!offer) return { state: after(current), gain: 0 };
    const { id, price } = offer;
    if (id < current) throw new ToolError("that seller has left, and you cannot go back");
    if (price > state.cash) throw new ToolError(`you have only ${state.cash} left to offer`);
    if (price >= items[id].reserve) {
      const next = { ...after(id), cash: state.cash - price, bought: [...state.bought, id] };
      return { state: next, gain: items[id].value - price };
    }
    const refusals = id === current ? state.refusals + 1 : 1;
    return { state: refusals < OFFERS ? { ...state, current: id, refusals } : after(id), gain: 0 };
  },
  solve,
  defaultPolicy: ({ items }) =>
    climbing(items.map(({ value }) => [70, 80, 90].map((percent) => Math.round((value * percent) / 100)))),
  hedges: (worlds) =>
    [1, 1.1, 1.2, 1.4].map((worthOfCash) =>
      climbing(
        worlds[0].items.map(({ value }, id) =>
          bestLadder(
            value / worthOfCash,
            worlds.map(({ items }) => items[id].reserve),
          ),
        ),
      ),
    ),
  random: (_, { current, cash }, rng) =>
    current === null || cash === 0 || rng.chance(0.25) ? null : { id: current, price: rng.int(1, cash) },
};
