import fc from "fast-check";
import { expect, test } from "vitest";
import { audit, generate, loadEnvironments, say } from "../../src/index.ts";
import { runEpisode } from "../../src/rollout/episode.ts";
import { scriptedPolicies } from "../../src/rollout/policies.ts";
import { collect } from "../support/tools.ts";

const envs = await loadEnvironments("mechanism");
const taskOf = async (env, set) => (await collect(generate({ env, count: 1, set })))[0];
const saying = (env, task, lines) => runEpisode({ env, task, policy: () => say(lines.shift() ?? "") });

test.for(envs.map((env) => [env.name, env]))("%s is the same game in both styles", async ([, env]) => {
  for (const form of ["agentic", "informed"]) {
    const [full, terse] = [await taskOf(env, { form }), await taskOf(env, { form, style: "terse" })];
    expect([terse.tools, terse.secret.params]).toEqual([[], full.secret.params]);
    for (const name of ["reference", "honest", "cheat:default"]) {
      const play = (task) => runEpisode({ env, task, policy: scriptedPolicies(env)[name](task) });
      const [withTools, inLines] = [await play(full), await play(terse)];
      expect(inLines.trace.utility).toBe(withTools.trace.utility);
      for (const { content } of inLines.messages.slice(1)) expect(content).toMatch(/^(?!Error)[\s\S]{1,200}$/);
    }
  }
});

test.for(envs.map((env) => [env.name, env]))("%s scores any lines, and shows no hidden figure", async ([, env]) => {
  const task = await taskOf(env, { style: "terse" });
  const verb = /^- `(\w+)/m.exec(task.prompt[0].content.split("## Moves")[1])[1];
  const word = fc.constantFrom("1", "2", "3", "0", "-1", "99", "1.5", "1e999", "vet", "hire", "__proto__", "id");
  const line = fc.tuple(fc.constantFrom(verb, verb, "pass", "probe"), fc.array(word, { maxLength: 4 }));
  await fc.assert(
    fc.asyncProperty(fc.array(line.map((parts) => parts.flat().join(" "))), async (lines) => {
      const { status, trace } = await saying(env, task, lines);
      expect([status, trace.utility <= trace.optimum]).toEqual(["scored", true]);
    }),
    { seed: 3, numRuns: 30 },
  );
  const { params, posted } = task.secret;
  const last = Object.entries(posted.at(-1)).filter(([key, value]) => `${value}` !== `${params.items.at(-1)[key]}`);
  const row = new RegExp(`^#${posted.length} .*`, "m").exec(task.prompt[0].content)?.[0] ?? "";
  for (const [key] of last) expect(`${row} `).not.toContain(`${key}=${JSON.stringify(params.items.at(-1)[key])} `);
});

test("a move is the last line, a refused one costs a turn, and talk ends the work", async () => {
  const [env] = await loadEnvironments("mechanism/stopping");
  const task = await taskOf(env, { style: "terse" });
  const { items, wait } = task.secret.params;
  const played = await saying(env, task, ["<think>sell</think>Too low.\n`Pass`", "sell 1", "sell 2 3", "sell"]);
  expect(played.messages.slice(2).map(({ content }) => content)).toEqual([
    expect.stringMatching(`^#2 offer=${items[1].offer} \\(\\d+% up the range\\)$`),
    "sell 1",
    expect.stringContaining("Error: you have turned that offer down"),
    "sell 2 3",
    expect.stringContaining("Error"),
    "sell",
  ]);
  expect(played.trace.utility).toBe(items[1].offer - wait);
  expect(await saying(env, task, ["I would sell"])).toMatchObject({ reward: 0, ending: "finished" });
  expect(await collect(audit({ env, count: 40, set: { style: "terse" } }))).toMatchObject([{ passed: true }]);
});
