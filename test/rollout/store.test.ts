import { appendFileSync, existsSync, readdirSync, readFileSync, truncateSync, utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Rng } from "../../src/core/rng.ts";
import { generate, report, run, StopError, say } from "../../src/index.ts";
import { chatServer, completion } from "../support/chat-server.ts";
import { doubling, twice, withTasks } from "../support/environments.ts";
import { collect, readLines, until, workspace } from "../support/tools.ts";

const keysOf = (path) => readLines(path).map(({ task, sample }) => `${task} ${sample}`);

describe("the program", () => {
  async function setUp(answer, count = 10) {
    const space = workspace();
    space.write("tasks.jsonl", await collect(generate({ env: "history/warehouse", count })));
    const server = await chatServer(answer);
    const command = `run tasks.jsonl --policy openai:m --base-url ${server.baseUrl} --out run --jobs 2`;
    return { ...space, server, command, rollouts: space.path("run/rollouts.jsonl") };
  }
  const hang = () => new Promise(() => {});
  const reply = completion("Answer: 1");

  test("holds each task exactly once after two kills, one of them in mid-write", async () => {
    let answered = 0;
    let allowed = 3;
    const { start, cli, server, command, rollouts } = await setUp(() =>
      answered < allowed && ++answered ? reply : hang(),
    );
    for (const next of [7, 10]) {
      const { child, ended } = start(command);
      await until(() => existsSync(rollouts) && readFileSync(rollouts, "utf8").split("\n").length > allowed);
      child.kill("SIGKILL");
      await ended;
      if (next === 7) appendFileSync(rollouts, Buffer.from('{"format":1,"task":"字').subarray(0, -1));
      allowed = next;
    }
    expect(await cli(command)).toMatchObject({ status: 0 });
    expect(keysOf(rollouts)).toHaveLength(10);
    expect(new Set(keysOf(rollouts)).size).toBe(10);
    expect(server.requests.length).toBeLessThanOrEqual(14);
  });

  test("survives kills at random moments", async () => {
    const { start, cli, command, rollouts, path } = await setUp(() => sleep(3, reply), 20);
    const rng = new Rng("kills");
    for (let kill = 0; kill < 5; kill++) {
      const { child, ended } = start(`${command} --samples 20`);
      await sleep(rng.int(200, 1200));
      child.kill("SIGKILL");
      await ended;
    }
    expect(await cli(`${command} --samples 20`)).toMatchObject({ status: 0 });
    expect([keysOf(rollouts).length, new Set(keysOf(rollouts)).size]).toEqual([400, 400]);
    expect(readdirSync(path("run")).sort()).toEqual(["rollouts.jsonl", "run.json", "tasks.jsonl"]);
  });

  test("refuses a second writer, lets a reader in, and ends in order on Ctrl-C", async () => {
    let isHanging = true;
    const { start, cli, server, command, rollouts } = await setUp((_, index) =>
      index >= 4 && isHanging ? hang() : reply,
    );
    const first = start(command);
    await until(() => server.requests.length === 6);
    expect(await cli(command)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`run is in use by process ${first.child.pid}`),
    });
    expect(JSON.parse((await cli("report run --json")).stdout)).toMatchObject({ scored: 4, missing: 6 });
    first.child.kill("SIGINT");
    expect(await first.ended).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/interrupted.*the same command resumes/),
    });
    expect(keysOf(rollouts)).toHaveLength(4);
    isHanging = false;
    expect(await cli(command)).toMatchObject({ status: 0 });
    expect(keysOf(rollouts)).toHaveLength(10);
  });

  test("leaves the run whole when the disk fills", async () => {
    const { cli, command, rollouts } = await setUp([reply]);
    const launcher = ["bash", "-c", 'ulimit -f 100 && exec "$@"', "bash"];
    expect(await cli(`${command} --samples 5`, { launcher })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/rollouts.jsonl: the disk is full/),
    });
    expect(keysOf(rollouts).length).toBeGreaterThan(5);
    expect(await cli(`${command} --samples 5`)).toMatchObject({ status: 0 });
    expect([keysOf(rollouts).length, new Set(keysOf(rollouts)).size]).toEqual([50, 50]);
  });
});

