import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { range, sum } from "../../src/core/lists.ts";
import { Rng } from "../../src/core/rng.ts";
import { ToolError } from "../../src/core/tools.ts";
import type { Family, Params } from "../../src/envs/mechanism/family.ts";
import { loadMaximiser } from "../../src/envs/mechanism/highs.ts";
import { playOut, solve } from "../../src/envs/mechanism/plan.ts";
import { ascend } from "../../src/envs/mechanism/program.ts";
import { familyNamed } from "./support.ts";

const int = (min: number, max: number) => fc.integer({ min, max });
const exactly = <T>(entry: fc.Arbitrary<T>, length: number) =>
  fc.array(entry, { minLength: length, maxLength: length });
const record = <T>(fields: { [Key in keyof T]: fc.Arbitrary<T[Key]> }) => fc.record(fields, { noNullPrototype: true });
const upTo = <T>(maxLength: number, fields: { [Key in keyof T]: fc.Arbitrary<T[Key]> }) =>
  fc.array(record(fields), { minLength: 1, maxLength });

const tuples = (values: number[], length: number): number[][] =>
  length === 0 ? [[]] : tuples(values, length - 1).flatMap((rest) => values.map((value) => [...rest, value]));
const subsets = (count: number) => tuples([0, 1], count).map((bits) => range(count).filter((index) => bits[index]));
const sequences = (left: number[]): number[][] => [
  [],
  ...left.flatMap((first) => sequences(left.filter((other) => other !== first)).map((rest) => [first, ...rest])),
];
const anyId = (count: number) => range(count).map((id) => ({ id }));

/** Small instances, and every decision that could be tried in them, legal or not. */
const DISCRETE: Record<string, [fc.Arbitrary<Params>, (count: number) => object[]]> = {
  inventory: [
    record({
      cap: int(0, 3),
      fee: int(0, 8),
      items: upTo(2, { price: int(0, 12), cost: int(0, 6), holding: int(0, 3), demand: exactly(int(0, 4), 3) }),
    }),
    (count) => tuples(range(5), count).map((quantities) => ({ quantities })),
  ],
  routing: [
    record({
      periods: int(1, 3),
      capacity: int(3, 9),
      penalty: int(0, 30),
      items: upTo(4, { x: int(-5, 5), y: int(-5, 5), release: int(1, 3), load: int(1, 5), fee: int(0, 8) }),
    }),
    (count) => sequences(range(count)).map((tour) => ({ tour })),
  ],
  negotiation: [
    record({ cash: int(0, 10), items: upTo(4, { value: int(0, 10), reserve: int(1, 6) }) }),
    (count) => range(count).flatMap((id) => range(11).map((below) => ({ id, price: below + 1 }))),
  ],
  knapsack: [
    record({
      budget: int(0, 16),
      capacity: exactly(int(0, 9), 3),
      items: upTo(4, { hours: int(0, 5), cost: int(0, 5), profit: exactly(int(0, 9), 3) }),
    }),
    (count) => subsets(count).map((ids) => ({ ids })),
  ],
  stopping: [
    record({ low: int(0, 0), high: int(30, 30), wait: int(0, 9), items: upTo(7, { offer: int(0, 30) }) }),
    anyId,
  ],
  search: [
    record({ low: int(0, 0), high: int(20, 20), items: upTo(4, { cost: int(0, 12), value: int(0, 20) }) }),
    (count) => range(count).flatMap((id) => ["vet", "hire"].map((action) => ({ action, id }))),
  ],
  "facility-location": [
    record({ fallback: int(0, 25), items: upTo(5, { opening: int(0, 15), service: exactly(int(0, 20), 4) }) }),
    anyId,
  ],
  "weighted-completion": [record({ items: upTo(5, { weight: int(0, 6), duration: int(1, 9) }) }), anyId],
  tardiness: [record({ items: upTo(5, { weight: int(0, 6), duration: int(1, 9), due: int(0, 25) }) }), anyId],
};

/** The true value of every state that can be reached, by trying everything. It shares only the dynamics with a solver. */
function exhaust(family: Family, params: Params, decisions: object[]): Map<string, number> {
  const values = new Map<string, number>();
  const worth = (state: object): number => {
    const key = JSON.stringify(state);
    const totals = () =>
      [null, ...decisions].map((decision) => {
        try {
          const next = family.step(params, state, decision);
          return next.gain + worth(next.state);
        } catch (error) {
          if (error instanceof ToolError) return -Infinity;
          throw error;
        }
      });
    if (!values.has(key)) values.set(key, family.isOver(params, state) ? 0 : Math.max(...totals()));
    return values.get(key) as number;
  };
  worth(family.start(params));
  return values;
}

