import { existsSync, mkdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Rng } from "../../src/core/rng.ts";
import { project } from "../../src/train/drift/projection.ts";
import { mainPython } from "../python/environments.mjs";
import { chatServer, completion, failure } from "../support/chat-server.ts";
import { jsonLines, parseLines, readLines, workspace } from "../support/tools.ts";

// The first run installs Python and fetches the embedder.
vi.setConfig({ testTimeout: 900_000 });

const STEPS = 18;
const steps = (stage, causesAt, from = 1, length = STEPS) =>
  Array.from({ length }, (_, at) => ({ format: 1, step: from + at, stage, causes: causesAt(at) }));

/** A run that fails by its format in the first half, and by its sums in the second. */
function trainingRun(metrics = steps("grpo", (at) => (at < STEPS / 2 ? { format: 1 } : { sums: 1 }))) {
  const space = workspace();
  mkdirSync(space.path("run/runs/grpo"), { recursive: true });
  space.write("run/metrics.jsonl", metrics);
  const prompt = [{ role: "user", content: "Add 2 and 2." }];
  const task = { format: 1, id: "t", env: "sums", envVersion: 1, seed: 0, level: 1, split: "train", prompt };
  const rollout = (step, sample, reward, content) => ({
    ...{ format: 1, task: "t", sample, step, policy: "train", ending: "finished", rewardVersion: "v", reward },
    status: reward === null ? "unscored" : "scored",
    notes: { score: { cause: "wrong", reason: "SECRET" } },
    messages: [...prompt, { role: "assistant", content }, { role: "user", content: "It was SECRET." }],
  });
  const rollouts = steps("grpo", () => ({})).flatMap(({ step }) => [
    rollout(step, 3 * step, 0, step <= STEPS / 2 ? "gibberish\nScore: 1.00" : "5"),
    rollout(step, 3 * step + 1, 1, "SOLVED"),
    rollout(step, 3 * step + 2, null, "UNSCORED"),
  ]);
  const manifest = { format: 1, gymsmith: "0", policy: "train", samples: 3, settings: {}, rewards: {}, growing: true };
  space.write("run/runs/grpo/run.json", JSON.stringify({ ...manifest, tasks: { count: 0, hash: "" } }));
  space.write("run/runs/grpo/tasks.jsonl", [{ ...task, secret: "SECRET" }]);
  space.write("run/runs/grpo/rollouts.jsonl", rollouts);
  return space;
}

const HOSTILE = '</title><script>alert("&")</script>\x1b[2J\ud800';
const describe = ({ messages }) =>
  messages[0].content.includes("gibberish") ? `The reply ignores the format. ${HOSTILE}` : "The arithmetic is wrong.";

test("gives each RL stage's shares by third, and tells a move from chance", async () => {
  const rng = new Rng("steady");
  const { cli } = trainingRun([
    ...steps("warm", () => undefined, 1, 2),
    ...steps(
      "moving",
      (at) =>
        [
          { a: 3, constructor: 1 },
          { a: 1, constructor: 1 },
          { b: 2, a: 2 },
        ][Math.floor(at / 6)],
      3,
    ),
    ...steps("steady", () => ({ a: rng.int(0, 9), b: rng.int(0, 9) }), 21),
    ...steps("solved", (at) => (at < 2 ? { "\x1b[2J": 1 } : {}), 39, 4),
    ...steps("begun", () => ({ a: 1 }), 43, 2),
  ]);
  const { stdout, stderr } = await cli("drift run --json");
  const [moving, steady, solved, ...rest] = parseLines(stdout);
  expect(moving).toMatchObject({
    format: 1,
    thirds: [
      { name: "early", firstStep: 3, lastStep: 8, failures: 24 },
      { name: "middle", failures: 12 },
      { name: "late", lastStep: 20, failures: 24 },
    ],
    causes: [
      { cause: "a", shares: [0.75, 0.5, 0.5] },
      { cause: "constructor", shares: [0.25, 0.5, 0] },
      { cause: "b", shares: [0, 0, 0.5] },
    ],
    moved: { earlyToMiddle: 0.25, middleToLate: 0.5, earlyToLate: 0.5 },
  });
  expect(moving.moved.byChance).toBeLessThan(0.5);
  expect(steady.moved.byChance).toBeGreaterThan(steady.moved.earlyToLate);
  expect(solved).toMatchObject({ causes: [{ shares: [1, null, null] }], moved: { earlyToLate: null, byChance: null } });
  expect(rest).toEqual([]);
  expect(stderr).toContain("begun is left out");
  const text = (await cli("drift run")).stdout;
  expect(text).toMatch(/"a" +75% +50% +50%/);
  expect(text).not.toContain("\x1b");
});

