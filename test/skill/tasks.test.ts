import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { audit } from "../../src/actions/audit.ts";
import { corpusOf } from "../../src/envs/corpus.ts";
import { readCard } from "../../src/envs/skill/cards/card.ts";
import { BUILT_IN } from "../../src/envs/skill/tasks/index.ts";
import { TEMPLATES } from "../../src/envs/skill/templates/index.ts";
import { verify } from "../../src/envs/skill/verifier.ts";
import { afterCommands } from "../../src/envs/skill/workspace.ts";
import { collect, workspace } from "../support/tools.ts";

const taskOf = (env) => corpusOf([env], { seed: 1 })(0);
const topOf = (category) => category.split("/")[0];

test("there is a task for each of the 12 categories, and together they use every check of the kit", async () => {
  const tasks = await Promise.all(BUILT_IN.map(taskOf));
  const categories = tasks.map(({ tags }) => tags.category);
  expect(Object.keys(TEMPLATES)).toEqual(expect.arrayContaining(categories));
  expect(categories.map(topOf).sort()).toEqual([...new Set(Object.keys(TEMPLATES).map(topOf))].sort());
  const types = new Set(tasks.flatMap(({ secret }) => secret.checks.map(({ type }) => type)));
  expect([...types].sort()).toEqual(["command", "file", "json", "sections", "table", "unchanged"]);
});

describe.each(BUILT_IN.map((env) => [env.name, env]))("%s", (name, env) => {
  test("its skill reads with no warning, and the instruction does not point to it", async () => {
    const { instruction, skills } = (await taskOf(env)).secret;
    const [{ name: folder, files, description }] = skills;
    const space = workspace();
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(space.path(`${folder}/${path}`)), { recursive: true });
      space.write(`${folder}/${path}`, text);
    }
    expect(await readCard(space.path(folder))).toMatchObject({ name: folder, description, warnings: [] });
    expect(instruction).not.toMatch(new RegExp(`skill|${folder}`, "i"));
  });

  test("passes the audit at every level", async () => {
    const [{ tasks, checks }] = await collect(audit({ env: name, count: 3, level: "all" }));
    expect(tasks).toBe(3);
    // A workspace has no constant answer to try.
    expect(
      checks.filter(({ passed }) => !passed).map((check) => check.name),
      JSON.stringify(checks),
    ).toEqual(["constant"]);
  });
});

test("a solution that skips any one of its marked rules runs to the end, and fails", async () => {
  let tried = 0;
  for (const env of BUILT_IN) {
    const job = (await taskOf(env)).secret;
    for (const guard of new Set(job.solution.match(/rule\(["'][^)]+\)/g))) {
      const left = await afterCommands(job, [job.solution.replaceAll(guard, "False")]);
      expect([left.last.status, (await verify(job, left)).value], `${env.name}, ${guard}`).toEqual([0, 0]);
      tried++;
    }
  }
  expect(tried).toBeGreaterThan(50);
});
