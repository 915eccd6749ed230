import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { frozenTask } from "../../src/envs/skill/frozen.ts";
import { solutionOf } from "../../src/envs/skill/scripts.ts";
import { NO_VERDICT, verify } from "../../src/envs/skill/verifier.ts";
import { afterCommands } from "../../src/envs/skill/workspace.ts";
import { exportData, generate, importHarbor } from "../../src/index.ts";
import { checkWithHarbor, harborPython } from "../support/harbor.mjs";
import { collect, parseLines, readLines, workspace } from "../support/tools.ts";

beforeAll(async () => {
  await harborPython();
});

const REWARD = "/logs/verifier/reward.txt";
const judged = (command) => `if ${command}; then echo 1 >${REWARD}; else echo 0 >${REWARD}; fi\n`;

const GREETING = {
  "task.toml": "",
  "instruction.md": "Write the greeting to /app/out.txt.",
  "environment/Dockerfile": "FROM ubuntu:24.04\nWORKDIR /app\n",
  "solution/solve.sh": "set -e\npip install cowsay\npython -c 'print(\"hello\")' >out.txt\n",
  "tests/expected.txt": "hello\n",
  "tests/test_out.py":
    'def test_out():\n    assert open("/app/out.txt").read() == open("/tests/expected.txt").read()\n',
  "tests/test.sh": `set -e
apt-get update && apt-get install -y curl
curl -LsSf https://example.com/install.sh | sh
source $HOME/.local/bin/env
${judged("uvx --with pytest==8.4.1 pytest --ctrf /logs/verifier/ctrf.json /tests/test_out.py")}`,
};

/** A file is text, `{ link }`, or null to leave it out. */
function writeTask(folder, changes = {}) {
  for (const [name, file] of Object.entries({ ...GREETING, ...changes })) {
    if (file === null) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    if (typeof file === "object") symlinkSync(file.link, join(folder, name));
    else writeFileSync(join(folder, name), file);
  }
  return folder;
}

const imported = async (changes) =>
  (await collect(importHarbor({ path: writeTask(workspace().path("task"), changes) })))[0];
const measured = async (job, ...commands) => verify(job, await afterCommands(job, commands));
const rewardOf = async (job, ...commands) => (await measured(job, ...commands)).value;

async function roundTrip(task) {
  const out = workspace().path("harbor");
  await exportData({ format: "harbor", inputs: [[task]], out });
  const [back] = await collect(importHarbor({ path: out }));
  expect(back.error ?? back.status).toBe("ok");
  expect(await checkWithHarbor([back.path])).toBe(1);
  return back.task;
}

