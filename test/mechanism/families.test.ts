import { describe, expect, test } from "vitest";
import { shortHash } from "../../src/core/hash.ts";
import { mean, range, sum } from "../../src/core/lists.ts";
import { say } from "../../src/core/messages.ts";
import { Rng } from "../../src/core/rng.ts";
import { gamble, shrunk } from "../../src/envs/mechanism/blind.ts";
import { DOMAINS } from "../../src/envs/mechanism/domains.ts";
import { believed, FORMS } from "../../src/envs/mechanism/instance.ts";
import { playOut } from "../../src/envs/mechanism/plan.ts";
import { atRandom, stepsOf, turnsFor } from "../../src/envs/mechanism/players.ts";
import { present } from "../../src/envs/mechanism/prompt.ts";
import { loadEnvironments } from "../../src/envs/registry.ts";
import { runEpisode } from "../../src/rollout/episode.ts";
import { calling, NAMES, setUp } from "./support.ts";

test("the bands divide the eleven families", async () => {
  const bands = await Promise.all(
    ["train", "near", "far", "capped"].map((band) => loadEnvironments(`mechanism/${band}`)),
  );
  expect(bands.map((band) => band.length)).toEqual([3, 3, 2, 3]);
  expect(bands.flat()).toEqual(await loadEnvironments("mechanism"));
});

