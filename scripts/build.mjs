// Type-checks and compiles src/ into a clean dist/.
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { parse } from "yaml";

rmSync("dist", { recursive: true, force: true });
const { status } = spawnSync("tsc", { stdio: "inherit", shell: true });
if (status !== 0) process.exit(status ?? 1);
chmodSync("dist/cli/main.js", 0o755);

// As JSON, since reading the YAML would slow the start of every command on histories.
const written = "src/envs/history/worlds/written";
const worlds = readdirSync(written)
  .sort()
  .map((name) => parse(readFileSync(`${written}/${name}`, "utf8")));
writeFileSync("dist/envs/history/worlds/written.json", JSON.stringify(worlds));