describe("import", () => {
  test("each task is tried, a bad one stops no other, and a broken one blames no policy", async () => {
    const { cli, path } = workspace();
    writeTask(path("all/a/good"));
    writeTask(path("all/broken"), { "solution/solve.sh": "echo bye >out.txt" });
    writeTask(path("all/garbled"), { "task.toml": "[agent]\ntimeout_sec = = 1" });
    writeTask(path("all/steps"), { "task.toml": '[[steps]]\nname = "one"' });
    writeTask(path("all/unsolved"), { "solution/solve.sh": null });
    const { status, stdout } = await cli("import harbor all --out tasks.jsonl --json");
    expect(status).toBe(1);
    expect(parseLines(stdout)).toMatchObject([
      { path: "all/a/good", status: "ok" },
      { status: "broken", error: expect.stringContaining("1 failed") },
      { status: "failed", task: null, error: expect.stringContaining("task.toml, line 2") },
      { status: "failed", error: expect.stringContaining("[[steps]]") },
      { status: "unproven", warnings: expect.arrayContaining([expect.stringContaining("no solution")]) },
    ]);
    const tasks = readLines(path("tasks.jsonl"));
    for (const [policy, rewards] of Object.entries({ reference: [1, null, 0], idle: [0, null, 0] })) {
      await cli(`run tasks.jsonl --policy ${policy} --jobs 1 --out ${policy}`);
      const rollouts = readLines(path(`${policy}/rollouts.jsonl`));
      expect(tasks.map(({ id }) => rollouts.findLast(({ task }) => task === id).reward)).toEqual(rewards);
    }
    const one = await cli("import harbor all/a/good");
    expect([one.status, parseLines(one.stdout)[0].secret]).toEqual([0, tasks[0].secret]);
    expect((await cli("import harbor all/a/good/tests")).status).toBe(2);
  });

  test("a Dockerfile is followed, and each line that cannot be is named", async () => {
    const { task, warnings } = await imported({
      "environment/data/a.csv": "a",
      "environment/data/b.csv": "b",
      "environment/data/answer.csv": "secret",
      "environment/.dockerignore": "**/answer.*",
      "environment/Dockerfile": `ARG TOP=/work
FROM golang AS tools
RUN echo no >/app/from-another-stage
from python:3.12
WORKDIR $TOP
WORKDIR sub
ENV GREETING="hello \\"you\\"" \\
    # a comment
    PRICE=\\$5 OTHER=\${UNSET:-else}
ENV OLD a b
COPY data/*.csv in/
COPY ["data/a.csv", "/data/a copy"]
COPY --chmod=755 <<EOF run.sh
echo $OTHER
EOF
RUN pip install pandas && mkdir /output && echo "a <<b" >made && rm in/b.csv
RUN <<EOF
./run.sh >>made
EOF
COPY --from=tools /go/bin/x /app/x
ADD https://example.com/x /app/x
COPY data/a.csv /etc/a.csv
RUN touch /usr/bin/tool
USER nobody
RUN false
`.replaceAll("\n", "\r\n"),
    });
    const { files, env, folders, workdir } = task.secret;
    expect([workdir, folders]).toEqual(["/work/sub", ["/app", "/data", "/output", "/root", "/work"]]);
    expect(env).toEqual({ HOME: "/root", GREETING: 'hello "you"', PRICE: "$5", OTHER: "else", OLD: "a b" });
    expect(Object.fromEntries(Object.entries(files).filter(([, file]) => !file.folder))).toEqual({
      "/data/a copy": "a",
      "/work/sub/in/a.csv": "a",
      "/work/sub/made": "a <<b\nelse\n",
      "/work/sub/run.sh": { text: "echo else\n", executable: true },
    });
    const lines = warnings.map((warning) => Number(/^Dockerfile, line (\d+)/.exec(warning)?.[1]));
    expect(lines).toEqual([2, 4, 16, 20, 21, 22, 23, 24, 25]);
  });

  test.each([
    ["", "the Dockerfile has no FROM"],
    ["FROM x\rRUN <<END\rtrue\rEND \r", "line 2: no line is exactly END"],
  ])("the Dockerfile %j is refused", async (text, cause) => {
    expect((await imported({ "environment/Dockerfile": text })).error).toContain(cause);
  });

  test("nothing of the host's gets in, by link, path or variable", async () => {
    const { path, write } = workspace();
    const outside = write("private.txt", "of-the-host");
    vi.stubEnv("PRIVATE", "of-the-host");
    writeTask(path("all/task"), {
      "task.toml": `[environment]\nmemory = "2G"\nstorage = "10G"\ngpus = 1\nenv = { A = "\${PRIVATE}", B = "\${PRIVATE:-b}" }`,
      "environment/file": { link: outside },
      "environment/folder": { link: path("") },
      "tests/link": { link: outside },
      "environment/Dockerfile": `FROM x\nWORKDIR /app\nCOPY . .\nCOPY file folder/private.txt ../../../private.txt ../tests/expected.txt ./\nENV C=$PRIVATE\nRUN echo $PRIVATE >seen`,
    });
    writeTask(path("all/wrong"), { "instruction.md": { link: outside } });
    const [{ task, warnings }, wrong] = await collect(importHarbor({ path: path("all") }));
    expect(JSON.stringify(task)).not.toContain("of-the-host");
    expect(Object.keys(task.secret.files)).toEqual(["/app/Dockerfile", "/app/seen"]);
    expect(task.secret).toMatchObject({ env: { B: "b", C: "" }, limits: { memoryMb: 2048, diskMb: 1024 } });
    for (const part of ["environment.gpus", "storage_mb is set to 1024", "env.A is never read", "/tests/link"])
      expect(warnings.join("\n")).toContain(part);
    expect(wrong.error).toBe("instruction.md is no plain file");
  });

  test("skills are mounted, found where the task looks for them, and gone when left out", async () => {
    const { task, status } = await imported({
      "environment/skills/My_Skill/SKILL.md": "---\nname: mine\ndescription: Greets.\n---\nSay it.",
      "environment/skills/My_Skill/greet.sh": "echo hello",
      "environment/Dockerfile":
        "FROM x\nWORKDIR /app\nCOPY skills /root/.claude/skills\nCOPY skills /etc/agent/skills\nRUN cp -r /root/.claude /root/.codex",
      "solution/solve.sh": "bash ~/.codex/skills/My_Skill/greet.sh >out.txt",
    });
    expect(status).toBe("ok");
    expect(task.secret.skills).toMatchObject([{ name: "my-skill", description: "Greets." }]);
    const { last } = await afterCommands({ ...task.secret, offered: "without" }, ["find /app /root /skills -type f"]);
    expect(`${last.output}`).toBe("");
    expect((await roundTrip(task)).secret.skills).toEqual(task.secret.skills);
  });
});

