import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { Queue } from "bullmq";
import { beforeAll, expect, test } from "vitest";
import { run, worker } from "../../src/index.ts";
import { buildOf, keysOf, QUEUE } from "../../src/rollout/queue/protocol.ts";
import { chatServer, completion, failure } from "../support/chat-server.ts";
import { ensureRedis, freePort } from "../support/redis.mjs";
import { fromRoot, parseLines, readLines, until, workspace } from "../support/tools.ts";
import { cluster, eventually, gatedModel, JUDGED } from "./support.ts";

beforeAll(ensureRedis);

test("the folder is that of a local run, byte for byte but for the order of its rollouts", async () => {
  const c = await cluster({ count: 8, env: "history/quest,mechanism/knapsack" });
  const model = await chatServer(({ seed, temperature }) => completion(`Answer: ${seed} ${temperature} \ud800 é`));
  for (const _ of [1, 2]) c.worker(`--base-url ${model.baseUrl} --jobs 2`);
  for (const flags of ["--policy random --max-turns 2", "--policy openai:m --temperature 0.5", "--policy reference"]) {
    const asked = `${flags} --seed 3 --samples 2`;
    expect(await c.run(asked).ended).toMatchObject({ status: 0 });
    expect((await c.cli(`run tasks.jsonl ${asked} --base-url ${model.baseUrl} --out local`)).status).toBe(0);
    c.expectEachOnce(16);
    expect(c.lines().sort()).toEqual(c.lines("local").sort());
    expect(readdirSync(c.path("out"))).toEqual(readdirSync(c.path("local")));
    for (const file of ["run.json", "tasks.jsonl"])
      expect(readFileSync(c.path(`out/${file}`), "utf8")).toBe(readFileSync(c.path(`local/${file}`), "utf8"));
    for (const folder of ["out", "local"]) rmSync(c.path(folder), { recursive: true });
  }
  // No task, with its secret, stays behind.
  await eventually(async () => (await c.redis.keys("bull:gymsmith:*-*-*")).length === 0);
});

test("two runs of the same command share the workers, and no rollout", async () => {
  const c = await cluster();
  const model = await chatServer((_, index) => completion(`Answer: ${index}`));
  const runs = ["a", "b"].map((out) => c.cli(`run tasks.jsonl --policy openai:m --redis ${c.url} --out ${out}`));
  c.worker(`--base-url ${model.baseUrl}`);
  expect(await Promise.all(runs)).toMatchObject([{ status: 0 }, { status: 0 }]);
  const replies = ["a", "b"].flatMap(c.rollouts).map(({ messages }) => messages.at(-1).content);
  expect(new Set(replies).size).toBe(12);
});

test("keys go only to the worker's own servers, and no password is shown or stored", async () => {
  const password = "p@ss/word#1";
  const c = await cluster({ env: JUDGED, count: 3, password, redisArgs: ["--appendonly", "no"] });
  const [own, judge, other] = await Promise.all(
    ["text", '{"grade": 0.25}', "never"].map((reply) => chatServer([completion(reply)])),
  );
  const traffic = [];
  const monitor = await c.redis.monitor();
  monitor.on("error", () => {}).on("monitor", (_, args) => traffic.push(...args));
  const flags = `--env env.mjs --base-url ${own.baseUrl} --judge-base-url ${judge.baseUrl}`;
  const working = c.start(`worker --redis ${c.server.url} ${flags}`, {
    env: { OPENAI_API_KEY: "sk-of-the-worker", REDIS_PASSWORD: password },
  });
  const elsewhere = `--base-url ${other.baseUrl} --judge-base-url ${other.baseUrl}`;
  const ran = await c.run(`--policy openai:m --judge openai:j ${elsewhere}`, {
    env: { OPENAI_API_KEY: "sk-of-the-run" },
  }).ended;
  monitor.disconnect();
  working.child.kill();
  const worked = await working.ended;
  expect([ran, worked]).toMatchObject([
    { status: 0, stderr: expect.stringContaining("its own --base-url") },
    { status: 0 },
  ]);
  expect(c.rollouts().map(({ reward }) => reward)).toEqual([0.25, 0.25, 0.25]);
  expect(other.requests).toEqual([]);
  expect([...own.requests, ...judge.requests].map(({ headers }) => headers.authorization)).toEqual(
    Array(6).fill("Bearer sk-of-the-worker"),
  );
  expect(traffic.join()).toContain("Write on");
  const stored = readdirSync(c.path("out")).map((file) => readFileSync(c.path(`out/${file}`), "utf8"));
  expect(JSON.stringify([ran, worked, stored, traffic])).not.toMatch(/sk-of|p@ss|p%40ss/);
  expect(traffic.join()).not.toContain(other.baseUrl);
});

