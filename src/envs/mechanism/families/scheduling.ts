/** Weighted completion and weighted tardiness: jobs run one after another, and each pays for when it ends. */

import { z } from "zod";
import { bestBy, entryOf, range, sum } from "../../../core/lists.ts";
import { ToolError } from "../../../core/tools.ts";
import type { Family } from "../family.ts";
import { listOf, positive, whole } from "../fields.ts";
import { lowestMember, maskOf, others, subsetSums } from "../numbers.ts";
import type { Words } from "../skin.ts";

type Job = { weight: number; duration: number; due?: number };
type Jobs = { items: Job[] };
type State = { clock: number; finished: number[] };
type Scheduling = Family<Jobs, State, { id: number }>;

/** Completion time is tardiness against a due date of 0. */
const costOf = ({ weight, due = 0 }: Job, end: number): number => weight * Math.max(0, end - due);

const pending = ({ items }: Jobs, { finished }: State): number[] => others(items.length, finished);

const text = ({ item, items }: Words, cost: string) => ({
  rules: [
    `One crew does all the ${items}, one at a time and without a break, from hour 0. Each takes its \`duration\` in hours. You choose which comes next.`,
    cost,
  ],
  decide: `Does one ${item} next, to its end.`,
  pass: `Does the first listed ${item} that is not yet finished.`,
});

const shared: Omit<Scheduling, "name" | "summary" | "hidden" | "schema" | "sample" | "text" | "solve"> = {
  band: "capped",
  role: "job",
  verb: "start",
  probes: "half",
  decision: (ids) => z.strictObject({ id: ids.one }),
  state: (ids) => z.object({ clock: z.int(), finished: ids.many }),
  start: () => ({ clock: 0, finished: [] }),
  isOver: ({ items }, { finished }) => finished.length === items.length,
  horizon: ({ items }) => items.length,
  step(params, state, decision) {
    const id = decision?.id ?? pending(params, state)[0];
    if (state.finished.includes(id)) throw new ToolError("it is finished already");
    const clock = state.clock + params.items[id].duration;
    return { state: { clock, finished: [...state.finished, id] }, gain: -costOf(params.items[id], clock) };
  },
  random: (params, state, rng) => ({ id: rng.pick(pending(params, state)) }),
  stakes: ({ items }) => items.map(({ weight, duration }) => weight * duration),
};

/** Smith's rule. Products keep the comparison exact. */
function smithOrder(params: Jobs, state: State): number[] {
  const { items } = params;
  return pending(params, state).sort(
    (a, b) => items[a].duration * items[b].weight - items[b].duration * items[a].weight,
  );
}

export const weightedCompletion: Scheduling = {
  ...shared,
  name: "weighted-completion",
  summary: "Order jobs to finish the weighty ones early, when only half can be probed",
  hidden: ["duration"],
  schema: z.strictObject({ items: listOf(z.strictObject({ weight: whole, duration: positive }), 60) }),
  sample: (rng, level) => ({
    items: range(6 + 2 * level).map(() => ({ weight: rng.int(4, 6), duration: rng.int(8, 40) })),
  }),
  text: (words) => text(words, `For each ${words.item} you pay its \`weight\` times the hour at which it ends.`),
  solve: (params) => ({
    value(state) {
      let { clock } = state;
      let cost = 0;
      for (const id of smithOrder(params, state)) {
        clock += params.items[id].duration;
        cost += costOf(params.items[id], clock);
      }
      return -cost;
    },
    candidates: (state) => [{ id: smithOrder(params, state)[0] }],
  }),
};

/** A dynamic program over the set of jobs that are left. */
function solveTardiness(params: Jobs) {
  const { items } = params;
  const work = subsetSums(items.map(({ duration }) => duration));
  const weights = Float64Array.from(items, ({ weight }) => weight);
  const dues = Float64Array.from(items, ({ due = 0 }) => due);
  // A table for each hour at which all work ends: a player who plans on estimates finds the clock off its plan.
  const tables = new Map<number, Float64Array>();
  const least = (left: number, end: number, table: Float64Array): number => {
    let best = Infinity;
    for (let rest = left; rest > 0; rest &= rest - 1) {
      const after = left ^ (rest & -rest);
      const later = table[after] < 0 ? least(after, end, table) : table[after];
      const job = lowestMember(rest);
      const late = end - work[after] - dues[job];
      const total = late > 0 ? later + weights[job] * late : later;
      if (total < best) best = total;
    }
    table[left] = best;
    return best;
  };
  return {
    value(state: State) {
      const left = maskOf(pending(params, state));
      const end = state.clock + work[left];
      const table = entryOf(tables, end, () => new Float64Array(work.length).fill(-1, 1));
      return -(table[left] < 0 ? least(left, end, table) : table[left]);
    },
    candidates: (state: State) => pending(params, state).map((id) => ({ id })),
  };
}

export const tardiness: Scheduling = {
  ...shared,
  name: "tardiness",
  summary: "Order jobs against hidden due dates, when only half can be probed",
  hidden: ["duration", "due"],
  schema: z.strictObject({ items: listOf(z.strictObject({ weight: whole, duration: positive, due: whole }), 16) }),
  sample(rng, level) {
    const durations = range([6, 9, 12, 14][level - 1]).map(() => rng.int(8, 24));
    const due = () => Math.round((sum(durations) * rng.int(15, 100)) / 100);
    return { items: durations.map((duration) => ({ weight: rng.int(3, 6), duration, due: due() })) };
  },
  text: (words) =>
    text(
      words,
      `For each ${words.item} you pay its \`weight\` for every hour by which it ends after the hour \`due\`. Ending early earns nothing.`,
    ),
  solve: solveTardiness,
  defaultPolicy: (params) => (state) => ({ id: bestBy(pending(params, state), (id) => -(params.items[id].due ?? 0)) }),
};