test.each([
  ["drift elsewhere", undefined, "elsewhere has no metrics.jsonl"],
  ["drift run", steps("warm", () => undefined), "no GRPO or ECHO stage"],
  ["drift run", steps("../up", () => ({})), "stage"],
  ["drift run", steps("grpo", () => ({ a: -1 })), "causes"],
  ["drift run", [...steps("grpo", () => ({})), ...steps("grpo", () => ({}))], "step 1 follows step 18"],
  ["drift run --embedder e", undefined, "--embedder needs --describer"],
  ["drift run --describer files:x --failures 0", undefined, "--failures"],
])("refuses bad input %#", async (command, metrics, cause) => {
  expect(await trainingRun(metrics).cli(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

test("the projection keeps every distance of points that lie in a plane", () => {
  const pair = fc.tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: -9, max: 9 }));
  const apart = (a, b) => Math.hypot(...a.map((value, at) => value - b[at]));
  const keepsDistances = (pairs) => {
    const vectors = pairs.map(([a, b]) => [a + b, 7, a - 2 * b, 3 * b]);
    const { points, explained } = project(vectors, new Rng(0));
    expect(explained).toBeCloseTo(1, 6);
    for (const [at, point] of points.entries())
      expect(apart(point, points[0])).toBeCloseTo(apart(vectors[at], vectors[0]), 5);
  };
  fc.assert(fc.property(fc.array(pair, { minLength: 1 }), keepsDistances), { seed: 1 });
  const cross = [1, 3, 2].flatMap((size, axis) => [size, -size].map((value) => [0, 0, 0].with(axis, value)));
  const { points, explained } = project(cross, new Rng(0));
  expect(explained).toBeCloseTo(13 / 14, 6);
  expect([points[2][0], points[4][1]].map(Math.abs)).toEqual([expect.closeTo(3), expect.closeTo(2)]);
});

test("descriptions through files are embedded and plotted, as text", async () => {
  const { cli, path, write } = trainingRun();
  const command = `drift run --describer files:asked --failures 5 --json --python ${await mainPython()}`;
  expect(await cli(command)).toMatchObject({ status: 1, stderr: expect.stringContaining("requests.jsonl: 15") });
  const requests = readLines(path("asked/requests.jsonl"));
  expect(JSON.stringify(requests)).not.toMatch(/SECRET|SOLVED|UNSCORED/);
  for (const { body } of requests) expect(body.messages[0].content.match(/^Score: .*/gm)).toEqual(["Score: 0.00"]);
  write(
    "asked/output.jsonl",
    jsonLines(requests.map(({ custom_id, body }) => ({ custom_id, content: describe(body) }))),
  );

  const { status, stdout, stderr } = await cli(command);
  expect(status, stderr).toBe(0);
  const { files, ...found } = JSON.parse(stdout);
  const { points, moved, typical } = found.described;
  expect(typical).toEqual([expect.stringContaining("format"), expect.any(String), "The arithmetic is wrong."]);
  expect(moved.earlyToLate).toBeGreaterThan(Math.max(1, moved.byChance));
  expect(points).toHaveLength(15);
  expect(Math.abs(points[0].x - points[14].x)).toBeCloseTo(moved.earlyToLate, 4);
  expect(JSON.parse(readFileSync(path(files[0]), "utf8"))).toEqual(found);
  const svg = readFileSync(path(files[1]), "utf8");
  expect(svg.match(/<\/title>/g)).toHaveLength(15);
  expect(svg).toContain("&#60;script&#62;alert(&#34;&#38;&#34;)");
  expect(svg).not.toMatch(/<script|(?!\n)\p{Cc}/u);
});

test("a wrong embedder costs no request, and a failed request leaves one failure out", async () => {
  const { cli, path } = trainingRun();
  const { baseUrl, requests } = await chatServer((body, index) =>
    index === 1 ? failure(500, { message: "overloaded" }) : completion(describe(body)),
  );
  const command = `drift run --describer openai:m --base-url ${baseUrl} --retries 0 --python ${await mainPython()}`;
  const refused = await cli(`${command} --embedder run/runs`);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("the embedder run/runs could not") });
  expect(requests).toEqual([]);

  const { status, stdout, stderr } = await cli(`${command} --out plots`);
  expect(stderr).toContain("1 of 18 failures are left out");
  expect(stdout).toContain("The 17 descriptions moved");
  expect(stdout).not.toContain("\x1b");
  expect(existsSync(path("plots/grpo.svg"))).toBe(true);
  expect(status).toBe(1);
});
