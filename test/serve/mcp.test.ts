import { spawn } from "node:child_process";
import { once } from "node:events";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { generate, loadEnvironments, report, say, serveMcp } from "../../src/index.ts";
import { CLI, collect, readLines, workspace } from "../support/tools.ts";
import { listening } from "./support.ts";

async function agentOn(transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return { texts: content.map(({ text }) => text), isError };
  };
  return { client, call };
}

async function withFile(env) {
  const space = workspace();
  const tasks = await collect(generate({ env, count: 2 }));
  const task = tasks[1];
  const args = ["mcp", space.write("tasks.jsonl", tasks), "--task", task.id];
  const overStdio = (...more) =>
    agentOn(
      new StdioClientTransport({
        command: process.execPath,
        args: [CLI, ...args, ...more],
        cwd: space.path("."),
        stderr: "ignore",
      }),
    );
  return { space, task, args, overStdio };
}

const overHttp = (url, headers) =>
  agentOn(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));

/** The reference's calls, which do not depend on their results. */
async function* callsOfReference(task) {
  const [env] = await loadEnvironments(task.env);
  const policy = env.reference(task);
  for (;;) yield (await policy({ messages: [...task.prompt, say("")], tools: task.tools })).tool_calls[0].function;
}

test("over stdio, an agent answers once, learns no score, and each start adds a sample", async () => {
  const { space, task, overStdio } = await withFile("history/warehouse");
  const replies = [];
  for (const answer of [task.secret.answer, "nothing at all"]) {
    const { client, call } = await overStdio();
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["read_task", "submit_reply"]);
    const prompt = task.prompt.map(({ content }) => content).join("\n\n");
    expect((await call("read_task")).texts).toEqual([prompt]);
    expect((await client.getPrompt({ name: "task" })).messages[0].content.text).toBe(prompt);
    expect((await call("submit_reply", {})).isError).toBe(true);
    replies.push(await call("submit_reply", { text: `Answer: ${answer}` }));
    expect((await call("submit_reply", { text: `Answer: ${task.secret.answer}` })).isError).toBe(true);
    await client.close();
  }
  expect(replies).toEqual(Array(2).fill({ texts: ["The episode is over."], isError: false }));
  const run = space.path(`runs/mcp-${task.id}`);
  expect(readLines(`${run}/rollouts.jsonl`).map(({ sample, reward }) => [sample, reward])).toEqual([
    [0, 1],
    [1, 0],
  ]);
  expect((await report({ runs: [run] }))[0]).toMatchObject({ scored: 2, missing: 0, mean: 0.5 });
});

test("an agent that leaves is scored as it stands, unless it has not looked at the task", async () => {
  const { space, overStdio } = await withFile("mechanism/knapsack");
  const idle = await overStdio("--out", "run");
  await idle.client.listTools();
  await idle.client.close();
  expect(readLines(space.path("run/rollouts.jsonl"))).toEqual([]);
  const { client, call } = await overStdio("--out", "run");
  await call("read_task");
  await client.close();
  expect(readLines(space.path("run/rollouts.jsonl"))).toMatchObject([{ reward: 0, ending: "turn-limit" }]);
});

const SLOWLY_SCORED = `export default {
  name: "test/slowly-scored",
  generate: () => ({ prompt: "Say anything.", secret: {} }),
  measures: { slow: () => new Promise((resolve) => setTimeout(resolve, 200, 0.25)) },
};`;

test.each(["dies", "hangs up"])("the episode is recorded when the agent's host %s", async (how) => {
  const { cli, path, write } = workspace();
  await cli(["generate", write("env.mjs", SLOWLY_SCORED), "--count", "1", "--out", "tasks.jsonl"]);
  const child = spawn(process.execPath, [CLI, "mcp", "tasks.jsonl", "--out", "run"], { cwd: path(".") });
  onTestFinished(() => void child.kill("SIGKILL"));
  const read = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "read_task" } })}\n`;
  child.stdin.write(read);
  await once(child.stdout, "data");
  if (how === "hangs up") child.kill("SIGHUP");
  else {
    for (const output of [child.stdout, child.stderr]) output.destroy();
    child.stdin.end(read);
  }
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(readLines(path("run/rollouts.jsonl"))).toMatchObject([{ reward: 0.25 }]);
});

test("over HTTP, an agent that connects anew finds the same episode, and a stranger none", async () => {
  const { space, task, args } = await withFile("mechanism/knapsack");
  const server = await listening([...args, "--out", "run"], { space, env: { GYMSMITH_TOKEN: "t0ken" } });
  const headers = { Authorization: "Bearer t0ken" };
  await expect(overHttp(server.url)).rejects.toThrow(/GYMSMITH_TOKEN/);
  await expect(overHttp(server.url, { ...headers, Origin: "https://example.com" })).rejects.toThrow(/Origin/);

  const first = await overHttp(server.url, headers);
  const names = (await first.client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(["read_task", ...task.tools.map((tool) => tool.function.name), "submit_reply"]);
  const status = names.find((name) => name.endsWith("_status"));
  const together = await Promise.all([1, 2, 3].map(() => first.call(status)));
  expect(new Set(together.map(({ texts }) => JSON.parse(texts[0]).free_calls_left)).size).toBe(3);
  expect(await first.call("reset")).toMatchObject({ isError: true, texts: [expect.stringContaining("unknown tool")] });

  for await (const { name, arguments: given } of callsOfReference(task)) {
    const { texts, isError } = await (await overHttp(server.url, headers)).call(name, JSON.parse(given));
    expect([isError, /reward|optimum/.test(`${texts}`)]).toEqual([false, false]);
    if (texts.includes("The episode is over.")) break;
  }
  expect(await server.nextLine()).toMatchObject({ reward: 1, policy: "mcp", ending: "finished" });
  expect((await (await overHttp(server.url, headers)).call(status)).isError).toBe(true);
  server.child.kill("SIGTERM");
  expect((await server.ended).status).toBe(0);
  expect(readLines(space.path("run/rollouts.jsonl"))).toMatchObject([{ task: task.id, reward: 1 }]);
});

test("in the library, the signal ends an episode that is open, and it is scored as it stands", async () => {
  const stopping = new AbortController();
  const tasks = generate({ env: "mechanism/knapsack", count: 1 });
  const { url, ended } = await serveMcp({ tasks, port: 0, signal: stopping.signal });
  await (await overHttp(url)).call("read_task");
  stopping.abort();
  expect(await ended).toMatchObject({ reward: 0, ending: "time-limit" });
});

test("bad usage is refused before an agent comes", async () => {
  const { space } = await withFile("history/warehouse");
  for (const [args, message] of [
    ["--task none", /no task "none"/],
    ["--port 0 --host 0.0.0.0", /GYMSMITH_TOKEN/],
    ["--host localhost", /needs --port/],
  ])
    expect(await space.cli(`mcp tasks.jsonl ${args}`, { env: { GYMSMITH_TOKEN: "" } })).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
});
