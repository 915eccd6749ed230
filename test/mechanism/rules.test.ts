/** Plays worked out by hand from the prompts' rules, since the brute force takes the dynamics on trust. */

import { expect, test } from "vitest";
import { playOut } from "../../src/envs/mechanism/plan.ts";
import { familyNamed } from "./support.ts";

const stop = (x: number, y: number, release: number, load: number, fee: number) => ({ x, y, release, load, fee });
const plant = { budget: 10, labour: [6, 6], machine: [9, 9] };
const product = { cost: 2, labour: 1, machine: 1, margin: [5, 7] };
const jobs = [
  { weight: 2, duration: 3 },
  { weight: 5, duration: 4 },
];

const CASES: [family: string, params: object, plan: (object | null)[], utility: number][] = [
  [
    "inventory",
    { cap: 5, fee: 4, items: [{ price: 10, cost: 3, holding: 1, demand: [2, 1, 9] }] },
    [{ quantities: [5] }, { quantities: [0] }],
    -4 - 15 + (20 - 3) + (10 - 2) + 20,
  ],
  [
    "routing",
    {
      periods: 2,
      capacity: 5,
      penalty: 50,
      items: [stop(2, 0, 1, 3, 1), stop(2, 2, 1, 3, 7), stop(0, 2, 1, 1, 2), stop(1, 1, 2, 1, 4)],
    },
    [{ tour: [0, 1, 2] }, { tour: [1] }],
    -(8 + 7 + 2) - (8 + 2 + 4) - 100,
  ],
  [
    "negotiation",
    { cash: 20, items: [9, 6, 5].map((reserve) => ({ value: 12, reserve })) },
    [...[1, 2, 8].map((price) => ({ id: 0, price })), null, { id: 2, price: 7 }],
    12 - 7,
  ],
  [
    "knapsack",
    {
      budget: 9,
      capacity: [4, 4],
      items: [
        [5, 6],
        [7, 8],
      ].map((profit) => ({ hours: 2, cost: 3, profit })),
    },
    [{ ids: [0, 1] }, { ids: [1] }],
    5 + 7 + 8,
  ],
  ["lp", { ...plant, items: [product] }, [{ quantities: [1.5] }, { quantities: [3.5004] }], 1.5 * 5 + 3.5 * 7],
  [
    "qp",
    { ...plant, congestion: 1, items: [1, 2].map((saturation) => ({ ...product, saturation })) },
    [{ quantities: [2, 1] }],
    10 - 2 + (5 - 1) - 4.5,
  ],
  ["stopping", { low: 0, high: 9, wait: 2, items: [3, 5, 9].map((offer) => ({ offer })) }, [null, { id: 2 }], 9 - 4],
  [
    "search",
    { low: 0, high: 9, items: [8, 5].map((value) => ({ cost: 1, value })) },
    [
      { action: "vet", id: 0 },
      { action: "vet", id: 1 },
      { action: "hire", id: 0 },
    ],
    8 - 2,
  ],
  [
    "facility-location",
    {
      fallback: 6,
      items: [
        [1, 5, 9],
        [4, 2, 8],
      ].map((service) => ({ opening: 10, service })),
    },
    [{ id: 0 }, { id: 1 }],
    -20 - (1 + 2 + 6),
  ],
  ["weighted-completion", { items: jobs }, [{ id: 1 }], -(5 * 4 + 2 * 7)],
  ["tardiness", { items: jobs.map((job) => ({ ...job, due: 5 })) }, [], -(5 * 2)],
];

test.each(CASES)("%s pays what its rules say", (name, params, plan, utility) => {
  const family = familyNamed(name);
  const left = [...plan];
  expect(playOut(family, family.schema.parse(params), () => left.shift() ?? null).utility).toBeCloseTo(utility, 9);
});
