import type { AnswerType } from "../../../core/answer.ts";
import type { Words } from "../declaration.ts";
import type { Reading, Span } from "../reading.ts";
import type { Supposition } from "../replay.ts";
import type { EventType, Field, Kind, Variable } from "../world.ts";

/** The slots of a question. Only those that its operator's text names are filled. */
export interface Question {
  /** A variable that is a number. */
  quantity: Variable;
  /** A variable that holds an entity. */
  state: Variable;
  /** The index of an event's record. */
  record: number;
  /** The index of a correction or a retraction. */
  amendment: number;
  event: EventType;
  /** A field of `event` or `record` that is a number. */
  amount: Field;
  /** A field of `event` that is an entity. */
  role: Field;
  /** What `a` and `b` are, and what is ranked. */
  kind: Kind;
  a: number;
  b: number;
  /** Something that `state` can hold. */
  value: number;
  when: number;
  span: Span;
  threshold: number;
  nth: number;
  /** Another value for `amount`. */
  instead: number;
}

export const STEPS = ["validity", "retrieval", "arithmetic", "ranking", "verdict"] as const;
export type Step = (typeof STEPS)[number];

export interface Work {
  /** The name of an entity, by default of the question's kind. */
  name(entity: number, kind?: Kind): string;
  /** Adds a fact to the checklist. Absent where only the answer is wanted. */
  note?(step: Step, fact: string): void;
}

export const FORMATS = {
  number: {
    type: "number",
    en: "a whole number in digits, with a minus sign if it is negative,",
    zh: "一个整数（用阿拉伯数字，负数带负号）",
  },
  record: { type: "number", en: "the record's number", zh: "记录的编号" },
  name: { type: "name", en: "one name", zh: "一个名称" },
  names: { type: "list", en: "the names in order, divided by commas,", zh: "按顺序排列的名称，用逗号分隔" },
  nameSet: { type: "set", en: "the names in any order, divided by commas,", zh: "这些名称，顺序不限，用逗号分隔" },
  numbers: {
    type: "list",
    en: "the numbers in order, divided by commas and without thousands separators,",
    zh: "按顺序排列的数字，用逗号分隔，不加千位分隔符",
  },
  records: {
    type: "list",
    en: "the records' numbers in order, divided by commas and without thousands separators,",
    zh: "按顺序排列的记录编号，用逗号分隔，不加千位分隔符",
  },
} satisfies Record<string, Words & { type: AnswerType }>;

/** Undefined or empty where the question has no answer. */
export type Solution = number | string | (number | string)[] | undefined;

export interface Operator extends Words {
  format: keyof typeof FORMATS;
  /** It adds values of its quantity together. */
  adds?: boolean;
  /** For a what-if: `solve` is then given the log as it would have been. */
  suppose?(question: Question): Supposition;
  solve(reading: Reading, question: Question, work: Work): Solution;
}

export type Operators = Record<string, Operator>;
