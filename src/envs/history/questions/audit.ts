import { sum } from "../../../core/lists.ts";
import { FACE_VALUE, type Habits, SHORTCUTS } from "../readers.ts";
import type { Reading } from "../reading.ts";
import type { Operators, Question, Work } from "./operator.ts";
import { amountOf, eventsAsked, lastOf, namesWhere, noteEach, ranked, tallies, valuesAsked } from "./steps.ts";

/** For each entity, the true value minus the one that a reader with these habits gets. */
function errorsOf(habits: Habits, reading: Reading, question: Question, work: Work): number[] {
  const truth = valuesAsked(reading, question, work);
  const misread = reading.with(habits).valuesAt(question.quantity, question.when);
  noteEach(work, "In the careless reading", misread);
  return truth.map((value, entity) => value - misread[entity]);
}

const CARELESS = {
  en: "A careless reader pays no heed to any correction or retraction, and takes each late entry to have happened when it was written, but keeps all the other rules.",
  zh: "一位粗心的读者不理会任何更正和撤回，并把每条补记当作发生在写下之时，其余规则照常遵守。",
};

export const audit: Operators = {
  "refused-count": {
    en: "How many events that count were refused {span}?",
    zh: "{span}，有多少个有效事件被拒绝？",
    format: "number",
    solve: (reading, question, work) => eventsAsked(reading, question, false, work).length,
  },
  "last-refused": {
    en: "Of the events that count, which were the last three to be refused {span}? Give the earliest first.",
    zh: "{span}，最后三个被拒绝的有效事件是哪些？按时间先后写出。",
    format: "records",
    solve: (reading, question, work) =>
      lastOf(eventsAsked(reading, question, false, work), 3)?.map(({ record }) => record),
  },
  "refused-sum": {
    en: 'Take the "{event}" events {span} that count but were refused. What does their {amount} add up to?',
    zh: "{span}，有效但被拒绝的“{event}”事件，其{amount}合计是多少？",
    format: "number",
    solve: (reading, question, work) => amountOf(eventsAsked(reading, question, false, work), question, work),
  },
  "order-by-refusals": {
    en: 'Take the "{event}" events {span} that count but were refused. Rank all the {kinds} by how many of these have them as the {role}, most first.',
    zh: "{span}，把有效但被拒绝的“{event}”事件按{role}分别计数。请把所有{kinds}按次数从多到少排列。",
    format: "names",
    solve: (reading, question, work) => ranked(tallies(reading, question, false, work), work),
  },
  "careless-error": {
    en: `${CARELESS.en} What is the true {quantity} of {a} {when}, minus the figure that this reader gets?`,
    zh: `${CARELESS.zh}{when}，{a}的{quantity}的真实值减去这位读者算出的值是多少？`,
    format: "number",
    solve: (reading, question, work) => errorsOf(FACE_VALUE, reading, question, work)[question.a],
  },
  misreported: {
    en: `${CARELESS.en} For which {kinds} does this reader get the {quantity} wrong {when}?`,
    zh: `${CARELESS.zh}{when}，这位读者会算错哪些{kinds}的{quantity}？`,
    format: "nameSet",
    solve: (reading, question, work) =>
      namesWhere(errorsOf(FACE_VALUE, reading, question, work), (error) => error !== 0, work),
  },
  "effect-of-corrections": {
    en: "A reader pays no heed to any correction, and so takes each detail as it was first written, but keeps all the other rules. Add up the {quantity} of all the {kinds} {when}. What is the true total minus this reader's total?",
    zh: "一位读者不理会任何更正（各项内容都按最初所写），其余规则照常遵守。{when}，所有{kinds}的{quantity}合计的真实值减去这位读者算出的值是多少？",
    format: "number",
    adds: true,
    solve: (reading, question, work) => sum(errorsOf(SHORTCUTS["ignore-corrections"], reading, question, work)),
  },
  "effect-of-retractions": {
    en: "A reader pays no heed to any retraction, and so strikes no record out, but keeps all the other rules. What is the true {quantity} of {a} {when}, minus the figure that this reader gets?",
    zh: "一位读者不理会任何撤回（不划掉任何记录），其余规则照常遵守。{when}，{a}的{quantity}的真实值减去这位读者算出的值是多少？",
    format: "number",
    solve: (reading, question, work) => errorsOf(SHORTCUTS["ignore-retractions"], reading, question, work)[question.a],
  },
};
