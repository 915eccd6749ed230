import { existsSync, mkdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { draftSchema, scaffoldOf } from "../../src/envs/skill/build/draft.ts";
import { TEMPLATES } from "../../src/envs/skill/templates/index.ts";
import { buildSkillTask, say } from "../../src/index.ts";
import { readLines, workspace } from "../support/tools.ts";

const sum = (filter) => `awk '${filter} { total += $1 } END { print total }' weights.txt >total.txt`;
const GOOD = {
  plan: "Weights under 5 are left out.",
  instruction: "Write the billable total of weights.txt to total.txt.",
  inputs: { "weights.txt": "3\n10\n20\n" },
  solution: sum("$1 >= 5"),
  unskilled: sum(""),
  checks: [{ type: "unchanged" }, { type: "file", path: "total.txt", equals: "30" }],
};

function withSkill() {
  const space = workspace();
  mkdirSync(space.path("parcel-billing"));
  space.write(
    "parcel-billing/SKILL.md",
    "---\nname: parcel-billing\ndescription: Payment and invoices for parcels.\n---\nParcels under 5 kg are free.\n",
  );
  return space;
}

test("each failure is classed, and goes back to the model with its log", { timeout: 300_000 }, async () => {
  const flawed = [
    ['{"instruction": "cut o', "static", "environment"],
    [{ inputs: { "../outside": "x" } }, "static", "environment"],
    [{ instruction: "Follow the skill, and write total.txt." }, "static", "weak-dependence"],
    [{ solution: "no-such-program" }, "solution", "environment"],
    [{ setup: "false" }, "solution", "environment"],
    [{ solution: sum("$1 > 10") }, "solution", "checker"],
    [{ inputs: { ...GOOD.inputs, "total.txt": "30\n" } }, "idle", "difficulty"],
    [{ checks: [{ type: "file", path: "total.txt" }] }, "cheats", "checker"],
    [{ checks: GOOD.checks.slice(1) }, "mutants", "checker"],
    [{ unskilled: "true" }, "unskilled", "weak-dependence"],
    [{ unskilled: GOOD.solution }, "unskilled", "weak-dependence"],
  ];
  const replies = [
    ...flawed.map(([flaw]) => (typeof flaw === "string" ? flaw : JSON.stringify({ ...GOOD, ...flaw }))),
    JSON.stringify(GOOD),
  ];
  const requests = [];
  const model = {
    name: "recorded",
    complete: async ({ messages }) => say(replies[requests.push(JSON.parse(messages[1].content)) - 1]),
  };
  const { path } = withSkill();
  const options = { skill: path("parcel-billing"), out: path("task"), model };
  expect(await buildSkillTask({ ...options, tries: 5 })).toMatchObject({ outcome: "rejected", tries: 5 });
  expect(existsSync(path("task/tasks.jsonl"))).toBe(false);
  expect(await buildSkillTask({ ...options, tries: 20 })).toMatchObject({ outcome: "admitted", tries: 12 });
  const { earlierAttempts } = requests.at(-1);
  expect(earlierAttempts.map(({ gate, fault }) => [gate, fault])).toEqual(flawed.map(([, ...classed]) => classed));
  expect(earlierAttempts[5].log).toContain('line 1 is "20", and should be "30"');
  // After four drafts the task is begun anew, with the notes.
  expect(requests.slice(3, 6).map(({ draft }) => draft !== undefined)).toEqual([true, false, true]);
});

test("through files, a task is built, played, and held to a policy's need of the skill", async () => {
  const { cli, write, path } = withSkill();
  const command = "skill build parcel-billing --model files:ask --out task";
  expect(await cli(command)).toMatchObject({ status: 1, stderr: expect.stringContaining("Requests waiting") });
  const [{ custom_id }] = readLines(path("ask/requests.jsonl"));
  write("ask/output.jsonl", [{ custom_id, content: `\`\`\`json\n${JSON.stringify(GOOD)}\n\`\`\`` }]);
  expect(await cli(command)).toMatchObject({ status: 0, stdout: expect.stringContaining("admitted") });
  expect(await cli("audit task/tasks.jsonl")).toMatchObject({ status: 0 });
  for (const [policy, fault] of [
    ["idle", "difficulty"],
    ["reference", "weak-dependence"],
  ]) {
    const { status, stdout } = await cli(`skill check task --policy ${policy} --single-pair --json`);
    expect([status, JSON.parse(stdout).gates.at(-1)]).toMatchObject([1, { name: "dependence", fault }]);
  }
  // An admission in the notes stands for no later gate, nor for a task file that is gone.
  expect(await cli(command)).toMatchObject({ status: 0 });
  expect(existsSync(path("task/tasks.jsonl"))).toBe(true);
  expect(await cli(`${command} --policy idle --single-pair --tries 1`)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("difficulty"),
  });
  write("parcel-billing/SKILL.md", "Another text.");
  expect(await cli(command)).toMatchObject({ status: 2, stderr: expect.stringContaining("another skill") });
});

test("a scaffold is refused until a person has finished it, and is never written over", async () => {
  const { cli, write, path } = withSkill();
  expect(await cli("skill build parcel-billing --out task")).toMatchObject({ status: 0 });
  expect(await cli("skill check task")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("FILL-IN still stands"),
  });
  rmSync(path("task/inputs"), { recursive: true });
  mkdirSync(path("task/inputs"));
  const { instruction, inputs, solution, unskilled, checks } = GOOD;
  const files = {
    "instruction.md": instruction,
    "inputs/weights.txt": inputs["weights.txt"],
    "solve.sh": `${solution}\r\n`,
    "unskilled.sh": unskilled,
    "checks.yaml": JSON.stringify(checks),
  };
  for (const [name, text] of Object.entries(files)) write(`task/${name}`, text);
  expect(await cli("skill check task")).toMatchObject({ status: 0 });
  write("task/checks.yaml", "- type: table");
  expect(await cli("skill check task")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/checks\.yaml: .*path/),
  });
  for (const more of ["", " --model files:ask"])
    expect(await cli(`skill build parcel-billing --out task${more}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not empty"),
    });
});

test("every template gives a scaffold of the right form", () => {
  const isUnfit = ([category, template]) =>
    !draftSchema.safeParse(scaffoldOf({ name: "x", category }, template)).success;
  expect(
    Object.entries(TEMPLATES)
      .filter(isUnfit)
      .map(([category]) => category),
  ).toEqual([]);
});
