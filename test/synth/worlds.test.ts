import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ProviderError } from "../../src/core/errors.ts";
import { StopError, say, synthWorlds } from "../../src/index.ts";
import { fromRoot, parseLines, readLines, workspace } from "../support/tools.ts";
import { changed, draftOf, replaying } from "./support.ts";

const SPEC = fromRoot("examples/specs/telescope-time.yaml");
const WORLD = draftOf("src/envs/history/worlds/written/telescope-time.yaml");
/** A model's recorded answers to the quiz on that world. */
const QUIZ = readFileSync(fromRoot("test/synth/telescope-time.quiz.json"), "utf8");
const withEvent = (change) => changed(WORLD, ({ events: [first] }) => Object.assign(first, change));
const applying = (code) => withEvent({ apply: `${WORLD.events[0].apply} ${code}` });

test("broken drafts are rejected with the reason, which goes back to the model, and the next is admitted", async () => {
  const [variable] = Object.keys(WORLD.variables);
  const broken = [
    [JSON.stringify(WORLD).slice(0, 40), /no whole JSON/],
    [
      () => ({ ...say('{"theme": "sci'), truncated: true, usage: { inputTokens: 100, outputTokens: 10 } }),
      /--max-tokens/,
    ],
    [changed(WORLD, (world) => void delete world.invariant), /invariant/],
    [applying("for (;;);"), /work limit/],
    [applying("for (const heap = []; ; ) heap.push(new Uint8Array(2 ** 20))"), /memory limit/],
    [applying("(function dive() { dive(); })()"), /stack/],
    [applying("throw Error('no such lot')"), /apply of .* in the state .*no such lot/],
    [applying("require('node:fs')"), /require.* not defined/],
    [applying("(() => 0).constructor('return process')().exit(1)"), /process.* not defined/],
    [applying("Date.now()"), /Date.* not defined/],
    [applying("Math.random()"), /no unseeded randomness/],
    [applying("Math.calls = 1"), /not extensible/],
    [applying("}"), /apply of .*SyntaxError/],
    [applying(`${variable}[0] = -5`), /invariant is broken/],
    [withEvent({ allowed: "false" }), /long-life/],
    [
      changed(WORLD, ({ noise }) => noise.en.push("{programme} was granted {n|hour|hours}")),
      /read-back: .*another record/,
    ],
  ];
  const model = replaying(...broken.map(([reply]) => reply), WORLD, QUIZ);
  const { items, rate, cost } = await synthWorlds({
    specs: [SPEC],
    model,
    out: workspace().path("out"),
    tries: 20,
    price: { input: 1e4, output: 0 },
  });
  expect(items).toMatchObject([
    {
      outcome: "admitted",
      tries: broken.length + 1,
      reasons: broken.map(([, reason]) => expect.stringMatching(reason)),
    },
  ]);
  expect([rate, cost]).toEqual([1, broken.length + 2]);
  expect(model.requests[4].at(-1).content).toContain("work limit");
  expect(JSON.stringify(model.requests.at(-1))).not.toContain(WORLD.events[0].apply);
});

test("code that says one thing and does another is caught by the quiz", async () => {
  const quiz = JSON.parse(QUIZ);
  quiz.answers.find(({ accepted }) => accepted).changes = {};
  const { items } = await synthWorlds({
    specs: [SPEC],
    model: replaying(WORLD, quiz),
    out: workspace().path("out"),
    tries: 1,
  });
  expect(items).toMatchObject([
    { outcome: "rejected", reasons: [expect.stringMatching(/words and the code disagree.*the code gives/s)] },
  ]);
});

test("a batch goes on after a failure, resumes without asking again, and leaves an edited file alone", async () => {
  const { path, write, cli } = workspace();
  const parts = parse(readFileSync(SPEC, "utf8"));
  const specs = [
    write("odd.yaml", JSON.stringify(parts)),
    write("telescope-time.txt", "An observatory shares out its hours."),
  ];
  const options = { specs, out: path("out"), jobs: 1 };
  const contradiction = { contradiction: { part: "constraints", reason: "Both 40 and 50." } };
  await expect(
    synthWorlds({ ...options, model: replaying(contradiction, parts, new StopError("a cap")) }),
  ).rejects.toThrow("a cap");
  expect(parse(readFileSync(path("out/telescope-time.parts.yaml"), "utf8")).noise).toBe(parts.noise);
  expect((await synthWorlds({ ...options, model: replaying(new ProviderError("down")) })).items).toMatchObject([
    { outcome: "failed", reasons: [expect.stringContaining('the part "constraints" is contradictory')] },
    { outcome: "failed", reasons: ["down"] },
  ]);

  const again = { specs: [SPEC], out: path("again") };
  const { items } = await synthWorlds({ ...again, model: replaying(WORLD, QUIZ) });
  write("again/telescope-time.yaml", `# Reviewed.\n${readFileSync(items[0].file, "utf8")}`);
  expect((await synthWorlds({ ...again, model: replaying() })).items).toEqual(items);
  expect(readFileSync(items[0].file, "utf8")).toMatch(/^# Reviewed/);

  await cli("generate again/telescope-time.yaml --count 6 --level 1-3 --set lang=zh --out tasks.jsonl");
  rmSync(path("again"), { recursive: true });
  expect(await cli("audit tasks.jsonl")).toMatchObject({ status: 0, stdout: expect.stringContaining("long-life") });
  const [task] = readLines(path("tasks.jsonl"));
  write(
    "replies.jsonl",
    [task.secret.answer, "nothing"].map((answer) => ({ task: task.id, response: `Answer: ${answer}` })),
  );
  expect(parseLines((await cli("score tasks.jsonl replies.jsonl --json")).stdout).map(({ reward }) => reward)).toEqual([
    1, 0,
  ]);

  task.source.events[0].apply = "process.mainModule.require('node:fs').writeFileSync('escaped', '')";
  task.source.invariant = task.source.events[0].apply;
  task.source.events = task.source.events.map((event) => ({ ...event, allowed: task.source.invariant }));
  write("hostile.jsonl", [task]);
  await cli("run hostile.jsonl --policy reference --out hostile");
  expect(readLines(path("hostile/rollouts.jsonl"))).toMatchObject([
    { status: "unscored", error: expect.stringContaining("not defined") },
  ]);
});

test.each(["spec.yaml", "SPEC.YAML", "SPEC.JSON"])("a missing part of %s is named before any request", async (name) => {
  const { write, cli } = workspace();
  write(name, JSON.stringify({ ...parse(readFileSync(SPEC, "utf8")), noise: " ", events: undefined }));
  expect(await cli(`synth history ${name} --model files:ask`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/lacks "events" .*"noise"/),
  });
});
