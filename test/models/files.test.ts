import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { report, run } from "../../src/index.ts";
import { completion } from "../support/chat-server.ts";
import { adding, counter, doubling, twice, withTasks } from "../support/environments.ts";
import { readLines, workspace } from "../support/tools.ts";

async function setUp(definition, more = {}) {
  const { path, write } = workspace();
  const options = { ...(await withTasks(definition, 3)), policy: `files:${path("box")}`, out: path("run"), ...more };
  const answer = (lineFor) =>
    write(
      "box/output.jsonl",
      readLines(path("box/requests.jsonl")).map(({ custom_id, body }, index) => ({
        custom_id,
        ...lineFor(body, index),
      })),
    );
  return { path, write, options, answer };
}

test("writes a Batch input file, and goes on from its output", async () => {
  const { path, options, answer } = await setUp(doubling, { samples: 2, settings: { extra: { model: "big" } } });
  expect(await run(options)).toMatchObject({
    scored: 0,
    unscored: 0,
    waiting: 6,
    next: expect.stringContaining("output.jsonl"),
  });
  const requests = readLines(path("box/requests.jsonl"));
  expect(new Set(requests.map(({ custom_id }) => custom_id)).size).toBe(6);
  expect(requests[0]).toEqual({
    custom_id: expect.any(String),
    method: "POST",
    url: "/v1/chat/completions",
    body: { model: "big", messages: options.task.prompt },
  });
  expect(readFileSync(path("box/requests.jsonl"), "utf8")).not.toContain(options.task.id);

  const failed = { response: null, error: { code: "batch_expired", message: "too late" } };
  answer(({ messages }, index) =>
    index === 0 ? failed : { response: { status_code: 200, body: completion(twice(messages)) }, error: null },
  );
  expect(await run(options)).toMatchObject({ scored: 5, waiting: 1, next: expect.stringContaining("1 failed") });
  answer(({ messages }) => ({ content: twice(messages) }));
  expect(await run(options)).toMatchObject({ scored: 6, waiting: 0 });
  expect(existsSync(path("box/requests.jsonl"))).toBe(false);
  expect(await report({ runs: [options.out] })).toMatchObject([{ mean: 1, tokens: { inputTokens: 500 } }]);
});

test("does not take a reply that was made under other settings", async () => {
  const { path, options, answer } = await setUp(doubling, { settings: { maxTokens: 10 } });
  await run(options);
  answer(() => ({ content: "Answ" }));
  expect(await run(options)).toMatchObject({ scored: 3 });
  expect(await run({ ...options, settings: { maxTokens: 9000 }, out: path("longer") })).toMatchObject({ waiting: 3 });
});

test("refuses one folder for two roles, however it is spelt", async () => {
  const { options } = await setUp(doubling);
  await expect(run({ ...options, judge: options.policy, policy: `${options.policy}/` })).rejects.toThrow(/two roles/);
});

test("plays tool episodes a turn a round, though the output file is overwritten", async () => {
  const { options, answer } = await setUp(counter);
  await run(options);
  answer(({ messages }) => adding(Number(messages[0].content.match(/\d+/)[0])));
  expect(await run(options)).toMatchObject({ waiting: 3 });
  answer(({ messages }) => ({ response: `I saw ${messages.at(-1).content}` }));
  await run(options);
  expect(await report({ runs: [options.out] })).toMatchObject([{ scored: 3, mean: 1 }]);
});

test("names a reply that cannot be used", async () => {
  const warnings = [];
  const { options, answer, write } = await setUp(doubling, { onWarning: (warning) => warnings.push(warning) });
  await run(options);
  answer(() => ({ text: "Answer: 1" }));
  await expect(run(options)).rejects.toThrow(/output.jsonl, line 1: needs "response", "content" or "tool_calls"/);
  write("box/output.jsonl", [{ custom_id: "typo", content: "" }]);
  expect(await run(options)).toMatchObject({ waiting: 3 });
  expect(warnings).toEqual([expect.stringMatching(/line 1: no waiting request has the custom_id "typo"/)]);
});
