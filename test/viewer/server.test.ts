import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer, request } from "node:http";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadEnvironments, report, run, view, writeHtmlReport } from "../../src/index.ts";
import { readManifest } from "../../src/rollout/stored-run.ts";
import { Tail } from "../../src/viewer/tail.ts";
import { only, rightFor, sums, tasksOf } from "../evolve/support.ts";
import { jsonLines, readLines, workspace } from "../support/tools.ts";
import { sumsRun, viewerOn } from "./support.ts";

test("the figures are those of report, however a line orders its keys", async () => {
  const { path, write } = workspace();
  const env = await loadEnvironments("mechanism/stopping,mechanism/search");
  const tasks = [];
  for (const form of ["written", "informed", "agentic"])
    tasks.push(...(await tasksOf(env, 4, { level: "1-2", set: { form } })));
  await run({ tasks, policy: "honest", out: path("honest") });
  await run({ tasks, policy: "random", samples: 3, out: path("random") });
  const [, { by, paired, variants, run: _, ...figures }] = await report({ runs: [path("honest"), path("random")] });
  const { ask } = await viewerOn(path("."));
  const expected = { ...figures, envs: by.env, levels: by.level };
  expect(await ask("overview", { id: "random" })).toMatchObject(JSON.parse(JSON.stringify(expected)));
  expect(await ask("variants", { id: "random" })).toEqual(variants);
  const compared = await ask("compare", { id: "honest", other: "random" });
  expect(compared.paired).toEqual({ ...paired, against: "honest", tools: [] });
  expect(compared.tasks).toHaveLength(12);
  for (const { cause, count } of figures.causes)
    expect((await ask("rollouts", { id: "random", cause })).total).toBe(count);

  for (const file of ["random/rollouts.jsonl", "random/tasks.jsonl"]) {
    const turned = readLines(path(file)).map(({ notes, tags, ...rest }) => ({ ...rest, notes, tags }));
    write(file, `\ufeff${jsonLines(turned).replaceAll("\n", "\r\n\r\n")}`);
  }
  const again = await ask("overview", { id: "random" });
  expect(again).toMatchObject(JSON.parse(JSON.stringify(expected)));
  expect(again.facets.find(({ name }) => name === "form").scores).toEqual(by.form);
});

