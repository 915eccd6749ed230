import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { CLI, fromRoot, workspace } from "../support/tools.ts";

test("the commands of the guide run, and print what it shows", () => {
  const { path, write } = workspace();
  mkdirSync(path("bin"));
  symlinkSync(CLI, path("bin/gymsmith"));
  const env = { ...process.env, PATH: path("bin") + delimiter + process.env.PATH };
  const guide = readFileSync(fromRoot("docs/own-environment.md"), "utf8");
  const ran = [];
  let printed = "";
  for (const { 1: language, 2: text, index } of guide.matchAll(/^```(\w+)\n(.*?)^```$/gms)) {
    const lines = text.trimEnd().split("\n");
    if (language === "ts") write(lines[0].replace("// ", ""), text);
    else if (language === "csv") write(/`([^`]+)`:\s*$/.exec(guide.slice(0, index))[1], text);
    else if (language === "text") for (const line of lines) expect(printed).toContain(line.replace(/ \.\.\.$/, ""));
    else {
      for (const line of lines) {
        const { status, stdout, stderr } = spawnSync(line, { shell: true, cwd: path(""), env, encoding: "utf8" });
        expect(status, `${line}\n${stdout}${stderr}`).toBe(line.endsWith("# exits 1") ? 1 : 0);
        printed = stdout;
        ran.push(line);
      }
    }
  }
  expect(ran.length).toBeGreaterThan(10);
}, 300_000);
