import { sum } from "../../../core/lists.ts";
import type { Operators } from "./operator.ts";
import { amountOf, changesOfA, eventsAsked, netChanges, rise, valuesAsked } from "./steps.ts";

export const aggregation: Operators = {
  total: {
    en: "What is the {quantity} of all the {kinds} added together {when}?",
    zh: "{when}，所有{kinds}的{quantity}合计是多少？",
    format: "number",
    adds: true,
    solve: (reading, question, work) => sum(valuesAsked(reading, question, work)),
  },
  "total-change": {
    en: "What is the net change in {quantity} {span}, added up over all the {kinds}?",
    zh: "{span}，所有{kinds}的{quantity}净变化合计是多少？",
    format: "number",
    adds: true,
    solve: (reading, question, work) => sum(netChanges(reading, question, work)),
  },
  count: {
    en: 'How many "{event}" events were accepted {span}?',
    zh: "{span}，有多少个“{event}”事件被接受？",
    format: "number",
    solve: (reading, question, work) => eventsAsked(reading, question, true, work).length,
  },
  sum: {
    en: 'What does the {amount} of the accepted "{event}" events add up to {span}?',
    zh: "{span}，被接受的“{event}”事件的{amount}合计是多少？",
    format: "number",
    solve: (reading, question, work) => amountOf(eventsAsked(reading, question, true, work), question, work),
  },
  "sum-for-one": {
    en: 'Take the accepted "{event}" events {span} whose {role} is {a}. What does their {amount} add up to?',
    zh: "{span}，{role}为{a}且被接受的“{event}”事件，其{amount}合计是多少？",
    format: "number",
    solve: (reading, question, work) => amountOf(eventsAsked(reading, question, true, work), question, work),
  },
  rises: {
    en: "Add up every rise in the {quantity} of {a} {span}, and leave out the falls. What is the total?",
    zh: "{span}，把{a}的{quantity}每一次上升的幅度相加（不计下降），合计是多少？",
    format: "number",
    adds: true,
    solve: (reading, question, work) =>
      sum(changesOfA(reading, question, work).map((change) => Math.max(0, rise(change)))),
  },
  falls: {
    en: "Add up the size of every fall in the {quantity} of {a} {span}, and leave out the rises. What is the total, as a positive number?",
    zh: "{span}，把{a}的{quantity}每一次下降的幅度相加（不计上升），合计是多少？用正数作答。",
    format: "number",
    adds: true,
    solve: (reading, question, work) =>
      sum(changesOfA(reading, question, work).map((change) => Math.max(0, -rise(change)))),
  },
  changes: {
    en: "How many times did the {quantity} of {a} change {span}?",
    zh: "{span}，{a}的{quantity}变化了多少次？",
    format: "number",
    solve: (reading, question, work) => changesOfA(reading, question, work).length,
  },
};
