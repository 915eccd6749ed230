import { z } from "zod";
import { range } from "../../../core/lists.ts";
import { ToolError } from "../../../core/tools.ts";
import type { Family } from "../family.ts";
import { listOf, outsideRange, whole } from "../fields.ts";

const schema = z.strictObject({
  low: whole,
  high: whole,
  wait: whole,
  items: listOf(z.strictObject({ offer: whole }), 100),
});

type Stopping = z.infer<typeof schema>;
type State = { current: number; ended: boolean };

/** What turning down the offer at `current` is worth on average, if later offers are uniform from low to high. */
function threshold({ low, high, wait, items }: Stopping, current: number): number {
  let going = -wait;
  for (let later = items.length - 1; later > current; later--) {
    const least = Math.min(high + 1, Math.max(low, Math.ceil(going)));
    going = ((least - low) * going + ((high + 1 - least) * (least + high)) / 2) / (high - low + 1) - wait;
  }
  return going;
}

export const stopping: Family<Stopping, State, { id: number }> = {
  name: "stopping",
  summary: "Accept one of a stream of offers, with no recall and a cost of waiting",
  band: "far",
  role: "party",
  verb: "sell_to",
  hidden: ["offer"],
  probes: "none",
  luck: { random: 0.45, constant: 0.5 },
  schema,
  flaw: (params) =>
    outsideRange(
      params.items.map(({ offer }) => offer),
      params,
    ),
  sample(rng, level) {
    const low = rng.int(100, 300);
    const high = low + rng.int(200, 400);
    const items = range([10, 16, 23, 30][level - 1]).map(() => ({ offer: rng.int(low, high) }));
    return { low, high, wait: rng.int(2, 8), items };
  },
  prior: ({ low, high }) => ({ offer: Math.round((low + high) / 2) }),
  text: ({ item, items, goods }, hides) => ({
    rules: [
      `You have one lot of ${goods} to sell. The ${items} come one at a time in the order listed, each with an \`offer\`. The first is here now. ${hides ? `Take an offer that you have not been shown to be any whole number from \`low\` to \`high\` with equal chance; it shows when its ${item} comes.` : "Every offer lies from `low` to `high`."}`,
      "Selling earns the offer and ends the work.",
      `You pay \`wait\` for each ${item} that you turn down, the last included, and none comes back. If you turn down all, you earn nothing.`,
    ],
    decide: `Sells to the current ${item}. Naming a later one turns down all before it and takes its offer, whatever that is.`,
    pass: `Turns down the current ${item} and meets the next.`,
  }),
  gloss: ({ low, high }, { offer }) => `${Math.floor((100 * (Number(offer) - low)) / (high - low + 1))}% up the range`,
  decision: (ids) => z.strictObject({ id: ids.one }),
  state: (ids) => z.object({ current: ids.one, ended: z.boolean() }),
  start: () => ({ current: 0, ended: false }),
  isOver: (_, { ended }) => ended,
  horizon: ({ items }) => items.length,
  revealed: ({ current }) => range(current + 1),
  step({ wait, items }, { current }, sale) {
    if (!sale) {
      const ended = current + 1 === items.length;
      return { state: { current: ended ? current : current + 1, ended }, gain: -wait };
    }
    if (sale.id < current) throw new ToolError("you have turned that offer down, and it does not come back");
    return { state: { current: sale.id, ended: true }, gain: items[sale.id].offer - wait * (sale.id - current) };
  },
  solve: ({ wait, items }) => ({
    value: ({ current }) => Math.max(...items.slice(current).map(({ offer }, waited) => offer - wait * waited)),
    candidates: ({ current }) => [{ id: current }, null],
  }),
  defaultPolicy:
    () =>
    ({ current }) => ({ id: current }),
  random: ({ items }, { current }, rng) => (rng.chance(1 / (items.length - current)) ? { id: current } : null),
  online(params, { current }) {
    const [{ offer }, waiting] = [params.items[current], threshold(params, current)];
    const thought = `The offer is ${offer}, and turning it down is worth about ${Math.round(waiting)} on average.`;
    return { decision: offer >= waiting ? { id: current } : null, thought };
  },
};
