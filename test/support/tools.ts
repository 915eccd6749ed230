import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const CLI = fromRoot("dist/cli/main.js");

export const jsonLines = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join("");
export const parseLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
export const readLines = (path) => parseLines(readFileSync(path, "utf8"));

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function until(condition) {
  while (!condition()) await sleep(10);
}

/** No test may pick up a key or a server of whoever runs it. Extra certificates slow every start of Node. */
export const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(OPENAI_|ANTHROPIC_|NODE_EXTRA_CA_CERTS$)/.test(name)),
);

/** Whether a command is slow enough to show its progress depends on how busy the machine is. */
const calm = (stderr) => stderr.replace(/^\[[#-]+\] \d+\/.*\n/gm, "");

/** A folder that lasts for one test, and the built program run inside it. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), "gymsmith-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const start = (args, { input = "", env = {}, launcher = [] } = {}) => {
    const [program, ...rest] = [...launcher, process.execPath, CLI, ...(Array.isArray(args) ? args : args.split(" "))];
    const child = spawn(program, rest, { cwd: folder, env: { ...cleanEnv, ...env } });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.on("error", () => {}).end(input);
    const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
    const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
    return { child, ended: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr: calm(stderr) })) };
  };
  return {
    path,
    start,
    cli: (args, options) => start(args, options).ended,
    write(name, content) {
      writeFileSync(path(name), Array.isArray(content) ? jsonLines(content) : content);
      return path(name);
    },
  };
}
