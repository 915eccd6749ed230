import { copyFileSync, readFileSync, renameSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { generate } from "../../src/index.ts";
import { collect, fromRoot, jsonLines, parseLines, readLines, workspace } from "../support/tools.ts";

async function withTasks(count = 3) {
  const space = workspace();
  const tasks = await collect(generate({ env: "history/warehouse", count }));
  space.write("tasks.jsonl", tasks);
  return {
    ...space,
    tasks,
    right: tasks.map(({ id, secret }) => ({ task: id, response: `Answer: ${secret.answer}` })),
  };
}

test("demo shows the whole loop", async () => {
  const { status, stdout } = await workspace().cli("demo");
  expect(status).toBe(0);
  expect(stdout).toMatch(/Question: .*Paired with.*the optimum of \d+: reward 1.00.*history\/warehouse: passed/s);
  expect(stdout).toMatch(/validity: .*\+ answer: .*before +0\.5\d +0\.9\d\nafter +0\.5\d +0\.00/s);
});

test("list and doctor give a line of JSON an item", async () => {
  const { cli } = workspace();
  expect(parseLines((await cli("list --json")).stdout)).toContainEqual(
    expect.objectContaining({ name: "history/quest", levels: 5, summary: expect.any(String) }),
  );
  expect((await cli("list history/quest")).stdout).toMatch(/--set lang=en \| zh.*cheat:tail-only/s);
  const doctor = await cli("doctor --json");
  expect(doctor.status).toBe(0);
  expect(parseLines(doctor.stdout)).toContainEqual({ name: "script sandbox", passed: true, detail: "runs" });
});

test("generate gives the same bytes with any number of jobs, in any locale", async () => {
  const { cli, path } = workspace();
  const command = "generate history --count 144 --level 1-4 --seed 3";
  const alone = await cli(`${command} --jobs 1`);
  await cli(`${command} --jobs 3 --out new/folder/tasks.jsonl`, { env: { LC_ALL: "tr_TR.UTF-8", TZ: "Asia/Tokyo" } });
  expect(readFileSync(path("new/folder/tasks.jsonl"), "utf8") === alone.stdout).toBe(true);
  expect(new Set(parseLines(alone.stdout).map(({ id }) => id)).size).toBe(144);
});

describe("score", () => {
  test("gives a rollout a line, in order, from text or from a transcript", async () => {
    const { cli, tasks, right } = await withTasks();
    const transcript = [...tasks[0].prompt, { role: "assistant", content: right[0].response }];
    const responses = [
      right[2],
      { task: tasks[0].id, messages: transcript, note: "extra" },
      { task: tasks[0].id, messages: transcript.slice(-1) },
      { ...right[2], response: null },
    ];
    const { status, stdout } = await cli("score tasks.jsonl - --json", { input: jsonLines(responses) });
    expect(status).toBe(0);
    expect(parseLines(stdout).map(({ task, sample, reward }) => [task, sample, reward])).toEqual([
      [tasks[2].id, 0, 1],
      [tasks[0].id, 0, 1],
      [tasks[0].id, 1, 1],
      [tasks[2].id, 1, 0],
    ]);
  });

  test("knows a cut-off reply, a failed request, reasoning and a padded prompt", async () => {
    const { cli, tasks, right } = await withTasks(1);
    const [{ task, response }] = right;
    const turn = (content) => ({ role: "assistant", content });
    const responses = [
      { task, messages: [turn(response)], ending: "token-limit" },
      { task, response, finish_reason: "length" },
      { task, response: null, error: "HTTP 503" },
      { task, messages: [turn([{ type: "reasoning", text: response }])] },
      {
        task,
        messages: [...tasks[0].prompt.map(({ role, content }) => ({ role, content: `${content}\n` })), turn(response)],
      },
    ];
    const { status, stdout } = await cli("score tasks.jsonl - --json", { input: jsonLines(responses) });
    expect(parseLines(stdout).map(({ reward }) => reward)).toEqual([0, 0, null, 0, 1]);
    expect(status).toBe(1);
  });

  test("scores a stored run again, under a reward that was saved and edited", async () => {
    const { cli, write, path } = workspace();
    write(
      "env.mjs",
      `export default {
      name: "mine",
      generate: () => ({ prompt: "Hi", secret: {} }),
      measures: { full: () => 1, none: () => 0 },
      reward: { root: "r", nodes: { r: { type: "mean", weights: { a: 1, b: 1 } }, a: { type: "measure", measure: "full" }, b: { type: "measure", measure: "none" } } },
    };`,
    );
    await cli("generate env.mjs --count 2 --out tasks.jsonl");
    await cli("run tasks.jsonl --policy idle --out run");
    expect(parseLines((await cli("score run --json")).stdout)).toEqual(readLines(path("run/rollouts.jsonl")));
    write("reward.yaml", (await cli("list env.mjs --reward")).stdout.replace("a: 1", "a: 3"));
    await cli("score run --reward reward.yaml --out again");
    expect(parseLines((await cli("report again --json")).stdout)).toMatchObject([
      { policy: "idle", scored: 2, mean: 0.75 },
    ]);
    expect(parseLines((await cli("score again --json")).stdout)).toMatchObject([{ reward: 0.75 }, { reward: 0.75 }]);
    expect(await cli("report run again")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("cannot be compared"),
    });
  });
});

