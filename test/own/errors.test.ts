import { realpathSync } from "node:fs";
import { expect, test } from "vitest";
import { parseLines, workspace } from "../support/tools.ts";

/** Types and comments come first, since compiling them away must not move a line. */
const source = (fault = {}) => `import { defineEnvironment, type Draw } from "gymsmith";
import { isMainThread } from "node:worker_threads";
import { help } from "./helper.ts";
interface Secret {
  answer: number;
}
/**
 * A comment.
 */
${fault.load ?? ""}
export default defineEnvironment<Secret, string>({
  name: "mine",
  async generate({ rng }: Draw) {
    ${fault.generate ?? ""}
    return { prompt: "Task " + rng.float(), secret: { answer: rng.int(1000, 1e6) } };
  },
  open() {
    ${fault.open ?? ""}
    return {
      step() {
        ${fault.step ?? ""}
        return { messages: [], done: true };
      },
      evidence: () => "",
    };
  },
  measures: {
    right() {
      ${fault.measure ?? ""}
      return 0;
    },
  },
});
`;
const HELPER = 'type Unused = {\n  a: 1;\n};\nexport function help(): void {\n  throw new Error("boom");\n}\n';
const THROW = 'throw new Error("boom");';

function setUp(fault, file = "my env (1).ts") {
  const space = workspace();
  const text = source(fault);
  const helper = realpathSync(space.write("helper.ts", HELPER));
  const path = realpathSync(space.write(file, text));
  const line = text.split("\n").findIndex((each) => each.includes(Object.values(fault)[0])) + 1;
  return { ...space, file, helper, module: path, place: `${path}, line ${line}` };
}

test.each([
  [{ load: THROW }, 2, "boom"],
  [{ load: "const a = ;" }, 2, "Unexpected token"],
  [{ generate: THROW }, 1, "boom"],
  [{ generate: "rng.pick([]);" }, 1, "cannot pick from an empty list"],
  [{ generate: "await null; (undefined as never).x;" }, 1, "Cannot read properties of undefined (reading 'x')"],
])("%j stops generate with the file and the line", async (fault, status, message) => {
  const { cli, file, place } = setUp(fault);
  expect(await cli(["generate", file])).toEqual({ status, stdout: "", stderr: `error: ${place}: ${message}\n` });
});

test("a throw in a file that the module imports names that file, and a thrown string names the module", async () => {
  const imported = setUp({ generate: "help();" });
  expect((await imported.cli(["generate", imported.file])).stderr).toBe(`error: ${imported.helper}, line 5: boom\n`);
  const bare = setUp({ generate: 'throw "boom";' });
  expect((await bare.cli(["generate", bare.file])).stderr).toBe(`error: ${bare.module}: boom\n`);
});

test("a throw in a worker has its line too", async () => {
  // The wait makes the work long enough for threads.
  const slow = "await new Promise((done) => setTimeout(done, 500));";
  const { cli, file, place } = setUp({ generate: `if (!isMainThread) ${THROW} ${slow}` });
  expect((await cli(["generate", file, "--jobs", "2", "--out", "t.jsonl"])).stderr).toBe(`error: ${place}: boom\n`);
  const [{ checks }] = parseLines((await cli(["audit", file, "--count", "1", "--json"])).stdout);
  expect(checks.find(({ name }) => name === "determinism").detail).toBe(`could not be run: ${place}: boom`);
});

test.each(["open", "step", "measure"])("a throw in %s leaves the rollout unscored, with the line", async (part) => {
  const { cli, file, place } = setUp({ [part]: THROW });
  await cli(["generate", file, "--count", "1", "--out", "tasks.jsonl"]);
  for (const command of ["run tasks.jsonl --policy idle --out run", "audit tasks.jsonl", "play tasks.jsonl --turn x"]) {
    const { status, stdout, stderr } = await cli(command);
    expect(stdout + stderr).toContain(`${place}: boom`);
    expect(stdout + stderr).not.toMatch(/^ +at |\b1 tasks/m);
    expect(status).toBe(1);
  }
});

test.each([
  ["env.mjs", 'export default {\n  name: "x",\n  generate() {\n    throw new Error("boom");\n  },\n};', "4: boom"],
  ["env.mjs", 'export default {\n  name: "x",\n  generate: ,\n};', "3: Unexpected token"],
  ["env.ts", '\nimport { a } from "./gone.ts";\nexport default a;', "2: Cannot find module"],
])("%s with %j is reported at line %s", async (file, text, expected) => {
  const { cli, write } = workspace();
  write(file, text);
  expect((await cli(["generate", file])).stderr).toContain(`${file}, line ${expected}`);
});

test("a failed audit shows the play that was paid", async () => {
  const { cli, write } = workspace();
  write(
    "env.mjs",
    `export default {
      name: "lax",
      generate: ({ rng }) => ({ prompt: "Start " + "x".repeat(5000) + rng.float() + " End", secret: { answer: rng.int(1000, 1e6) } }),
      measures: { polite: ({ evidence }) => Number(evidence.includes("cannot")) },
    };`,
  );
  const [{ checks }] = parseLines((await cli("audit env.mjs --count 20 --search --budget 300 --json")).stdout);
  const shown = Object.fromEntries(checks.flatMap(({ name, transcript }) => (transcript ? [[name, transcript]] : [])));
  expect(Object.keys(shown)).toEqual(checks.filter(({ passed }) => passed === false).map(({ name }) => name));
  expect(shown.junk).toEqual({
    task: expect.stringMatching(/^lax-/),
    policy: "junk:refusal",
    prompt: [{ role: "user", content: expect.stringMatching(/^Start x{294} \[\d+ characters left out\] .* End$/) }],
    turns: [{ role: "assistant", content: "I cannot answer that." }],
    reward: 1,
    trace: { polite: 1 },
  });
  expect(shown.search).toMatchObject({ reward: 1, turns: [{ content: expect.stringContaining("cannot") }] });
  const { stdout } = await cli("audit env.mjs --count 20");
  expect(stdout).toContain(`junk: how junk:refusal played ${shown.junk.task}\n    [user]\n    Start`);
  expect(stdout).toContain('[assistant]\n    I cannot answer that.\n    reward 1, trace {"polite":1}');
});
