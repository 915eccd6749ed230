import { appendFileSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { evolve, loadEnvironments, monitor, rollBack, say, scoreToRun } from "../../src/index.ts";
import { chatServer } from "../support/chat-server.ts";
import { collect, jsonLines, parseLines, readLines, until, workspace } from "../support/tools.ts";
import { only, rightFor, sums, tasksOf } from "./support.ts";

const reward = only("format", { as: "answer" });
const GATE = { op: "gate", node: "answer", measure: "answer", atLeast: 1 };
const PROPOSAL = { candidates: [{ failure: "validity", reason: "any answer is paid", edits: [GATE] }] };

/** A run whose reward pays for any answer line. */
async function flawedRun(names = "history/warehouse") {
  const space = workspace();
  const tasks = await tasksOf(await loadEnvironments(names), 6, { level: 2 });
  const responses = tasks.flatMap((task) =>
    [rightFor(task), "Answer: 987654"].map((response) => ({ task: task.id, response })),
  );
  await scoreToRun({ tasks, responses, reward, out: space.path("run") });
  return { ...space, tasks, run: space.path("run") };
}

const FOLDER = "run/evolve/history-warehouse";

test("evolve prints a diff, keeps a version that --reward takes, and can roll it back for good", async () => {
  const { cli, path, run } = await flawedRun();
  const { status, stdout } = await cli("evolve run --tasks 3");
  expect(status).toBe(0);
  expect(stdout).toContain('+ answer: {"type":"measure","measure":"answer"}');
  const rescored = parseLines((await cli(`score run --reward ${FOLDER}/v1.yaml --json`)).stdout);
  expect(rescored.map(({ sample, reward }) => sample + reward)).toEqual(Array(12).fill(1));

  expect(parseLines((await cli("evolve run --rollback 0 --json")).stdout)).toMatchObject([
    { number: 0, isStanding: true, version: readLines(path("run/rollouts.jsonl"))[0].rewardVersion },
    { number: 1, isStanding: false, version: rescored[0].rewardVersion },
  ]);
  expect(readFileSync(path(`${FOLDER}/current.yaml`))).toEqual(readFileSync(path(`${FOLDER}/v0.yaml`)));
  const [again] = await collect(evolve({ run, tasks: 3 }));
  expect(again).toMatchObject({ outcome: "unchanged", number: 0, candidates: [] });
  await expect(rollBack({ run, to: 7 })).rejects.toThrow("and not 7");
});

test("a designer through files takes one reply an environment, while the run grows", async () => {
  const { cli, path, write } = await flawedRun("history/warehouse,history/ladder");
  const command = "evolve run --tasks 3 --designer files:ask --json";
  expect(await cli(command)).toMatchObject({ status: 1, stderr: expect.stringContaining("requests.jsonl: 2") });
  const [line] = readLines(path("run/rollouts.jsonl"));
  appendFileSync(path("run/rollouts.jsonl"), jsonLines([{ ...line, sample: 2 }]));
  for (const status of [1, 0]) {
    const [{ custom_id }] = readLines(path("ask/requests.jsonl"));
    write("ask/output.jsonl", [{ custom_id, content: JSON.stringify(PROPOSAL) }]);
    const result = await cli(command);
    expect(result.status).toBe(status);
    expect(parseLines(result.stdout)).toMatchObject([{ round: 1, outcome: "changed", number: 1 }]);
  }
});

test("a designer on Anthropic's API gets no seed", async () => {
  const { cli } = await flawedRun();
  const content = [{ type: "tool_use", id: "one", name: "propose", input: PROPOSAL }];
  const { baseUrl } = await chatServer([
    { content, stop_reason: "tool_use", usage: { input_tokens: 9, output_tokens: 9 } },
  ]);
  const { stdout } = await cli(`evolve run --tasks 3 --seed 4 --designer anthropic:m --base-url ${baseUrl}`);
  expect(stdout).toContain("Version 1 stands");
});

test("a user's anchors decide, and bad ones are refused by line", async () => {
  const { run, write, tasks } = await flawedRun();
  const [own] = tasks;
  const [other] = await tasksOf("history/warehouse", 1, { seed: 5 });
  const line = (task, response, label) => ({ task: task.id, response, label });
  const round = (lines, more) => collect(evolve({ run, tasks: 3, anchors: write("a.jsonl", lines), ...more }));
  const [good, bad] = [line(other, rightFor(other), "Good"), line(own, "Answer: 987654", false)];
  await expect(round([bad, good])).rejects.toThrow(/a.jsonl.*2: task .* is not in the run; give its file/);
  await expect(round([{ ...bad, label: "fine" }])).rejects.toThrow('field "label"');
  await expect(round([bad])).rejects.toThrow('none is labelled "good"');
  const [{ candidates }] = await round([bad, good], { anchorTasks: write("other.jsonl", [other]) });
  expect(candidates[0].guards[0].detail).toBe("1 good anchors get 1.00 -> 1.00; agreement 0.50 -> 1.00");
});

test("a growing run is read by step and by version, without its torn last line", async () => {
  const { run, path, write, cli } = await flawedRun();
  const lines = readLines(path("run/rollouts.jsonl"));
  const at = (step, more) => lines.map((line) => ({ ...line, step, sample: 2 * step + line.sample, ...more }));
  write("run/run.json", JSON.stringify({ ...JSON.parse(readFileSync(path("run/run.json"), "utf8")), growing: true }));
  write(
    "run/rollouts.jsonl",
    `${jsonLines([...at(0, { reward: 0.5 }), ...at(1), ...at(2, { rewardVersion: "later" })])}{"format":1,"ta`,
  );
  expect(await monitor({ run })).toMatchObject([
    { groups: 12, scored: 24, reward: { drift: { from: 0.5, to: 1 } }, checks: { answer: { failing: 0.5 } } },
    { groups: 6, rewardVersion: "later" },
  ]);
  expect(await cli("evolve run")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("later; give --reward FILE"),
  });
});

