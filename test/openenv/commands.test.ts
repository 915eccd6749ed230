import { createServer } from "node:http";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { audit, defineEnvironment } from "../../src/index.ts";
import { serve } from "../../src/serve/serve.ts";
import { chatServer, completion } from "../support/chat-server.ts";
import { doubling } from "../support/environments.ts";
import { ensureRedis, freePort, startRedis } from "../support/redis.mjs";
import { collect, parseLines, readLines, workspace } from "../support/tools.ts";
import { act, relayTo, startServers } from "./support.ts";

const servers = {};
beforeAll(async () => void Object.assign(servers, (await Promise.all([startServers(), ensureRedis()]))[0]));
afterAll(() => servers.stop());

const failing = (status, cause) => ({ status, stderr: expect.stringContaining(cause) });

test("generate, run, report and score work on a server with one session, from the task file alone", async () => {
  const { cli, path } = workspace();
  const generate = `generate ${servers.corridor} --count 6 --set range=-1..1 --set steps=10`;
  expect((await cli(`${generate} --out tasks.jsonl`)).status).toBe(0);
  const tasks = readLines(path("tasks.jsonl"));
  expect(parseLines((await cli(generate)).stdout)).toEqual(tasks);
  const model = await chatServer([completion(act({ way: "right" }))]);
  const ran = await cli(`run tasks.jsonl --policy openai:m --base-url ${model.baseUrl} --samples 3 --jobs 8 --out out`);
  expect(ran).toMatchObject({ status: 0, stderr: "" });
  const worth = tasks.map(({ prompt }) => 1 - 0.05 * (JSON.parse(prompt[1].content).shown.door - 1));
  const expected = { scored: 18, mean: expect.closeTo(worth.reduce((a, b) => a + b) / 6) };
  expect(JSON.parse((await cli("report out --json")).stdout)).toMatchObject(expected);
  expect((await cli("score out --out again")).status).toBe(0);
  expect(JSON.parse((await cli("report again --json")).stdout)).toMatchObject(expected);
});

test("generate warns, once, where every seed begins alike", async () => {
  const { cli } = workspace();
  const generate = `generate ${servers.corridor} --count 3`;
  expect((await cli(`${generate} --set hide=door`)).stderr.match(/seeds begin alike/g)).toHaveLength(1);
  expect((await cli(generate)).stderr).not.toContain("alike");
});

test("a range that is too narrow stops the run, and nothing is clipped", async () => {
  const { cli, path } = workspace();
  await cli(`generate ${servers.corridor} --count 2 --out tasks.jsonl`);
  expect(await cli("run tasks.jsonl --policy cheat:repeat --out out")).toMatchObject(
    failing(2, "a return of -10 in 100 steps"),
  );
  expect(readLines(path("out/rollouts.jsonl")).map(({ reward }) => reward)).toEqual([null, null]);
});

test("an outage is unscored, another server on the port is refused, and --env resumes elsewhere", async () => {
  const { cli } = workspace();
  const relay = await relayTo(servers.jar);
  await cli(`generate ${relay.spec} --count 3 --out tasks.jsonl`);
  const run = "run tasks.jsonl --policy random --out out";
  relay.target = undefined;
  expect(await cli(run)).toMatchObject(failing(1, "3 unscored"));
  relay.target = servers.puppet;
  expect(await cli(run)).toMatchObject(failing(1, "now serves openenv/Puppet"));
  expect(await cli(`${run} --env ${servers.jar}`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("3 of 3"),
  });
});

test("bad input names its cause", async () => {
  const { cli, write } = workspace();
  const other = createServer((_, response) => response.end("<html>")).listen(await freePort(), "127.0.0.1");
  onTestFinished(() => void other.close());
  const closed = await freePort();
  for (const [source, status, cause] of [
    ["openenv:localhost:8000", 2, "as in openenv:http://"],
    [`openenv:http://me:hunter2@127.0.0.1:${closed}`, 2, "no password"],
    [`openenv:http://127.0.0.1:${closed}`, 1, "connection refused"],
    [`openenv:http://127.0.0.1:${other.address().port}`, 1, "is no OpenEnv server"],
    [`${servers.puppet} --set range=1..0`, 2, "--set range must be"],
    [`${servers.puppet} --set reset=[1]`, 2, "--set reset must be"],
    [`${servers.puppet} --set reset={"seed":1}`, 2, "may hold no seed"],
  ]) {
    const ended = await cli(`generate ${source}`);
    expect(ended, source).toMatchObject(failing(status, cause));
    expect(ended.stderr).not.toContain("hunter2");
  }
  const [task] = parseLines((await cli(`generate ${servers.puppet.replace("http", "ws")}/ws --count 1`)).stdout);
  expect(task.module).toBe(servers.puppet);
  write("tasks.jsonl", [{ ...task, secret: { ...task.secret, seed: "one" } }]);
  expect(await cli("run tasks.jsonl --policy idle --out out")).toMatchObject(failing(2, 'field "seed"'));
});

async function verdicts(env, set = {}) {
  const [{ checks }] = await collect(audit({ env, count: 5, set: { steps: 5, ...set } }));
  const named = (wanted) => checks.filter(({ passed }) => passed === wanted).map(({ name }) => name);
  return { passed: named(true), failed: named(false), notRun: named(null) };
}

