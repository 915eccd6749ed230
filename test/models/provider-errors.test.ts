import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { InputError, report, run, StopError } from "../../src/index.ts";
import { chatServer, completion, failure } from "../support/chat-server.ts";
import { adding, counter, doubling, twice, withTasks } from "../support/environments.ts";
import { readLines, workspace } from "../support/tools.ts";

const ok = completion("Answer: 1");

async function setUp(answers, { definition = doubling, count = 1, ...settings } = {}) {
  const out = workspace().path("run");
  const server = await chatServer(answers);
  const options = {
    ...(await withTasks(definition, count)),
    policy: "openai:m",
    out,
    settings: { baseUrl: server.baseUrl, apiKey: "", ...settings },
  };
  return { ...server, options, rollouts: () => readLines(`${out}/rollouts.jsonl`) };
}

describe("a provider's error", () => {
  const passing = {
    429: failure(429, { message: "Rate limit reached: too many tokens a minute" }),
    503: { status: 503, text: "<html>Bad gateway</html>" },
    "a 503 that speaks of the window": failure(503, "out of memory allocating context window"),
    "a quota that comes back": failure(429, "You exceeded your current quota", { "retry-after": "0" }),
    "a dropped connection": "drop",
    "no choices": { choices: [] },
    "an error under 200": { error: { message: "overloaded" } },
    "broken JSON": { text: '{"choices": [' },
    "a reply that was broken off": completion("Answ", { finish_reason: "error" }),
  };

  test.each(Object.entries(passing))("%s is tried again", async (_, answer) => {
    const { options, requests } = await setUp([answer, ok]);
    expect(await run(options)).toMatchObject({ scored: 1 });
    expect(requests).toHaveLength(2);
  });

  test.each([0, 2])("leaves the rollout unscored after %i retries", async (retries) => {
    const { options, requests, rollouts } = await setUp([passing[503]], { retries });
    await run(options);
    expect(requests).toHaveLength(retries + 1);
    expect(rollouts()).toMatchObject([
      { status: "unscored", reward: null, error: expect.stringContaining("HTTP 503") },
    ]);
  });

  test("is not tried again where the request is at fault, or past the cap on waiting", async () => {
    for (const [answer, settings] of [
      [failure(400, "unknown field"), {}],
      [failure(403, "Your input was flagged by moderation"), {}],
      [passing[503], { maxWait: 0 }],
    ]) {
      const { options, requests } = await setUp([answer], settings);
      expect(await run(options)).toMatchObject({ unscored: 1 });
      expect(requests).toHaveLength(1);
    }
  });

  test("includes silence past the timeout", async () => {
    const { options, rollouts } = await setUp(() => new Promise(() => {}), { timeout: 0.1, retries: 0 });
    await run(options);
    expect(rollouts()[0].error).toMatch(/timeout/i);
  });

  test.each([
    ["seconds", () => "1"],
    ["a date", () => new Date(Date.now() + 2000).toUTCString()],
  ])("with Retry-After in %s is not tried again sooner", async (_, header) => {
    const { options, requests } = await setUp((_, index) =>
      index === 0 ? failure(429, "slow down", { "retry-after": header() }) : ok,
    );
    await run(options);
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(1000);
  });

  test.each([
    [failure(401, { message: "Incorrect API key provided: sk-test-12345" }), /refused the key.*provided: \[key\]/],
    [failure(403, "forbidden"), /refused the key/],
    [failure(429, { code: "insufficient_quota", message: "You exceeded your current quota" }), /quota is spent/],
    [failure(404, "no such model"), /check the model's name/],
    [failure(429, "later", { "retry-after": "9000" }), /asks for a wait of 9000 s/],
  ])("%# stops the run with the cause, and it can be resumed", async (answer, message) => {
    const { options, requests } = await setUp([ok, answer, ok], {
      count: 5,
      apiKey: "sk-test-12345",
      extra: { api_key: "sk-test-12345" },
    });
    const error = await run({ ...options, jobs: 1 }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(StopError);
    expect(error.message).toMatch(message);
    expect(requests).toHaveLength(2);
    expect(await run(options)).toMatchObject({ scored: 5 });
    expect(requests[0].headers.authorization).toBe("Bearer sk-test-12345");
    for (const file of ["run.json", "rollouts.jsonl"])
      expect(readFileSync(`${options.out}/${file}`, "utf8")).not.toContain("sk-test");
  });

  test("repeats the request, never the tool's effect", async () => {
    const { options, rollouts } = await setUp([completion(adding(5)), "drop", completion(adding(1)), ok], {
      definition: counter,
    });
    await run(options);
    expect(
      rollouts()[0]
        .messages.filter(({ role }) => role === "tool")
        .map(({ content }) => content),
    ).toEqual(['{"total":5}', '{"total":6}']);
  });
});

describe("a full window", () => {
  test.each([
    "This model's maximum context length is 4096 tokens",
    "the request exceeds the available context size",
    "prompt is too long: 210000 tokens > 200000 maximum",
    "The input token count (9000) exceeds the maximum number of tokens allowed",
    "The decoder prompt (length 5000) is longer than the maximum model length of 4096",
  ])("(%s) cuts a later turn short, and is a set-up error on the first", async (message) => {
    const later = await setUp([completion(adding(1)), failure(400, { message })], { definition: counter });
    await run(later.options);
    expect(later.requests).toHaveLength(2);
    expect(later.rollouts()).toMatchObject([{ status: "scored", ending: "context-limit" }]);
    await expect(run((await setUp([failure(400, { message })])).options)).rejects.toThrow(InputError);
  });
});

describe("a run's bounds", () => {
  test("no more requests are in flight than there are jobs", async () => {
    const { options, load } = await setUp(() => sleep(30, ok), { count: 24 });
    await run({ ...options, jobs: 3 });
    expect(load.most).toBe(3);
  });

  test.each([
    [{ maxTotalTokens: 300 }, { maxTotalTokens: 5000 }],
    [
      { maxCost: 0.4, price: { input: 1000, output: 5000 } },
      { maxCost: 9, price: { input: 1000, output: 5000 } },
    ],
  ])("%j stops it, counts earlier starts, and can be raised", async (cap, raised) => {
    const { options, requests } = await setUp(({ messages }) => completion(twice(messages)), { count: 10 });
    for (const _ of [1, 2])
      await expect(run({ ...options, ...cap, jobs: 1 })).rejects.toThrow(/the cap of .* is reached/);
    expect(requests).toHaveLength(3);
    await run({ ...options, ...raised });
    expect(await report({ runs: [options.out] })).toMatchObject([
      { mean: 1, tokens: { inputTokens: 1000, outputTokens: 100 } },
    ]);
  });

  test("a cap holds where the server counts no tokens", async () => {
    const { options } = await setUp([{ choices: ok.choices }], { count: 20 });
    await expect(run({ ...options, maxTotalTokens: 100, jobs: 1 })).rejects.toThrow(/cap of 100 tokens/);
  });
});
