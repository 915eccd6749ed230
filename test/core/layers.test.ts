import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { fromRoot } from "../support/tools.ts";

const RANK = {
  core: 0,
  reward: 1,
  models: 1,
  sandbox: 1,
  rollout: 2,
  envs: 3,
  audit: 4,
  calibrate: 4,
  export: 4,
  evolve: 4.5,
  synth: 4.5,
  actions: 5,
  divergence: 4,
  course: 5.5,
  viewer: 6.5,
  train: 6,
  serve: 6,
  "index.ts": 7,
  cli: 8,
};

test("imports point down, and only the registry and a kind's own commands reach into an environment kind", () => {
  const source = fromRoot("src");
  const kindOf = (path) => /^envs\/([^/]+)\//.exec(path)?.[1];
  const imports = readdirSync(source, { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) =>
      [...readFileSync(join(source, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, path]) => [
        file,
        relative(source, join(source, dirname(file), path)),
      ]),
    );
  const isWrong = ([from, to]) => {
    const [above, below] = [from, to].map((path) => path.split("/")[0]);
    if (above !== below && !(RANK[above] > RANK[below])) return true;
    if (kindOf(to) === "courseware" && /^(?:course\/|actions\/(?:probe|slide)\.ts$)/.test(from)) return false;
    if (kindOf(to) === "skill" && /^actions\/skill-[^/]+\.ts$/.test(from)) return false;
    if (/^(?:synth\/|envs\/written\.ts$)/.test(from)) return false;
    if (kindOf(to) === "dataset" && from === "actions/new-dataset.ts") return false;
    if (from === "index.ts" && to === `envs/${kindOf(to)}/define.ts`) return false;
    if (kindOf(from) && to === `envs/${kindOf(to)}/index.ts`) return false;
    return kindOf(to) !== undefined && kindOf(to) !== kindOf(from) && from !== "envs/registry.ts";
  };
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(isWrong)).toEqual([]);
});