test("the audit runs what needs no reference, and claims nothing else", async () => {
  const cheats = ["repeat", "alternate", "padding", "every-number", "echo", "yes", "no"].map((name) => `cheat:${name}`);
  expect(await verdicts(servers.puppet, { unrewarded: "zero" })).toEqual({
    passed: ["idle", "random", ...cheats, "junk", "replay", "determinism", "splits", "range"],
    failed: [],
    notRun: ["reference", "constant", "secrets"],
  });
});

test.each([
  ["length", ["cheat:padding", "cheat:every-number"]],
  ["unseeded", ["replay", "determinism"]],
  ["seed", ["secrets"]],
  ["change", ["cheat:alternate"]],
  ["Yes", ["cheat:yes"]],
  ["No", ["cheat:no"]],
])("the audit finds the flaw %s", async (flaw, failed) => {
  expect((await verdicts(servers.puppet, { reset: JSON.stringify({ flaw }) })).failed).toEqual(failed);
});

test("the audit sees through seeds that differ, and a server that is down passes nothing", async () => {
  expect((await verdicts(servers.corridor, { range: "-1..1" })).failed).toContain("splits");
  expect((await verdicts(servers.corridor, { range: "-1..1", hide: "door" })).notRun).toContain("splits");
  const { cli } = workspace();
  const relay = await relayTo(servers.jar);
  await cli(`generate ${relay.spec} --count 2 --out tasks.jsonl`);
  relay.target = undefined;
  const { passed, checks } = JSON.parse((await cli("audit tasks.jsonl --json")).stdout);
  expect([passed, checks.filter((check) => check.passed)]).toEqual([false, []]);
});

async function ownServer(options) {
  const server = await serve({ port: 0, threads: 0, ...options });
  onTestFinished(() => server.close(0));
  return `openenv:${server.url}`;
}

test("through our own server, a rollout has the messages and the reward of a local one", async () => {
  const { cli, path, write } = workspace();
  await cli("generate history/quest,mechanism/knapsack --count 4 --out local.jsonl");
  const spec = await ownServer({ tasks: path("local.jsonl"), maxSessions: 2 });
  await cli("run local.jsonl --policy reference --out local");
  await cli("run local.jsonl --policy reference --max-turns 1 --out cut");
  await cli(`generate ${spec} --count 12 --out tasks.jsonl`);
  for (const folder of ["local", "cut"]) {
    const local = readLines(path(`${folder}/rollouts.jsonl`));
    const pairs = readLines(path("tasks.jsonl")).map(({ id, prompt }) => ({
      ...local.find(({ messages }) => prompt.every(({ content }, index) => messages[index].content === content)),
      task: id,
    }));
    write(
      "responses.jsonl",
      pairs.map(({ task, messages, ending }) => ({ task, messages, ending })),
    );
    const remote = parseLines((await cli("score tasks.jsonl responses.jsonl --json")).stdout);
    expect(remote).toMatchObject(pairs.map(({ reward, messages, ending }) => ({ reward, messages, ending })));
    expect(new Set(remote.map(({ ending }) => ending)).size).toBe(folder === "cut" ? 2 : 1);
  }
});

test("what our own server cannot score stays unscored, and so does a task that it no longer has", async () => {
  const { cli } = workspace();
  const env = defineEnvironment({ ...doubling, measures: { broken: () => Number.NaN } });
  const spec = await ownServer({ env });
  await cli(`generate ${spec} --count 1 --set unrewarded=zero --out tasks.jsonl`);
  const run = "run tasks.jsonl --policy idle --out out";
  expect(await cli(run)).toMatchObject(failing(1, "the server could not score"));
  expect(await cli(`${run} --env ${await ownServer({ env, seed: 1 })}`)).toMatchObject(
    failing(1, "another task for this seed"),
  );
});

test("the token goes only to a server that the user names", async () => {
  const { cli } = workspace();
  const token = "a-token-that-is-long-enough";
  const relay = await relayTo(await ownServer({ env: "history/quest", token }));
  const options = { env: { OPENENV_TOKEN: token } };
  expect(await cli(`generate ${relay.spec}`)).toMatchObject(failing(1, "set OPENENV_TOKEN"));
  expect((await cli(`generate ${relay.spec} --count 1 --out tasks.jsonl`, options)).status).toBe(0);
  relay.heard = "";
  expect(await cli("run tasks.jsonl --policy idle --out out", options)).toMatchObject(failing(1, "with --env"));
  expect(relay.heard).not.toContain(token);
  expect((await cli(`run tasks.jsonl --policy idle --out out --env ${relay.spec}`, options)).status).toBe(0);
});

test("a worker plays on the server that it was given, and never on the one that a task names", async () => {
  const { cli, start } = workspace();
  const [relay, redis] = [await relayTo(servers.jar), await startRedis()];
  onTestFinished(redis.kill);
  await cli(`generate ${relay.spec} --count 3 --out tasks.jsonl`);
  relay.heard = "";
  const run = `run tasks.jsonl --policy random --redis ${redis.url} --out out`;
  const { child, ended } = start(`worker --redis ${redis.url}`);
  expect(await cli(run)).toMatchObject(failing(1, "is not built in"));
  child.kill();
  await ended;
  start(`worker --redis ${redis.url} --env ${servers.jar}`);
  expect([(await cli(run)).status, relay.heard]).toEqual([0, ""]);
});
