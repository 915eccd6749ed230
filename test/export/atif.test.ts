import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { toolCall } from "../../src/index.ts";
import { checkWithHarbor, harborPython } from "../support/harbor.mjs";
import { parseLines, readLines, workspace } from "../support/tools.ts";
import { runOf } from "./support.ts";

beforeAll(async () => {
  await harborPython();
});

test("a skill run keeps its skill, harness and policy, as trajectories and as examples", async () => {
  const { cli, path } = workspace();
  await cli("generate skill/ledger-reconciliation --count 1 --jobs 1 --set harness=shell --out tasks.jsonl");
  await cli("run tasks.jsonl --policy reference --samples 2 --jobs 1 --out run");
  expect(await cli("export run --format atif --out atif")).toMatchObject({ stderr: "Wrote 2 rollouts to atif.\n" });
  const files = readdirSync(path("atif")).map((name) => path(`atif/${name}`));
  expect(await checkWithHarbor(files)).toBe(2);
  const trajectories = files.map((file) => JSON.parse(readFileSync(file, "utf8")));
  expect(parseLines((await cli("export run --format atif")).stdout)).toEqual(trajectories);

  const [{ steps, extra }] = trajectories;
  const tags = { skill: "month-end-reconciliation", harness: "shell" };
  expect(extra).toMatchObject({ task: readLines(path("tasks.jsonl"))[0].id, tags, policy: "reference", reward: 1 });
  expect(steps.map(({ source }) => source)).toEqual(["system", "user", "agent", "agent", "agent"]);
  expect(steps[2].observation.results).toEqual([
    { source_call_id: steps[2].tool_calls[0].tool_call_id, content: expect.stringContaining("# Month-end") },
  ]);
  const [example] = parseLines((await cli("export run --format sft")).stdout);
  expect([example.policy, JSON.parse(example.tags)]).toMatchObject(["reference", tags]);

  expect(await cli("export run --format atif --out atif")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("is in use"),
  });
});

test("odd calls, stray results and unscored rollouts give trajectories that Harbor takes", async () => {
  const { cli, path, write } = workspace();
  await runOf(path("run"), [["1", null]]);
  const [scored, unscored] = readLines(path("run/rollouts.jsonl")).sort((a, b) => a.sample - b.sample);
  const call = (id, text) => ({ ...toolCall(id, "f", {}), function: { name: "f", arguments: text } });
  const result = (id, content) => ({ role: "tool", tool_call_id: id, content });
  scored.messages = [
    scored.messages[0],
    { role: "assistant", content: "\ud83d", reasoning: "hm", tool_calls: [call("a", "[1]"), call("a", '{"x":')] },
    ...[result("a", "first"), result("a", "second"), result("b", "stray")],
    { role: "assistant", content: "", tool_calls: [call("a", '{"x":1}')] },
  ];
  write("run/rollouts.jsonl", [scored, { ...unscored, messages: [] }]);
  await cli("export run --format atif --out atif");
  expect(await checkWithHarbor(readdirSync(path("atif")).map((name) => path(`atif/${name}`)))).toBe(2);

  await cli("export run --format atif --out all.jsonl");
  const [{ steps }, { extra }] = readLines(path("all.jsonl"));
  const calls = steps.flatMap((step) => step.tool_calls ?? []);
  expect(new Set(calls.map((each) => each.tool_call_id)).size).toBe(3);
  expect(calls.map((each) => each.extra?.raw_arguments ?? each.arguments)).toEqual(["[1]", '{"x":', { x: 1 }]);
  expect(steps[1].observation.results).toEqual([
    { source_call_id: calls[0].tool_call_id, content: "first" },
    { source_call_id: calls[1].tool_call_id, content: "second" },
    { content: "stray" },
  ]);
  expect(extra).toMatchObject({ status: "unscored", reward: null, error: unscored.error });
});
