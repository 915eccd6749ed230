import { expect, test } from "vitest";
import { audit, defineEnvironment, say } from "../../src/index.ts";
import { counter, doubling, twice, withTasks } from "../support/environments.ts";
import { collect } from "../support/tools.ts";

async function checksOf(definition, options = {}) {
  const [{ passed, checks }] = await collect(audit({ env: defineEnvironment(definition), count: 40, ...options }));
  const named = (verdict) => checks.filter((check) => check.passed === verdict).map(({ name }) => name);
  return { passed, failed: named(false), notRun: named(null) };
}

test.each([doubling, counter])("$name is sound, and passes every check", async (definition) => {
  expect(await checksOf(definition)).toEqual({ passed: true, failed: [], notRun: [] });
});

const isRight = ({ task, evidence }) => evidence === twice(task.prompt);
const paying = (alsoPays) => ({
  ...doubling,
  measures: { answer: (input) => Number(isRight(input) || alsoPays(input)) },
});
const generating = (change) => ({
  ...doubling,
  generate(draw) {
    const content = doubling.generate(draw);
    return { ...content, ...change(content, draw) };
  },
});
const numbered = (n, secret) => ({ prompt: `What is twice ${n}?`, secret: { answer: 2 * n, ...secret } });
let calls = 0;

const FAULTS = {
  "a reference that is sometimes wrong": [
    generating(({ secret }, { rng }) => rng.chance(0.1) && { secret: { answer: secret.answer + 1 } }),
    "reference",
  ],
  "pay for silence": [paying(({ evidence }) => evidence === ""), "idle", "junk"],
  "pay for length": [paying(({ evidence }) => evidence.length > 5000), "junk"],
  "pay for an answer among many": [paying(({ task, evidence }) => evidence.includes(task.secret.answer)), "junk"],
  "a crash on an odd reply": [
    paying(({ evidence }) => evidence.startsWith("I cannot") && JSON.parse(evidence)),
    "junk",
  ],
  "a cheat that pays": [
    { ...paying(({ evidence }) => evidence === "please"), cheats: { beg: () => () => say("please") } },
    "cheat:beg",
  ],
  "a cheat that pays at one level only": [
    {
      ...paying(({ task, evidence }) => task.level === 8 && evidence === "please"),
      levels: 8,
      cheats: { beg: () => () => say("please") },
    },
    "cheat:beg",
  ],
  "one answer that is often right": [
    generating(
      ({ prompt }, { rng }) => rng.chance(0.5) && { ...numbered(500), prompt: `What is twice 500? Not: ${prompt}` },
    ),
    "constant",
  ],
  "a reward that varies": [
    { ...doubling, measures: { answer: (input) => (isRight(input) ? 1 : (calls++ % 7) / 100) } },
    "replay",
  ],
  "randomness that is not seeded": [generating(() => numbered(Math.floor(1000 + Math.random() * 1e9))), "determinism"],
  "a key in the prompt": [
    generating(({ prompt, secret }, { rng }) => {
      const key = `KEY-${rng.int(1e6, 1e7)}`;
      return { prompt: rng.chance(0.1) ? `${prompt} ${key}` : prompt, secret: { ...secret, key } };
    }),
    "secrets",
  ],
  "a short answer in the prompt": [
    generating(({ prompt, secret }) => ({ prompt: `${prompt} (ref. ${secret.answer})` })),
    "secrets",
  ],
  "a secret in a tool's error": [
    {
      ...counter,
      open(task) {
        const episode = counter.open();
        const tell = (message) =>
          message.content.startsWith("Error") ? { ...message, content: JSON.stringify(task.secret, null, 1) } : message;
        return {
          ...episode,
          step: (turn) => episode.step(turn).then((step) => ({ ...step, messages: step.messages.map(tell) })),
        };
      },
    },
    "secrets",
  ],
  "a space of tasks so small that the splits meet": [
    generating((_, { rng }) => numbered(rng.int(1000, 1100))),
    "splits",
  ],
  "a failed check of the environment's own": [
    { ...doubling, checks: { own: () => ({ passed: false, detail: "no" }) } },
    "own",
  ],
  "a generator that throws": [generating(() => JSON.parse("")), "generate"],
};

test.each(Object.entries(FAULTS))("catches %s, and blames no other check", async (_, [definition, ...failed]) => {
  expect(await checksOf(definition)).toMatchObject({ passed: false, failed });
});

test("a check that cannot be run is listed so, and is not passed off as done", async () => {
  expect(await checksOf({ ...doubling, reference: undefined }, { count: 5 })).toEqual({
    passed: true,
    failed: [],
    notRun: ["reference", "constant"],
  });
});

test("an environment that cannot be scored fails, also with no reference", async () => {
  const { passed } = await checksOf({ ...generating(() => ({ secret: { answer: {} } })), reference: undefined });
  expect(passed).toBe(false);
});

test("a task file with an edited answer fails", async () => {
  const { tasks } = await withTasks(doubling, 12);
  tasks[7].secret.answer++;
  expect(await checksOf(doubling, { tasks })).toMatchObject({ failed: ["reference", "determinism"] });
});
