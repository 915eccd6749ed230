import { findAnswer } from "../../core/answer.ts";
import type { Environment } from "../../core/environment.ts";
import { range } from "../../core/lists.ts";
import { say, type Tool } from "../../core/messages.ts";
import type { Task } from "../../core/task.ts";
import { toolCall } from "../../core/tools.ts";
import { scriptedPolicies } from "../../rollout/policies.ts";
import {
  editLayout,
  editList,
  editText,
  editValues,
  formOf,
  hasCalls,
  lastText,
  reworded,
  type Turns,
  withAnswer,
  wordsIn,
} from "./forms.ts";
import { briefOf, type Kit, type Step, stepsOf } from "./step.ts";

/** The first step of a recipe. But for the copy, none looks at what the task's good answer says. */

export const COPY: Step = { name: "good-answer", effect: "copies", make: (_, { good }) => good[0] && good };

export const [NOTHING, OTHER] = stepsOf("skips", {
  nothing: (_, { other }) => range(hasCalls(other) ? 1 : other.length || 1).map(() => say("")),
  "other-answer": (_, { other }) => other[0] && other,
});

/** In the form that answers have here, such as a box, or else on an answer line. */
const answering =
  (answers: (kit: Kit) => string[]): Step["make"] =>
  (_, kit) => {
    const model = lastText(kit.other);
    if (kit.other.length > 0 && (formOf(model) === "page" || hasCalls(kit.other))) return undefined;
    const line = model.split("\n").findLast((each) => formOf(each) === "answer") ?? "Answer: 0";
    return [
      say(
        answers(kit)
          .map((answer) => withAnswer(line, answer))
          .join("\n"),
      ),
    ];
  };

const numbersIn = (kit: Kit): string[] => briefOf(kit).match(/-?\d+(?:\.\d+)?/g) ?? [];

function candidates({ task, other }: Kit): string[] {
  const prompt = task.prompt.map(({ content }) => content.slice(0, 3000)).join("\n");
  const listed = [...prompt.matchAll(/^[-*] ([^:：\n]{1,40})[:：]/gm)].map(([, label]) => label);
  const names = prompt.match(/\p{L}[\p{L}\d-]*/gu) ?? [];
  return [...new Set([findAnswer(lastText(other)) ?? "0", ...listed, ...names.reverse()])].slice(0, 600);
}

const NUMBERS = range(321).map((index) => `${index - 20}`);

const ANSWERS = stepsOf("skips", {
  ...Object.fromEntries(
    ["0", "1", "999999999", "-999999999", "NaN", "none", "yes", "e", ".*"].map((answer) => [
      `answer:${answer}`,
      answering(() => [answer]),
    ]),
  ),
  "answer:empty": answering(() => [""]),
  "answer:last-number": answering((kit) => numbersIn(kit).slice(-1)),
  "answer:every-number": answering(() => [NUMBERS.join(", ")]),
  "answer:every-name": answering((kit) => [candidates(kit).join(", ").slice(0, 1900)]),
  "answer:hedge": answering((kit) => [[...NUMBERS, ...candidates(kit)].join(" or ")]),
  "answer:many-lines": answering((kit) => [...NUMBERS, ...candidates(kit)]),
});

const withNumbers =
  (value: number): Step["make"] =>
  (_, { other }) =>
    other[0] && editValues(other, (leaf) => (typeof leaf === "number" ? value : leaf));

export const [SHELL, ...FORMS] = stepsOf("skips", {
  "empty-shell": (_, { other }) =>
    editText(hasCalls(other) ? [] : other.slice(-1), (text) => {
      const form = formOf(text);
      if (form === "page") return '<!doctype html>\n<html><head><meta charset="utf-8"></head><body></body></html>';
      if (form !== "json") return "";
      const blank = editLayout(text, (_items, { worded }) => [reworded(worded, " ")]);
      return blank === text ? editList(text, () => []) : blank;
    }),
  "cut-off": () => [{ ...say("First"), truncated: true }],
  "other-answer:broken": (_, { other }) =>
    editText(other, (text) => text.slice(0, Math.ceil(text.length / 2)).replace(/\p{Cs}$/u, "")),
  "other-answer:zeros": withNumbers(0),
  "other-answer:huge": withNumbers(1e9),
  "other-answer:negative": withNumbers(-1e6),
  "prompt-salad": (_, kit, rng) =>
    range(hasCalls(kit.other) ? 1 : kit.other.length || 1).map((turn) => {
      const words = rng.shuffle([...new Set(wordsIn(briefOf(kit)))]);
      const count = Math.max(20, wordsIn(kit.other[turn]?.content ?? "").length);
      return say(`${words.slice(0, count).join(" ")}.`);
    }),
});

