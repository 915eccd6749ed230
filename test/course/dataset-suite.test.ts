import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { topicFinder } from "../../src/course/dataset/topics.ts";
import { HELD_OUT } from "../../src/envs/courseware/briefs/held-out.ts";
import { LAWS } from "../../src/envs/courseware/briefs/laws.ts";
import { GLOSSARIES, PROCESSES, TIMELINES } from "../../src/envs/courseware/briefs/topics.ts";
import { courseReport, courseSuite, generate, loadEnvironments, run, say, scoreToRun } from "../../src/index.ts";
import { countsOf } from "../../src/rollout/report/summary.ts";
import { planOf } from "../../src/train/plan.ts";
import { readRecipe } from "../../src/train/read-recipe.ts";
import { Router } from "../../src/train/routes.ts";
import { Supply } from "../../src/train/supply.ts";
import { buttons, page } from "../courseware/support.ts";
import { collect, jsonLines, workspace } from "../support/tools.ts";

const suite = await collect(courseSuite());
const findTopic = topicFinder();
const topicOf = ({ prompt }) => findTopic(prompt[1].content);

test("the suite has the paper's mix, and the same bytes everywhere", async () => {
  const { stdout } = await workspace().cli("course suite");
  expect(stdout === jsonLines(suite)).toBe(true);
  // Scores on another suite cannot be compared: change this only with the environments' versions.
  expect(createHash("sha256").update(stdout).digest("hex")).toBe(
    "8e277bdf3e237a9b775714f5fbad96b30640e9ae0fed55564ebaca21c0a4ef0b",
  );
  const mix = { slide: 120, simulation: 197, learning: 133, diagram: 72, game: 60, "3d": 20, code: 18 };
  expect(countsOf(suite.map(({ tags }) => tags.kind ?? "slide"))).toEqual(mix);
  expect(new Set(suite.map(({ prompt }) => prompt[1].content)).size).toBe(620);
});

test("every brief of the suite is on a topic that a dataset drops, and no training topic is one", async () => {
  expect(suite.filter((task) => !topicOf(task))).toEqual([]);
  const training = [LAWS, TIMELINES, PROCESSES, GLOSSARIES].flat();
  expect(training.flatMap((topic) => findTopic(JSON.stringify(topic)) ?? [])).toEqual([]);
  const tasks = await collect(generate({ env: "courseware", count: 300, level: "all", jobs: 1 }));
  expect(tasks.flatMap((task) => topicOf(task) ?? [])).toEqual([]);
  const fieldsOf = (laws) => new Set(laws.map(({ field }) => field));
  expect(fieldsOf(HELD_OUT.law)).toEqual(fieldsOf(LAWS));
});

test.each([
  ["Weber’s LAW, for nurses", true],
  ["three gear-ratios", true],
  ["做一个3D浮力实验", true],
  ["submit the form", false],
])("whether %j names a topic of the suite", (text, isNamed) => expect(findTopic(text) !== undefined).toBe(isNamed));

test("each batch of the mixed round is half slides and half pages, on no topic of the suite", async () => {
  const [{ stage, mix }] = (await planOf(await readRecipe("cogevol-mixed"), 0, new Router({}, {}))).stages;
  const supply = new Supply(mix, [0, stage.name]);
  for (let step = 0; step < 20; step++) {
    const dealt = await supply.deal(stage.groups);
    expect(countsOf(dealt.map(({ route }) => route.env.name))).toEqual({ "courseware/slide": 4, "courseware/page": 4 });
    expect(dealt.flatMap(({ task }) => topicOf(task) ?? [])).toEqual([]);
  }
});

test("the report counts dead pages by kind, apart from replies that hold no page", async () => {
  const { path, cli } = workspace();
  const [slides] = await loadEnvironments("courseware/slide");
  const ofKind = (kind) => suite.filter(({ tags }) => tags.kind === kind);
  const [games, [code]] = [ofKind("game"), ofKind("code")];
  const replies = [
    [suite[0], slides.reference(suite[0])({}).content],
    [suite[1], "{"],
    [games[0], page(buttons("go"))],
    [games[1], page("", "missing();")],
    [games[2], page(buttons("go"), '$("go").onclick = () => say("It went.");')],
    [code, "<html><body>"],
  ];
  const responses = replies.map(([{ id }, response]) => ({ task: id, response }));
  await scoreToRun({ tasks: suite, responses, out: path("some"), jobs: 1 });
  expect(await courseReport(path("some"))).toMatchObject({
    isSuite: true,
    kinds: {
      slides: { tasks: 120, scored: 2, mean: 0.5, malformed: 1 },
      pages: { tasks: 500, scored: 4, dead: 2, malformed: 1 },
      game: { scored: 3, dead: 2, malformed: 0 },
      code: { dead: 0, malformed: 1 },
      simulation: { scored: 0, mean: null },
    },
  });
  const policy = { name: "terse", complete: async () => ({ ...say("<html>"), truncated: true }) };
  await run({ tasks: [code], policy, out: path("one") });
  const { stdout } = await cli("course report some one");
  expect(stdout).toMatch(
    /on the suite[\s\S]*\n {2}game +60 +3 +0.000 +\S+ +2 +0 +0\n[\s\S]*other tasks[\s\S]*code .* 0 +1 +0\n$/,
  );
});
