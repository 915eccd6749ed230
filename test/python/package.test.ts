import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { cachePath } from "../support/model-server/cache.mjs";
import { runToEnd } from "../support/programs.mjs";
import { CLI, cleanEnv, fromRoot } from "../support/tools.ts";
import { mainPython, verlPython } from "./environments.mjs";

// With the time to install an environment.
const TIMEOUT_MS = 900_000;

const scratch = mkdtempSync(join(tmpdir(), "gymsmith-python-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const env = {
  ...Object.fromEntries(Object.entries(cleanEnv).filter(([name]) => !name.startsWith("GYMSMITH_"))),
  GYMSMITH_COMMAND: [process.execPath, CLI].map((part) => `'${part}'`).join(" "),
  HF_HOME: join(scratch, "hub"),
  HF_HUB_OFFLINE: "1",
  HF_HUB_DISABLE_TELEMETRY: "1",
  PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
  RAY_USAGE_STATS_ENABLED: "0",
  WANDB_MODE: "disabled",
  OMP_NUM_THREADS: "1",
  TOKENIZERS_PARALLELISM: "false",
};

/** What a Python module prints, also if it fails. */
async function output(python, module, args, folder = "python") {
  const options = { cwd: fromRoot(folder), env };
  const { stdout, stderr, code } = await runToEnd(await python(), ["-m", module, ...args], options).catch((e) => e);
  expect(code, `${stdout}\n${stderr}`).toBeUndefined();
  return stdout;
}

const pytest = (python, ...names) =>
  output(python, "pytest", [
    ...["-q", "-p", "no:cacheprovider", "--basetemp", join(scratch, names[0])],
    ...names.map((name) => `tests/test_${name}.py`),
  ]);

test.for([
  ["the client works, and `datasets` reads every export", mainPython, "client", "datasets"],
  ["TRL trains, and the adapters of SkyRL and slime give the rewards of run", mainPython, "trl", "skyrl", "slime"],
  ["verl's worker gets the rewards of run", verlPython, "verl"],
])("%s", { timeout: TIMEOUT_MS }, async ([, python, ...names]) => {
  expect(await pytest(python, ...names)).toMatch(/^\d+ passed(?!.*skipped)/m);
});

test("the learner's numbers are those of plain Transformers", { timeout: TIMEOUT_MS }, async () => {
  const args = ["-q", "-p", "no:cacheprovider", "--basetemp", join(scratch, "learner")];
  expect(await output(mainPython, "pytest", args, "learner")).toMatch(/^\d+ passed(?!.*skipped)/m);
});

test("Ruff finds nothing in any Python, nor strict mypy in the package or the learner", {
  timeout: TIMEOUT_MS,
}, async () => {
  const ruff = ["--no-cache", "--config", "pyproject.toml"];

  const files = [fromRoot("")];
  expect(await output(mainPython, "ruff", ["check", ...ruff, ...files])).toContain("All checks passed");
  await output(mainPython, "ruff", ["format", "--diff", ...ruff, ...files]);
  for (const folder of ["python", "learner"])
    expect(await output(mainPython, "mypy", ["--cache-dir", cachePath(`mypy/${folder}`)], folder)).toContain("Success");
});

test("the package installs by its path", { timeout: TIMEOUT_MS }, async () => {
  const target = join(scratch, "installed");
  await output(mainPython, "pip", ["install", "--no-deps", "--target", target, "."]);
  const script = "import gymsmith.trl; print(gymsmith.__file__)";
  const { stdout } = await runToEnd(await mainPython(), ["-c", script], { env: { ...env, PYTHONPATH: target } });
  expect(stdout).toContain(target);
});
