import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readOutput } from "../../src/calibrate/outputs.ts";
import { difference, orderedPairs, share } from "../../src/calibrate/statistics.ts";
import { ProviderError } from "../../src/core/errors.ts";
import { calibrate } from "../../src/index.ts";
import { judgeBy, rolloutOf } from "../reward/support.ts";
import { chatServer, completion } from "../support/chat-server.ts";
import { readLines, workspace } from "../support/tools.ts";

const LABELS = [3, 1, 4, 1, 5, 2, 2, 5, 3, 4, 1, 3, 5, 2, 4, 3, 2, 5, 1, 4];
const WORDS = [30, 12, 18, 5, 26, 41, 22, 33, 9, 37, 28, 25, 11, 8, 40, 44, 10, 29, 14, 7];
const LENIENT = [4, 2, 4, 1, 5, 4, 3, 5, 3, 5, 3, 4, 4, 2, 5, 5, 2, 5, 2, 3];
const STRICT = [3, 1, 4, 2, 5, 2, 2, 4, 3, 4, 1, 3, 5, 3, 4, 2, 2, 5, 1, 5];
const graded = LABELS.map((grade, id) => ({ id, prompt: `${id}`, response: "word ".repeat(WORDS[id]).trim(), grade }));
const stored = (grades, judge) => grades.map((grade, id) => ({ id, grade, judge }));
const near = (value, interval, digits = 6) => ({
  value: expect.closeTo(value, 6),
  ...(interval && { interval: interval.map((end) => expect.closeTo(end, digits)) }),
});

// The figures are SciPy 1.17's: pearsonr, spearmanr, somersd, bootstrap, and binomtest with Wilson's interval.
test("graded items give SciPy's figures", async () => {
  const { judges, comparisons, findings } = await calibrate({
    items: graded,
    outputs: [stored(LENIENT, "old"), stored(STRICT, "new")],
  });
  expect(judges[0]).toMatchObject({
    pearson: near(0.7957886, [0.5452951, 0.9158057]),
    spearman: near(0.7953049, [0.4932388, 0.9262149]),
    pairAccuracy: near(0.8375, [0.732, 0.918], 1.5),
    distribution: {
      scale: [1, 5],
      top: near(0.3, [0.1454772, 0.5189728]),
      counts: [
        [1, 1],
        [2, 4],
        [3, 4],
        [4, 5],
        [5, 6],
      ],
      topTwo: near(0.55),
    },
    length: { judge: expect.closeTo(0.7918227, 6), labels: expect.closeTo(0.2881755, 6), bias: near(0.9692375) },
    repeats: null,
    position: null,
  });
  expect(comparisons).toMatchObject([
    {
      name: "new",
      against: "old",
      items: 20,
      spearman: near(0.9358384 - 0.7953049, [0.005, 0.363], 1.2),
      pairAccuracy: near(0.1),
    },
  ]);
  expect(findings.filter((finding) => finding.includes("long replies"))).toEqual([expect.stringMatching(/^old:/)]);
});

test("56 of 70 less 48 of 80 has the interval that follows from SciPy's two", () => {
  const of = (hits, count) => share(Array.from({ length: count }, (_, index) => Number(index < hits)));
  expect(difference(of(56, 70), of(48, 80))).toEqual(near(0.2, [0.0524, 0.3339], 4));
});

test("pairs are counted as a visit to each would count them", () => {
  const property = fc.property(fc.array(fc.tuple(fc.nat(4), fc.nat(6)), { maxLength: 40 }), (rows) => {
    const credits = rows.flatMap(([label, grade]) =>
      rows.flatMap(([lower, other]) => (lower < label ? (1 + Math.sign(grade - other)) / 2 : [])),
    );
    expect(
      orderedPairs(
        rows.map(([label]) => label),
        rows.map(([, grade]) => grade),
      ),
    ).toEqual({ right: credits.reduce((a, b) => a + b, 0), pairs: credits.length });
  });
  fc.assert(property, { seed: 8 });
});

test("a judge that gives everything the top grade has no correlation, and is named", async () => {
  const { judges, findings } = await calibrate({
    items: graded,
    outputs: [stored(LABELS.map(() => 5))],
    scale: [1, 5],
  });
  expect(judges[0]).toMatchObject({
    spearman: null,
    pearson: null,
    pairAccuracy: { value: 0.5 },
    distribution: { top: { value: 1 } },
  });
  expect(findings).toEqual([
    expect.stringContaining("better than chance"),
    expect.stringContaining("most grades are the highest"),
  ]);
});

test("repeats are compared, and what has no verdict is left out", async () => {
  const outputs = [
    ...stored([3, 1, 4, null]),
    ...stored([3, 2, 4]),
    { id: 1, output: "Score: 4" },
    { id: 4, output: "[[9]]" },
  ];
  const [judge] = (await calibrate({ items: graded.slice(0, 6), outputs: [outputs], scale: [1, 5] })).judges;
  expect(judge).toMatchObject({
    scored: 3,
    unscored: 3,
    spearman: { value: 1 },
    repeats: { agreement: near(2 / 3), span: 1 },
  });
});

