import { appendFileSync, existsSync } from "node:fs";
import { expect, test } from "vitest";
import { generate, loadEnvironments, report, StopError, say, score } from "../../src/index.ts";
import { doubling, withTasks } from "../support/environments.ts";
import { collect, fromRoot, readLines, until, workspace } from "../support/tools.ts";
import { calling, eventually, listening, playOut, saying, serving } from "./support.ts";

const GUESS = fromRoot("examples/guess.ts");

test("SIGTERM refuses new work, lets an open episode end, and leaves a run that can be scored again", async () => {
  const space = workspace();
  const [env] = await loadEnvironments(GUESS);
  const args = ["serve", GUESS, "--out", "run", "--drain", "1000"];
  const { child, ended, connect, get, post } = await listening(args, { space });
  const [open, looking, leaving] = [await connect(), await connect(), await connect()];
  for (const session of [looking, leaving]) await session.reset({ seed: 5 });
  await leaving.step(calling("guess", { n: 0 }));
  for (const { socket } of [looking, leaving]) socket.close();

  const reference = env.reference();
  let isStopping = false;
  const last = await playOut(open, { seed: 5 }, async (view) => {
    if (isStopping) return reference(view);
    isStopping = child.kill("SIGTERM");
    await eventually(async () => (await get("/health")).status === 503);
    expect((await (await connect()).next()).data.code).toBe("CAPACITY_REACHED");
    expect((await open.reset({})).code).toBe("CAPACITY_REACHED");
    expect((await post("/score", [])).status).toBe(503);
    return reference(view);
  });
  expect([last.reward, (await ended).status]).toEqual([1, 0]);
  const run = space.path("run");
  expect(readLines(`${run}/rollouts.jsonl`)).toMatchObject([
    { sample: 0, status: "unscored", error: "the client left before the end" },
    { sample: 1, reward: 1, messages: last.messages },
  ]);
  expect((await report({ runs: [run] }))[0]).toMatchObject({ policy: "served", scored: 1, unscored: 1, missing: 0 });
  expect((await collect(score({ run }))).map(({ reward }) => reward)).toEqual([null, 1]);
});

test("an episode that outlasts the drain is recorded as unscored", async () => {
  const space = workspace();
  const { child, ended, connect } = await listening(["serve", GUESS, "--out", "run", "--drain", "0.2"], { space });
  const session = await connect();
  await session.reset({});
  await session.step(calling("guess", { n: 0 }));
  child.kill("SIGTERM");
  expect([(await session.closed).code, (await ended).status]).toEqual([1001, 0]);
  expect(readLines(space.path("run/rollouts.jsonl"))).toMatchObject([{ reward: null, ending: "fault" }]);
});

test("a run goes on after a crash in mid-write, and is refused to other tasks", async () => {
  const out = workspace().path("run");
  const { env, tasks } = await withTasks(doubling, 3);
  const scoreSome = async (count) => {
    const { post, close } = await serving({ env, tasks, out });
    await post(
      "/score",
      tasks.slice(0, count).map(({ id }) => ({ task: id, response: "", sample: 7 })),
    );
    await close();
  };
  await scoreSome(1);
  for (const file of ["tasks", "rollouts"]) appendFileSync(`${out}/${file}.jsonl`, '{"format":1,"ta');
  expect((await report({ runs: [out] }))[0].scored).toBe(1);
  await scoreSome(2);
  expect(readLines(`${out}/tasks.jsonl`)).toEqual(tasks.slice(0, 2));
  expect(readLines(`${out}/rollouts.jsonl`).map(({ sample }) => sample)).toEqual([0, 1, 0]);
  await expect(serving({ env, tasks: tasks.slice(1), out })).rejects.toThrow("holds another run");
});

test("report reads a run that is gaining tasks", async () => {
  const out = workspace().path("run");
  const { env } = await withTasks(doubling);
  const session = await (await serving({ env, out })).connect();
  let played = 0;
  const playing = (async () => {
    for (; played < 1000; played++) await playOut(session, {}, () => say(""));
  })();
  while (played < 1000) await report({ runs: [out] });
  await playing;
  expect((await report({ runs: [out] }))[0].scored).toBe(1000);
});

test("a judge that can go on no longer leaves its episode unscored, and stops the server", async () => {
  const measures = { judged: ({ judge }) => judge({ messages: [], schema: {}, read: () => 1 }) };
  const reward = { root: "judged", nodes: { judged: { type: "judge", measure: "judged" } } };
  const judge = { name: "spent", complete: () => Promise.reject(new StopError("the quota is spent")) };
  const { connect, closed } = await serving({ ...(await withTasks({ ...doubling, measures, reward })), judge });
  const last = await playOut(await connect(), {}, () => say(""));
  expect([last.reward, last.observation.error]).toEqual([null, "the quota is spent"]);
  await expect(closed).rejects.toThrow("the quota is spent");
});

// Holds its thread until the file that it is told of has gone.
const SPINNING = `
import { existsSync, writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
function spin(file) {
  writeFileSync(file + ".begun", "");
  while (!existsSync(file));
}
export default {
  name: "test/spinning",
  generate({ turn }) {
    if (existsSync("slow-generation")) spin("generated");
    return { prompt: "Name a file. " + turn, secret: {} };
  },
  measures: {
    spun({ evidence }) {
      if (evidence) spin(evidence);
      return Number(isMainThread);
    },
  },
};`;

test("work that holds the processor blocks no other session, and a light measure comes to wait for none", async () => {
  const space = workspace();
  const start = () => listening(["serve", space.write("spinning.mjs", SPINNING), "--threads", "2"], { space });
  const { connect } = await start();
  const [heavy, making, other] = [await connect(), await connect(), await connect()];
  await heavy.reset({ seed: 0 });
  const scored = heavy.step(saying("scored"));
  space.write("slow-generation", "");
  const made = making.reset({ seed: 1 });
  await until(() => ["scored", "generated"].every((file) => existsSync(space.path(`${file}.begun`))));
  expect((await other.reset({ seed: 0 })).done).toBe(false);
  for (const file of ["scored", "generated"]) space.write(file, "");
  expect([(await scored).reward, (await made).done]).toEqual([0, false]);

  // A machine that stalls can make any measure look heavy once.
  await eventually(async () => {
    const session = await (await start()).connect();
    for (let trial = 0; trial < 16; trial++) await playOut(session, { seed: 0 }, () => say(""));
    return (await playOut(session, { seed: 0 }, () => say(""))).reward === 1;
  });
});

test("in the library, the signal closes the server and its sessions", async () => {
  const stopping = new AbortController();
  const { connect, closed } = await serving({ ...(await withTasks(doubling)), signal: stopping.signal });
  const session = await connect();
  await session.reset({});
  stopping.abort();
  await closed;
  expect(await session.closed).toEqual({ code: 1001, why: "the server has shut down" });
});

test("bad usage ends the program before it listens", async () => {
  const { cli, write } = workspace();
  write("tasks.jsonl", await collect(generate({ env: "history", count: 1 })));
  const { url } = await serving(await withTasks(doubling));
  for (const [args, message] of [
    ["histroy", /Did you mean "history"/],
    ["history --level 99", /--level/],
    ["tasks.jsonl --level 2", /holds them already/],
    ["tasks.jsonl --judge files:judge", /cannot wait/],
    ["tasks.jsonl --idle 0", /--idle/],
    [`history --port ${new URL(url).port}`, /in use/],
  ])
    expect(await cli(`serve ${args}`)).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});
