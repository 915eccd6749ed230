/** LP and QP: one problem, with and without diminishing returns. */

import { z } from "zod";
import { dot, range, sum } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { ToolError } from "../../../core/tools.ts";
import type { Family, Transition } from "../family.ts";
import { INFEASIBLE, LARGEST, listOf, oneEach, real } from "../fields.ts";
import { loadMaximiser } from "../highs.ts";
import { rounded, skewed } from "../numbers.ts";
import type { Program } from "../program.ts";
import type { Words } from "../skin.ts";

/** Rounding adds up over the periods, so a decision may pass a limit by this much. The excess is cut, and earns nothing. */
const ROUNDING = 0.1;
const RESOURCES = ["labour", "machine"] as const;

type Activity = { cost: number; labour: number; machine: number; margin: number[]; saturation?: number };
type Production = { budget: number; labour: number[]; machine: number[]; congestion?: number; items: Activity[] };
type State = { period: number; budget: number };
type Decision = { quantities: number[] };

const supply = z.number().min(0, INFEASIBLE).max(LARGEST);
const terms = { budget: supply, labour: listOf(supply, 12), machine: listOf(supply, 12) };
const activity = { cost: real, labour: real, machine: real, margin: z.array(real) };

const checked = (schema: z.ZodType<Production>) =>
  schema
    .superRefine(oneEach("margin", "period", ({ labour }: Production) => labour.length))
    .refine(
      ({ labour, machine }) => labour.length === machine.length,
      "labour and machine need one entry a period each",
    );

/** What each activity uses of the budget and of each resource, and how much there is. */
const limitsOf = (params: Production, { period, budget }: State) => [
  { name: "budget", uses: params.items.map(({ cost }) => cost), limit: budget },
  ...RESOURCES.map((name) => ({ name, uses: params.items.map((item) => item[name]), limit: params[name][period - 1] })),
];

/** Scales back whatever draws on a limit that is passed. */
function fitted(params: Production, state: State, quantities: number[]): number[] {
  return limitsOf(params, state).reduce((levels, { uses, limit }) => {
    const used = dot(uses, levels);
    return used <= limit ? levels : levels.map((level, index) => (uses[index] > 0 ? (level * limit) / used : level));
  }, quantities);
}

function step(params: Production, state: State, decision: Decision | null): Transition<State> {
  const { items, congestion = 0 } = params;
  const asked = decision?.quantities ?? items.map(() => 0);
  const limits = limitsOf(params, state);
  for (const { name, uses, limit } of limits) {
    const used = dot(uses, asked);
    if (used > limit + ROUNDING)
      throw new ToolError(`that needs ${rounded(used)} of ${name}, and there is ${rounded(limit)}`);
  }
  const levels = fitted(params, state, asked);
  const total = sum(levels);
  const earned = items.map(
    ({ margin, saturation = 0 }, index) =>
      levels[index] * (margin[state.period - 1] - (saturation * levels[index]) / 2),
  );
  const budget = Math.max(0, rounded(state.budget - dot(limits[0].uses, levels), 9));
  return { state: { period: state.period + 1, budget }, gain: sum(earned) - (congestion * total * total) / 2 };
}

/** The program for `periods`, which share `budget`. It has a column for each activity in each period. */
function programOf(params: Production, periods: number[], budget: number): Program {
  const { items, congestion } = params;
  const count = items.length;
  const block = (offset: number) => range(count).map((index) => offset * count + index);
  const resources = periods.flatMap((period, offset) =>
    limitsOf(params, { period, budget })
      .slice(1)
      .map(({ uses, limit }) => ({ columns: block(offset), uses, limit })),
  );
  const costs = periods.flatMap(() => items.map(({ cost }) => cost));
  return {
    gains: periods.flatMap((period) => items.map(({ margin }) => margin[period - 1])),
    rows: [...resources, { columns: range(costs.length), uses: costs, limit: budget }],
    curvature:
      congestion === undefined
        ? undefined
        : periods.flatMap((_, offset) =>
            items.map(({ saturation = 0 }, index) => {
              const rows = block(offset).slice(index);
              return { rows, values: rows.map((_, below) => congestion + (below === 0 ? saturation : 0)) };
            }),
          ),
  };
}

/** The decision for the period at `offset` in a solution, with short figures that are sure to be legal. */
function decisionAt(params: Production, state: State, levels: Float64Array, offset = 0): Decision {
  const own = params.items.map((_, index) => Math.max(0, levels[offset * params.items.length + index]));
  const legal = fitted(params, state, own);
  const heaviest = Math.max(...limitsOf(params, state).map(({ uses }) => sum(uses)));
  return { quantities: legal.map((level) => rounded(level, heaviest < 1000 ? 6 : 12)) };
}

async function solve(params: Production) {
  const maximise = await loadMaximiser();
  const periods = range(params.labour.length).map((index) => index + 1);
  const from = ({ period, budget }: State) => maximise(programOf(params, periods.slice(period - 1), budget));
  let state = { period: 1, budget: params.budget };
  const whole = from(state);
  // One solution answers for every state along it.
  const path = periods.map((_, offset) => {
    const { budget } = state;
    const decision = decisionAt(params, state, whole.levels, offset);
    state = step(params, state, decision).state;
    return { budget, decision };
  });
  return {
    value: (at: State) => (at.period === 1 ? whole : from(at)).value,
    candidates(at: State) {
      const { budget, decision } = path[at.period - 1];
      return [at.budget === budget ? decision : decisionAt(params, at, from(at).levels)];
    },
  };
}