describe("play", () => {
  test("takes a reply of many lines from standard input, and shows no secret or control code", async () => {
    const { cli, tasks, right, write } = await withTasks();
    tasks[1].prompt[0].content += "\x1b[2J";
    write("tasks.jsonl", tasks);
    const { stdout } = await cli(`play tasks.jsonl --task ${tasks[1].id}`, {
      input: `Answer: 0\n\nNo, wait.\n${right[1].response}\n`,
    });
    expect(stdout).toMatch(/\\x1b\[2J.*Question: .*Trace: .*Reward: 1 \(finished\)\n$/s);
    expect(stdout).not.toContain("The final answer is");
  });

  test("goes step by step through a state file", async () => {
    const { cli, path } = workspace();
    await cli(["generate", fromRoot("examples/guess.ts"), "--count", "1", "--out", "tasks.jsonl"]);
    const step = async (...turn) =>
      parseLines((await cli(["play", "tasks.jsonl", "--state", "state.json", "--json", ...turn])).stdout);
    expect(await step()).toMatchObject([
      { done: false, messages: [{ role: "user" }], tools: [{ function: { name: "guess" } }] },
    ]);
    expect(await step("--turn", 'guess {"n": 0}')).toEqual([
      { done: false, messages: [expect.objectContaining({ content: expect.stringMatching(/^Error/) })] },
    ]);
    const { number } = readLines(path("tasks.jsonl"))[0].secret;
    expect(await step("--turn", `guess {"n": ${number}}`)).toMatchObject([{ done: true, reward: 1 }]);
    expect(parseLines((await cli("score tasks.jsonl state.json --json")).stdout)).toMatchObject([{ reward: 1 }]);
  });
});

describe("a user's module", () => {
  test.each(["sums", "guess"])("examples/%s.ts passes the audit from any folder", async (name) => {
    const { cli, path } = workspace();
    copyFileSync(fromRoot(`examples/${name}.ts`), path("env.ts"));
    const { status, stdout } = await cli("audit env.ts --json");
    expect(parseLines(stdout)[0].checks.filter(({ passed }) => !passed)).toEqual([]);
    expect(status).toBe(0);
  });

  test("is found from its tasks, and by --env when it has moved", async () => {
    const { cli, path } = workspace();
    copyFileSync(fromRoot("examples/sums.ts"), path("env.ts"));
    await cli("generate env.ts --out tasks.jsonl");
    expect(await cli("audit tasks.jsonl")).toMatchObject({ status: 0 });
    renameSync(path("env.ts"), path("moved.ts"));
    expect(await cli("run tasks.jsonl --policy reference --out run")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--env"),
    });
    expect(await cli("run tasks.jsonl --policy reference --out run --env moved.ts")).toMatchObject({ status: 0 });
  });

  test("that draws at random while it loads fails the audit", async () => {
    const { cli, write } = workspace();
    write(
      "env.mjs",
      'const salt = Math.random(); export default { name: "x", generate: ({ rng }) => ({ prompt: "Salt " + salt, secret: { answer: rng.int(1, 1e9) } }) };',
    );
    expect((await cli("audit env.mjs --count 3")).stdout).toMatch(/FAILED +determinism/);
  });

  test("that fails the audit gives exit 1", async () => {
    const { cli, write } = workspace();
    write(
      "env.mjs",
      'export default { name: "yes", generate: ({ rng }) => ({ prompt: "Is it? " + rng.float(), secret: { answer: "yes" } }) };',
    );
    expect(await cli("audit env.mjs")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/FAILED +constant +"yes": pays/),
    });
  });
});