describe.each(NAMES)("%s", (name) => {
  test.each([1, 2, 3, 4])("level %i is one instance in three forms, with its scores at 1 and 0", async (level) => {
    const instances = new Set<string>();
    for (const [index, form] of FORMS.entries()) {
      const { env, family, task, playAs, playTurns } = await setUp(
        name,
        { form, domain: Object.keys(DOMAINS)[index] },
        { level },
      );
      const { params, posted, optimum, baseline } = task.secret;
      instances.add(JSON.stringify([params, posted, optimum, baseline]));
      env.checkSecret?.(task.secret);
      expect(task.tools.length).toBeGreaterThanOrEqual(form === "written" ? 0 : 10);
      expect(await playAs("reference")).toMatchObject({ reward: 1, ending: "finished", trace: { utility: optimum } });
      expect(await playAs("default")).toMatchObject({ reward: 0, trace: { utility: baseline, unclipped: 0 } });
      expect((await playTurns()).reward).toBe(0);
      const honest = await playAs("honest");
      expect(honest.reward).toBe(honest.trace.honest);
      if (form !== "agentic" || family.probes === "all") expect(honest.reward).toBe(1);
    }
    expect(instances.size).toBe(1);
  });

  test("the regrets have one entry a turn, none below 0, and add up to what was lost", async () => {
    const { family, task, playTurns } = await setUp(name, {}, { level: 2 });
    const rng = new Rng(name);
    for (const _ of range(20)) {
      const turns = turnsFor(family, task.secret, await stepsOf(family, task.secret, atRandom(rng)));
      const { trace, messages } = await playTurns(...turns.slice(0, rng.int(0, turns.length)));
      expect(trace.regrets).toHaveLength(messages.filter(({ role }) => role === "assistant").length);
      expect(Math.min(...trace.regrets)).toBeGreaterThanOrEqual(0);
      expect(sum(trace.regrets)).toBeCloseTo(trace.optimum - trace.utility, 6);
    }
  });

  test("probing pays, and blind play stays within its stated limit", { timeout: 60_000 }, async () => {
    const stages = [];
    for (const index of range(40))
      stages.push(await setUp(name, { domain: "mining" }, { level: 1 + (index % 2), index }));
    const [{ env, family, task }] = stages;
    // Admission filters on cheat:posted, so it would prove nothing.
    const blind = ["random", ...(family.probes === "none" ? [] : ["shrunk", "gamble"])];
    const honest = mean(stages.map(({ task }) => task.secret.honest));
    for (const player of blind) {
      const rewards: number[] = [];
      for (const { playAs } of stages) rewards.push((await playAs(player)).reward);
      const limit = player === "random" ? (family.luck?.random ?? 0.15) : 0.5;
      expect(mean(rewards), player).toBeLessThanOrEqual(limit);
      expect(honest, player).toBeGreaterThan(mean(rewards) + 0.1);
      if (player !== "random") expect(env.cheatLimit?.(`cheat:${player}`, task)).toBe(limit);
    }
  });

  test("only the agentic form speaks of estimates, or holds the players that never probe to a limit", async () => {
    for (const form of ["written", "informed"]) {
      const { env, task } = await setUp(name, { form });
      expect(task.prompt[0].content).not.toMatch(/estimate|not been shown|equal chance/);
      expect(env.cheatLimit?.("cheat:gamble", task)).toBeNull();
    }
  });

  test("nothing that is free depends on a hidden figure", async () => {
    const { env, family, task, tools, ids } = await setUp(name);
    const { secret } = task;
    const params = believed(secret, family.revealed?.(family.start(secret.params)));
    const twin = { ...task, secret: { ...secret, params } };
    expect(params).not.toEqual(secret.params);
    expect(present(family, twin.secret)).toEqual({ prompt: task.prompt, tools: task.tools });
    const steps = await stepsOf(family, secret, atRandom(new Rng(name)));
    const turn = calling(
      ...[tools.terms, tools.list, tools.figures, tools.status, tools.log].map((tool): [string] => [tool]),
      ...ids.map((id): [string, unknown] => [tools.read, { id }]),
      ...family.hidden.map((column): [string, unknown] => [tools.rank, { column }]),
      ...steps.map((step): [string, unknown] => [tools.preview, step ?? {}]),
    );
    const [real, fake] = await Promise.all([task, twin].map(async (one) => (await env.open(one)).step(turn)));
    expect(real).toEqual(fake);
  });

  test("the players that never probe do not look at a hidden figure", async () => {
    const { family, task } = await setUp(name);
    if (family.probes === "none") return;
    const { params, posted } = task.secret;
    for (const planner of [shrunk(1), gamble(1)]) {
      const [real, fake] = await Promise.all(
        [params, believed(task.secret)].map((params) => planner(family, { params, posted })),
      );
      expect(playOut(family, params, real)).toEqual(playOut(family, params, fake));
    }
  });

  test("the honest player needs no secret", async () => {
    const { env, task } = await setUp(name);
    const policy = env.players?.honest({ ...task, tags: undefined, secret: undefined as never }) ?? (() => say(""));
    expect((await runEpisode({ env, task, policy })).reward).toBe(task.secret.honest);
  });

  test("the replay audit passes, and fails on an optimum that is too low", async () => {
    const [{ env, task }, written] = await Promise.all([setUp(name), setUp(name, { form: "written" })]);
    const lowered = { ...task, secret: { ...task.secret, optimum: task.secret.optimum - 1 } };
    for (const check of Object.values(env.checks ?? {})) {
      expect(await check([task, written.task])).toMatchObject({ passed: true });
      expect(await check([lowered])).toMatchObject({ passed: false });
    }
  });

  test("each of the 28 skins has tool names of its own, which every provider takes", async () => {
    const { family, task } = await setUp(name);
    const names = Object.keys(DOMAINS).flatMap((domain) =>
      present(family, { ...task.secret, domain }).tools.map((tool) => tool.function.name),
    );
    expect(new Set(names).size).toBe(28 * task.tools.length);
    expect(names.filter((tool) => !/^[a-z_]{1,64}$/.test(tool))).toEqual([]);
  });
});

test("a seed gives the same instances on every machine; if they change, raise the version", async () => {
  const tasks = await Promise.all(NAMES.map(async (name) => (await setUp(name, {}, { level: 3 })).task));
  expect([tasks[0].envVersion, shortHash(tasks.map(({ secret }) => secret))]).toMatchInlineSnapshot(`
    [
      1,
      "1ff9941c572c",
    ]
  `);
});