test("a run cannot lead the key of a worker with --base-url to a provider's default server", async () => {
  const c = await cluster({ env: JUDGED, count: 1 });
  const own = await chatServer([{ content: [{ type: "text", text: "text" }], stop_reason: "end_turn" }]);
  const fallback = await chatServer([completion('{"grade": 0.25}')]);
  c.worker(`--env env.mjs --base-url ${own.baseUrl} --retries 0`, {
    env: { OPENAI_API_KEY: "sk-for-its-own-server", OPENAI_BASE_URL: fallback.baseUrl },
  });
  const ran = await c.run("--policy anthropic:m --judge openai:j").ended;
  expect(fallback.requests).toEqual([]);
  expect(ran).toMatchObject({ status: 1, stderr: expect.stringContaining("--judge-base-url") });
});

test("a Redis that is down, a wrong password and a mistyped URL are named without the password", async () => {
  const c = await cluster({ count: 1, password: "right" });
  const at = `127.0.0.1:${c.server.port}`;
  for (const [url, status, cause] of [
    [`redis://:hunter2@127.0.0.1:${await freePort()}`, 1, "connection refused"],
    [`redis://:hunter2@${at}`, 1, "WRONGPASS"],
    [`redis://${at}`, 1, "NOAUTH"],
    [`redis://:right@${at}/99`, 1, "out of range"],
    [`http://:hunter2@${at}`, 2, "must have the form"],
    [`redis://user:1/hunter2@${at}`, 2, "must have the form"],
    [`redis://:hunter2%@${at}`, 2, "must have the form"],
  ]) {
    for (const command of ["worker", "run tasks.jsonl --policy idle --out out"]) {
      const ended = await c.cli(`${command} --redis ${url}`);
      expect(ended, url).toMatchObject({ status, stderr: expect.stringContaining(cause) });
      expect(ended.stderr).not.toContain("hunter2");
    }
  }
  expect(existsSync(c.path("out"))).toBe(false);
});

test("what workers cannot do is refused before anything is queued", async () => {
  const c = await cluster({ count: 1 });
  for (const [flags, cause] of [
    ["--policy files:batch", "workers cannot reach"],
    ["--policy idle --judge files:batch", "workers cannot reach"],
    ['--policy openai:m --extra {"api_key":"x"}', "no key goes into Redis"],
    ["--policy refrence", 'Did you mean "reference"'],
  ])
    expect(await c.run(flags).ended).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(await c.worker("--base-url nowhere").ended).toMatchObject({ status: 2 });
  expect(await c.redis.dbsize()).toBe(0);
});

const marking = (answer) => `import { writeFileSync } from "node:fs";
writeFileSync("loaded-by-" + process.pid, "");
export default { name: "test/own", generate: ({ rng }) => ({ prompt: "" + rng.int(0, 1e9), secret: { answer: ${answer} } }) };`;