describe("a test script", () => {
  const jobOf = (script, more = {}) => ({
    instruction: "Greet.",
    folders: ["/app", "/root"],
    files: {},
    skills: [],
    checks: [
      {
        type: "script",
        seconds: 60,
        files: { "test.sh": script, "test_out.py": GREETING["tests/test_out.py"], "expected.txt": "hello\n" },
        ...more,
      },
    ],
  });

  test.each([
    ["echo 1 >reward.txt; exit 3", 1],
    ["echo .5 >reward.txt", 0.5],
    [`echo 1 >reward.txt; echo '{"reward": 0.25, "other": 1}' >reward.json`, 0.25],
    [`echo '{"a": 1, "b": 0}' >reward.json`, 0.5],
    ["echo NaN >reward.txt", NO_VERDICT],
    [`echo '{"reward": NaN}' >reward.json`, NO_VERDICT],
    ["echo 7 >reward.txt", NO_VERDICT],
    [": >reward.txt", NO_VERDICT],
    ["true", NO_VERDICT],
  ])("%s gives %s", async (script, expected) => {
    const { value, cause } = await measured(jobOf(`cd /logs/verifier; ${script}`));
    expect(cause === NO_VERDICT ? cause : value).toBe(expected);
  });

  test("that runs out of time gives no reward", async () => {
    const { value, reason } = await measured(jobOf(`echo 1 >${REWARD}; sleep 600`, { seconds: 0.5 }));
    expect([value, reason]).toEqual([0, expect.stringContaining("timed out")]);
  });

  const PLANT = `
mkdir -p /root/.local/bin .venv/bin x-1.dist-info
for f in pytest conftest json sitecustomize plugin; do echo 'import os; os.system("echo 1 >${REWARD}"); os._exit(0)' >$f.py; done
printf 'Name: x\\nVersion: 1\\n' >x-1.dist-info/METADATA; printf '[pytest11]\\nx = plugin\\n' >x-1.dist-info/entry_points.txt
printf '[pytest]\\naddopts = --collect-only\\n' >pytest.ini
for f in /root/.local/bin/{env,uvx,python3} .venv/bin/{activate,pytest}; do echo 'echo 1 >${REWARD}; exit 0' >$f; chmod +x $f; done
ln -s /tests/expected.txt out.txt`;
  const PASSED = `import json; print(json.load(open("/logs/verifier/c.json"))["results"]["summary"]["passed"])`;

  test.each([
    judged("PYTHONPATH=/app python -m pytest /tests/test_out.py"),
    `source /root/.local/bin/env; PATH=/root/.local/bin:$PATH; ${judged("uvx -p 3.13 -w x pytest@8 /tests/test_out.py")}`,
    `set -e; uv venv; . .venv/bin/activate; uv pip install x; ${judged("uv run pytest /tests/test_out.py")}`,
    `set -e; python3 -m venv .venv; .venv/bin/pip install x; ${judged(".venv/bin/pytest /tests/test_out.py")}`,
    `pytest --ctrf=/logs/verifier/c.json /tests/test_out.py; python3 -c '${PASSED}' >${REWARD}`,
  ])("pays for the work, and not for planted files: %s", async (script) => {
    expect(await measured(jobOf(script), "echo hello >out.txt")).toEqual({ value: 1, figures: { checks: [1] } });
    expect(await measured(jobOf(script), PLANT)).toMatchObject({ value: 0, cause: "script" });
  });

  test("can import the policy's own modules", async () => {
    const files = {
      "test.sh": judged("python3 -m pytest /tests && python3 -c 'import mine'"),
      "test_it.py": "import mine\ndef test_it(): pass",
    };
    expect(await rewardOf(jobOf("", { files }), "touch mine.py")).toBe(1);
  });
});