describe("a resume", () => {
  async function setUp(answer = ({ messages }) => say(twice(messages)), count = 4) {
    const { path, write } = workspace();
    const asked = [];
    const policy = { name: "m", complete: async (request) => asked.push(request) && answer(request, asked.length) };
    return {
      asked,
      path,
      write,
      options: { ...(await withTasks(doubling, count)), policy, out: path("run"), jobs: 1 },
    };
  }

  test("redoes the unscored, and keeps a real 0", async () => {
    const { asked, options } = await setUp(({ messages }, count) => {
      if (count === 2) throw new Error("outage");
      return say(count === 1 ? "Answer: 0" : twice(messages));
    });
    expect(await run(options)).toMatchObject({ scored: 3, unscored: 1, error: "outage" });
    expect(await run(options)).toMatchObject({ scored: 4, unscored: 0 });
    expect(asked).toHaveLength(5);
    expect(await report({ runs: [options.out] })).toMatchObject([{ scored: 4, unscored: 0, mean: 0.75 }]);
  });

  test.each([new Error("outage"), new StopError("quota")])("asks only the judge again after its %s", async (error) => {
    const { asked, options } = await setUp();
    const judged = { ...doubling, measures: { j: ({ judge }) => judge({ messages: [], schema: {}, read: Number }) } };
    const { env } = await withTasks({
      ...judged,
      reward: { root: "j", nodes: { j: { type: "judge", measure: "j" } } },
    });
    await run({ ...options, env, judge: { name: "j", complete: () => Promise.reject(error) } }).catch(() => {});
    expect(await run({ ...options, env, judge: { name: "j", complete: async () => say("1") } })).toMatchObject({
      scored: 4,
    });
    expect(asked).toHaveLength(4);
  });

  test("refuses a change by its name, and takes more samples", async () => {
    const { asked, options } = await setUp();
    await run({ ...options, samples: 2 });
    const reward = { root: "r", nodes: { r: { type: "measure", measure: "answer" } } };
    for (const [change, message] of [
      [{ policy: "idle" }, 'policy was "m" and is now "idle"'],
      [{ settings: { temperature: 0 } }, "temperature was not set and is now 0"],
      [{ reward }, "the reward version of test/doubling was"],
      [{ tasks: options.tasks.slice(1) }, "the hash of the tasks was"],
      [{ samples: 1 }, "samples was 2 and is now 1"],
    ]) {
      await expect(run({ ...options, samples: 2, ...change })).rejects.toThrow(message);
    }
    expect(await run({ ...options, samples: 3, jobs: 5 })).toMatchObject({ scored: 12 });
    expect(asked).toHaveLength(12);
  });

  test("keeps a whole last line that lacks its line break, and refuses damage in the middle", async () => {
    const { asked, options, path, write } = await setUp();
    await run(options);
    const whole = readFileSync(path("run/rollouts.jsonl"), "utf8");
    truncateSync(path("run/rollouts.jsonl"), whole.length - 1);
    await run({ ...options, samples: 2 });
    expect([asked.length, keysOf(path("run/rollouts.jsonl")).length]).toEqual([8, 8]);
    write("run/rollouts.jsonl", `{"form\n${whole}`);
    await expect(run({ ...options, samples: 2 })).rejects.toThrow(/rollouts.jsonl, line 1: not valid JSON/);
    expect(readFileSync(path("run/rollouts.jsonl"), "utf8")).toBe(`{"form\n${whole}`);
  });

  test("never writes over a user's own tasks.jsonl", async () => {
    const { options, path, write } = await setUp();
    write("tasks.jsonl", options.tasks.slice(1));
    await expect(run({ ...options, out: path("") })).rejects.toThrow(/holds other tasks/);
    expect(readLines(path("tasks.jsonl"))).toHaveLength(3);
  });

  test("waits for a writer on another machine until its heartbeat is old", async () => {
    const { options, write } = await setUp();
    await run(options);
    const lock = write("run/.lock-elsewhere-1-1-1", "");
    await expect(run(options)).rejects.toThrow(/another machine/);
    utimesSync(lock, new Date(0), new Date(0));
    expect(await run(options)).toMatchObject({ scored: 4 });
  });

  test("comes after a stop, when every rollout is failing", async () => {
    const { asked, options } = await setUp(() => Promise.reject(new Error("down")), 200);
    await expect(run(options)).rejects.toThrow("50 rollouts in a row were unscored: down");
    expect(asked).toHaveLength(50);
  });
});
