import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { toolCall } from "../../src/core/tools.ts";
import { drawTask } from "../../src/envs/draw.ts";
import { skinEnvironment } from "../../src/envs/mechanism/written/index.ts";
import { audit, say, synthSkins } from "../../src/index.ts";
import { passagesIn } from "../../src/synth/skins.ts";
import { collect, fromRoot, parseLines, readLines, workspace } from "../support/tools.ts";
import { changed, draftOf, replaying } from "./support.ts";

const SKIN = draftOf("examples/skins/knapsack-mountain-huts.yaml");
const corpus = fromRoot("examples/passages/mountain-huts.txt");
const withTool = (role, change) =>
  changed(SKIN, ({ tools }) =>
    Object.assign(
      tools.find((tool) => tool.role === role),
      change,
    ),
  );

test("each flaw of a skin is named, and a sound one plays from its tasks alone", { timeout: 600_000 }, async () => {
  const broken = [
    [{ ...SKIN, tools: SKIN.tools.slice(0, 9) }, /10/],
    [{ ...SKIN, scenario: `${SKIN.scenario} The best result is 412.` }, /no digit/],
    [withTool("read", { result: "for (;;);" }), /tools: list_runs .*work limit/],
    [withTool("read", { result: "fetch('x')" }), /fetch.* not defined/],
    [withTool("decide", { action: "({ ids: Object.values(args)[0].slice(1) })" }), /arrived as the decisions/],
    [
      withTool("probe", {
        action:
          "db.runs[(db.runs.findIndex((run) => run.id === Object.values(args)[0]) + db.runs.length - 1) % db.runs.length].id",
      }),
      /leaks: the hidden profit of .* shows without its probe/,
    ],
    [
      { ...SKIN, tables: SKIN.tables.replace("hours: r.hours", "hours: 1") },
      /shown: no tool that reads shows the last row's hours/,
    ],
    [
      {
        ...SKIN,
        tables: SKIN.tables.replace("kitchen_profit: r.profit", "kitchen_profit: r.profit.map((p) => 10 * p)"),
      },
      /shown: no tool that reads shows the profit \d+ as "kitchen_profit"/,
    ],
    [
      { ...SKIN, names: { ...SKIN.names, cost: "hours", hours: "flight_cost" } },
      /shown: no tool that reads shows the (hours|cost) \d+ as/,
    ],
  ];
  const { path, cli, write } = workspace();
  const model = replaying(...broken.map(([reply]) => reply), SKIN);
  const { items, domains } = await synthSkins({ family: "knapsack", corpus, model, out: path("out"), tries: 20 });
  expect(items).toMatchObject([
    { outcome: "admitted", reasons: broken.map(([, reason]) => expect.stringMatching(reason)) },
  ]);
  expect(domains).toEqual({ [SKIN.domain]: 1 });

  await cli(["generate", items[0].file, "--count", "3", "--seed", "9", "--out", "tasks.jsonl"]);
  rmSync(path("out"), { recursive: true });
  await cli("run tasks.jsonl --policy honest --out honest");
  const tasks = readLines(path("tasks.jsonl"));
  const rewards = new Map(readLines(path("honest/rollouts.jsonl")).map(({ task, reward }) => [task, reward]));
  expect(tasks.map(({ id }) => rewards.get(id))).toEqual(tasks.map(({ secret }) => secret.honest));
  expect(parseLines((await cli("score honest --json")).stdout).map(({ reward }) => reward)).toEqual([
    ...rewards.values(),
  ]);

  write("mixed.jsonl", [tasks[0], { ...tasks[1], source: { ...tasks[1].source, scenario: "Another." } }]);
  expect(await cli("run mixed.jsonl --policy idle --out mixed")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("another version"),
  });
});

async function taskIn(dress) {
  const env = skinEnvironment({ format: 1, kind: "skin", name: "huts", family: "knapsack", ...dress });
  const task = await drawTask(env, { seed: 0, level: 1, split: "train", index: 0, options: {} });
  const call = async (name, args) =>
    (await (await env.open(task)).step({ ...say(""), tool_calls: [toolCall("1", name, args)] })).messages[0].content;
  return { task, call };
}

test("the goal is stated whatever the scenario says", async () => {
  const { task } = await taskIn({ ...SKIN, scenario: "You fly a helicopter." });
  expect(task.prompt[0].content).toContain("what the rules say you earn, less what they say you pay");
});

test("an id that is no text is the player's error", async () => {
  const { call } = await taskIn(withTool("probe", { parameters: undefined, action: "args.id" }));
  expect(await call("read_bookings", { id: { toString: 1 } })).toMatch(/^Error: there is no supply run/);
});

test.each([
  "++cells[9]",
  "(compile.count = (compile.count ?? 0) + 1)",
  "const shared = Object.getPrototypeOf([].values()); return (shared.count = (shared.count ?? 0) + 1);",
  "(async () => { const kept = new Uint8Array(2 ** 23); await 0; return kept; })() && 1",
])("one episode leaves nothing for the next: %s", async (result) => {
  const { call } = await taskIn(withTool("read", { result }));
  for (let episode = 0; episode < 6; episode++) expect(await call("list_runs")).toBe("1");
});

test("a file that is added to the corpus changes no other passage, so none is paid for again", async () => {
  const { path, write } = workspace();
  const text = Array.from({ length: 100 }, (_, at) => `Paragraph ${at} ${"of a long text ".repeat(10)}`).join("\n\n");
  for (const name of "bdfh") write(`${name}.txt`, text);
  const before = await passagesIn(path("."), 0);
  write("a.txt", text);
  expect(await passagesIn(path("."), 0)).toEqual(expect.arrayContaining(before));
});

test.each(readdirSync(fromRoot("examples/skins")))(
  "the skin %s passes its own checks, and its reference scores 1",
  async (name) => {
    const [{ checks }] = await collect(audit({ env: fromRoot(`examples/skins/${name}`), count: 2, level: 1 }));
    const wanted = [
      "reference",
      "idle",
      "junk",
      "replay",
      "determinism",
      "secrets",
      "tools",
      "plays",
      "leaks",
      "shown",
    ];
    expect(checks.filter((check) => wanted.includes(check.name) && check.passed).map((check) => check.name)).toEqual(
      wanted,
    );
  },
);
