import { describe, expect, test } from "vitest";
import { FITNESS } from "../../src/envs/history/fitness.ts";
import { environments, simulators } from "../../src/envs/history/index.ts";
import { compileWorld } from "../../src/envs/history/world.ts";
import { WORLDS } from "../../src/envs/history/worlds/index.ts";

const all = [...WORLDS.map((declaration) => ({ declaration, within: async (work) => work() })), ...simulators];

test("there are three worlds in each of 12 themes, one of them model-written", () => {
  const themesOf = (worlds) => worlds.map(({ theme }) => theme).sort();
  const written = themesOf(simulators.map(({ declaration }) => declaration));
  expect(new Set(written).size).toBe(12);
  expect(themesOf(WORLDS)).toEqual(written.flatMap((theme) => [theme, theme]));
  expect(environments.filter(({ summary }) => summary.includes("model-written"))).toHaveLength(12);
});

describe.each(all.map((each) => [each.declaration.name, each]))("world %s", (_, { declaration, within }) => {
  test.each(Object.keys(FITNESS))("passes the check %s", async (check) => {
    expect(await within(() => FITNESS[check](compileWorld(declaration)))).toBeUndefined();
  });
});
