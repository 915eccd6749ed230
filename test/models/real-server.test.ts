import { afterAll, beforeAll, expect, test } from "vitest";
import { startModelServer } from "../support/model-server/index.mjs";
import { fromRoot, parseLines, readLines, workspace } from "../support/tools.ts";

let server = null;
beforeAll(async () => {
  server = await startModelServer({ contextSize: 4096 });
});
afterAll(() => server?.stop());

const SLOW = 600_000;

test.each(["openai", "anthropic"])(
  "a real model answers through %s:, and report reads the result",
  { timeout: SLOW },
  async (provider) => {
    const { cli, path } = workspace();
    await cli("generate history/warehouse --count 2 --out tasks.jsonl");
    expect(
      await cli(
        `run tasks.jsonl --policy ${provider}:small --base-url ${server.url} --max-tokens 12 --jobs 1 --out run`,
      ),
    ).toMatchObject({ status: 0 });
    const [found] = parseLines((await cli("report run --json")).stdout);
    expect(found).toMatchObject({ scored: 2, unscored: 0 });
    expect(found.tokens.inputTokens).toBeGreaterThan(2000);
    for (const { messages, usage, ending } of readLines(path("run/rollouts.jsonl"))) {
      expect(messages.at(-1).content).not.toBe("");
      expect(ending).toBe(usage.outputTokens === 12 && messages.at(-1).truncated ? "token-limit" : "finished");
    }
  },
);

test("a prompt that is too long for the real window is a set-up error", async () => {
  const { cli } = workspace();
  await cli("generate history/warehouse --count 1 --level 4 --out tasks.jsonl");
  const result = await cli(`run tasks.jsonl --policy openai:small --base-url ${server.url}/v1 --out run`);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("does not fit the model's window") });
});

test("a server that drops tools is found out, and tools as text reach the model", { timeout: SLOW }, async () => {
  const { cli, path } = workspace();
  await cli(["generate", fromRoot("examples/guess.ts"), "--count", "1", "--out", "tasks.jsonl"]);
  const command = `run tasks.jsonl --policy openai:small --base-url ${server.url}/v1 --max-tokens 12 --out run`;
  expect(await cli(command)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/drops the tools.*--tools text/),
  });
  expect(await cli(`${command} --tools text`)).toMatchObject({ status: 0 });
  expect(readLines(path("run/rollouts.jsonl"))[0].usage.inputTokens).toBeGreaterThan(120);
});

test("a real judge is held to the verdict's schema", { timeout: SLOW }, async () => {
  const { cli, path, write } = workspace();
  await cli("generate history/warehouse --count 1 --out tasks.jsonl");
  write("responses.jsonl", [{ task: readLines(path("tasks.jsonl"))[0].id, response: "Answer: 123456" }]);
  const { stdout } = await cli(
    `score tasks.jsonl responses.jsonl --json --judge openai:small --base-url ${server.url}/v1 --judge-extra {"max_tokens":200,"temperature":0}`,
  );
  const [rollout] = parseLines(stdout);
  expect(rollout).toMatchObject({ status: "scored", reward: 0 });
  expect([0, 1]).toContain(rollout.trace.checklist);
  expect(rollout.judgeUsage.outputTokens).toBeGreaterThan(0);
});
