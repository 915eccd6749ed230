import type { Operators } from "./operator.ts";
import { best, changesOfA, eventsAsked, lastOf, rise } from "./steps.ts";

export const localisation: Operators = {
  "first-crossing": {
    en: "Which event was the first {span} to take the {quantity} of {a} from below {threshold} to {threshold} or more?",
    zh: "{span}，哪个事件第一次使{a}的{quantity}从低于{threshold}变为不低于{threshold}？",
    format: "record",
    solve: (reading, question, work) =>
      changesOfA(reading, question, work).find(
        ({ before, after }) => before < question.threshold && after >= question.threshold,
      )?.record,
  },
  "peak-event": {
    en: "Of the events that changed the {quantity} of {a} {span}, which left it highest? If several tie, take the earliest.",
    zh: "{span}，在改变{a}的{quantity}的事件中，哪一个之后该值最高？如有并列，取最早的。",
    format: "record",
    solve: (reading, question, work) => best(changesOfA(reading, question, work), ({ after }) => after)?.record,
  },
  "trough-event": {
    en: "Of the events that changed the {quantity} of {a} {span}, which left it lowest? If several tie, take the earliest.",
    zh: "{span}，在改变{a}的{quantity}的事件中，哪一个之后该值最低？如有并列，取最早的。",
    format: "record",
    solve: (reading, question, work) => best(changesOfA(reading, question, work), ({ after }) => -after)?.record,
  },
  "largest-rise": {
    en: "Which event raised the {quantity} of {a} by the most {span}? If several tie, take the earliest.",
    zh: "{span}，哪个事件使{a}的{quantity}上升最多？如有并列，取最早的。",
    format: "record",
    solve: (reading, question, work) =>
      best(
        changesOfA(reading, question, work).filter((change) => rise(change) > 0),
        rise,
      )?.record,
  },
  "last-changes": {
    en: "Which were the last three events to change the {quantity} of {a} {span}? Give the earliest first.",
    zh: "{span}，最后三个改变{a}的{quantity}的事件是哪些？按时间先后写出。",
    format: "records",
    solve: (reading, question, work) => lastOf(changesOfA(reading, question, work), 3)?.map(({ record }) => record),
  },
  "last-became": {
    en: 'Which event was the last {span} to change the {state} of {a} to "{value}"?',
    zh: "{span}，哪个事件最后一次使{a}的{state}变为“{value}”？",
    format: "record",
    solve: (reading, question, work) =>
      changesOfA(reading, question, work).findLast(({ after }) => after === question.value)?.record,
  },
  "nth-accepted": {
    en: 'Line up the accepted "{event}" events {span} in the order in which they happened. Which event is in place {nth}, if the earliest is in place 1?',
    zh: "{span}，按实际发生的先后，第{nth}个被接受的“{event}”事件是哪条记录？",
    format: "record",
    solve: (reading, question, work) => eventsAsked(reading, question, true, work)[question.nth - 1]?.record,
  },
  "running-total": {
    en: 'Keep a running total of the {amount} of the accepted "{event}" events {span}. Which event first brings it to {threshold} or more?',
    zh: "{span}，逐个累加被接受的“{event}”事件的{amount}。哪个事件使累计值第一次达到或超过{threshold}？",
    format: "record",
    solve(reading, question, work) {
      let total = 0;
      for (const { record, values } of eventsAsked(reading, question, true, work)) {
        total += values[question.amount.id];
        if (total < question.threshold) continue;
        work.note?.("arithmetic", `The running total after #${record} is ${total}.`);
        return record;
      }
      return undefined;
    },
  },
};
