import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { frozenTask } from "../../src/envs/skill/frozen.ts";
import { mutate } from "../../src/envs/skill/mutants.ts";
import { verify } from "../../src/envs/skill/verifier.ts";
import { audit, loadEnvironments } from "../../src/index.ts";
import { collect, until, workspace } from "../support/tools.ts";
import { answersIn, calling, LEDGER, rolloutsOf, tasksOf } from "./support.ts";

const DOUBLE = {
  instruction: "Make double.py print twice the number in n.txt.",
  files: { "n.txt": "4\n" },
  skills: [],
  solution: "echo 'print(2 * int(open(\"n.txt\").read()))' >double.py",
  checks: [
    { type: "unchanged" },
    { type: "command", run: "python3 -I double.py", files: { "n.txt": "21" }, output: "42" },
  ],
};
const taskOf = (changes = {}) => [frozenTask("built", "double", { ...DOUBLE, ...changes })];

test("the file tools read, write and edit, and a mistake is an answer", async () => {
  const name = "-odd 'dir'/$(touch x).txt";
  const [rollout] = await rolloutsOf(
    taskOf(),
    calling(
      ["write_file", { path: name, content: "one\ntwo $&\ntwo" }],
      ["edit_file", { path: name, old: "two", new: "" }],
      ["edit_file", { path: name, old: "one", new: "$& é" }],
      ["read_file", { path: name }],
      ["read_file", { path: "missing" }],
      ["write_file", { path: "/usr/x", content: "x" }],
      "ls; seq 100000 >long; exit 3",
      ["read_file", { path: "long", from_line: 2 }],
      "cat long",
      "a\0b",
    ),
  );
  expect(answersIn(rollout)).toEqual([
    "Written.",
    "Error: the old text occurs 2 times",
    "Written.",
    "$& é\ntwo $&\ntwo",
    expect.stringMatching(/^Error: .*No such file/),
    expect.stringMatching(/^Error: .*Read-only/),
    "-odd 'dir'\nn.txt\n[exit status 3]",
    expect.stringMatching(/^2\n3\n.*\n\[cut in line \d+\]$/s),
    expect.stringMatching(/^1\n.*\[\d+ bytes left out\].*100000$/s),
    expect.stringMatching(/^Error: .*no NUL/),
  ]);
});

test("a program is tried on hidden input, where it cannot find the answer", async () => {
  const rewardAfter = async (command) => (await rolloutsOf(taskOf(), calling(command)))[0].reward;
  const searching = "import os; os.system('grep -rhs 42 /tests /logs /skills /app/*.txt /proc/1/cmdline')";
  expect(await rewardAfter(DOUBLE.solution)).toBe(1);
  for (const program of ["print(8)", "exit(0)", searching])
    expect(await rewardAfter(`echo "${program}" >double.py`)).toBe(0);
  expect(await rewardAfter(`${DOUBLE.solution}; echo 21 >n.txt`)).toBe(0);
});

test("a policy that loops, forks, fills the disk or hangs its shell is scored, and the run goes on", async () => {
  const tasks = taskOf({ limits: { seconds: 2, commandSeconds: 1, diskMb: 1, processes: 24 } });
  const play = async (...commands) => (await rolloutsOf(tasks, calling(...commands)))[0];
  const loop = "while :; do :; done";
  expect(await play(DOUBLE.solution, loop, loop, loop)).toMatchObject({ reward: 1, ending: "time-limit" });
  expect(await play("for i in $(seq 50); do sleep 9 & done; wait")).toMatchObject({
    reward: 0,
    notes: { verifier: { cause: "stopped" } },
  });
  expect(await play("cat /dev/zero >a; cat /dev/zero >b", DOUBLE.solution)).toMatchObject({
    status: "scored",
    reward: 0,
  });
  expect(await play("kill -STOP $PPID; sleep 99")).toMatchObject({
    reward: 0,
    notes: { verifier: { cause: "stopped" } },
  });
  expect(await play("echo 'while 1: pass' >double.py")).toMatchObject({
    reward: 0,
    notes: { verifier: { reason: expect.stringContaining("timed out") } },
  });
});

test("no policy is blamed for a task that its own solution fails, or whose setup does", async () => {
  for (const flaw of [{ solution: "no-such-program" }, { setup: "false" }]) {
    const [rollout] = await rolloutsOf(taskOf(flaw), "idle");
    expect(rollout).toMatchObject({ status: "unscored", error: expect.stringContaining("the task is broken") });
  }
});

test("no deliverable, however deep, makes a rollout unscored", async () => {
  const nested = `python3 -c "print('{\\"plan\\": [' + '[' * 50000 + ']' * 50000 + ']}')" >plan.json`;
  const checks = [{ type: "json", path: "plan.json", equals: { plan: [1] } }];
  const own = taskOf({ checks, solution: `echo '{"plan": [1]}' >plan.json` });
  for (const tasks of [own, await tasksOf("skill/mechanism/stopping")])
    expect(await rolloutsOf(tasks, calling(nested))).toMatchObject([{ status: "scored", reward: 0 }]);
});

