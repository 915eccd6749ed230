import { sum } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { type EventRecord, eventBehind } from "../log.ts";
import { END, type Reading, type Span, WHOLE_LOG } from "../reading.ts";
import type { Question } from "./operator.ts";
import type { Slot } from "./slots.ts";

/** Fills a question's slots at random, with values that are likely to have an answer. */

type Drawer<S extends Slot> = (question: Question, reading: Reading, rng: Rng) => Question[S] | undefined;

const pickIfAny = <T>(items: readonly T[], rng: Rng): T | undefined => (items.length > 0 ? rng.pick(items) : undefined);

/** The time of a record between two shares of the log. */
function timeBetween({ log }: Reading, from: number, to: number, rng: Rng): number {
  const last = log.records.length - 1;
  return log.records[rng.int(Math.ceil(from * last), Math.floor(to * last))].time;
}

/** Times lie late and periods are long, so that a longer log means more work. */
function drawSpan(reading: Reading, rng: Rng): Span {
  if (rng.chance(0.25)) return WHOLE_LOG;
  return { from: timeBetween(reading, 0, 0.3, rng), to: timeBetween(reading, 0.6, 1, rng) };
}

const acceptedInSpan = ({ span, event }: Question, reading: Reading) =>
  reading.events(span, { type: event, accepted: true });

/** What a what-if takes away must come before the time asked, and is more often felt if it comes shortly before. */
function drawEarlier<T>(items: readonly T[], rng: Rng): T | undefined {
  return pickIfAny(rng.chance(0.5) ? items : items.slice(-Math.ceil(items.length / 4)), rng);
}

export const DRAWERS: { [S in Slot]: Drawer<S> } = {
  when: (_, reading, rng) => (rng.chance(0.3) ? END : timeBetween(reading, 0.5, 1, rng)),
  span: (_, reading, rng) => drawSpan(reading, rng),
  quantity: (_, { log }, rng) =>
    pickIfAny(
      log.world.variables.filter(({ holds, constant }) => !holds && !constant),
      rng,
    ),
  state: (_, { log }, rng) =>
    pickIfAny(
      log.world.variables.filter(({ holds, constant }) => holds && !constant),
      rng,
    ),
  record({ when, span }, reading, rng) {
    const event = drawEarlier(reading.events({ from: 0, to: when ?? span.to }, { accepted: true }), rng);
    return event && event.record - 1;
  },
  amendment({ when }, { log: { records } }, rng) {
    // Only the end of a chain: without its middle, the later records would point at nothing.
    const ends = new Set<number>();
    for (const [index, record] of records.entries()) {
      if (!("target" in record)) continue;
      ends.delete(record.target);
      if ((records[eventBehind(records, index)] as EventRecord).happenedAt <= when) ends.add(index);
    }
    return drawEarlier([...ends], rng);
  },
  event: (_, { log }, rng) => rng.pick(log.world.events),
  amount: ({ event, record }, { log }, rng) =>
    pickIfAny(
      (event ?? (log.records[record] as EventRecord).type).fields.filter(({ kind, ordinal }) => !kind && !ordinal),
      rng,
    ),
  role: ({ event }, _, rng) =>
    pickIfAny(
      event.fields.filter(({ kind }) => kind),
      rng,
    ),
  a: ({ kind }, { log }, rng) => rng.int(0, log.opening.cast[kind.index].length - 1),
  b({ kind, a }, { log }, rng) {
    const count = log.opening.cast[kind.index].length;
    return count > 1 ? (a + rng.int(1, count - 1)) % count : undefined;
  },
  value: ({ state }, reading, rng) =>
    pickIfAny(
      reading.changes(state, WHOLE_LOG).filter(({ after }) => after >= 0),
      rng,
    )?.after,
  threshold(question, reading, rng) {
    const { quantity, amount, when, span, a } = question;
    if (!quantity) {
      const total = sum(acceptedInSpan(question, reading).map(({ values }) => values[amount.id]));
      return total > 1 ? rng.int(Math.ceil(total / 2), total) : undefined;
    }
    return span
      ? pickIfAny(reading.changes(quantity, span, a), rng)?.after
      : rng.pick(reading.valuesAt(quantity, when));
  },
  nth(question, reading, rng) {
    const { length } = acceptedInSpan(question, reading);
    return length > 1 ? rng.int(Math.ceil((length + 1) / 2), length) : undefined;
  },
  instead: ({ amount }, _, rng) => rng.int(...amount.range),
};
