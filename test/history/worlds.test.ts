import { describe, expect, test } from "vitest";
import { drawTask } from "../../src/envs/draw.ts";
import { LANGUAGES } from "../../src/envs/history/declaration.ts";
import { FITNESS } from "../../src/envs/history/fitness.ts";
import { environments, simulators } from "../../src/envs/history/index.ts";
import { FAMILIES } from "../../src/envs/history/questions/families.ts";
import { compileWorld } from "../../src/envs/history/world.ts";
import { WORLDS } from "../../src/envs/history/worlds/index.ts";
import { runEpisode } from "../../src/rollout/episode.ts";

const all = [...WORLDS.map((declaration) => ({ declaration, within: async (work) => work() })), ...simulators];

test("there are three worlds in each of 12 themes, one of them model-written", () => {
  const themesOf = (worlds) => worlds.map(({ theme }) => theme).sort();
  const written = themesOf(simulators.map(({ declaration }) => declaration));
  expect(new Set(written).size).toBe(12);
  expect(themesOf(WORLDS)).toEqual(written.flatMap((theme) => [theme, theme]));
  expect(environments.filter(({ summary }) => summary.includes("model-written"))).toHaveLength(12);
});

describe.each(all.map((each) => [each.declaration.name, each]))("world %s", (name, { declaration, within }) => {
  test.each(Object.keys(FITNESS))("passes the check %s", async (check) => {
    expect(await within(() => FITNESS[check](compileWorld(declaration)))).toBeUndefined();
  });

  test("admits every family at every level, and the prompt alone gives the answer", async () => {
    const env = environments.find((each) => each.name === `history/${name}`);
    for (const level of [1, 2, 3, 4, 5]) {
      const families = new Set();
      for (let index = 0; index < 7; index++) {
        const options = { lang: LANGUAGES[(index + level) % 2] };
        const task = await drawTask(env, { seed: 0, level, split: "train", index, options });
        families.add(task.tags.family);
        const policy = env.reference({ ...task, secret: undefined });
        expect(await runEpisode({ env, task, policy })).toMatchObject({ status: "scored", reward: 1 });
      }
      expect(families).toEqual(new Set(Object.keys(FAMILIES)));
    }
  });
});
