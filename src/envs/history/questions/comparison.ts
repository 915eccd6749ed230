import type { Operators } from "./operator.ts";
import { namesWhere, netChanges, peaks, tallies, valueAsked, valuesAsked } from "./steps.ts";

export const comparison: Operators = {
  gap: {
    en: "What is the {quantity} of {a} minus that of {b} {when}?",
    zh: "{when}，{a}的{quantity}减去{b}的{quantity}是多少？",
    format: "number",
    solve: (reading, question, work) =>
      valueAsked(reading, question, question.a, work) - valueAsked(reading, question, question.b, work),
  },
  "change-gap": {
    en: "Consider the {quantity} {span}. What is the net change for {a} minus the net change for {b}?",
    zh: "{span}，{a}的{quantity}净变化减去{b}的{quantity}净变化是多少？",
    format: "number",
    solve(reading, question, work) {
      const changes = netChanges(reading, question, work);
      return changes[question.a] - changes[question.b];
    },
  },
  "peak-gap": {
    en: "A peak is the highest {quantity} reached {span}, the period's starting value included. What is the peak of {a} minus the peak of {b}?",
    zh: "{span}，{a}的{quantity}最高值减去{b}的{quantity}最高值是多少？最高值含起始值。",
    format: "number",
    solve(reading, question, work) {
      const highest = peaks(reading, question, work);
      return highest[question.a] - highest[question.b];
    },
  },
  "total-gap": {
    en: 'Add up the {amount} of the accepted "{event}" events {span} by their {role}. What is the total of {a} minus that of {b}?',
    zh: "{span}，把被接受的“{event}”事件的{amount}按{role}分别求和。{a}的总和减去{b}的总和是多少？",
    format: "number",
    solve(reading, question, work) {
      const totals = tallies(reading, question, true, work);
      return totals[question.a] - totals[question.b];
    },
  },
  spread: {
    en: "Among all the {kinds}, what is the highest {quantity} minus the lowest {when}?",
    zh: "{when}，所有{kinds}中{quantity}的最高值减去最低值是多少？",
    format: "number",
    solve(reading, question, work) {
      const values = valuesAsked(reading, question, work);
      return Math.max(...values) - Math.min(...values);
    },
  },
  "ahead-of": {
    en: "Which {kinds} have a strictly higher {quantity} than {a} {when}?",
    zh: "{when}，哪些{kinds}的{quantity}严格高于{a}？",
    format: "nameSet",
    solve(reading, question, work) {
      const values = valuesAsked(reading, question, work);
      return namesWhere(values, (value) => value > values[question.a], work);
    },
  },
  "at-least": {
    en: "For which {kinds} is the {quantity} at least {threshold} {when}?",
    zh: "{when}，哪些{kinds}的{quantity}不低于{threshold}？",
    format: "nameSet",
    solve: (reading, question, work) =>
      namesWhere(valuesAsked(reading, question, work), (value) => value >= question.threshold, work),
  },
  risen: {
    en: "For which {kinds} is the net change in {quantity} above zero {span}?",
    zh: "{span}，哪些{kinds}的{quantity}净变化大于零？",
    format: "nameSet",
    solve: (reading, question, work) => namesWhere(netChanges(reading, question, work), (change) => change > 0, work),
  },
};