test.each([
  ["generate history/warehous", /unknown environment "history\/warehous". Did you mean "history\/warehouse"/],
  ["generate history --set lnag=zh", /unknown option "lnag". Did you mean "lang"/],
  ["generate history --set lang=zn", /--set lang: unknown value "zn". Did you mean "(zh|en)"/],
  ["generate history --set events=100001", /from 8 to 100000/],
  ["generate history --level 6", /levels 1 to 5/],
  ["generate history --count 1.5", /--count.*whole number/],
  ["generate history --seeed 1", /Did you mean --seed/],
  ["generate broken.ts", /broken.ts, line 1: /],
  ["gnerate history", /Did you mean generate/],
  ["run missing.jsonl --policy idle --out run", /missing.jsonl: no such file/],
  ["run tasks.jsonl --policy refrence --out run", /Did you mean "reference"/],
  ["run tasks.jsonl --policy openai:m --out run", /needs OPENAI_API_KEY, or --base-url/],
  ["run tasks.jsonl --policy idle --out tasks.jsonl", /tasks.jsonl: this is a file, where a folder is needed/],
  ["run tasks.jsonl --policy idle --out run --max-cost 1", /needs --price/],
  ["run torn.jsonl --policy idle --out run", /torn.jsonl, line 2: not valid JSON/],
  ["run newer.jsonl --policy idle --out run", /newer.jsonl, line 1: format 2 is newer/],
  ["run twice.jsonl --policy idle --out run", /twice.jsonl, line 2: the id .* is used twice/],
  ["run blank.jsonl --policy idle --out run", /blank.jsonl holds no tasks/],
  ["run keyless.jsonl --policy idle --out run", /keyless.jsonl, line 1: secret: field "answer": missing/],
  ["score tasks.jsonl stray.jsonl --json", /stray.jsonl, line 2: unknown task ".*x". Did you mean "history-warehouse-/],
  ["score tasks.jsonl tasks.jsonl", /tasks.jsonl, line 1: field "task": missing/],
  ["play tasks.jsonl --task nope", /unknown task "nope"/],
  ["report tasks.jsonl", /is no run/],
])("%s is refused with exit 2", async (command, message) => {
  const { cli, write, tasks, right } = await withTasks(1);
  const [task] = tasks;
  write("broken.ts", "export default {");
  write("torn.jsonl", `${jsonLines(tasks)}{"format":`);
  write("newer.jsonl", [{ format: 2 }]);
  write("twice.jsonl", [task, task]);
  write("blank.jsonl", "\n");
  write("keyless.jsonl", [{ ...task, secret: {} }]);
  write("stray.jsonl", [right[0], { ...right[0], task: `${task.id}x` }]);
  const { status, stdout, stderr } = await cli(command);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
});
