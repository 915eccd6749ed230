import { describe, expect, test } from "vitest";
import { answerKey } from "../../src/core/answer.ts";
import { Rng } from "../../src/core/rng.ts";
import { drawTask } from "../../src/envs/draw.ts";
import { composeLog } from "../../src/envs/history/compose.ts";
import { LANGUAGES } from "../../src/envs/history/declaration.ts";
import { historyEnvironment } from "../../src/envs/history/environment.ts";
import { FAMILIES } from "../../src/envs/history/questions/families.ts";
import { FAULTS } from "../../src/envs/history/readers.ts";
import { Reading, WHOLE_LOG } from "../../src/envs/history/reading.ts";
import { replay } from "../../src/envs/history/replay.ts";
import { lexiconOf } from "../../src/envs/history/text/lexicon.ts";
import { QUESTION } from "../../src/envs/history/text/phrases.ts";
import { readPrompt } from "../../src/envs/history/text/read.ts";
import { writePrompt } from "../../src/envs/history/text/write.ts";
import { compileWorld } from "../../src/envs/history/world.ts";
import { runEpisode } from "../../src/rollout/episode.ts";

const files = import.meta.glob(["../../src/envs/history/worlds/*.ts", "!**/index.ts"]);
const names = Object.keys(files).map((path) => [path.match(/([^/]+)\.ts$/)[1], path]);

const plain = (records) =>
  records.map(({ type, field, ...rest }) => ({ ...rest, type: type?.name.en, field: field?.id }));

describe.each(names)("world %s", (name, path) => {
  const load = async () => {
    const [declaration] = Object.values(await files[path]());
    return { declaration, world: compileWorld(declaration) };
  };

  test("has enough words, and none that would garble a record or an answer", async () => {
    const { world } = await load();
    expect(world.name).toBe(name);
    expect(world.events.length).toBeGreaterThanOrEqual(4);
    for (const language of LANGUAGES) {
      for (const phrasings of [world.voids, world.noise, ...world.events.map((event) => event.say)]) {
        expect(phrasings[language].length).toBeGreaterThanOrEqual(3);
        for (const phrasing of phrasings[language]) expect(phrasing).not.toMatch(/[.。?？!！]$|\n/);
      }
      const cast = world.kinds.flatMap((kind) => kind.names[language]);
      for (const word of cast) expect(JSON.parse(answerKey(word, "list"))).toEqual([word.toLowerCase()]);
      for (const word of [...cast, ...world.variables.map(({ label }) => label[language])]) {
        expect(word).not.toMatch(/^(none|无)$|[:;=]/i);
      }
    }
  });

  test.each(LANGUAGES)("reads back from its own text in %s", async (language) => {
    const { world } = await load();
    for (const level of [1, 2, 3, 4, 5]) {
      const rng = new Rng(name, level);
      const log = composeLog(world, level, 400, rng);
      const prompt = writePrompt(log, "?\n", lexiconOf(world, language), rng);
      expect(prompt.at(-1).content).toContain(QUESTION[language]);
      const read = readPrompt(world, prompt).log;
      expect(read.opening).toEqual(log.opening);
      expect(plain(read.records)).toEqual(plain(log.records));
    }
  });

  test("holds its invariant from every opening and under every misreading", async () => {
    const { world } = await load();
    for (let seed = 0; seed < 40; seed++) {
      const log = composeLog(world, (seed % 5) + 1, 120, new Rng(name, seed));
      for (const habits of Object.values(FAULTS)) expect(replay(log, habits)).toEqual(replay(log, habits));
    }
  });

  test.each([2, 5])("is still alive at the end of a long log at level %i", async (level) => {
    const { world } = await load();
    const log = composeLog(world, level, 20_000, new Rng(name, "long"));
    const reading = new Reading(log);
    const changes = world.variables.map((variable) => reading.changes(variable, WHOLE_LOG));
    const late = reading.events(WHOLE_LOG).slice(-2000);
    const accepted = late.filter((event) => event.accepted);
    expect(accepted.length / late.length).toBeGreaterThan(0.6);
    expect(accepted.length / late.length).toBeLessThan(0.96);
    expect(new Set(accepted.map(({ type }) => type.name.en))).toEqual(
      new Set(world.events.map((type) => type.name.en)),
    );
    for (const { id, index } of world.variables.filter(({ constant }) => !constant)) {
      expect(changes[index].at(-1)?.time, `the last change of ${id}`).toBeGreaterThan(late[0].time);
      // Five times this log must still fit 32 bits.
      expect(changes[index].every(({ after }) => Math.abs(after) < 2 ** 31 / 10)).toBe(true);
    }
  });

  test("admits every family at every level, and the prompt alone gives the answer", async () => {
    const env = historyEnvironment((await load()).declaration);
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