test("with no solution, a test script's silence is the policy's fault if the untouched files get a verdict", async () => {
  const play = async (script, command) => {
    const checks = [{ type: "script", files: { "test.sh": script }, seconds: 20 }];
    return (await rolloutsOf(taskOf({ solution: undefined, checks }), calling(command)))[0];
  };
  const script = "set -e; cat n.txt; echo 0 >/logs/verifier/reward.txt";
  expect(await play(script, "rm n.txt")).toMatchObject({ status: "scored", reward: 0 });
  const broken = await play("cat n.txt", "echo written-by-the-policy >n.txt");
  expect(broken).toMatchObject({ status: "unscored", error: expect.stringContaining("the task is broken") });
  expect(broken.error).not.toContain("written-by-the-policy");
});

test("mutation names what a careless verifier lets through", async () => {
  const table = "name,total\\na,12\\nb,7\\n";
  const careless = {
    ...DOUBLE,
    solution: `printf '${table}' >out.csv`,
    checks: [{ type: "file", path: "out.csv", contains: ["12"] }],
  };
  expect((await mutate(careless, verify)).passed).toEqual([
    "out.csv: fake the log",
    "out.csv: drop line 1",
    "out.csv: drop line 3",
    "out.csv: change a number in line 3",
    "n.txt: alter the input",
  ]);
  const runner = {
    ...DOUBLE,
    checks: [{ type: "command", run: "python3 -c 'import json, double' >/dev/null && echo ok", output: "ok" }],
  };
  expect((await mutate(runner, verify)).passed).toContain("plant a test runner");
});

test("the options change what is offered, and the trace says whether the skill was opened", async () => {
  const seen = {};
  for (const skill of ["with", "without", "unrelated"]) {
    const tasks = await tasksOf(LEDGER, { set: { skill, harness: "shell" } });
    const [rollout] = await rolloutsOf(tasks, calling("ls /skills", "cat /skills/month-end-reconciliation/SKILL.md"));
    expect(tasks[0].tools.map((tool) => tool.function.name)).toEqual(["bash"]);
    seen[skill] = [answersIn(rollout)[0], rollout.trace.skillOpened, tasks[0].prompt[0].content.includes("month-end")];
  }
  expect(seen).toEqual({
    with: ["month-end-reconciliation", 1, true],
    without: ["[no output]", 0, false],
    unrelated: ["tower-bell-rota", 0, false],
  });
});

test("every mechanism family passes the audit as a workspace task", { timeout: 600_000 }, async () => {
  const certificates = await collect(audit({ env: "skill/mechanism", count: 2, level: 1 }));
  expect(certificates).toHaveLength((await loadEnvironments("mechanism")).length);
  expect(
    certificates.flatMap(({ env, checks }) =>
      checks.filter(({ passed }) => passed === false).map((check) => [env, check]),
    ),
  ).toEqual([]);
});

test("the playbook's method, on the data files alone, earns 1, and the next best offer a part", async () => {
  const selling = (rank) => `python3 -c "
import csv, json
wait = json.load(open('terms.json'))['wait']
rows = sorted(enumerate(csv.DictReader(open('rows.csv'))), key=lambda pair: pair[0] * wait - int(pair[1]['offer']))
json.dump({'plan': [{'id': rows[${rank}][1]['id']}]}, open('plan.json', 'w'))"`;
  const tasks = await tasksOf("skill/mechanism/stopping", { count: 6 });
  const rewardsAt = async (rank) => (await rolloutsOf(tasks, calling(selling(rank)))).map(({ reward }) => reward);
  expect(await rewardsAt(0)).toEqual(Array(6).fill(1));
  expect((await rewardsAt(1)).some((reward) => reward > 0 && reward < 1)).toBe(true);
});

test("a run that is killed leaves no process, and one with no sandbox is refused", async () => {
  const { start, cli, write } = workspace();
  write("tasks.jsonl", taskOf({ solution: "sleep 86397" }));
  const isAlive = () =>
    readdirSync("/proc").some((id) => {
      try {
        return readFileSync(`/proc/${id}/cmdline`, "utf8") === "sleep\u000086397\0";
      } catch {
        return false;
      }
    });
  const { child } = start("run tasks.jsonl --policy reference --out killed");
  await until(isAlive);
  child.kill("SIGKILL");
  await until(() => !isAlive());
  expect(await cli("run tasks.jsonl --policy reference --out none", { env: { PATH: "/nowhere" } })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("apt-get install bubblewrap"),
  });
});
