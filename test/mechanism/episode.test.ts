import { describe, expect, onTestFinished, test } from "vitest";
import { range } from "../../src/core/lists.ts";
import { say } from "../../src/core/messages.ts";
import { budgetOf, FREE_CALLS } from "../../src/envs/mechanism/budget.ts";
import { optimal, stepsOf, turnsFor, writtenAnswer } from "../../src/envs/mechanism/players.ts";
import { SCRIPT_LIMITS } from "../../src/sandbox/script.ts";
import { calling, setUp } from "./support.ts";

const isError = (result: string) => result.startsWith("Error: ");
type Call = [name: string, args?: unknown];

async function withPlan(...args: Parameters<typeof setUp>) {
  const stage = await setUp(...args);
  const steps = await stepsOf(stage.family, stage.task.secret, optimal);
  return { ...stage, steps, turns: turnsFor(stage.family, stage.task.secret, steps) };
}

describe("a bad call", () => {
  const order = (units: string) => `{"quantities":{"vaccine-1":${units}}}`;
  test.each([
    ...["-1", "1.5", "7", "1e300", "1e999", '"2"', "null", "[1]"].map((units) => ["order_vaccine", order(units)]),
    ...['{"quantities":', "[1]", "null", JSON.stringify(order("1")), "", '{"quantities":{"vaccine-9":1}}'].map(
      (text) => ["order_vaccine", text],
    ),
    ["audit_vaccine", `{"id":"${"x".repeat(100_000)}"}`],
    ["rank_vaccines", '{"column":"constructor"}'],
    ["constructor", "{}"],
    ["run_code", '{"code":"1"}'],
  ])("%# gets a short error, costs an action and changes nothing", async (name, text) => {
    const { family, task, tools, turns, playTurns } = await withPlan("inventory", { domain: "healthcare" });
    const bad = {
      ...say(""),
      tool_calls: [{ id: "bad", type: "function" as const, function: { name, arguments: text } }],
    };
    const { reward, results } = await playTurns(bad, calling([tools.status]), ...turns);
    expect(results[0]).toMatch(/^Error: .{5,400}$/);
    expect(JSON.parse(results[1])).toMatchObject({
      state: { week: 1 },
      actions_left: budgetOf(family, task.secret).actions - 1,
    });
    expect(reward).toBe(1);
  });

  test("cannot fund one project twice in a period", async () => {
    const { tools, ids, playTurns } = await setUp("knapsack");
    expect((await playTurns(calling([tools.decide, { ids: [ids[0], ids[0]] }]))).results[0]).toMatch(/appears twice/);
  });
});

