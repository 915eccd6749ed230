import { defineMechanism, ToolError, z } from "gymsmith";

const whole = z.int().min(0).max(1_000_000);
/** One instance: `items` has a row for each entity, and every other key is a public term. */
const schema = z.strictObject({
  budget: whole.max(1000),
  items: z
    .array(z.strictObject({ cost: whole, profit: whole }))
    .min(1)
    .max(30),
});

type Params = z.infer<typeof schema>;
type State = { done: boolean };
type Decision = { ids: number[] };

const total = ({ items }: Params, ids: number[], column: "cost" | "profit") =>
  ids.reduce((sum, id) => sum + items[id][column], 0);

/**
 * A decision problem with an exact solver. Gymsmith adds the tools, the wording and the cheats. The reward is the share
 * that a player closes of the gap between the optimum and the best plan on the posted estimates.
 */
export default defineMechanism<Params, State, Decision>({
  name: "starter",
  summary: "fund the most profitable projects within a budget",
  // Each task is set in another trade, whose word for a job names the items: a repair, a voyage, a print run.
  role: "job",
  verb: "fund",
  // The player sees only an estimate of these columns, until it probes the item.
  hidden: ["profit"],
  probes: "all",
  anchors: { profit: "cost" },
  schema,

  // Levels run from 1 to 4. A draw on which probing would not pay is thrown away.
  sample(rng, level) {
    const items = Array.from({ length: 12 + 2 * level }, () => {
      const cost = rng.int(6, 12);
      return { cost, profit: Math.round((cost * rng.int(30, 90)) / 10) };
    });
    return { budget: rng.int(4, 5) * items.length, items };
  },

  // Every rule that the result depends on must be stated.
  text: ({ item, items }) => ({
    rules: [
      `You fund one set of ${items}, once. Their \`cost\` together must not exceed the \`budget\`.`,
      `The result is the sum of the \`profit\` of each funded ${item}. No cost is taken off.`,
    ],
    decide: `Funds the whole set of ${items}, and ends the play.`,
    pass: "Funds nothing, and ends the play.",
  }),
  decision: (ids) => z.strictObject({ ids: ids.many }),
  state: () => z.object({ done: z.boolean() }),

  start: () => ({ done: false }),
  isOver: (_params, state) => state.done,
  horizon: () => 1,
  // A null decision is the pass. Whether a decision is legal must never depend on a hidden column.
  step(params, _state, decision) {
    const ids = decision?.ids ?? [];
    if (total(params, ids, "cost") > params.budget) throw new ToolError("the cost exceeds the budget");
    return { state: { done: true }, gain: total(params, ids, "profit") };
  },

  // The exact optimum: item by item, the best set for each budget.
  solve({ budget, items }) {
    const best = Array.from({ length: budget + 1 }, () => ({ ids: [] as number[], value: 0 }));
    for (const [id, { cost, profit }] of items.entries()) {
      for (let left = budget; left >= cost; left--) {
        const { ids, value } = best[left - cost];
        if (value + profit > best[left].value) best[left] = { ids: [...ids, id], value: value + profit };
      }
    }
    const { ids, value } = best[budget];
    return { value: () => value, candidates: () => [{ ids }] };
  },

  // Any legal decision, for the audit's random player.
  random(params, _state, rng) {
    const ids = rng.shuffle([...params.items.keys()]);
    while (total(params, ids, "cost") > params.budget) ids.pop();
    return { ids };
  },
});