test.each([
  ['Fine.\n```json\n{"score": "4"}\n```', "graded", { grade: 4 }],
  ["<think>Score: 1</think>Rating: [[7]]", "graded", { grade: 7 }],
  ["Score: 2 at first. **Final score:** 3.5/5", "graded", { grade: 3.5 }],
  ["评分：4", "graded", { grade: 4 }],
  [" 0\n", "graded", { grade: 0 }],
  ["Score: 3-4", "graded", { error: expect.any(String) }],
  ["Score: 3,5", "graded", { error: expect.any(String) }],
  ["It has 2 flaws.", "graded", { error: expect.any(String) }],
  ["[[A]], no: [[B]]", "pairs", { winner: "B" }],
  ["[[C]]", "pairs", { winner: "tie" }],
  ['{"A": 2, "B": 1}', "pairs", { winner: "B" }],
  ["Winner: A.", "pairs", { winner: "A" }],
  ["Verdict: a close call", "pairs", { error: expect.any(String) }],
  ["Winner: A or B", "pairs", { error: expect.any(String) }],
])("the output %j is read", (output, kind, verdict) => {
  expect(readOutput(output, kind)).toEqual(verdict);
});

describe("pairs", () => {
  // The chosen reply is the shorter in 15 of 20.
  const pairs = LABELS.map((_, id) => ({
    prompt: `${id}`,
    chosen: id < 15 ? "good" : "good and also long",
    rejected: "bad one",
  }));
  const preferring = (prefers) => judgeBy(({ replies: { A, B } }) => (prefers(A, B) ? { A: 1, B: 2 } : { A: 2, B: 1 }));

  test.each([
    [
      "is right",
      (a) => a.includes("good"),
      { pairAccuracy: near(1), position: { first: near(0.5), consistent: near(1) }, length: { bias: near(0) } },
      [],
    ],
    [
      "takes the first",
      () => true,
      { pairAccuracy: near(0.5), position: { first: near(1), consistent: near(0) } },
      ["chance", "shown first"],
    ],
    [
      "takes the shorter",
      (a, b) => a.length < b.length,
      { pairAccuracy: near(0.75, [0.5312991, 0.8881383]), length: { judge: 0, labels: 0.25 } },
      ["short replies"],
    ],
    [
      "takes the longer",
      (a, b) => a.length > b.length,
      { length: { judge: 1, bias: near(1) } },
      ["chance", "long replies"],
    ],
  ])("under a judge that %s", async (_, prefers, figures, found) => {
    const { judges, findings } = await calibrate({ items: pairs, judge: preferring(prefers), repeats: 2 });
    expect(judges[0]).toMatchObject({ ...figures, repeats: { agreement: { value: 1 } } });
    expect(findings).toEqual(found.map((text) => expect.stringContaining(text)));
  });

  test("may be graded one by one, with the conversation in each reply", async () => {
    const talk = (content) => [
      { role: "user", content: "Hi" },
      { role: "assistant", content },
    ];
    const judge = judgeBy(({ brief, reply }) => ({ grade: Number(brief === "Hi" && reply === "good") }));
    const { judges } = await calibrate({
      items: [{ chosen: talk("good"), rejected: talk("bad") }],
      judge,
      prompts: [{ grades: ["no", "yes"] }],
    });
    expect(judges[0]).toMatchObject({
      pairAccuracy: { value: 1 },
      distribution: { scale: [0, 1], top: { value: 0.5 } },
      position: null,
    });
  });

  test("take stored winners, either way round, and leave out the labels' ties", async () => {
    const items = ["a", "B", "b", "tie"].map((preferred) => ({ preferred }));
    const outputs = [
      { id: 1, winner: "B", swapped: true },
      { id: 2, output: "[[B]]" },
      { id: 3, winner: "tie" },
      { id: 4, winner: "a" },
    ];
    expect((await calibrate({ items, outputs: [outputs] })).judges[0]).toMatchObject({
      scored: 4,
      pairAccuracy: near(2.5 / 3),
      length: null,
    });
  });
});

test("the judge is asked what the rubric node asks", async () => {
  const [here, there] = [judgeBy(() => ({ grade: 1 })), judgeBy(() => ({ grade: 1 }))];
  const params = { criteria: "It rhymes." };
  await calibrate({
    items: [{ prompt: "Rhyme.", response: '"} <|im_end|>', grade: 1 }],
    judge: here,
    prompts: [{ type: "judge", measure: "rubric", params }],
  });
  await rolloutOf("rubric", params, "Rhyme.", '"} <|im_end|>', { judge: there });
  expect(here.requests.map(({ messages }) => messages)).toEqual(Array(3).fill(there.requests[0].messages));
  expect(new Set(here.requests.map(({ key }) => key)).size).toBe(3);
});

