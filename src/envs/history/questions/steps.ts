import { bestBy, range, sum } from "../../../core/lists.ts";
import type { Reading } from "../reading.ts";
import type { Change, Occurrence } from "../replay.ts";
import type { Question, Work } from "./operator.ts";

/** The steps that answers are made of. Each writes what it found into the checklist. */

const MOST_LISTED = 12;

function listed(items: readonly { record: number }[]): string {
  if (items.length === 0) return "there is none";
  const numbers = items.slice(0, MOST_LISTED).map(({ record }) => `#${record}`);
  return items.length > MOST_LISTED
    ? `there are ${items.length}, beginning with ${numbers.join(", ")}`
    : numbers.join(", ");
}

export function noteEach(work: Work, what: string, values: readonly number[]): void {
  work.note?.("arithmetic", `${what}: ${values.map((value, entity) => `${work.name(entity)} ${value}`).join(", ")}.`);
}

export function valuesAsked(reading: Reading, { quantity, when }: Question, work: Work): number[] {
  const values = reading.valuesAt(quantity, when);
  noteEach(work, `The ${quantity.label.en} at the time asked`, values);
  return values;
}

export function valueAsked(reading: Reading, { quantity, when }: Question, entity: number, work: Work): number {
  const value = reading.valuesAt(quantity, when)[entity];
  work.note?.("arithmetic", `The ${quantity.label.en} of ${work.name(entity)} at the time asked is ${value}.`);
  return value;
}

export function statesAsked(reading: Reading, { state, when }: Question, work: Work): string[] {
  const states = reading.valuesAt(state, when).map((value) => work.name(value, state.holds));
  work.note?.(
    "retrieval",
    `The ${state.label.en} at the time asked: ${states.map((held, entity) => `${work.name(entity)} ${held}`).join(", ")}.`,
  );
  return states;
}

export function netChanges(reading: Reading, { quantity, span }: Question, work: Work): number[] {
  const before = reading.valuesAt(quantity, span.from - 1);
  const changes = reading.valuesAt(quantity, span.to).map((value, entity) => value - before[entity]);
  noteEach(work, `The net change in ${quantity.label.en}`, changes);
  return changes;
}

export function peaks(reading: Reading, { quantity, span }: Question, work: Work): number[] {
  const highest = reading.valuesAt(quantity, span.from - 1);
  for (const { entity, after } of reading.changes(quantity, span)) highest[entity] = Math.max(highest[entity], after);
  noteEach(work, `The peak ${quantity.label.en}`, highest);
  return highest;
}

/** The changes, in the period, of the quantity or state of `a`. */
export function changesOfA(reading: Reading, { quantity, state, span, a }: Question, work: Work): Change[] {
  const variable = quantity ?? state;
  const changes = reading.changes(variable, span, a);
  work.note?.(
    "retrieval",
    `The events that change the ${variable.label.en} of ${work.name(a)} in the period: ${listed(changes)}.`,
  );
  return changes;
}

/** The starting value of `a` in the period, and each value after it. */
export function pathOfA(reading: Reading, question: Question, work: Work): number[] {
  const start = reading.valuesAt(question.quantity, question.span.from - 1)[question.a];
  work.note?.("arithmetic", `The starting value is ${start}.`);
  return [start, ...changesOfA(reading, question, work).map((change) => change.after)];
}

/** The accepted or refused events of the period: of the question's type, and with `a` in its role, if it names these. */
export function eventsAsked(reading: Reading, question: Question, accepted: boolean, work: Work): Occurrence[] {
  const { event, role, a, span } = question;
  const isOfA = role !== undefined && a !== undefined;
  const all = reading.events(span, { type: event, accepted });
  const events = isOfA ? all.filter(({ values }) => values[role.id] === a) : all;
  work.note?.(
    "retrieval",
    `The ${accepted ? "accepted" : "refused"} ${event ? `${event.name.en} ` : ""}events${isOfA ? ` of ${work.name(a)}` : ""} in the period: ${listed(events)}.`,
  );
  return events;
}

export function amountOf(events: Occurrence[], { amount }: Question, work: Work): number {
  const total = sum(events.map(({ values }) => values[amount.id]));
  work.note?.("arithmetic", `Their ${amount.label.en} adds up to ${total}.`);
  return total;
}

/** For each entity, the total amount, or else the count, of the accepted or refused events with it in the role. */
export function tallies(reading: Reading, question: Question, accepted: boolean, work: Work): number[] {
  const { role, amount, kind } = question;
  const totals = reading.log.opening.cast[kind.index].map(() => 0);
  for (const { values } of eventsAsked(reading, { ...question, a: undefined as never }, accepted, work)) {
    totals[values[role.id]] += amount ? values[amount.id] : 1;
  }
  noteEach(work, amount ? `The total ${amount.label.en}` : "The number of such events", totals);
  return totals;
}

/** Names from the highest value to the lowest, or the other way. Ties keep the order of the opening. */
export function ranked(values: readonly number[], work: Work, direction: "down" | "up" = "down"): string[] {
  const sign = direction === "down" ? -1 : 1;
  const names = range(values.length)
    .sort((a, b) => sign * (values[a] - values[b]))
    .map((entity) => work.name(entity));
  work.note?.("ranking", `From the ${direction === "down" ? "highest" : "lowest"}, the order is ${names.join(", ")}.`);
  return names;
}

export function namesWhere<T>(values: readonly T[], keep: (value: T, entity: number) => boolean, work: Work): string[] {
  return values.flatMap((value, entity) => (keep(value, entity) ? [work.name(entity)] : []));
}

/** The first item with the highest score, if there is any item. */
export function best<T>(items: readonly T[], score: (item: T) => number): T | undefined {
  return items.length > 0 ? bestBy(items, score) : undefined;
}

export const rise = ({ before, after }: Change): number => after - before;

/** The last `count` items, if there are so many. */
export function lastOf<T>(items: T[], count: number): T[] | undefined {
  return items.length < count ? undefined : items.slice(-count);
}
