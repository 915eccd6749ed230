import type { Operators } from "./operator.ts";
import { best, changesOfA, lastOf, namesWhere, pathOfA, rise, statesAsked, valueAsked, valuesAsked } from "./steps.ts";

export const profile: Operators = {
  value: {
    en: "What is the {quantity} of {a} {when}?",
    zh: "{when}，{a}的{quantity}是多少？",
    format: "number",
    solve: (reading, question, work) => valueAsked(reading, question, question.a, work),
  },
  peak: {
    en: "What was the highest {quantity} that {a} had {span}, the starting value included?",
    zh: "{span}，{a}的{quantity}最高是多少（含起始值）？",
    format: "number",
    solve: (reading, question, work) => best(pathOfA(reading, question, work), (value) => value),
  },
  trough: {
    en: "What was the lowest {quantity} that {a} had {span}, the starting value included?",
    zh: "{span}，{a}的{quantity}最低是多少（含起始值）？",
    format: "number",
    solve: (reading, question, work) => best(pathOfA(reading, question, work), (value) => -value),
  },
  "last-values": {
    en: "Take the last three changes in the {quantity} of {a} {span}. What was the value after each, earliest first?",
    zh: "{span}，{a}的{quantity}最后三次变化之后的值各是多少？按时间先后写出。",
    format: "numbers",
    solve: (reading, question, work) => lastOf(changesOfA(reading, question, work), 3)?.map((change) => change.after),
  },
  "largest-move": {
    en: "What is the size of the largest single change, up or down, in the {quantity} of {a} {span}? Give a positive number.",
    zh: "{span}，{a}的{quantity}单次变化（不论升降）的最大幅度是多少？用正数作答。",
    format: "number",
    solve: (reading, question, work) =>
      best(
        changesOfA(reading, question, work).map((change) => Math.abs(rise(change))),
        (size) => size,
      ),
  },
  snapshot: {
    en: "Give the {quantity} of each of the {kinds} {when}, in the order of the opening position.",
    zh: "{when}，各{kinds}的{quantity}分别是多少？按初始状态中的顺序写出。",
    format: "numbers",
    solve: valuesAsked,
  },
  states: {
    en: 'Give the {state} of each of the {kinds} {when}, in the order of the opening position. If one has no {state}, write "none" in its place.',
    zh: "{when}，各{kinds}的{state}分别是什么？按初始状态中的顺序写出，没有的写“无”。",
    format: "names",
    solve: statesAsked,
  },
  "in-state": {
    en: 'For which {kinds} is the {state} "{value}" {when}?',
    zh: "{when}，哪些{kinds}的{state}是“{value}”？",
    format: "nameSet",
    solve(reading, question, work) {
      const wanted = work.name(question.value, question.state.holds);
      return namesWhere(statesAsked(reading, question, work), (held) => held === wanted, work);
    },
  },
  "last-states": {
    en: 'Take the last three changes in the {state} of {a} {span}. What was it after each, earliest first? If a change left it with no {state}, write "none" in that place.',
    zh: "{span}，{a}的{state}最后三次变化之后各是什么？按时间先后写出，没有的写“无”。",
    format: "names",
    solve: (reading, question, work) =>
      lastOf(changesOfA(reading, question, work), 3)?.map((change) => work.name(change.after, question.state.holds)),
  },
};
