import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../../dist/index.js";
import { fromRoot, parseLines, readLines, workspace } from "../support/tools.ts";

const KINDS = ["answer", "tools", "history", "mechanism"];
const nodeTest = (file) => spawnSync(process.execPath, ["--test", file], { encoding: "utf8" });

test.each(KINDS)(
  "the %s starter passes its own test, and every command takes it from another folder",
  async (kind) => {
    const module = workspace().path("a b#1/env.ts");
    const { cli, path, write } = workspace();
    const made = await cli(["new", "acme/123", "--kind", kind, "--out", module]);
    expect(made).toMatchObject({ status: 0, stdout: expect.stringContaining(`gymsmith audit '${module}'`) });
    expect(nodeTest(module.replace(".ts", ".test.mjs"))).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/ pass 2$/m),
    });

    const generate = (jobs) => cli(["generate", module, "--count", "12", "--level", "1-3", "--jobs", jobs]);
    const { stdout } = await generate("1");
    expect((await generate("2")).stdout).toBe(stdout);
    const tasks = readLines(write("tasks.jsonl", stdout));
    expect(tasks[0].env).toMatch(/^(?:history\/|mechanism\/)?acme\/123$/);
    expect(await cli("run tasks.jsonl --policy reference --jobs 1 --out run")).toMatchObject({ status: 0 });
    const scored = parseLines((await cli("score tasks.jsonl run/rollouts.jsonl --json")).stdout);
    expect(scored.map(({ reward }) => reward)).toEqual(tasks.map(() => 1));
    expect(parseLines((await cli("play tasks.jsonl --turn No. --json")).stdout).at(-1)).toMatchObject({ reward: 0 });

    const serving = await serve({ tasks: path("tasks.jsonl"), port: 0 });
    onTestFinished(() => serving.close());
    const body = JSON.stringify({ task: scored[0].task, messages: scored[0].messages });
    const reply = await fetch(`${serving.url}/score`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    expect(await reply.json()).toMatchObject({ reward: 1 });
  },
  300_000,
);

test("the test beside a module fails when the module is wrong", async () => {
  const { cli, path, write } = workspace();
  await cli("new sums");
  write("sums.ts", readFileSync(path("sums.ts"), "utf8").replace("units * price", "units + price"));
  expect(nodeTest(path("sums.test.mjs"))).toMatchObject({ status: 1, stdout: expect.stringContaining("falls short") });
});

test("what new writes type-checks against the built declarations, which catch a mistake", async () => {
  const { cli, path, write } = workspace();
  mkdirSync(path("node_modules"));
  symlinkSync(fromRoot(""), path("node_modules/gymsmith"));
  for (const kind of KINDS) await cli(`new ${kind} --kind ${kind}`);
  write("data.csv", "question,answer\nOne?,1\nTwo?,2\nThree?,3\n");
  expect(await cli("new data --from data.csv")).toMatchObject({ status: 0 });
  write("wrong.ts", readFileSync(path("history.ts"), "utf8").replace("seats[team] += n", "seats[team] += m"));
  write("worse.ts", readFileSync(path("history.ts"), "utf8").replace("({ seats, budget })", "({ seats, budget, x })"));
  write("package.json", '{ "type": "module" }');
  const compilerOptions = { strict: true, noEmit: true, module: "NodeNext", target: "ES2023", skipLibCheck: true };
  write("tsconfig.json", JSON.stringify({ compilerOptions }));
  const { stdout } = spawnSync(fromRoot("node_modules/.bin/tsc"), { cwd: path(""), encoding: "utf8" });
  expect(stdout.match(/^\S+?(?=\()/gm), stdout).toEqual(["worse.ts", "wrong.ts"]);
});

test.each([
  [["a b"], /"a b" cannot name an environment/],
  [["../x"], /cannot name an environment/],
  [["x.ts"], /A path goes after --out/],
  [['$&"'], /cannot name an environment/],
  [[""], /cannot name an environment/],
  [["x", "--kind", "tool"], /Did you mean "tools"/],
  [["x", "--kind", "constructor"], /unknown kind/],
  [["x", "--out", "x.txt"], /must end in .ts/],
  [["x", "--out", "taken.ts"], /taken.ts exists already/],
  [["tested"], /tested.test.mjs exists already/],
  [["x", "--out", "taken.ts/x.ts"], /a file, where a folder is needed/],
  [["x", "--answer", "a"], /--answer is for a dataset/],
  [["x", "--from", "gone.csv"], /gone.csv: no such file/],
  [["x", "--from", "gone.csv", "--kind", "tools"], /cannot go with --kind tools/],
])("new %j is refused, and writes nothing", async (args, message) => {
  const { cli, path, write } = workspace();
  const files = ["taken.ts", "tested.test.mjs"];
  for (const file of files) write(file, "mine");
  expect(await cli(["new", ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(readdirSync(path("")).map((file) => readFileSync(path(file), "utf8"))).toEqual(["mine", "mine"]);
});

test("a name that looks like a number stays text, and a mechanism may share a built-in one's name", async () => {
  const { cli, path } = workspace();
  await cli("new 007");
  expect(parseLines((await cli("generate 007.ts --count 1")).stdout)[0].env).toBe("007");
  await cli("new knapsack --kind mechanism");
  expect(existsSync(path("knapsack.test.mjs"))).toBe(true);
  const both = await cli("audit mechanism/knapsack,knapsack.ts --level 1 --count 2 --set domain=baking --json");
  expect(
    parseLines(both.stdout).map(({ checks }) => checks.filter(({ detail }) => /unscored|could not/.test(detail))),
  ).toEqual([[], []]);
});

test.each([
  ["history", 'label: "budget", ', /env.ts, line \d+: the world: field "variables.budget.label": missing/],
  ["mechanism", "horizon: () => 1,", /env.ts, line \d+: the mechanism: field "horizon": missing/],
])("a %s without %s is told which part is missing", async (kind, part, message) => {
  const { cli, write } = workspace();
  write("env.ts", readFileSync(fromRoot(`starters/${kind}.ts`), "utf8").replace(part, ""));
  expect(await cli("generate env.ts")).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test("the library loads no solver, world or family until it needs one", () => {
  const { write } = workspace();
  const hooks = write(
    "hooks.mjs",
    'import { writeSync } from "node:fs"; export const load = (url, context, next) => (writeSync(1, url + "\\n"), next(url, context));',
  );
  const [hooksUrl, library] = [hooks, fromRoot("dist/index.js")].map((file) => JSON.stringify(pathToFileURL(file)));
  const main = write(
    "main.mjs",
    `import { register } from "node:module"; register(${hooksUrl}); await import(${library});`,
  );
  const loaded = execFileSync(process.execPath, [main], { encoding: "utf8" }).split("\n");
  expect(loaded.some((url) => url.endsWith("history/define.js"))).toBe(true);
  expect(
    loaded.filter((url) => /node_modules\/highs|\/worlds\/|\/families\/|csv-parse|quickjs-emscripten/.test(url)),
  ).toEqual([]);
});