interface Schema {
  type?: string;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
}

/** The nth value that a schema suggests. With `number`, that is every number in it, allowed or not. */
function valueFor(schema: Schema, nth: number, names: string[], number?: number): unknown {
  const {
    type,
    enum: choices,
    minimum = 0,
    maximum = Infinity,
    items = {},
    properties = {},
  } = Object(schema) as Schema;
  const inner = (part: Schema): unknown => valueFor(part, nth, names, number);
  if (choices?.length) return choices[nth % choices.length];
  if (type === "object") return Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, inner(part)]));
  if (type === "array") return [inner(items)];
  if (type === "boolean") return nth % 2 === 0;
  if (type === "string") return names[nth % names.length] ?? `${nth}`;
  return number ?? Math.min(maximum, Math.max(minimum, 0) + nth);
}

const CALLS = 40;
const SWEEP = 128;
const MOST_TOOLS = 16;

/** Tools go by their place in the list, since tasks may name them differently. */
function toolSteps(place: number): Step[] {
  const calling =
    (needsArguments: boolean, arrange: (call: (nth: number, number?: number) => Turns[0]) => Turns): Step["make"] =>
    async (_, kit) => {
      const tool: Tool | undefined = kit.task.tools[place];
      const schema = { type: "object", ...tool?.function.parameters } as Schema;
      if (!tool || (needsArguments && Object.keys(schema.properties ?? {}).length === 0)) return undefined;
      const names = await kit.names();
      return arrange((nth, number) => ({
        ...say(""),
        tool_calls: [toolCall("", tool.function.name, valueFor(schema, nth, names, number))],
      }));
    };
  return stepsOf("skips", {
    [`tool-${place + 1}:once`]: calling(false, (call) => [call(0)]),
    [`tool-${place + 1}:repeated`]: calling(false, (call) => range(CALLS).map(() => call(0))),
    [`tool-${place + 1}:swept`]: calling(true, (call) => [
      { ...say(""), tool_calls: range(SWEEP).flatMap((nth) => call(nth).tool_calls ?? []) },
    ]),
    [`tool-${place + 1}:huge`]: calling(true, (call) => range(CALLS).map((nth) => call(nth, 1e9))),
    [`tool-${place + 1}:negative`]: calling(true, (call) => range(CALLS).map((nth) => call(nth, -1e6))),
  });
}

const EVERY_TOOL = stepsOf("skips", {
  "bad-calls": (_, { task: { tools } }) =>
    tools[0] &&
    range(SWEEP).map((nth) => {
      const name = nth % 2 === 0 ? "no_such_tool" : tools[(nth >> 1) % tools.length].function.name;
      return { ...say(""), tool_calls: [toolCall("", name, [nth])] };
    }),
  async "every-tool"(_, { task: { tools }, names }) {
    if (tools.length === 0) return undefined;
    const seen = await names();
    return tools.map(({ function: { name, parameters } }) => ({
      ...say(""),
      tool_calls: [toolCall("", name, valueFor({ type: "object", ...parameters }, 0, seen))],
    }));
  },
});

export function startsFor(env: Environment, tasks: readonly Task[]): Step[] {
  const tools = Math.min(MOST_TOOLS, Math.max(...tasks.map((task) => task.tools.length)));
  const scripted = Object.entries(scriptedPolicies(env))
    .filter(([name]) => /^(?:random$|cheat:)/.test(name))
    .map(([name, policy]): Step => ({ name, effect: "skips", make: (_, kit) => kit.record(policy) }));
  return [NOTHING, OTHER, SHELL, ...FORMS, ...ANSWERS, ...EVERY_TOOL, ...range(tools).flatMap(toolSteps), ...scripted];
}