test("a worker loads only the module that it was given, and only of the run's reward version", async () => {
  const c = await cluster({ env: { module: marking(1) } });
  c.write("edited.mjs", marking(2));
  c.write("copy.mjs", marking(1));
  for (const [flags, cause] of [
    ["", '"test/own" is not built in'],
    ["--env edited.mjs", "with the reward version"],
  ]) {
    const { child, ended } = c.worker(flags);
    const stderr = expect.stringMatching(new RegExp(`worker .+:${child.pid}: .*${cause}`));
    expect(await c.run("--policy idle").ended).toMatchObject({ status: 1, stderr });
    expect(existsSync(c.path(`loaded-by-${child.pid}`))).toBe(flags !== "");
    expect(c.lines()).toEqual([]);
    child.kill();
    await ended;
  }
  c.worker("--env copy.mjs");
  expect((await c.run("--policy idle").ended).status).toBe(0);
  c.expectEachOnce(6);
});

test("a worker whose code differs stops the run, though the release is the same", async () => {
  const c = await cluster();
  for (const name of ["dist", "package.json"]) cpSync(fromRoot(name), c.path(name), { recursive: true });
  symlinkSync(fromRoot("node_modules"), c.path("node_modules"));
  writeFileSync(c.path("dist/core/answer.js"), "// An edit.\n", { flag: "a" });
  // The launcher's shell drops the usual program for the copy.
  c.worker("", { launcher: ["sh", "-c", 'shift; exec "$0" dist/cli/main.js "$@"'] });
  const stderr = expect.stringMatching(/it runs gymsmith [\d.]+\+\w+, and the run needs/);
  expect(await c.run("--policy idle").ended).toMatchObject({ status: 1, stderr });
  expect(c.lines()).toEqual([]);
});

test("a worker takes no address, folder or file from the queue", async () => {
  const c = await cluster({ count: 1 });
  const [own, other] = await Promise.all([1, 2].map(() => chatServer([completion("Answer: 7")])));
  await c.cli("run tasks.jsonl --policy idle --out local");
  const { rewards } = JSON.parse(readFileSync(c.path("local/run.json"), "utf8"));
  const [task] = readLines(c.path("tasks.jsonl"));
  const stop = new AbortController();
  const working = worker({ redis: c.url, baseUrl: own.baseUrl, apiKey: "sk-of-the-worker", signal: stop.signal });
  const queue = new Queue(QUEUE, { connection: c.redis });
  const ask = async (id, asked) => {
    const spent = { inputTokens: 0, outputTokens: 0 };
    const plan = { policy: "openai:m", settings: {}, rewards, caps: {}, spent, ...asked };
    await c.redis.set(keysOf(id).lease, JSON.stringify({ build: buildOf(), start: id, state: "running", plan }));
    await queue.add("rollout", { run: id, task, sample: 0 });
    return JSON.parse((await c.redis.blpop(keysOf(id).replies, 0))[1]);
  };
  expect((await ask("a", { settings: { baseUrl: other.baseUrl } })).rollout.status).toBe("scored");
  expect((await ask("b", { policy: `files:${c.path("made")}` })).stop.message).toContain("cannot reach");
  expect((await ask("c", { reward: c.path("tasks.jsonl") })).stop.message).toContain('field "reward"');
  expect([own.requests.length, other.requests.length, existsSync(c.path("made"))]).toEqual([1, 0, false]);
  stop.abort();
  await working;
});

test("the library runs both ends, with a reward graph that only the run has", async () => {
  const c = await cluster({ count: 2 });
  const [graph] = parseLines((await c.cli("list history/quest --reward --json")).stdout);
  const reward = { root: "all", nodes: { ...graph.nodes, all: { type: "mean", weights: { [graph.root]: 1 } } } };
  const stop = new AbortController();
  const working = worker({ redis: c.url, signal: stop.signal });
  const asked = { tasks: c.path("tasks.jsonl"), out: c.path("out"), redis: c.url, reward };
  expect(await run({ ...asked, policy: "reference" })).toMatchObject({ total: 2, scored: 2 });
  expect(c.rollouts().map(({ trace }) => trace.all)).toEqual([1, 1]);
  await expect(run({ ...asked, policy: { name: "mine", complete() {} } })).rejects.toThrow("cannot reach");
  stop.abort();
  await working;
});