test.each(Object.keys(DISCRETE))("%s: the value and the plan match a brute force in every state", async (name) => {
  const family = familyNamed(name);
  const [instances, decisions] = DISCRETE[name];
  const property = fc.asyncProperty(instances, async (params) => {
    const { value, best } = await solve(family, family.schema.parse(params));
    const truth = [...exhaust(family, params, decisions(params.items.length))];
    const found = truth.map(([key]) => {
      const state = JSON.parse(key);
      return [value(state) + 0, playOut(family, params, best, state).utility];
    });
    expect(found).toEqual(truth.map(([, expected]) => [expected + 0, expected + 0]));
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

/** Gauss-Jordan on an augmented matrix. Undefined if it is singular. */
function solveLinear(rows: number[][]): number[] | undefined {
  for (const column of range(rows.length)) {
    const pivot = rows.findIndex((row, index) => index >= column && Math.abs(row[column]) > 1e-9);
    if (pivot < 0) return undefined;
    [rows[column], rows[pivot]] = [rows[pivot], rows[column]];
    const lead = rows[column].map((cell) => cell / rows[column][column]);
    for (const [index, row] of rows.entries()) {
      rows[index] = index === column ? lead : row.map((cell, at) => cell - row[column] * lead[at]);
    }
  }
  return rows.map((row) => row[rows.length]);
}

const activity = { cost: int(1, 5), labour: int(0, 5), machine: int(0, 5), margin: exactly(int(0, 20), 2) };
const terms = { budget: int(0, 40), labour: exactly(int(0, 20), 2), machine: exactly(int(0, 20), 2) };
const CONTINUOUS = {
  lp: record({ ...terms, items: exactly(record(activity), 2) }),
  qp: record({ ...terms, congestion: int(0, 2), items: exactly(record({ ...activity, saturation: int(1, 5) }), 2) }),
};
type Small = { budget: number; labour: number[]; machine: number[]; congestion?: number } & {
  items: { cost: number; labour: number; machine: number; margin: number[]; saturation?: number }[];
};

/** The best stationary point over every choice of tight constraints, for two activities in two periods. */
function enumerateFaces({ budget, congestion = 0, items, ...supply }: Small): number {
  const cells = [0, 1].flatMap((period) => items.map((item) => ({ period, item })));
  const gains = cells.map(({ period, item }) => item.margin[period]);
  const q = cells.map((a) =>
    cells.map((b) => (a.period === b.period ? congestion : 0) + (a === b ? (a.item.saturation ?? 0) : 0)),
  );
  const constraints = [
    { uses: cells.map(({ item }) => item.cost), limit: budget },
    ...cells.map((a) => ({ uses: cells.map((b) => (a === b ? -1 : 0)), limit: 0 })),
    ...(["labour", "machine"] as const).flatMap((kind) =>
      supply[kind].map((limit, at) => ({
        uses: cells.map(({ period, item }) => (period === at ? item[kind] : 0)),
        limit,
      })),
    ),
  ];
  const values = subsets(constraints.length).map((chosen) => {
    const tight = chosen.map((index) => constraints[index]);
    const x = solveLinear([
      ...q.map((row, at) => [...row, ...tight.map(({ uses }) => uses[at]), gains[at]]),
      ...tight.map(({ uses, limit }) => [...uses, ...tight.map(() => 0), limit]),
    ]);
    if (!x) return 0;
    const dot = (row: number[]) => sum(row.map((cell, at) => cell * x[at]));
    return constraints.every(({ uses, limit }) => dot(uses) <= limit + 1e-7) ? dot(gains) - dot(q.map(dot)) / 2 : 0;
  });
  return Math.max(...values);
}

test.each(["lp", "qp"] as const)("%s: the value and the plan match an enumeration of faces", async (name) => {
  const family = familyNamed(name);
  const property = fc.asyncProperty(CONTINUOUS[name] as fc.Arbitrary<Small>, async (small) => {
    const params = family.schema.parse(small);
    const { value, best } = await solve(family, params);
    const expected = enumerateFaces(small);
    expect(value(family.start(params))).toBeCloseTo(expected, 4);
    expect(playOut(family, params, best).utility).toBeCloseTo(expected, 3);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

describe("where HiGHS gives up on a QP", () => {
  test("the stand-in agrees with it on programs that it does solve", async () => {
    const maximise = await loadMaximiser();
    const rows = fc.array(record({ uses: exactly(int(0, 6), 3), limit: int(0, 30) }), { minLength: 1, maxLength: 3 });
    const property = fc.property(exactly(int(0, 30), 3), rows, int(0, 3), (gains, limits, shared) => {
      const curvature = range(3).map((column) => {
        const below = range(3).slice(column);
        return { rows: below, values: below.map((row) => shared + (row === column ? column + 1 : 0)) };
      });
      const program = { gains, rows: limits.map((row) => ({ ...row, columns: range(3) })), curvature };
      expect(ascend(program)?.value).toBeCloseTo(maximise(program).value, 5);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test("a nearly spent budget still has a value", async () => {
    const family = familyNamed("qp");
    for (const seed of range(40)) {
      const { value } = await solve(family, family.sample(new Rng(seed), 2));
      // No margin is above 11 times its cost.
      for (const budget of [1e-5, 3e-5, 1e-4]) expect(Math.abs(value({ period: 2, budget }))).toBeLessThan(11 * budget);
    }
  });
});
