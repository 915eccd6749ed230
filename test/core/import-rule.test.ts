import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { fromRoot, workspace } from "../support/tools.ts";

const WRONG = {
  "core/up.ts": 'import "../rollout/episode.ts";',
  "reward/library/sideways.ts": 'export * from "../../models/model.ts";',
  "envs/history/later.ts": 'export const load = () => import("../../actions/run.ts");',
  "audit/typed.ts": 'export type Options = import("../index.ts").RunOptions;',
  "unlisted/folder.ts": 'import "../core/errors.ts";',
  "envs/skill/insides.ts": 'import "../mechanism/plan.ts";',
  "envs/skill/later.ts": 'export const load = () => import("../mechanism/plan.ts");',
  "cli/kind.ts": 'import "../envs/history/index.ts";',
};
const RIGHT = {
  "rollout/down.ts": 'import "../core/errors.ts";',
  "envs/skill/face.ts": 'import "../mechanism/index.ts";',
  "envs/skill/tasks/own.ts": 'import "../job.ts";',
  "core/namesake.ts": 'import "./cli/main.ts";',
};

test("the linter refuses an import that points up, sideways or into a kind", () => {
  const { path, write } = workspace();
  for (const file of ["biome.json", ".gitignore", "scripts/imports.grit"]) cpSync(fromRoot(file), path(file));
  for (const [file, code] of Object.entries({ ...WRONG, ...RIGHT })) {
    mkdirSync(dirname(path(`src/${file}`)), { recursive: true });
    write(`src/${file}`, code);
  }
  const biome = fromRoot("node_modules/.bin/biome");
  const { stdout } = spawnSync(biome, ["lint", "--reporter=github", "src"], { cwd: path("."), encoding: "utf8" });
  const refused = [...stdout.matchAll(/^::error title=plugin,file=.*?src\/(.+?),/gm)].map(([, file]) => file);
  expect(refused.sort()).toEqual(Object.keys(WRONG).sort());
});