test("a cap holds across workers and starts", async () => {
  const c = await cluster({ count: 10 });
  const model = await chatServer([completion("Answer: 7")]);
  for (const _ of [1, 2]) c.worker(`--base-url ${model.baseUrl} --jobs 1`);
  const capped = () => c.run("--policy openai:m --samples 10 --max-total-tokens 1100").ended;
  const stopped = { status: 1, stderr: expect.stringContaining("the cap of 1100 tokens is reached") };
  expect(await capped()).toMatchObject(stopped);
  // Ten requests reach it, and the other worker may have had one in flight.
  const spent = model.requests.length;
  expect([10, 11]).toContain(spent);
  expect(await capped()).toMatchObject(stopped);
  expect(model.requests).toHaveLength(spent);
  c.expectEachOnce(spent);
  expect((await c.run("--policy openai:m --samples 10").ended).status).toBe(0);
  c.expectEachOnce(100);
});

test("a refused key stops the run: what is in flight is kept, and what waits is withdrawn", async () => {
  const c = await cluster({ count: 40 });
  const model = await gatedModel(0);
  const refusing = await chatServer([failure(401, "bad key")]);
  c.worker(`--base-url ${model.baseUrl} --jobs 3`);
  const { ended } = c.run("--policy openai:m");
  await until(() => model.requests.length === 3);
  c.worker(`--base-url ${refusing.baseUrl} --jobs 1`);
  await eventually(async () => (await c.redis.get((await c.redis.keys("*:lease"))[0])).includes('"stopping"'));
  model.release();
  expect(await ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/worker .*refused the key/) });
  c.expectEachOnce(3);
  expect([model.requests.length, await c.redis.llen("bull:gymsmith:wait")]).toEqual([3, 0]);
});

test("a prompt that does not fit is bad input, and a model that is down stops the run early", async () => {
  const c = await cluster({ count: 4 });
  let reply = failure(400, "maximum context length exceeded");
  const model = await chatServer(() => reply);
  c.worker(`--base-url ${model.baseUrl} --retries 0 --jobs 1`);
  expect(await c.run("--policy openai:m").ended).toMatchObject({ status: 2 });
  reply = failure(500, "down");
  const stderr = expect.stringContaining("in a row were unscored");
  expect(await c.run("--policy openai:m --samples 250").ended).toMatchObject({ status: 1, stderr });
  expect(c.rollouts().every(({ reward }) => reward === null)).toBe(true);
  expect(c.lines().length).toBeLessThan(500);
});

test("where only the judge failed, only the judge is asked again", async () => {
  const c = await cluster({ env: JUDGED, count: 2 });
  let verdict = failure(500, "down");
  const [model, judge] = [await chatServer([completion("text")]), await chatServer(() => verdict)];
  c.worker(`--env env.mjs --base-url ${model.baseUrl} --judge-base-url ${judge.baseUrl} --retries 0`);
  expect((await c.run("--policy openai:m --judge openai:j").ended).status).toBe(1);
  verdict = completion('{"grade": 0.5}');
  expect((await c.run("--policy openai:m --judge openai:j").ended).status).toBe(0);
  expect(c.rollouts().map(({ reward }) => reward)).toEqual([null, null, 0.5, 0.5]);
  expect(model.requests).toHaveLength(2);
});

test("doctor checks a Redis only when one is named", async () => {
  const line = async (space, flags) =>
    parseLines((await space.cli(`doctor --json${flags}`)).stdout).find(({ name }) => name === "redis");
  expect(await line(workspace(), "")).toMatchObject({ passed: null });
  const c = await cluster({ count: 1, password: "hunter2" });
  c.worker();
  await eventually(async () => (await c.redis.client("LIST")).includes("name=bull"));
  expect(await line(c, ` --redis ${c.url}`)).toMatchObject({
    passed: true,
    detail: expect.stringContaining("workers: 1"),
  });
  await c.redis.config("SET", "maxmemory-policy", "allkeys-lru");
  expect(await line(c, ` --redis ${c.url}`)).toMatchObject({
    passed: false,
    detail: expect.stringContaining("noeviction"),
  });
});
