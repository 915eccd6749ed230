import { expect, test } from "vitest";
import { Rng } from "../../src/core/rng.ts";
import { defineEnvironment, generate, RejectedDraw } from "../../src/index.ts";
import { doubling } from "../support/environments.ts";
import { collect } from "../support/tools.ts";

const env = defineEnvironment(doubling);
const prompts = async (options) =>
  (await collect(generate({ env, count: 50, ...options }))).map(({ prompt }) => prompt[0].content);

test("seeds, seed 0 among them, and splits share no task", async () => {
  const all = [];
  for (const seed of [0, 1, 2, 42, -1])
    for (const split of ["train", "eval"]) all.push(...(await prompts({ seed, split })));
  expect(new Set(all).size).toBe(500);
});

test("a longer corpus begins with the shorter one", async () => {
  expect((await prompts({ count: 80 })).slice(0, 50)).toEqual(await prompts());
});

test.each([1.5, Number.NaN, 2 ** 53])("the seed %d cannot be honoured, and is an error", async (seed) => {
  await expect(prompts({ seed })).rejects.toThrow(/--seed must be a whole number/);
});

test("an environment that admits nothing says why", async () => {
  const never = () => {
    throw new RejectedDraw("too easy");
  };
  await expect(prompts({ env: defineEnvironment({ name: "never", generate: never }) })).rejects.toThrow(
    /admitted none.*too easy/,
  );
});

test("a fork does not depend on what was drawn before it", () => {
  const used = new Rng("a");
  used.float();
  expect(used.fork("b").float()).toBe(new Rng("a").fork("b").float());
});

test("every order of three items is about as likely", () => {
  const rng = new Rng(0);
  const counts = {};
  for (let draw = 0; draw < 60_000; draw++) {
    const order = rng.shuffle(["a", "b", "c"]).join("");
    counts[order] = (counts[order] ?? 0) + 1;
  }
  expect(Object.values(counts).map((count) => Math.round(count / 1000))).toEqual([10, 10, 10, 10, 10, 10]);
});