test("a file gives the same lines wherever its writer pauses", async () => {
  const { path, write } = workspace();
  const lines = fc.array(fc.record({ text: fc.string({ unit: "grapheme" }) }), { maxLength: 6 });
  const property = fc.asyncProperty(lines, fc.array(fc.nat(300)), async (values, pauses) => {
    const bytes = Buffer.from(jsonLines(values));
    const tail = new Tail(write("file", ""));
    const spans = [];
    let from = 0;
    for (const to of [...pauses.sort((a, b) => a - b), Infinity]) {
      appendFileSync(path("file"), bytes.subarray(from, to));
      from = to;
      expect(tail.isStale).toBe(false);
      await tail.follow((_, span) => spans.push(span));
    }
    expect(spans.map((span) => [span.line, tail.entry(span).value])).toEqual(values.map((each, at) => [at + 1, each]));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("it follows a run through half a line, a retry, a broken line and a cut", async () => {
  const { path, write } = workspace();
  await sumsRun(path("run"), { replies: (task, at) => [rightFor(task), at ? "7" : "long ".repeat(500_000)] });
  const file = path("run/rollouts.jsonl");
  const [right, wrong, ...rest] = readLines(file);
  const text = jsonLines(rest);
  write("run/rollouts.jsonl", jsonLines([right, wrong]) + text.slice(0, 100));
  const { ask } = await viewerOn(path("run"));
  const overview = () => ask("overview", { id: "run" });
  expect(await overview()).toMatchObject({ scored: 2, missing: 6, skipped: { count: 0 } });

  const pulse = await ask("pulse");
  appendFileSync(file, text.slice(100));
  expect(await ask("pulse")).not.toBe(pulse);
  expect(await overview()).toMatchObject({ scored: 8, mean: 0.5, missing: 0 });

  const unscored = { ...wrong, status: "unscored", reward: null, error: "an outage", messages: [] };
  appendFileSync(file, `${text.slice(0, 300)}\n${jsonLines([{ ...right, task: "lost" }, unscored])}`);
  expect(await overview()).toMatchObject({
    ...{ scored: 7, mean: 4 / 7, errors: { "an outage": 1 } },
    skipped: { first: [expect.stringMatching(/line 9: not valid JSON/), expect.stringMatching(/line 10: .*"lost"/)] },
  });

  write("run/rollouts.jsonl", [right]);
  expect(await overview()).toMatchObject({ scored: 1, mean: 1, skipped: { count: 0 } });
  write("run/run.json", '{"format": 1, "gyms');
  await expect(overview()).rejects.toThrow("run.json: not valid JSON");
});

test("rewards of two versions are neither averaged nor compared", async () => {
  const { path } = workspace();
  await sumsRun(path("strict"));
  await sumsRun(path("lax"), { reward: only("polish") });
  const { ask } = await viewerOn(path("."));
  await expect(ask("compare", { id: "strict", other: "lax" })).rejects.toThrow("cannot be compared");

  const [{ rewardVersion: version }] = readLines(path("strict/rollouts.jsonl"));
  const later = readLines(path("lax/rollouts.jsonl")).map((line) => ({ ...line, sample: line.sample + 2 }));
  appendFileSync(path("strict/rollouts.jsonl"), jsonLines(later));
  expect(await ask("glance", { id: "strict" })).toMatchObject({ rollouts: 16, scored: 8, mean: expect.closeTo(0.6) });
  expect(await ask("overview", { id: "strict" })).toMatchObject({ scored: 8, mean: expect.closeTo(0.6), missing: 0 });
  expect(await ask("overview", { id: "strict", version })).toMatchObject({ scored: 8, mean: 0.5 });
  // The run has not kept the later graph, and the first would be a wrong one to show.
  expect(await ask("rollout", { id: "strict", task: later[0].task, sample: "2" })).not.toHaveProperty("graph");

  const [afterRollback] = readLines(path("strict/rollouts.jsonl"));
  appendFileSync(path("strict/rollouts.jsonl"), jsonLines([{ ...afterRollback, sample: 4 }]));
  expect(await ask("glance", { id: "strict" })).toMatchObject({ rollouts: 17, scored: 9, mean: 5 / 9 });
});

test("a comparison follows a run that is replaced, and leads to scored rollouts", async () => {
  const { path, write } = workspace();
  for (const name of ["a", "b"]) await sumsRun(path(name));
  const { ask } = await viewerOn(path("."));
  const compare = () => ask("compare", { id: "a", other: "b" });
  expect((await compare()).paired.difference).toBe(0);
  const lost = { status: "unscored", reward: null, error: "an outage" };
  write(
    "b/rollouts.jsonl",
    readLines(path("b/rollouts.jsonl")).map((line) => (line.sample === 0 ? { ...line, ...lost } : line)),
  );
  const { paired, tasks } = await compare();
  expect([paired.difference, tasks[0].samples]).toEqual([-0.5, [0, 1]]);
});

test("a file that cannot be reached does not stop the following of other runs", async () => {
  const { path, write } = workspace();
  await sumsRun(path("run"));
  mkdirSync(path("broken"));
  write("broken/run.json", "{}");
  symlinkSync("rollouts.jsonl", path("broken/rollouts.jsonl"));
  const { ask } = await viewerOn(path("."));
  const pulse = await ask("pulse");
  write("run/rollouts.jsonl", "");
  expect(await ask("pulse")).not.toBe(pulse);
});

test("a report replaces no input, and with no transcripts it holds no reasons", async () => {
  const { path, write } = workspace();
  await sumsRun(path("run"));
  const file = path("run/rollouts.jsonl");
  const lines = readLines(file).map((line) => ({ ...line, notes: { right: { cause: "off", reason: "it is 4711" } } }));
  write("run/rollouts.jsonl", lines);
  const options = { paths: [path("run")], env: sums };
  await expect(writeHtmlReport({ ...options, out: file })).rejects.toThrow("would replace");
  expect(readLines(file)).toEqual(lines);
  for (const rollouts of [1, 0]) {
    await writeHtmlReport({ ...options, rollouts, out: path("report.html") });
    const [, data] = /octet-stream">([^<]*)/.exec(readFileSync(path("report.html"), "utf8"));
    expect(gunzipSync(Buffer.from(data, "base64")).includes("it is 4711")).toBe(rollouts > 0);
  }
});

test("a search finds text as it was written, and none of the JSON around it", async () => {
  const { path } = workspace();
  const texts = ['say "so" a/b\\c', "École 库存", "two\nlines", "(a+)*["];
  await sumsRun(path("run"), { count: 60, replies: (task, at) => [texts[at] ?? rightFor(task)] });
  const { ask } = await viewerOn(path("run"));
  async function list(query) {
    const listing = await ask("rollouts", { id: "run", ...query });
    return listing.searched < 1 ? list(query) : listing;
  }
  for (const [at, q] of ['"SO" a/b\\', "éCOLE 库", "o\nl", "+)*["].entries())
    expect((await list({ q })).rows.map(({ excerpt }) => excerpt)).toEqual([texts[at]]);
  expect((await list({ q: "assistant" })).total).toBe(0);
  expect((await list({ q: "answer", page: "9" })).rows).toHaveLength(6);
  expect((await list({ outcome: "fell short", "by.parity": "odd" })).total).toBe(2);
  expect((await list({ order: "highest reward", page: "2" })).rows.map(({ reward }) => reward).join("")).toBe(
    "1111110000",
  );
});

test("a task cannot make the viewer run a module, reach a server or fetch an image", async () => {
  const { path, write } = workspace();
  let connections = 0;
  const server = createServer().on("connection", (socket) => socket.destroy(void connections++));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const module = write(
    "env.mjs",
    `import { writeFileSync } from "node:fs";
    writeFileSync(${JSON.stringify(path("ran"))}, "");
    export default { name: "test/sums", generate: () => ({ prompt: "?", secret: { answer: 1 } }) };`,
  );
  const [first, second, ...rest] = await sumsRun(path("run"));
  const served = `openenv:http://127.0.0.1:${server.address().port}`;
  write("run/tasks.jsonl", [{ ...first, module }, { ...second, module: served }, ...rest]);
  const [skill] = await tasksOf(await loadEnvironments("skill/log-triage"), 1);
  write("skill.jsonl", [{ ...skill, secret: { ...skill.secret, image: "no-such-image" } }]);

  const { ask } = await viewerOn(path("."));
  for (const { id: task } of [first, second]) {
    const query = { id: "run", task, sample: "0" };
    expect((await ask("rollout", query)).rollout.reward).toBe(1);
    for (const name of ["exhibits", "play"]) await expect(ask(name, query)).rejects.toThrow("give it with --env");
  }
  expect([existsSync(path("ran")), connections]).toEqual([false, 0]);
  vi.stubEnv("GYMSMITH_SANDBOX", "docker");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(ask("play", { id: "skill.jsonl", task: skill.id })).rejects.toThrow("image no-such-image");

  const trusting = await viewerOn(path("run"), { env: module });
  const turns = JSON.stringify([{ content: rightFor(first) }]);
  expect((await trusting.ask("play", { id: "run", task: first.id, turns })).ended.rollout.reward).toBe(1);
  expect(existsSync(path("ran"))).toBe(true);
});

test("it answers only its own page, and only from the paths that it was given", async () => {
  const { path, write } = workspace();
  const [task] = await sumsRun(path("given/run"));
  await sumsRun(path("private"));
  symlinkSync(path("private"), path("given/linked"));
  const { url, ask } = await viewerOn(path("given"), { env: sums });
  expect(await ask("shelf")).toEqual([{ id: "run", type: "run" }]);
  for (const id of ["../private", path("private"), "linked", "run/../../private"])
    await expect(ask("overview", { id })).rejects.toThrow("among the paths that were given");
  expect(JSON.stringify(await ask("play", { id: "run", task: task.id }))).not.toContain(`${task.secret.answer}`);
  const reward = write("notes.txt", "a password\n");
  write("given/run/run.json", JSON.stringify({ ...(await readManifest(path("private"))), reward }));
  await expect(ask("play", { id: "run", task: task.id })).rejects.toThrow("the reward of the run: expected object");
  rmSync(path("given/run/rollouts.jsonl"));
  symlinkSync(path("notes.txt"), path("given/run/rollouts.jsonl"));
  await expect(ask("overview", { id: "run" })).rejects.toThrow("is no plain file inside");

  const statusOf = async (path, headers, method = "POST") =>
    (await once(request(url, { path, method, headers }).end(method === "POST" ? "{}" : ""), "response"))[0].statusCode;
  expect(await statusOf("/api/shelf", { origin: url })).toBe(200);
  for (const headers of [
    { host: "viewer.example" },
    { origin: "http://viewer.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
  ])
    expect(await statusOf("/api/shelf", headers)).toBe(403);
  for (const address of ["/../package.json", "/run/run.json", "/api/shelf"])
    expect(await statusOf(address, {}, "GET")).toBe(404);
  expect(await statusOf("/api/constructor", {})).toBe(404);
});

test("the command names a wrong path, shows a run that starts later, and ends on a signal", async () => {
  const { path, write, start } = workspace();
  await expect(view({ paths: [path("none")] })).rejects.toThrow("no such file or folder");
  await expect(view({ paths: [write("notes.txt", "words")] })).rejects.toThrow("for a run, give its folder");
  mkdirSync(path("runs"));
  const { child, ended } = start("view --port 0 --json");
  const { url } = JSON.parse((await once(child.stdout, "data")).join(""));
  await sumsRun(path("runs/first"));
  write("tasks.json", JSON.stringify(readLines(path("runs/first/tasks.jsonl")), null, 2));
  const post = async (name) => (await fetch(`${url}/api/${name}`, { method: "POST", body: "{}" })).json();
  await post("pulse");
  expect((await post("shelf")).answer).toEqual([
    { id: "runs/first", type: "run" },
    { id: "tasks.json", type: "tasks" },
  ]);
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ status: 0, stderr: expect.stringContaining("no run in . yet") });
});