function sample(rng: Rng, level: number, lowest = 45, highest = 85): Production {
  const [count, periods] = [
    [4, 4],
    [5, 5],
    [7, 6],
    [8, 7],
  ][level - 1];
  const items = range(count).map(() => {
    const [cost, labour, machine] = [rng.int(5, 8), rng.int(3, 7), rng.int(3, 7)];
    return {
      cost,
      labour,
      machine,
      margin: range(periods).map(() => Math.round((cost * rng.int(lowest, highest)) / 10)),
    };
  });
  const hours = () => range(periods).map(() => rng.int(60, 90));
  return { budget: periods * rng.int(55, 75), labour: hours(), machine: hours(), items };
}

function text({ item, period, periods, unit }: Words, earnings: string[]) {
  return {
    rules: [
      `The terms \`labour\` and \`machine\` list the hours of each that you have in each ${period}, first to last. In each of these ${periods} you choose how many ${unit} of each ${item} to make. Fractions are allowed.`,
      `Each of the ${unit} takes the ${item}'s own \`labour\` and \`machine\` hours, which must fit in the ${period}'s. Spare hours do not carry over.`,
      `Each also takes the ${item}'s \`cost\` out of one \`budget\` for all ${periods}, which cannot be overdrawn.`,
      ...earnings,
      "The budget is only a limit: no cost is taken off the result, and nothing is added for unspent budget.",
      `Six decimals are precise enough. If a decision exceeds a limit by at most ${ROUNDING}, its amounts are scaled down to fit; by more, it is refused.`,
    ],
    decide: `Sets this ${period}'s whole output, in ${unit} for each ${item}, and moves on to the next ${period}.`,
    pass: `Makes nothing this ${period} and moves on.`,
  };
}

type ProductionFamily = Family<Production, State, Decision>;

const shared: Omit<ProductionFamily, "name" | "summary" | "hidden" | "schema" | "sample" | "text"> = {
  band: "near",
  role: "good",
  verb: "produce",
  probes: "all",
  tolerance: 1e-5,
  anchors: { margin: "cost" },
  decision: (ids) => z.strictObject({ quantities: ids.amounts(z.number().min(0).max(1e12)) }),
  state: () => z.object({ period: z.int(), budget: z.number() }),
  start: ({ budget }) => ({ period: 1, budget }),
  isOver: ({ labour }, { period }) => period > labour.length,
  horizon: ({ labour }) => labour.length,
  step,
  solve,
  async defaultPolicy(params) {
    const maximise = await loadMaximiser();
    const periods = range(params.labour.length).map((index) => index + 1);
    const { rows, ...objective } = programOf(params, periods, params.budget);
    const shares = periods.map((_, offset) => ({
      columns: params.items.map((_, index) => offset * params.items.length + index),
      uses: params.items.map(({ cost }) => cost),
      limit: params.budget / periods.length,
    }));
    const { levels } = maximise({ ...objective, rows: [...rows.slice(0, -1), ...shares] });
    return (state) => decisionAt(params, state, levels, state.period - 1);
  },
  random(params, state, rng) {
    const most = Math.max(params.labour[state.period - 1], params.machine[state.period - 1]);
    const effort = rng.float();
    const full = fitted(
      params,
      state,
      params.items.map(() => most * rng.float()),
    );
    return { quantities: full.map((level) => level * effort) };
  },
};

export const lp: ProductionFamily = {
  ...shared,
  name: "lp",
  summary: "Set production levels each period, within its resources and one shared budget",
  hidden: ["margin"],
  schema: checked(z.strictObject({ ...terms, items: listOf(z.strictObject(activity), 16) })),
  flaw({ items }) {
    const index = items.findIndex(({ cost, labour, machine }) => cost + labour + machine === 0);
    return index < 0 ? undefined : `unbounded: items.${index} uses no budget, labour or machine, so nothing limits it`;
  },
  sample,
  text: (words) => text(words, [`Each earns that ${words.period}'s entry of the ${words.item}'s \`margin\`.`]),
};

// Q is diag(saturation) plus congestion in every cell, which stays positive definite however the figures are distorted.
const saturation = z.number().positive("must be above 0, or the problem may be unbounded").max(LARGEST);

export const qp: ProductionFamily = {
  ...shared,
  name: "qp",
  summary: "Set production levels each period under diminishing returns and one shared budget",
  hidden: ["margin", "saturation"],
  schema: checked(
    z.strictObject({ ...terms, congestion: real, items: listOf(z.strictObject({ ...activity, saturation }), 16) }),
  ),
  sample(rng, level) {
    const { items, ...rest } = sample(rng, level, 25, 105);
    const congestion = rng.int(2, 6) / 10;
    return { ...rest, congestion, items: items.map((item) => ({ ...item, saturation: skewed(rng, 1, 9) })) };
  },
  text: (words) =>
    text(words, [
      `Making x ${words.unit} of one ${words.item} in a ${words.period} earns m * x - s * x^2 / 2, where m is that ${words.period}'s entry of its \`margin\` and s is its \`saturation\`.`,
      `In each ${words.period} you also pay \`congestion\` * t^2 / 2, where t is the total of all ${words.unit} made in it.`,
    ]),
};
