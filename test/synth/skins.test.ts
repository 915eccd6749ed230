import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { audit, synthSkins } from "../../src/index.ts";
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
  ];
  const { path, cli, write } = workspace();
  const model = replaying(...broken.map(([reply]) => reply), SKIN);
  const { items, domains } = await synthSkins({ family: "knapsack", corpus, model, out: path("out"), tries: 10 });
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