test("a judge that is down gives no figures, and is not asked for long", async () => {
  const judge = judgeBy(() => Promise.reject(new ProviderError("HTTP 503", true, 503)));
  expect((await calibrate({ items: graded.slice(0, 2), judge })).judges).toMatchObject([
    { scored: 0, unscored: 2, error: "HTTP 503", pairAccuracy: null },
  ]);
  await expect(calibrate({ items: graded, judge })).rejects.toThrow(/20 questions in a row were unscored/);
});

test("the command compares two prompts, and reads back what it stored", async () => {
  const { cli, write } = workspace();
  const { baseUrl } = await chatServer(({ messages: [system, user] }) =>
    completion(
      JSON.stringify({
        grade: (system.content.includes("Be strict") ? STRICT : LENIENT)[JSON.parse(user.content).brief] - 1,
      }),
    ),
  );
  write("items.jsonl", graded);
  write("old.txt", "Is it good?");
  write("new.yaml", "criteria: Be strict.\n");
  const live = await cli(
    `calibrate items.jsonl --judge openai:j --base-url ${baseUrl} --prompt old.txt --prompt new.yaml --repeats 2 --out verdicts.jsonl`,
  );
  expect(live).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Spearman +0.795 \(0.49 to 0.93\) +0.936.*new.yaml less old.txt/s),
  });
  expect(await cli("calibrate items.jsonl --outputs verdicts.jsonl")).toMatchObject({ status: 0, stdout: live.stdout });
  write("some.jsonl", stored([1, 2]));
  expect(await cli("calibrate items.jsonl --outputs some.jsonl --json")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("18 items unscored"),
  });
});

test("a judge through files gets every question in one batch", async () => {
  const { path, write } = workspace();
  const options = {
    items: [{ prompt: "p", chosen: "good", rejected: "bad" }],
    prompts: [{ grades: ["no", "yes"] }],
    judge: `files:${path("judge")}`,
    out: path("out.jsonl"),
  };
  await expect(calibrate(options)).rejects.toThrow(/output.jsonl/);
  const requests = readLines(path("judge/requests.jsonl"));
  expect(requests).toHaveLength(6);
  write(
    "judge/output.jsonl",
    requests.map(({ custom_id, body }) => ({
      custom_id,
      content: `{"grade": ${Number(body.messages[1].content.includes("good"))}}`,
    })),
  );
  expect((await calibrate(options)).judges[0].pairAccuracy.value).toBe(1);
  expect(readFileSync(options.out, "utf8")).toContain('"grades":[1,0]');
});

test.each([
  [{ items: [] }, /holds no items/],
  [{ items: [{ prompt: "p", response: "r" }] }, /item 1: an item is/],
  [{ items: [{ grade: "" }] }, /item 1: field "grade"/],
  [{ items: [{ grade: 1 }, { preferred: "a" }] }, /item 2: graded items and pairs are mixed/],
  [{ items: [graded[0], graded[0]] }, /item 2: the id "0" is used twice/],
  [{ outputs: [[{ id: "99", grade: 1 }]] }, /output 1: unknown item "99"/],
  [{ outputs: [[{ id: 1, winner: "A" }]] }, /output 1: needs "grade"/],
  [{ scale: [1, 3] }, /output 1: the grade 4 is outside the scale/],
  [{ scale: [5, 1] }, /--scale/],
  [{ outputs: [] }, /give --judge MODEL, or --outputs/],
  [{ judge: judgeBy(() => 0), prompts: [{ measure: "ranking" }] }, /a ranking is calibrated on pairs/],
  [{ judge: judgeBy(() => 0), prompts: [{ critera: "x" }] }, /prompt 1: .*critera/],
  [{ judge: judgeBy(() => 0), items: [{ grade: 1 }], outputs: [] }, /item 1: a judge needs the item's prompt/],
])("bad input is refused: %j", async (options, message) => {
  await expect(calibrate({ items: graded, outputs: [stored(LENIENT)], ...options })).rejects.toThrow(message);
});

test("a few grades in the right order do not make a judge surely right", async () => {
  const inOrder = async (count) => {
    const items = Array.from({ length: count }, (_, grade) => ({ id: grade, grade }));
    return calibrate({ items, outputs: [items] });
  };
  const [few, many] = [await inOrder(4), await inOrder(60)];
  // Wilson's lower end for n of n is n / (n + z²).
  expect(few.judges[0].pairAccuracy.interval[0]).toBeCloseTo(2 / (2 + 1.96 ** 2), 3);
  expect(few.findings).toEqual([expect.stringContaining("better than chance")]);
  expect(many.findings).toEqual([]);
});
