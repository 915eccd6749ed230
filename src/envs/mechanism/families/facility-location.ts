import { z } from "zod";
import { range, sum } from "../../../core/lists.ts";
import { ToolError } from "../../../core/tools.ts";
import type { Family } from "../family.ts";
import { listOf, oneEach, whole } from "../fields.ts";
import { maskOf, others } from "../numbers.ts";

const schema = z
  .strictObject({
    fallback: whole,
    items: listOf(z.strictObject({ opening: whole, service: listOf(whole, 100) }), 16),
  })
  .superRefine(oneEach("service", "client", ({ items }) => items[0].service.length));

type Facilities = z.infer<typeof schema>;
type State = { opened: number[]; ended: boolean };

/** Enumerates every set of sites. `values` is the best that can follow once a set is open and paid for. */
function solve({ fallback, items }: Facilities) {
  const clients = items[0].service.length;
  const values = new Float64Array(1 << items.length);
  const cheapest = range(items.length + 1).map(() => new Int32Array(clients).fill(fallback));
  const visit = (mask: number, firstFree: number, depth: number): void => {
    for (let site = firstFree; site < items.length; site++) {
      const [before, after, { service }] = [cheapest[depth], cheapest[depth + 1], items[site]];
      let total = 0;
      for (let client = 0; client < clients; client++) {
        after[client] = Math.min(before[client], service[client]);
        total += after[client];
      }
      values[mask | (1 << site)] = -total;
      visit(mask | (1 << site), site + 1, depth + 1);
    }
  };
  values[0] = -fallback * clients;
  visit(0, 0, 0);
  items.forEach(({ opening }, site) => {
    for (let mask = 0; mask < values.length; mask++) {
      values[mask] = Math.max(values[mask], values[mask | (1 << site)] - opening);
    }
  });
  return {
    value: ({ opened }: State) => values[maskOf(opened)],
    candidates: ({ opened }: State) => [null, ...others(items.length, opened).map((id) => ({ id }))],
  };
}

export const facilityLocation: Family<Facilities, State, { id: number }> = {
  name: "facility-location",
  summary: "Open sites to serve clients, when only half of the sites can be probed",
  band: "capped",
  role: "place",
  verb: "open_depot_at",
  hidden: ["opening", "service"],
  probes: "half",
  schema,
  // Costs are not distances, since a map could be fitted to the estimates and would take out most of their error.
  sample: (rng, level) => ({
    fallback: 100,
    items: range(9 + level).map(() => ({
      opening: rng.int(2, 10),
      service: range(9 + level).map(() => rng.int(12, 36)),
    })),
  }),
  text: ({ item, items }) => ({
    rules: [
      `You may open a depot at any of the ${items}, one at a time. You pay the ${item}'s \`opening\` for it.`,
      `Each ${item}'s \`service\` lists what it costs to serve each of your clients from there. The clients are in the same order in every list.`,
      "When you stop opening depots, you pay for every client once: the lowest of its service costs at the open depots, or `fallback` if that is lower or no depot is open. A depot can serve any number of clients.",
    ],
    decide: `Opens a depot at one ${item}.`,
    pass: "Opens no more depots, serves the clients and ends the work.",
  }),
  decision: (ids) => z.strictObject({ id: ids.one }),
  state: (ids) => z.object({ opened: ids.many, ended: z.boolean() }),
  start: () => ({ opened: [], ended: false }),
  isOver: (_, { ended }) => ended,
  horizon: ({ items }) => items.length + 1,
  step({ fallback, items }, { opened }, decision) {
    if (decision) {
      if (opened.includes(decision.id)) throw new ToolError("a depot is open there already");
      return { state: { opened: [...opened, decision.id], ended: false }, gain: -items[decision.id].opening };
    }
    const costs = items[0].service.map((_, client) =>
      Math.min(fallback, ...opened.map((id) => items[id].service[client])),
    );
    return { state: { opened, ended: true }, gain: -sum(costs) };
  },
  solve,
  random({ items }, { opened }, rng) {
    const closed = others(items.length, opened);
    return rng.int(0, closed.length) === 0 ? null : { id: rng.pick(closed) };
  },
  stakes(params) {
    const { value } = solve(params);
    return params.items.map(({ opening }, id) => value({ opened: [id], ended: false }) - opening);
  },
};