describe("the budget", () => {
  test("holds the probe cap against many calls in one turn", async () => {
    const { tools, ids, playTurns } = await setUp("tardiness");
    const { results } = await playTurns(calling(...ids.map((id): Call => [tools.probe, { id }]), [tools.figures]));
    expect(results.slice(0, 6).map(isError)).toEqual([false, false, false, true, true, true]);
    expect(JSON.parse(results[6]).map(({ exact }: { exact: boolean }) => exact)).toEqual([
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
  });

  test("runs no call after the last action", async () => {
    const { family, task, tools, steps, playTurns } = await withPlan("knapsack");
    const wasted = range(budgetOf(family, task.secret).actions - 1).map((): Call => ["nothing"]);
    const rollout = await playTurns(calling(...wasted, ...steps.map((step): Call => [tools.decide, step])));
    expect(rollout.results.slice(wasted.length).map(isError)).toEqual([false, true, true, true, true]);
    expect(rollout).toMatchObject({ reward: 0, ending: "turn-limit", notes: { score: { cause: "unfinished" } } });
  });

  test("ends a player who only ever reads, at the stated turn", async () => {
    const { family, task, tools, play } = await setUp("search");
    const { results } = await play(() => calling([tools.status]));
    expect(results).toHaveLength(FREE_CALLS + budgetOf(family, task.secret).actions);
    expect(JSON.parse(results[results.length - 1])).toMatchObject({ actions_left: 0, free_calls_left: 0 });
  });
});

test("the note names the decision that lost the episode, and its turn has all the regret", async () => {
  const { tools, turns, playTurns } = await withPlan("knapsack");
  const last = turns.length - 1;
  const { trace, notes } = await playTurns(calling([tools.status]), ...turns.with(last, calling([tools.pass])));
  const lost = trace.optimum - trace.utility;
  expect(trace.regrets).toEqual([0, 0, 0, 0, 0, lost]);
  expect(notes.score).toEqual({
    cause: "decision 5",
    reason: `decision 5, in turn 6, gave away ${lost} of the ${lost} lost`,
  });
});

test("a turn that is cut off has the regret of the passes after it", async () => {
  const { turns, playTurns } = await withPlan("knapsack");
  const { trace, ending } = await playTurns(turns[0], { ...say("Next I"), truncated: true });
  expect(ending).toBe("token-limit");
  expect(trace.regrets).toEqual([0, trace.optimum - trace.utility]);
});

describe("a written plan", () => {
  test("is found among braces in prose and other fenced blocks", async () => {
    const { steps, playTurns } = await withPlan("knapsack", { form: "written" });
    const { content } = writtenAnswer(steps, "Let S = {1, 2}.\n```js\nfor (;;) { pick({ id }); }\n```\n");
    const reply = `${content}\nSo {x} holds:\n\`\`\`json\n{"profit": 3}\n\`\`\``;
    expect((await playTurns(say(reply))).reward).toBe(1);
  });

  test("is read after prose and reasoning, and may run on past the end", async () => {
    const { steps, playTurns } = await withPlan("routing", { form: "written" });
    const reply = writtenAnswer([...steps, "more"], '<think>{"plan": []}</think>I use the set {a, b}.\n');
    expect((await playTurns(reply)).reward).toBe(1);
  });

  test("stops at its first bad step", async () => {
    const { steps, ids, playTurns } = await withPlan("knapsack", { form: "written" });
    const short = await playTurns(writtenAnswer(steps.slice(0, 2)));
    for (const bad of [{ ids }, { ids: ["nothing"] }, 3]) {
      const { trace, notes } = await playTurns(writtenAnswer(steps.toSpliced(2, 0, bad)));
      expect(trace.utility).toBe(short.trace.utility);
      expect(notes.score).toMatchObject({ cause: "illegal-plan", reason: expect.stringContaining("step 3") });
    }
  });

  test.each(["", "null", "7", '{"plan": "best"}', '{"plan": [{'])("%j is no answer", async (reply) => {
    const { playTurns } = await setUp("lp", { form: "written" });
    expect(await playTurns(say(reply))).toMatchObject({ reward: 0, notes: { score: { cause: "no-answer" } } });
  });
});

describe.each(["lp", "qp"])("in %s", (name) => {
  const rewrite = (steps: unknown[], change: (units: number) => number) =>
    JSON.parse(JSON.stringify(steps), (_, value) => (typeof value === "number" ? change(value) : value));

  test("an optimal plan gets exactly 1, rounded up or down, and one that falls 1% short does not", async () => {
    for (const index of range(8)) {
      const { steps, playTurns } = await withPlan(name, { form: "written" }, { level: 1 + (index % 4), index });
      for (const round of [Math.ceil, Math.floor]) {
        const { reward, trace } = await playTurns(writtenAnswer(rewrite(steps, (units) => round(units * 1e5) / 1e5)));
        expect([reward, trace.unclipped, ...trace.regrets]).toEqual([1, 1, 0]);
      }
      expect((await playTurns(writtenAnswer(rewrite(steps, (units) => units * 0.99)))).reward).toBeLessThan(1);
    }
  });
});

describe("the code tool", () => {
  const script = (code: string) => calling(["run_code", { code }]);

  test("leaves the instance as it is, and sees posted figures until they are probed", async () => {
    const { task, tools, ids, playTurns } = await setUp("negotiation", { code: true });
    const { params, posted } = task.secret;
    expect(params).toEqual((await setUp("negotiation")).task.secret.params);
    const read = script("data.rows[0].reserve");
    const { results } = await playTurns(read, calling([tools.probe, { id: ids[0] }]), read);
    const outputs = [results[0], results[2]].map((result) => Number(JSON.parse(result).output));
    expect(outputs).toEqual([posted[0].reserve, params.items[0].reserve]);
    expect(outputs[0]).not.toBe(outputs[1]);
  });

  test.each([
    ["work", "for (;;);", { ticks: 5 }, 3],
    ["time", "const s = 'a'.repeat(3e7); for (;;) s.indexOf('b')", { wallMs: 200 }, 1],
  ])("closes after scripts hit the %s limit", async (limit, code, limits, allowed) => {
    const { turns, playTurns } = await withPlan("stopping", { code: true });
    const usual = { ...SCRIPT_LIMITS };
    onTestFinished(() => void Object.assign(SCRIPT_LIMITS, usual));
    Object.assign(SCRIPT_LIMITS, limits);
    const calls = range(allowed + 1).map((): Call => ["run_code", { code }]);
    const { results, reward } = await playTurns(calling(...calls), ...turns);
    for (const result of results.slice(0, allowed)) expect(JSON.parse(result).error).toContain(`${limit} limit`);
    expect(results[allowed]).toMatch(/^Error: .*closed/);
    expect(reward).toBe(1);
  });

  test("stops when the run is interrupted", async () => {
    const { env, task } = await setUp("stopping", { code: true });
    const episode = await env.open(task, AbortSignal.timeout(100));
    await expect(episode.step(script("for (;;);"))).rejects.toMatchObject({ name: "TimeoutError" });
  });

  test("comes before the answer in the written form, and a crash costs nothing", async () => {
    const { turns, playTurns } = await withPlan("stopping", { form: "written", code: true });
    const { reward, results } = await playTurns(script("missing()"), ...turns);
    expect(JSON.parse(results[0]).error).toMatch(/missing/);
    expect(reward).toBe(1);
  });
});

test("a secret that cannot be scored is refused", async () => {
  const { env, task } = await setUp("routing");
  const { secret } = task;
  for (const change of [{ optimum: secret.baseline }, { posted: [] }, { domain: "constructor" }, { params: {} }]) {
    expect(() => env.checkSecret?.({ ...secret, ...change })).toThrow(/secret/);
  }
});
