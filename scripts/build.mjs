// Type-checks and compiles src/ into a clean dist/.
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { parse } from "yaml";

rmSync("dist", { recursive: true, force: true });
const { status } = spawnSync("tsc", { stdio: "inherit", shell: true });
if (status !== 0) process.exit(status ?? 1);
chmodSync("dist/cli/main.js", 0o755);

// The viewer's app is compiled only to be checked. A browser gets one script and one style sheet.
rmSync("dist/viewer/app", { recursive: true });
buildSync({
  entryPoints: ["src/viewer/app/main.tsx", "src/viewer/app/main.css"],
  outdir: "dist/viewer/app",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  banner: {
    js: "/*! Holds Preact (MIT, Jason Miller), Apache ECharts (Apache-2.0) and ZRender (BSD-3-Clause, Baidu). */",
  },
});

// As JSON, since reading the YAML would slow the start of every command on histories.
const written = "src/envs/history/worlds/written";
const worlds = readdirSync(written)
  .sort()
  .map((name) => parse(readFileSync(`${written}/${name}`, "utf8")));
writeFileSync("dist/envs/history/worlds/written.json", JSON.stringify(worlds));

// Every start reads all the commands' definitions, which is quicker from one file. The library stays as it is.
buildSync({
  entryPoints: ["dist/cli/main.js"],
  outdir: "dist/cli",
  splitting: true,
  allowOverwrite: true,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
  external: readdirSync("dist").flatMap((name) => (name === "cli" ? [] : [`./dist/${name}`, `./dist/${name}/*`])),
});
