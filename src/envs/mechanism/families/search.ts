import { z } from "zod";
import { bestBy, range } from "../../../core/lists.ts";
import { ToolError } from "../../../core/tools.ts";
import type { Family } from "../family.ts";
import { listOf, outsideRange, whole } from "../fields.ts";
import { others } from "../numbers.ts";

const schema = z.strictObject({
  low: whole,
  high: whole,
  items: listOf(z.strictObject({ cost: whole, value: whole }), 60),
});

type Search = z.infer<typeof schema>;
type State = { vetted: number[]; ended: boolean };
type Decision = { action: "vet" | "hire"; id: number };

/** Weitzman's index: the value in hand at which vetting just pays, if the value is uniform where the estimate allows. */
function reservationValue({ low, high, items }: Search, id: number): number {
  const { cost, value: posted } = items[id];
  const within = (value: number) => Math.min(high, Math.max(low, value));
  const [least, most] = [within(posted / 1.5), within(posted * 2)];
  return 2 * cost >= most - least ? (least + most) / 2 - cost : most - Math.sqrt(2 * cost * (most - least));
}

const moves = ({ items }: Search, { vetted }: State): Decision[] =>
  range(items.length).map((id) => ({ action: vetted.includes(id) ? "hire" : "vet", id }));

export const search: Family<Search, State, Decision> = {
  name: "search",
  summary: "Pay to inspect options of hidden value, then take one",
  band: "far",
  role: "party",
  verb: "approach",
  hidden: ["value"],
  probes: "none",
  luck: { random: 0.4, constant: 0.4 },
  schema,
  flaw: (params) =>
    outsideRange(
      params.items.map(({ value }) => value),
      params,
    ),
  sample(rng, level) {
    const low = rng.int(250, 350);
    const high = low + rng.int(280, 360);
    return { low, high, items: range(4 + 4 * level).map(() => ({ cost: rng.int(1, 6), value: rng.int(low, high) })) };
  },
  text: ({ item, items }, hides) => ({
    rules: [
      `You can hire one ${item} for a contract. That earns its \`value\`, and ends the work. ${hides ? "Before its estimate is known, take a true value to be any whole number from `low` to `high` with equal chance; an estimate can lie outside that range." : "Every value lies from `low` to `high`."}`,
      `You can hire only one that you have vetted. You pay its \`cost\` to vet it${hides ? ", which shows its true value" : ""}.`,
      `You may vet any number of ${items}, one at a time, and then hire any of them.`,
    ],
    decide: `Vets one ${item}, or hires one that is vetted.`,
    pass: "Ends the work and hires nobody.",
  }),
  decision: (ids) => z.strictObject({ action: z.enum(["vet", "hire"]), id: ids.one }),
  state: (ids) => z.object({ vetted: ids.many, ended: z.boolean() }),
  start: () => ({ vetted: [], ended: false }),
  isOver: (_, { ended }) => ended,
  horizon: ({ items }) => items.length + 1,
  revealed: ({ vetted }) => vetted,
  step({ items }, { vetted }, decision) {
    if (!decision) return { state: { vetted, ended: true }, gain: 0 };
    const { action, id } = decision;
    if (action === "hire") {
      if (!vetted.includes(id)) throw new ToolError("you must vet it before you can hire it");
      return { state: { vetted, ended: true }, gain: items[id].value };
    }
    if (vetted.includes(id)) throw new ToolError("you have vetted it already");
    return { state: { vetted: [...vetted, id], ended: false }, gain: -items[id].cost };
  },
  solve: (params) => ({
    value: ({ vetted }) =>
      Math.max(0, ...params.items.map(({ value, cost }, id) => (vetted.includes(id) ? value : value - cost))),
    candidates: (state) => [null, ...moves(params, state)],
  }),
  defaultPolicy: (params) => (state) => bestBy(moves(params, state), ({ id }) => params.items[id].value),
  random({ items }, { vetted }, rng) {
    const left = others(items.length, vetted);
    const goesOn = vetted.length === 0 || (left.length > 0 && rng.chance(0.5));
    return goesOn ? { action: "vet", id: rng.pick(left) } : { action: "hire", id: rng.pick(vetted) };
  },
  online(params, state) {
    const index = ({ action, id }: Decision) =>
      action === "hire" ? params.items[id].value : reservationValue(params, id);
    const best = bestBy(moves(params, state), index);
    const worth = Math.round(index(best));
    if (index(best) < 0) return { decision: null, thought: "Nothing that is left is worth the cost of vetting." };
    const thought =
      best.action === "vet"
        ? `The most promising one left is worth vetting as long as I hold less than about ${worth}.`
        : `I hold a value of ${worth}, and no other is likely to beat that by the cost of vetting.`;
    return { decision: best, thought };
  },
};
