import { z } from "zod";
import { range, sum } from "../../../core/lists.ts";
import { ToolError } from "../../../core/tools.ts";
import type { Family } from "../family.ts";
import { limit, listOf, oneEach, tooLarge, whole } from "../fields.ts";

const MOST_STOCK_STATES = 20_000;

const stateCount = (cap: number, products: number): number => range(products).reduce((count) => count * (cap + 1), 1);

const schema = z
  .strictObject({
    cap: limit(),
    fee: whole,
    items: listOf(z.strictObject({ price: whole, cost: whole, holding: whole, demand: listOf(whole, 24) }), 8),
  })
  .superRefine(oneEach("demand", "period", ({ items }) => items[0].demand.length))
  .refine(
    ({ cap, items }) => stateCount(cap, items.length) <= MOST_STOCK_STATES,
    `${tooLarge(MOST_STOCK_STATES)} stock states: cap + 1 to the power of the number of items`,
  );

type Inventory = z.infer<typeof schema>;
type State = { period: number; stock: number[] };

const periodsOf = ({ items }: Inventory): number => items[0].demand.length;

/** Backward induction over the stock, which is one number with a digit for each product. */
function solve(params: Inventory) {
  const { cap, fee, items } = params;
  const strides = range(items.length + 1).map((product) => stateCount(cap, product));
  const size = strides[items.length];
  const digits = items.map((_, product) =>
    Int32Array.from({ length: size }, (_, code) => Math.floor(code / strides[product]) % (cap + 1)),
  );
  const values: Float64Array[] = [];
  const targets: Int32Array[] = [];
  values[periodsOf(params) + 1] = new Float64Array(size);
  for (let period = periodsOf(params); period >= 1; period--) {
    const kept = new Float64Array(size);
    for (let code = 0; code < size; code++) {
      let next = code;
      for (let product = 0; product < items.length; product++) {
        const { price, holding, demand } = items[product];
        const sold = Math.min(digits[product][code], demand[period - 1]);
        kept[code] += price * sold - holding * (digits[product][code] - sold);
        next -= sold * strides[product];
      }
      kept[code] += values[period + 1][next];
    }
    // With the fee paid, the best level to order up to is found one unit at a time.
    const topped = kept.slice();
    const target = new Int32Array(size);
    for (let code = size - 1; code >= 0; code--) {
      target[code] = code;
      for (let product = 0; product < items.length; product++) {
        const above = code + strides[product];
        if (digits[product][code] === cap || topped[above] - items[product].cost <= topped[code]) continue;
        topped[code] = topped[above] - items[product].cost;
        target[code] = target[above];
      }
    }
    values[period] = kept.map((value, code) => Math.max(value, topped[code] - fee));
    targets[period] = target;
  }
  const codeOf = (stock: number[]) => sum(stock.map((units, product) => units * strides[product]));
  return {
    value: ({ period, stock }: State) => values[period][codeOf(stock)],
    candidates: ({ period, stock }: State) => [
      null,
      { quantities: stock.map((units, product) => digits[product][targets[period][codeOf(stock)]] - units) },
    ],
  };
}

export const inventory: Family<Inventory, State, { quantities: number[] }> = {
  name: "inventory",
  summary: "Restock several products that share an order fee, against hidden demand",
  band: "train",
  role: "good",
  verb: "order",
  hidden: ["demand"],
  probes: "all",
  schema,
  sample: (rng, level) => ({
    cap: 6,
    fee: rng.int(8, 20),
    items: range(3).map(() => {
      const cost = rng.int(5, 10);
      const demand = range(4 + level).map(() => rng.int(1, 5));
      return { price: cost + rng.int(5, 10), cost, holding: rng.int(2, 4), demand };
    }),
  }),
  text: ({ item, period, periods, unit }) => ({
    rules: [
      `Each ${item} has a \`demand\`: the ${unit} that customers want in each ${period}, first to last. You make one decision in each of these ${periods}, and start with no stock.`,
      `At the start of each ${period} you may order whole ${unit}, which arrive at once. You pay the ${item}'s \`cost\` for each, and one \`fee\` for the whole order unless it is empty.`,
      `After an order, the stock of each ${item} may be at most \`cap\`.`,
      "Customers then buy from stock at the `price`. Demand that you cannot meet is lost.",
      `You pay \`holding\` for each of the ${unit} left at the end of every ${period}, the last included. Stock carries over, and is worth nothing at the end.`,
    ],
    decide: `Places this ${period}'s whole order, in ${unit} for each ${item}, and moves on to the next ${period}.`,
    pass: `Orders nothing this ${period}, sells from stock and moves on.`,
  }),
  decision: (ids) => z.strictObject({ quantities: ids.amounts(whole) }),
  state: (ids) => z.object({ period: z.int(), stock: ids.amounts(whole) }),
  start: ({ items }) => ({ period: 1, stock: items.map(() => 0) }),
  isOver: (params, { period }) => period > periodsOf(params),
  horizon: periodsOf,
  step({ cap, fee, items }, { period, stock }, decision) {
    const quantities = decision?.quantities ?? items.map(() => 0);
    let gain = sum(quantities) > 0 ? -fee : 0;
    const left = items.map(({ price, cost, holding, demand }, product) => {
      const held = stock[product] + quantities[product];
      if (held > cap)
        throw new ToolError(`${stock[product]} in stock and ${quantities[product]} more exceed the cap of ${cap}`);
      const sold = Math.min(held, demand[period - 1]);
      gain += price * sold - cost * quantities[product] - holding * (held - sold);
      return held - sold;
    });
    return { state: { period: period + 1, stock: left }, gain };
  },
  solve,
  defaultPolicy:
    ({ cap, items }) =>
    ({ period, stock }) => ({
      quantities: items.map(({ demand }, product) => Math.max(0, Math.min(cap, demand[period - 1]) - stock[product])),
    }),
  random: ({ cap }, { stock }, rng) => ({ quantities: stock.map((units) => rng.int(0, cap - units)) }),
};
