import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { findChromium } from "../src/sandbox/browser-path.ts";
import { findProgram } from "../src/sandbox/programs.ts";
import { fromRoot } from "./support/tools.ts";

const home = mkdtempSync(join(tmpdir(), "gymsmith-package-"));
const [bin, project, repository] = ["bin", "project", "gymsmith.git"].map((name) => join(home, name));
const installed = join(project, "node_modules/gymsmith");
const program = join(project, "node_modules/.bin/gymsmith");

const run = async (file, args, options = {}) =>
  (await promisify(execFile)(file, args, { cwd: project, ...options })).stdout;

/** With npm and git on the PATH, and no compiler, make or Python. */
async function install(source) {
  const outside = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|_prefix$/.test(name));
  const env = { ...Object.fromEntries(outside), PATH: bin };
  await run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", source], { env });
}

// One project takes both in turn, so that the dependencies are installed once.
beforeAll(async () => {
  for (const folder of [bin, project]) mkdirSync(folder);
  for (const name of ["node", "npm", "git", "sh", "sed", "basename", "uname"])
    symlinkSync(findProgram(name), join(bin, name));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');

  // The files as they are now, committed or not.
  const git = [
    "--git-dir",
    repository,
    "--work-tree",
    ".",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
  ];
  await run("git", ["init", "--bare", repository]);
  await run("git", [...git, "add", "--all"], { cwd: fromRoot("") });
  await run("git", [...git, "commit", "--no-gpg-sign", "--no-verify", "--message", "A copy"], { cwd: fromRoot("") });
  await install(`git+file://${repository}`);
  cpSync(installed, join(project, "node_modules/.from-git"), { recursive: true });

  // Without its scripts, since other tests are using the build.
  const packing = ["pack", "--ignore-scripts", "--silent", "--pack-destination", home];
  await install(join(home, (await run("npm", packing, { cwd: fromRoot("") })).trim()));
});
afterAll(() => rmSync(home, { recursive: true, force: true }));

test("a git URL and a tarball give the same files, with all that the commands and the manual name", async () => {
  // Byte for byte, so what the other tests show holds for both.
  const comparing = ["diff", "--no-index", "--name-status", "node_modules/.from-git", installed];
  expect(await run("git", comparing).catch(({ stdout, stderr }) => stdout + stderr)).toBe("");
  const files = readdirSync(installed, { recursive: true });
  const tracked = await run("git", ["--git-dir", repository, "ls-tree", "-r", "-z", "--name-only", "HEAD"]);
  const needed = tracked
    .split("\0")
    .filter((path) => /^(?:docs|examples|learner|python|recipes|starters)\/(?!tests)/.test(path));
  expect(files).toEqual(expect.arrayContaining(needed));
  expect(files.filter((path) => /^(?:src|test|bench)\b|__pycache__/.test(path))).toEqual([]);
});

test("the demo runs", async () => {
  expect(await run(program, ["demo"])).toMatch(/plain, works +reward 1\.00/);
});

test("the probe tells a live control from a dead one", async () => {
  const page = '<p id="out">No</p><button id="on" onclick="out.append(1)">On</button><button id="off">Off</button>';
  writeFileSync(join(project, "page.html"), page);
  expect(JSON.parse(await run(program, ["probe", "page.html", "--json"])).controls).toMatchObject([
    { id: "#on", verdict: "live" },
    { id: "#off", verdict: "dead" },
  ]);
});

test("the viewer shows a run in a browser", async () => {
  await run(program, "generate history/warehouse --count 1 --jobs 1 --out tasks.jsonl".split(" "));
  await run(program, "run tasks.jsonl --policy reference --out runs/first-run".split(" "));
  const viewer = spawn(program, "view runs --port 0 --json".split(" "), { cwd: project });
  onTestFinished(() => void viewer.kill());
  const [line] = await once(viewer.stdout, "data");
  const browser = await chromium.launch({ executablePath: findChromium() });
  onTestFinished(() => browser.close());
  const tab = await browser.newPage();
  await tab.goto(JSON.parse(line).url);
  expect(await tab.getByText("first-run").first().textContent()).toContain("first-run");
});

test("a typed import compiles strictly, with no other package, and runs", async () => {
  cpSync(join(installed, "examples/guess.ts"), join(project, "guess.ts"));
  const source = `import { generate, type Task } from "gymsmith";
    import guess from "./guess.js";
    for await (const task of generate({ env: guess, count: 1 })) console.log((task satisfies Task).level);
    // @ts-expect-error
    export const wrong = () => generate({ env: guess, count: "one" });`;
  writeFileSync(join(project, "main.ts"), source);
  const strict = "--strict --module nodenext --target es2022 --lib es2022 --skipLibCheck false".split(" ");
  expect(await run(fromRoot("node_modules/.bin/tsc"), [...strict, "main.ts"]).catch(({ stdout }) => stdout)).toBe("");
  expect(await run(process.execPath, ["main.js"])).toBe("1\n");
});
