import { appendFileSync, existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { csvLines } from "../../src/export/text.ts";
import { defineEnvironment, exportData, generate, scoreToRun } from "../../src/index.ts";
import { collect, jsonLines, parseLines, readLines, workspace } from "../support/tools.ts";
import { graded, runOf } from "./support.ts";

async function textOf(options) {
  const chunks = [];
  await exportData({ ...options, out: (chunk) => chunks.push(chunk) });
  return chunks.join("");
}
const rowsOf = async (options) => parseLines(await textOf(options));

describe("tasks", () => {
  const ID_OF = {
    trl: (row) => row.task,
    verl: (row) => row.reward_model.ground_truth,
    slime: (row) => row.label,
    skyrl: (row) => row.extra_info.task,
  };

  test.each(Object.keys(ID_OF))("%s rows depend on no secret, nor on what would rebuild one", async (format) => {
    const env = "history/quest,mechanism/stopping,courseware/slide";
    const tasks = await collect(generate({ env, count: 3 }));
    const changed = tasks.map((task) => ({ ...task, secret: "other", seed: 9, index: 7, options: {}, tags: {} }));
    const rows = await rowsOf({ format, inputs: [tasks] });
    expect(await rowsOf({ format, inputs: [changed] })).toEqual(rows);
    expect(rows.map(ID_OF[format])).toEqual(tasks.map(({ id }) => id));
    expect(rows[0].prompt).toEqual(tasks[0].prompt);
    for (const tool of tasks[1].tools) expect(rows[1].prompt[0].content).toContain(JSON.stringify(tool));
  });

  test("bad input is named, and nothing is written or replaced", async () => {
    const { cli, write, path } = workspace();
    const tasks = await collect(generate({ env: "history/quest", count: 2 }));
    write("tasks.jsonl", tasks);
    write("torn.jsonl", `${jsonLines(tasks)}{"id":\n`);
    write("twice.jsonl", [tasks[0], tasks[0]]);
    write("empty.jsonl", "");
    for (const [args, message] of [
      ["torn.jsonl --format trl", "torn.jsonl, line 3: not valid JSON"],
      ["torn.jsonl --format verl --out new.parquet", "torn.jsonl, line 3"],
      ["twice.jsonl --format trl", "line 2: the id"],
      ["empty.jsonl --format trl", "holds no tasks"],
      ["tasks.jsonl --format sft", "tasks.jsonl is no run"],
      ["tasks.jsonl --format trl --min-reward 1", "--min-reward is for --format sft and dpo"],
      ["tasks.jsonl --format trl --out new.csv", "does not fit in CSV"],
      ["tasks.jsonl --format trl --out ./tasks.jsonl", "is a file of the input"],
    ]) {
      expect(await cli(`export ${args}`)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
    }
    expect(existsSync(path("new.parquet"))).toBe(false);
    expect(readLines(path("tasks.jsonl"))).toEqual(tasks);
  });
});

describe("runs", () => {
  const said = (messages) => messages.at(-1).content;

  test("sft keeps what reaches the floor, and never an unscored or cut-off rollout", async () => {
    const inputs = [await runOf(workspace().path("run"), [["1", "0.5", null, "0", { cut: "1" }]])];
    const kept = async (minReward) => (await rowsOf({ format: "sft", inputs, minReward })).map((row) => row.reward);
    expect([await kept(), await kept(0.5), await kept(0)]).toEqual([[1], [1, 0.5], [1, 0.5, 0]]);
    expect(await exportData({ format: "sft", inputs, out: () => {} })).toEqual({ rows: 1, scored: 4, unscored: 1 });
    await expect(kept(50)).rejects.toThrow("--min-reward must be from 0 to 1");
  });

  test("dpo pairs the best with the worst within a task, each once", async () => {
    const groups = [["0.4", "1", "0", "0.5", null], ["1", "1"], ["1", null], ["0.2"]];
    const inputs = [await runOf(workspace().path("run"), groups)];
    const pairs = async (choices) =>
      (await rowsOf({ format: "dpo", inputs, ...choices })).map((row) => `${said(row.chosen)}>${said(row.rejected)}`);
    expect(await pairs()).toEqual(["1>0", "0.5>0.4"]);
    expect(await pairs({ minGap: 0.1 })).toEqual(["1>0", "0.5>0.4"]);
    expect(await pairs({ minGap: 0.2 })).toEqual(["1>0"]);
    expect(await pairs({ minReward: 0.6 })).toEqual(["1>0"]);
  });

  test("runs pool their rollouts, but never their reward versions", async () => {
    const { path } = workspace();
    const [good, bad] = [await runOf(path("good"), [["1"]]), await runOf(path("bad"), [["0"]])];
    expect(await rowsOf({ format: "dpo", inputs: [bad, good] })).toMatchObject([{ chosen_reward: 1 }]);
    await expect(rowsOf({ format: "sft", inputs: [good, `${good}/`] })).rejects.toThrow("given twice");

    const env = defineEnvironment({ ...graded, measures: { renamed: graded.measures.grade } });
    const other = await runOf(path("other"), [["0"]], env);
    for (const format of ["sft", "dpo", "csv"])
      await expect(textOf({ format, inputs: [good, other] })).rejects.toThrow("never mixed");
    appendFileSync(path("good/rollouts.jsonl"), readFileSync(path("other/rollouts.jsonl")));
    await expect(textOf({ format: "sft", inputs: [good] })).rejects.toThrow("line 2: reward version");
  });

  test("a task that was edited under its id keeps its own prompt, and pairs with no other", async () => {
    const { path } = workspace();
    const env = defineEnvironment(graded);
    const [task] = await collect(generate({ env, count: 1 }));
    const edited = { ...task, prompt: [{ role: "system", content: "Be brief." }, ...task.prompt] };
    const inputs = [path("edited"), path("plain")];
    await scoreToRun({ env, tasks: [edited], responses: [{ task: task.id, response: "0.5" }], out: inputs[0] });
    await scoreToRun({ env, tasks: [task], responses: [{ task: task.id, response: "1" }], out: inputs[1] });
    expect((await rowsOf({ format: "sft", inputs, minReward: 0 })).map(({ messages }) => messages)).toEqual([
      [...edited.prompt, { role: "assistant", content: "0.5" }],
      [...task.prompt, { role: "assistant", content: "1" }],
    ]);
    expect(await rowsOf({ format: "dpo", inputs: inputs.toReversed() })).toEqual([]);
  });

  test("of a retried rollout the last line stands, and an empty export says why", async () => {
    const { path, cli } = workspace();
    await runOf(path("run"), [["1"]]);
    const [first] = readLines(path("run/rollouts.jsonl"));
    appendFileSync(path("run/rollouts.jsonl"), jsonLines([{ ...first, reward: 0 }]));
    expect(await cli("export run --format sft")).toEqual({
      status: 0,
      stdout: "",
      stderr: expect.stringContaining("no whole rollout reaches --min-reward"),
    });
  });

  test("a tool episode keeps every call, in fields and in text", async () => {
    const { cli, path } = workspace();
    await cli("generate mechanism/stopping --count 1 --out tasks.jsonl");
    await cli("run tasks.jsonl --policy reference --out run");
    const [rollout] = readLines(path("run/rollouts.jsonl"));
    const calls = rollout.messages.flatMap((message) => message.tool_calls ?? []).map((call) => call.function);

    const [native] = parseLines((await cli("export run --format sft")).stdout);
    expect(JSON.parse(native.tools)).toEqual(readLines(path("tasks.jsonl"))[0].tools);
    expect(native.messages.at(-1).tool_calls.at(-1).function.arguments).toEqual(JSON.parse(calls.at(-1).arguments));
    const responses = [{ task: native.task, messages: native.messages }];
    await scoreToRun({ tasks: path("tasks.jsonl"), responses, out: path("again") });
    expect(readLines(path("again/rollouts.jsonl"))).toMatchObject([{ reward: 1 }]);

    const [text] = parseLines((await cli("export run --format sft --tools text")).stdout);
    const [{ prompt }] = parseLines((await cli("export run --format trl")).stdout);
    expect(text.messages.slice(0, prompt.length)).toEqual(prompt);
    const turns = text.messages.filter(({ role }) => role === "assistant").map(({ content }) => content);
    const written = [...turns.join("").matchAll(/<tool_call>(.*?)<\/tool_call>/gs)].map(([, call]) => JSON.parse(call));
    expect(written).toEqual(calls.map((call) => ({ ...call, arguments: JSON.parse(call.arguments) })));
  });

  test("csv leaves the reward of an unscored rollout empty, and keeps its reply", async () => {
    const inputs = [await runOf(workspace().path("run"), [["0", null]])];
    const [, scored, unscored] = (await textOf({ format: "csv", inputs })).split("\r\n");
    expect(scored).toContain(',"scored",0,');
    expect(unscored).toContain(',"unscored",,');
    expect(unscored).toMatch(/,"fault",1,.*,"1"$/);
  });

  test("no text becomes a formula or leaves its cell", () => {
    const unit = fc.constantFrom(...'=+-@＝\t\r\n ",;a\0');
    const isSafe = (text) => {
      const [, line] = [...csvLines({ text: "string" }, [{ text }])];
      return /^"(?:[^"\0]|"")*"\r\n$/.test(line) && !/^"(?:[\t\r]|\s*[=+\-@＝])/.test(line);
    };
    fc.assert(fc.property(fc.string({ unit }), isSafe), { seed: 1, numRuns: 2000 });
    expect([...csvLines({ text: "string" }, [{ text: "a".repeat(40_000) }])][1].length).toBeLessThan(32_767);
  });
});