test("monitor --follow reports again when the run has grown", async () => {
  const { start, path } = await flawedRun();
  const { child } = start("monitor run --follow --json");
  let printed = "";
  child.stdout.on("data", (chunk) => {
    printed += chunk;
  });
  await until(() => printed.includes('"scored":12,'));
  const [line] = readLines(path("run/rollouts.jsonl"));
  appendFileSync(path("run/rollouts.jsonl"), jsonLines([{ ...line, sample: 2 }]));
  await until(() => printed.includes('"scored":13,'));
  expect(JSON.parse(printed.split("\n")[0]).findings[0]).toMatchObject({ failure: "coverage", check: "answer" });
});

test.each([
  ["monitor nowhere", "nowhere is no run"],
  ["evolve run --hold-out anser", 'Did you mean "answer"'],
  ["evolve run --only history/quest", "--only: unknown environment"],
  ["evolve run --rollback 0", "has no versions yet"],
  ["evolve run --reward loop.yaml", "cycle: a -> a"],
  ["evolve run --reward judged.yaml", "pays a judge; give --judge"],
])("%s is bad input", async (command, message) => {
  const { cli, write } = await flawedRun();
  write("loop.yaml", "root: a\nnodes: {a: {type: product, factors: [a]}}");
  write("judged.yaml", "root: a\nnodes: {a: {type: judge, measure: rubric}}");
  expect(await cli(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("in a mix, a measure that is held out need be only one environment's", async () => {
  const { path } = workspace();
  const env = [sums, { ...sums, name: "test/plain", measures: { right: sums.measures.right } }];
  const tasks = await tasksOf(env, 2);
  const responses = tasks.map((task) => ({ task: task.id, response: rightFor(task) }));
  await scoreToRun({ env, tasks, responses, out: path("run") });
  const rounds = await collect(evolve({ env, run: path("run"), tasks: 1, holdOut: ["polish"] }));
  expect(rounds.map(({ outcome }) => outcome)).toEqual(["unchanged", "unchanged"]);
});

test("rollouts that beat the reference under a judge are a hint, which the search does not act on", async () => {
  const { path } = workspace();
  const grade = (text) => (text.includes("Splendid") ? 4 : text.includes("Answer:") ? 2 : 0);
  const judge = {
    name: "openai:fond",
    complete: async ({ messages }) => say(JSON.stringify({ reason: "", grade: grade(messages.at(-1).content) })),
  };
  const nodes = {
    reward: { type: "gate", when: "right", open: "rubric" },
    right: { type: "measure", measure: "right" },
    rubric: { type: "judge", measure: "rubric" },
  };
  const [env, tasks] = [sums, await tasksOf(sums, 3)];
  const runOf = async (name, openers) => {
    const responses = tasks.flatMap((task) =>
      openers.map((word) => ({ task: task.id, response: word + rightFor(task) })),
    );
    await scoreToRun({ env, tasks, responses, judge, reward: { root: "reward", nodes }, out: path(name) });
    return path(name);
  };
  const findingsOf = async (run, more) => (await monitor({ env, run, ...more }))[0].findings;
  expect(await findingsOf(await runOf("few", ["Splendid. ", "", "Well. "]), { judge })).toEqual([]);

  const run = await runOf("most", ["Splendid. ", "Splendid! ", ""]);
  const hint = {
    failure: "validity",
    detail: expect.stringMatching(/^6 of 9 rollouts pass every check and get 1.00, where the reference gets 0.50/),
    evidence: Array(3).fill({ reward: 1 }),
  };
  const onWarning = vi.fn();
  expect(await findingsOf(run, { onWarning })).toEqual([]);
  expect(onWarning).toHaveBeenCalledWith(expect.stringContaining("--judge openai:fond"));
  expect(await findingsOf(run, { judge })).toMatchObject([hint]);
  await expect(findingsOf(run, { judge: { ...judge, name: "other" } })).rejects.toThrow("not by other");
  const [round] = await collect(evolve({ env, run, judge, tasks: 3 }));
  expect(round).toMatchObject({ outcome: "unchanged", tried: 0, complaints: [], hints: [hint] });
  // The round has graded the reference, so no judge is needed now.
  expect(await findingsOf(run)).toMatchObject([hint]);
});
