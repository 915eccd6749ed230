import { z } from "zod";
import { range, sum } from "../../../core/lists.ts";
import { ToolError } from "../../../core/tools.ts";
import type { Family } from "../family.ts";
import { limit, listOf, oneEach, whole } from "../fields.ts";
import { membersOf, subsetSums } from "../numbers.ts";

const schema = z
  .strictObject({
    budget: limit(5000),
    capacity: listOf(limit(), 24),
    items: listOf(z.strictObject({ hours: whole, cost: whole, profit: z.array(whole) }), 16),
  })
  .superRefine(oneEach("profit", "period", ({ capacity }) => capacity.length));

type Knapsack = z.infer<typeof schema>;
type State = { period: number; budget: number };

/** For each period, the subsets that no cheaper one beats; then backward induction over the budget. */
function solve({ budget, capacity, items }: Knapsack) {
  const hours = subsetSums(items.map((item) => item.hours));
  const costs = subsetSums(items.map((item) => item.cost));
  const values: Float64Array[] = [];
  const choices: Int32Array[] = [];
  values[capacity.length + 1] = new Float64Array(budget + 1);
  for (let period = capacity.length; period >= 1; period--) {
    const profits = subsetSums(items.map(({ profit }) => profit[period - 1]));
    const bestAtCost = new Int32Array(budget + 1);
    for (let mask = 1; mask < profits.length; mask++) {
      if (hours[mask] > capacity[period - 1] || costs[mask] > budget) continue;
      if (profits[mask] > profits[bestAtCost[costs[mask]]]) bestAtCost[costs[mask]] = mask;
    }
    const later = values[period + 1];
    const value = later.slice();
    const choice = new Int32Array(budget + 1);
    let profit = 0;
    for (let cost = 0; cost <= budget; cost++) {
      if (profits[bestAtCost[cost]] <= profit) continue;
      profit = profits[bestAtCost[cost]];
      for (let left = cost; left <= budget; left++) {
        if (profit + later[left - cost] <= value[left]) continue;
        value[left] = profit + later[left - cost];
        choice[left] = bestAtCost[cost];
      }
    }
    values[period] = value;
    choices[period] = choice;
  }
  return {
    value: (state: State) => values[state.period][state.budget],
    candidates: (state: State) => [{ ids: membersOf(choices[state.period][state.budget]) }],
  };
}

export const knapsack: Family<Knapsack, State, { ids: number[] }> = {
  name: "knapsack",
  summary: "Choose a set of projects each period, within its capacity and one shared budget",
  band: "near",
  role: "job",
  verb: "fund",
  hidden: ["profit"],
  probes: "all",
  schema,
  anchors: { profit: "cost" },
  sample(rng, level) {
    const [count, periods] = [
      [6, 5],
      [8, 7],
      [9, 9],
      [11, 11],
    ][level - 1];
    const items = range(count).map(() => {
      const cost = rng.int(6, 12);
      return {
        hours: rng.int(4, 12),
        cost,
        profit: range(periods).map(() => Math.round((cost * rng.int(30, 90)) / 10)),
      };
    });
    const share = (column: "hours" | "cost", low: number, high: number) =>
      (sum(items.map((item) => item[column])) * rng.int(low, high)) / 100;
    const capacity = range(periods).map(() => Math.round(share("hours", 35, 55)));
    return { budget: Math.round(periods * share("cost", 30, 40)), capacity, items };
  },
  text: ({ item, items, period, periods }) => ({
    rules: [
      `\`capacity\` lists the working hours of each ${period}, first to last. In each of these ${periods} you fund a set of ${items}.`,
      `Each ${item} can be funded once in a ${period}, and again in any other. It earns that ${period}'s entry of its \`profit\`.`,
      `The \`hours\` of the ${items} funded in a ${period} must fit in its capacity. Spare hours do not carry over.`,
      `Each funding takes the ${item}'s \`cost\` out of one \`budget\` for all ${periods}, which cannot be overdrawn.`,
      "The budget is only a limit: the result is the sum of the profits, with no cost taken off and nothing added for unspent budget.",
    ],
    decide: `Funds this ${period}'s whole set of ${items}, and moves on to the next ${period}.`,
    pass: `Funds nothing this ${period} and moves on.`,
  }),
  decision: (ids) => z.strictObject({ ids: ids.many }),
  state: () => z.object({ period: z.int(), budget: z.int() }),
  start: ({ budget }) => ({ period: 1, budget }),
  isOver: ({ capacity }, { period }) => period > capacity.length,
  horizon: ({ capacity }) => capacity.length,
  step({ capacity, items }, { period, budget }, decision) {
    const chosen = (decision?.ids ?? []).map((id) => items[id]);
    const hours = sum(chosen.map((item) => item.hours));
    const cost = sum(chosen.map((item) => item.cost));
    if (hours > capacity[period - 1])
      throw new ToolError(`${hours} hours exceed the capacity of ${capacity[period - 1]}`);
    if (cost > budget) throw new ToolError(`a cost of ${cost} exceeds the ${budget} left in the budget`);
    const gain = sum(chosen.map(({ profit }) => profit[period - 1]));
    return { state: { period: period + 1, budget: budget - cost }, gain };
  },
  solve,
  random({ capacity, items }, { period, budget }, rng) {
    let [hours, money] = [capacity[period - 1], budget];
    const ids = rng.shuffle(range(items.length)).filter((id) => {
      if (rng.chance(0.5) || items[id].hours > hours || items[id].cost > money) return false;
      hours -= items[id].hours;
      money -= items[id].cost;
      return true;
    });
    return { ids };
  },
};
