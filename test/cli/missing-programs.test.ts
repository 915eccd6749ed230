import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generate } from "../../src/index.ts";
import { collect, workspace } from "../support/tools.ts";

test.each([
  ["courseware/page", "apt-get install chromium"],
  ["skill/api-reference", "apt-get install bubblewrap"],
])("where %s lacks its program, each command says so in one line", async (env, advice) => {
  const { cli, write } = workspace();
  write("tasks.jsonl", await collect(generate({ env, count: 1, jobs: 1 })));
  const bare = { env: { PATH: "", CHROMIUM: "absent", GYMSMITH_SANDBOX: "bubblewrap" } };
  for (const command of ["run --policy reference --out run", "audit", "serve --port 0", "mcp"]) {
    const { status, stdout, stderr } = await cli(`${command} tasks.jsonl`, bare);
    const lines = stderr.split("\n").filter((line) => line && !line.includes("--judge"));
    expect([status, stdout, lines], command).toEqual([1, "", [expect.stringContaining(advice)]]);
  }
});

test.each([
  "course edit slide.json --model files:batch",
  "course edit slide.json --model files:batch --select title --say Shorter",
  "course dataset --count 1 --teacher files:batch --out rows",
])("%s misses Chromium before it asks a model", async (command) => {
  const { cli, write, path } = workspace();
  write("slide.json", readFileSync("examples/slide.json", "utf8"));
  const { status, stdout, stderr } = await cli(command, { env: { CHROMIUM: "absent" } });
  expect([status, stdout, stderr]).toEqual([1, "", expect.stringMatching(/^error: Chromium is needed.*\n$/)]);
  expect(existsSync(path("batch/requests.jsonl"))).toBe(false);
});