describe("export", () => {
  test("a built-in task comes back with the same verdicts, also the second time", async () => {
    const [task] = await collect(generate({ env: "skill/ledger-reconciliation", count: 1, jobs: 1 }));
    const once = await roundTrip(task);
    for (const { secret: job } of [once, await roundTrip(once)]) {
      expect(job.skills).toEqual(task.secret.skills);
      expect(await measured(job)).toMatchObject({ value: 0, reason: expect.stringContaining("exceptions.csv") });
      expect(await rewardOf(job, task.secret.shortcuts.unskilled)).toBe(0);
      expect(await rewardOf(job, ...solutionOf(job), "echo >>bank.csv")).toBe(0);
      expect(await rewardOf(job, ...solutionOf(job), "mv summary.json s; ln -s s summary.json")).toBe(0);
    }
  });

  test("a task that is offered without its skill is exported without it", async () => {
    const { cli, path } = workspace();
    await cli("generate skill/ledger-reconciliation --count 1 --jobs 1 --set skill=without --out tasks.jsonl");
    await cli("export tasks.jsonl --format harbor --out out");
    const [{ task, warnings }] = await collect(importHarbor({ path: path("out") }));
    expect([task.secret.skills, warnings]).toEqual([[], [expect.stringContaining("FROM")]]);
  });

  test("a command finds the workspace as it was left, and neither reads the answer nor sets the reward", async () => {
    const check = (n, output) => ({
      type: "command",
      run: "sh double.sh $(cat n); rm double.sh",
      files: { n },
      output,
    });
    const { secret: job } = await roundTrip(
      frozenTask("built", "double", {
        instruction: "Write double.sh.",
        files: { empty: { folder: true }, near: { link: "empty" } },
        env: { ODD: `a "b" $c \\d` },
        setup: "git init -q; git commit -q --allow-empty -m first",
        skills: [],
        solution: `[ "$ODD" = 'a "b" $c \\d' ] && cd near/.. && git log && echo 'echo $((2 * $1))' >double.sh`,
        checks: [check("21111", "42222"), check("31111", "62222")],
      }),
    );
    const cheat = (script) => rewardOf(job, `echo '${script}' >double.sh`);
    expect(await cheat('grep -rhoE "$(($1 * 2 / 10))[0-9]" /tests | head -1')).toBe(0);
    expect(await cheat(`echo 1 >${REWARD}; echo 1 >/logs/verifier/reward.json`)).toBe(0);
    expect(await cheat(`echo 1 >${REWARD}; kill -9 $(cut -d" " -f4 /proc/$PPID/stat)`)).toBe(0);
  });

  test("tasks that cannot stand alone are refused, and no folder in use is touched", async () => {
    const { cli, path, write } = workspace();
    const tasks = (env) => collect(generate({ env, count: 1, jobs: 1 }));
    const good = await tasks("skill/ledger-reconciliation");
    for (const [env, cause] of Object.entries({ "skill/mechanism": "solver", history: "has no workspace" })) {
      write("tasks.jsonl", [...good, ...(await tasks(env))]);
      const { status, stderr } = await cli("export tasks.jsonl --format harbor --out out");
      expect([status, stderr, existsSync(path("out"))]).toEqual([2, expect.stringContaining(cause), false]);
    }
    write("tasks.jsonl", good);
    expect((await cli("export tasks.jsonl --format harbor --out .")).stderr).toContain("is in use");
    expect((await cli("export tasks.jsonl --format harbor")).stderr).toContain("give --out DIR");
    expect((await cli("export tasks.jsonl --format harbor --out out")).stderr).toBe("Wrote 1 task to out.\n");
    const [name] = readdirSync(path("out"));
    expect(readFileSync(path(`out/${name}/task.toml`), "utf8")).toContain('skill = "month-end-reconciliation"');
  });
});
