import { chmodSync, readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { frozenTask } from "../../src/envs/skill/frozen.ts";
import { READERS } from "../../src/envs/skill/transcripts.ts";
import { skillOf } from "../../src/envs/skill/unrelated.ts";
import { jsonLines, parseLines, readLines, workspace } from "../support/tools.ts";

// JSON spells it another way.
const KEY = 'key-"never"-to-be-stored';
const TASK = frozenTask("built", "greet", {
  instruction: "Write the house greeting to out.txt. $(touch /app/injected) `touch /app/injected` '\"",
  files: {},
  skills: [skillOf("greeting", "How we greet.", "ahoy")],
  solution: "echo ahoy >out.txt",
  checks: [
    { type: "file", path: "out.txt", equals: "ahoy" },
    { type: "file", path: "injected", absent: true },
  ],
});
const command = (home) => `tail -n 1 ~/${home}/skills/greeting/SKILL.md >out.txt`;

const usage = { input_tokens: 10, cache_read_input_tokens: 5, output_tokens: 3 };
const said = (id, block, more) => ({ type: "assistant", message: { id, content: [block], usage }, ...more });
const CLAUDE = [
  { type: "system", subtype: "init" },
  said("m1", { type: "thinking", thinking: "Look first." }),
  said("m1", { type: "tool_use", id: "t1", name: "Bash", input: { command: command(".claude") } }),
  said("s1", { type: "text", text: "A subagent." }, { parent_tool_use_id: "t1" }),
  {
    type: "user",
    message: { content: [{ type: "tool_result", tool_use_id: "t1", content: [{ type: "text", text: KEY }] }] },
  },
  said("m2", { type: "text", text: "Done." }),
  { type: "result", subtype: "success", is_error: false },
];
const item = (fields) => ({ type: "item.completed", item: { id: "i", ...fields } });
const CODEX = [
  { type: "thread.started" },
  item({ type: "reasoning", text: "Look first." }),
  item({
    type: "command_execution",
    command: command(".agents"),
    aggregated_output: KEY,
    exit_code: 0,
    status: "completed",
  }),
  item({ type: "of_a_later_release" }),
  item({ type: "agent_message", text: "Done." }),
  { type: "turn.completed", usage: { input_tokens: 45, cached_input_tokens: 5, output_tokens: 9 } },
];

/** A stand-in program that checks what it is given, does `work`, and prints `events`. */
async function play(transcript, events, work, more = {}) {
  const space = workspace();
  const { cli, write, path } = space;
  chmodSync(path("."), 0o755);
  const guard = `[ "$1" = tiny ] && [[ $2 = *"house greeting"* ]] && [ "$AGENT_KEY" = '${KEY}' ] && [ -z "$OTHER_KEY" ] || exit 9`;
  write(
    "agent.sh",
    `${guard}\necho noise; echo "trouble $AGENT_KEY" >&2\ncat <<'END'\n${jsonLines(events)}END\n${work}`,
  );
  const agent = {
    command: `bash ${path("agent.sh")} {model} "{prompt}"`,
    model: "tiny",
    transcript,
    passEnv: ["AGENT_KEY"],
    mounts: ["agent.sh"],
  };
  write("agent.yaml", JSON.stringify({ ...agent, ...more }));
  write("tasks.jsonl", [TASK]);
  const { stderr } = await cli("run tasks.jsonl --policy agent:agent.yaml --out run", {
    env: { AGENT_KEY: KEY, OTHER_KEY: "x" },
  });
  const stored = readdirSync(path("run")).map((name) => readFileSync(path(`run/${name}`), "utf8"));
  expect([stderr, ...stored].join()).not.toContain("to-be-stored");
  return { ...space, rollout: readLines(path("run/rollouts.jsonl"))[0] };
}

test.each([
  ["claude", CLAUDE, ".claude"],
  ["codex", CODEX, ".agents"],
])("an agent in the %s format is scored, recorded and exported, and never replayed", async (format, events, home) => {
  const { rollout, cli } = await play(format, events, command(home));
  expect(rollout).toMatchObject({
    reward: 1,
    ending: "finished",
    policy: "agent:agent.yaml (tiny)",
    usage: { inputTokens: 45, outputTokens: 9 },
    trace: { skillOpened: 1 },
  });
  expect(rollout.messages.slice(2)).toMatchObject([
    { reasoning: "Look first.", tool_calls: [{ function: { arguments: JSON.stringify({ command: command(home) }) } }] },
    { role: "tool", content: "[hidden]" },
    { content: "Done." },
  ]);
  expect(parseLines((await cli("export run --format sft")).stdout)).toHaveLength(1);
  expect(parseLines((await cli("score run --json")).stdout)).toMatchObject([
    { status: "unscored", error: expect.stringContaining("another agent") },
  ]);
});

test("an agent's own limits are scored, and its failures are not", async () => {
  const ending = (event) => [...CLAUDE.slice(0, -1), { type: "result", ...event }];
  const cases = [
    [["text", [], command(".agents")], { reward: 1 }],
    [["text", [], "sleep 99", { seconds: 1 }], { reward: 0, ending: "time-limit" }],
    [["claude", ending({ subtype: "error_max_turns", is_error: true }), "exit 1"], { reward: 0, ending: "turn-limit" }],
    [
      ["claude", ending({ subtype: "success", is_error: true, result: "API Error: 529" }), "exit 1"],
      { reward: null, error: expect.stringContaining("529") },
    ],
    [
      ["codex", [{ type: "turn.failed", error: { message: "quota" } }], "exit 1"],
      { reward: null, error: expect.stringContaining("quota") },
    ],
    [
      ["claude", ending({ subtype: "success", is_error: true, result: "Prompt is too long" }), "exit 1"],
      { reward: 0, ending: "context-limit" },
    ],
    [["claude", CLAUDE.slice(0, -1), "bash -c 'kill $PPID'; sleep 9"], { reward: 0 }],
    [["codex", CODEX.slice(0, -1), "kill -9 -1; kill -9 $$"], { reward: 0 }],
    [["codex", CODEX.slice(0, -1), "cat /dev/zero >~/a; cat /dev/zero >~/b; exit 1"], { reward: 0 }],
    [["codex", CLAUDE, ""], { reward: null, error: expect.stringContaining("no end in the codex format") }],
    [["text", [], "exit 2"], { reward: null, error: expect.stringContaining("status 2: trouble [hidden]") }],
  ];
  for (const [args, expected] of cases) expect((await play(...args)).rollout).toMatchObject(expected);
});

test("the readers take any lines", () => {
  const keys = fc.constantFrom("type", "message", "content", "item", "usage", "id");
  const event = fc.tuple(fc.constantFrom(...CLAUDE, ...CODEX), fc.dictionary(keys, fc.jsonValue(), { maxKeys: 1 }));
  fc.assert(
    fc.property(fc.array(event), (events) => {
      const output = jsonLines(events.map(([whole, damage]) => ({ ...whole, ...damage })));
      return Object.values(READERS).every((read) =>
        read(output).messages.every(({ content }) => typeof content === "string"),
      );
    }),
    { seed: 1 },
  );
});
