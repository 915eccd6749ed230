/**
 * The verifier of an exported task. It is copied there with the kit, so it imports nothing else but Node's own.
 * Its argument is the file of a `Plan`.
 */

import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Check, Files } from "../job.ts";
import { faultOf, rewardIn, type Workspace } from "../kit.ts";

export interface Plan {
  workdir: string;
  folders: string[];
  commandSeconds: number;
  inputs: Record<string, string>;
  /** Those that only read come first. */
  checks: Check[];
}

const REWARDS = ["/logs/verifier/reward.json", "/logs/verifier/reward.txt"];
const MOST_OUTPUT = 32 * 2 ** 20;

const remove = (path: string): void => fs.rmSync(path, { recursive: true, force: true });

const plan: Plan = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
// From here on the expected values are only in this process, and not where the policy's programs can read them.
remove(dirname(process.argv[2]));

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Undefined also where a folder on the way is a link. */
const statOf = (path: string): fs.Stats | undefined =>
  attempt(() => (fs.realpathSync(dirname(path)) === dirname(path) ? fs.lstatSync(path) : undefined));

const entriesIn = (folder: string): string[] =>
  (statOf(folder)?.isDirectory() ? fs.readdirSync(folder) : []).map((name) => join(folder, name));
const walk = (folder: string): string[] => entriesIn(folder).flatMap((path) => [path, ...walk(path)]);

function makeFolder(path: string): void {
  if (path === "/" || statOf(path)?.isDirectory()) return;
  makeFolder(dirname(path));
  remove(path);
  fs.mkdirSync(path);
}

/** Replaces whatever is in the way. */
function lay(files: Files, folder: string): void {
  for (const [name, stored] of Object.entries(files)) {
    const [path, file] = [resolve(folder, name), typeof stored === "string" ? { text: stored } : stored];
    makeFolder("folder" in file ? path : dirname(path));
    if ("folder" in file) continue;
    remove(path);
    if ("link" in file) fs.symlinkSync(file.link, path);
    else {
      const content = "text" in file ? file.text : Buffer.from(file.base64, "base64");
      fs.writeFileSync(path, content, { mode: file.executable ? 0o755 : 0o644 });
    }
  }
}

/** A link may lead to a program, or stay in the workspace. Any other could show a check its own answers. */
function isEscape(path: string): boolean {
  const target = fs.readlinkSync(path);
  const end = `${resolve(dirname(path), target)}/`;
  const isPlain = !target
    .replace(/^(?:\.\.(?:\/|$))+/, "")
    .split("/")
    .includes("..");
  return !(isPlain && [...plan.folders, "/bin", "/usr/bin", "/usr/local/bin"].some((top) => end.startsWith(`${top}/`)));
}

function snapshot(): Files {
  const stored = plan.folders.flatMap(walk).flatMap((path): [string, Files[string]][] => {
    const stats = fs.lstatSync(path);
    if (stats.isFile())
      return [[path, { base64: fs.readFileSync(path, "base64"), executable: (stats.mode & 0o100) > 0 }]];
    if (stats.isSymbolicLink()) return [[path, { link: fs.readlinkSync(path) }]];
    return stats.isDirectory() ? [[path, { folder: true }]] : [];
  });
  return Object.fromEntries(stored);
}

for (const path of plan.folders.flatMap(walk)) if (statOf(path)?.isSymbolicLink() && isEscape(path)) remove(path);
const running = plan.checks.filter(({ type }) => type === "command" || type === "script");
const left = running.length > 1 ? snapshot() : undefined;

/** Each check that runs something finds the workspace as the policy left it. */
async function run(check: Check & { files?: Files }, command: string, folder: string, seconds: number, env = {}) {
  if (left && check !== running[0]) {
    for (const path of plan.folders.flatMap(entriesIn)) remove(path);
    lay(left, "/");
  }
  makeFolder(plan.workdir);
  lay(check.files ?? {}, folder);
  const options = { cwd: plan.workdir, env: { ...process.env, ...env }, detached: true };
  const child = spawn("/bin/bash", ["-c", command], { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const end = (): void => void attempt(() => process.kill(-(child.pid as number), "SIGKILL"));
  const printed = { output: "", errors: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => {
    if (printed.output.length > MOST_OUTPUT) end();
    else printed.output += text;
  });
  child.stderr.setEncoding("utf8").on("data", (text) => (printed.errors = (printed.errors + text).slice(-4000)));
  const timer = setTimeout(end, 1000 * seconds);
  const closed = once(child, "close");
  const [status] = await once(child, "exit");
  clearTimeout(timer);
  end();
  // A daemon may hold the pipes open.
  await Promise.race([closed, new Promise((done) => setTimeout(done, 1000))]);
  return { ...printed, status: status ?? 137 };
}

const workspace: Workspace = {
  inputs: plan.inputs,
  has: (path) => statOf(resolve(plan.workdir, path)) !== undefined,
  read(name) {
    const path = resolve(plan.workdir, name);
    const stats = statOf(path);
    return stats?.isFile()
      ? attempt(() => ({ bytes: fs.readFileSync(path), executable: (stats.mode & 0o100) > 0 }))
      : undefined;
  },
  run: (check) => run(check, check.run, plan.workdir, plan.commandSeconds),
};

async function rewardOf(check: Check): Promise<number> {
  if (check.type !== "script") {
    const fault = await faultOf(check, workspace);
    if (fault) console.log(fault);
    return fault ? 0 : 1;
  }
  for (const path of REWARDS) remove(path);
  const { output, errors } = await run(check, "bash /tests/test.sh", "/tests", check.seconds, check.env);
  console.log(output.slice(-20_000), errors);
  return rewardIn(REWARDS.map((path) => (statOf(path)?.isFile() ? fs.readFileSync(path, "utf8") : undefined))) ?? 0;
}

let reward = 1;
for (const check of plan.checks) if (reward > 0) reward = Math.min(reward, await rewardOf(check));
for (const path of REWARDS) remove(path);
lay({ [REWARDS[1]]: `${reward}\n` }, "/");
process.exit();
