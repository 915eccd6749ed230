import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findAnswer, findJson, isSameAnswer, parseNumber } from "../../src/core/answer.ts";
import { measureAnswer } from "../../src/envs/define.ts";

describe("findAnswer", () => {
  test.each([
    ["<think><answer>3</answer></think><answer>8</answer>", "8"],
    ["try 3</think><answer>8</answer>", "8"],
    ["Answer: 3</think>I give up", undefined],
    ["<think><answer>8</answer>", undefined],
    ["Answer: 8\n<think>or is it\nAnswer: 3", "8"],
    ["\\boxed{\\text{B}}", "B"],
    ["\\boxed{8", undefined],
    ["\\boxed{8} no, \\boxed{3}", "3"],
    ["Answer: 8\nNo, wait.\nAnswer: 3", "3"],
    ["Answer: 8\nAnswer:", undefined],
    ["**Answer:** 12", "12"],
    ["**Answer**: `12`.", "12"],
    ["### Final answer:\n\n12\n\nHope that helps.", "12"],
    ["Answer: $\\boxed{12}$", "12"],
    ["Answer: 12\r\nA note on my answer: none", "12"],
    ["So the answer: 12", "12"],
    ["Answer: 8\n\nRevised Answer: 3", "3"],
    ["\\boxed{8} hmm no.\nSo the final answer: 3", "3"],
    ['Answer: 12\nI ended with "Answer: ..." as asked.', "12"],
    ["Answer: $\\boxed{3}$ or $\\boxed{8}$", "8 or another"],
    ["<answer>8</answer> or 3", "8 or another"],
    ["答案是：17", "17"],
    ["答案：１２。", "12"],
    ["It is 12.", undefined],
    ["", undefined],
  ])("%j is %j", (reply, answer) => expect(findAnswer(reply)).toBe(answer));

  test.each([
    "<think>",
    "</think>",
    "Answer:",
    "\\boxed{",
    "<answer>",
    " ",
    "\n",
    "*",
    "1,",
    "{",
    "```\n",
    "answer ",
    '{"',
    '{"a":1} ',
    '{"a":[\n\n',
    '{"a"\n\n',
    "[",
  ])("gets through megabytes of %j", (piece) => {
    const flood = piece.repeat(4e6 / piece.length);
    expect(measureAnswer(`Answer: 7${flood}x`, "8", "number").value).toBe(0);
    expect(measureAnswer(`${flood}</think>\nAnswer: 8`, "8", "set").value).toBe(1);
    expect(findJson(flood, () => false)).toBeUndefined();
  });

  test("takes the last answer, whatever comes before it", () => {
    const noise = fc.array(
      fc.constantFrom("Answer: 1", "\\boxed{2}", "<answer>3</answer>", "<think>4</think>", "\n", "{", "*"),
    );
    fc.assert(
      fc.property(noise, fc.integer(), (before, n) => findAnswer(`${before.join("")}\nAnswer: ${n}`) === `${n}`),
      { seed: 1 },
    );
  });
});

describe("answers are compared by value", () => {
  test.each([
    ["(7).", "7", "number", true],
    ["7.0", "7", "number", true],
    ["+7", "7", "number", true],
    ["17", "7", "number", false],
    ["-7", "7", "number", false],
    ["3 or 8", "8", "number", false],
    ["12,500", "12500", "number", true],
    ["1,2", "12", "number", false],
    ["－１８", "-18", "number", true],
    ["−18", "-18", "number", true],
    ["3²", "32", "number", false],
    ["", "0", "number", false],
    ["-0", "0", "number", true],
    ["1,234", "1", "number", false],
    ["0x10", "16", "number", false],
    ["9007199254740993", "9007199254740992", "number", false],
    ["record #17", "17", "number", true],
    ["第17条", "17", "number", true],
    ["甲和乙", "乙, 甲", "set", true],
    ["BOLTS", "bolts", "name", true],
    ["bolts or hinges", "bolts", "name", false],
    ["not bolts", "bolts", "name", false],
    ["b, a", "a, b", "set", true],
    ["b, a", "a, b", "list", false],
    ["a, b, c", "a, b", "set", false],
    ['["a", "b"]', "a, b", "list", true],
    ["a, b, and c", "a, b, c", "list", true],
    ["螺栓、铰链", "螺栓, 铰链", "list", true],
    ["#3, #16", "3, 16", "list", true],
    ["1. a\n2. b", "a, b", "list", true],
    ["-3, 4", "3, 4", "list", false],
    ["- 3, 4", "3, 4", "list", false],
    ["a, a", "a", "list", false],
  ])("%j against %j as a %s: %s", (given, expected, type, isSame) =>
    expect(isSameAnswer(given, expected, type)).toBe(isSame),
  );

  test("every way to write a whole number reads back, and no other number passes", () => {
    fc.assert(
      fc.property(fc.integer(), fc.integer(), (a, b) => {
        expect(parseNumber(a.toLocaleString("en-US"))).toBe(a);
        expect(isSameAnswer(a.toLocaleString("en-US"), `${b}`, "number")).toBe(a === b);
      }),
      { seed: 2 },
    );
  });

  test("a hedge scores 0, and the note says what was read", () => {
    expect(measureAnswer("\\boxed{3 or 8}", "8", "number")).toMatchObject({
      value: 0,
      answer: "3 or 8",
      cause: "malformed-answer",
    });
    expect(measureAnswer("eight", "8", "number")).toMatchObject({ value: 0, cause: "no-answer" });
  });
});

describe("findJson", () => {
  test.each([
    ['{"a": "```json\\n{}\\n```"}', { a: "```json\n{}\n```" }],
    ['Here:\n```json\n{"a": "x ``` y"}\n```\nDone.', { a: "x ``` y" }],
    ['```\n{"a": 1}\n```\nNo:\n```json\n{"a": 2}\n```', { a: 2 }],
    ['<think>{"a": 1}</think>My verdict: {"a": 2}', { a: 2 }],
    ['{"a": "<think>"}', { a: "<think>" }],
    ['{"a": [1, 2', undefined],
    ['I pick {a,b}, so $\\frac{1}{2}$: ```json\n{"a": "}"}```', { a: "}" }],
    ['```js\nf({"x": y})\n```\nFinal: {"a": [{"b": 1}]}', { a: [{ b: 1 }] }],
    ["```json\n[null, 1]\n```", [null, 1]],
    ['So: {"a": [{"b": 1}, {"b": 2}, {"b', undefined],
    ["all good", undefined],
  ])("%j", (reply, json) => expect(findJson(reply)).toEqual(json));
});
