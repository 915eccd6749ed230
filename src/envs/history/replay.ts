import { type EventRecord, eventBehind, type Log } from "./log.ts";
import type { Habits } from "./readers.ts";
import { type EventType, type Field, openState, perform, type Values } from "./world.ts";

/** The answer program: decides which records count, plays them in order of time, and keeps what happened. */

/** An event that counts. */
export interface Occurrence {
  /** The record's number. */
  record: number;
  time: number;
  type: EventType;
  values: Values;
  accepted: boolean;
}

export interface Change {
  record: number;
  time: number;
  entity: number;
  before: number;
  after: number;
}

/** In rows of plain numbers: as objects, the timelines of a long log would keep the garbage collector busy. */
export interface Timeline {
  /** For each event that counts, in order: its record's number, its time, and 1 if it was accepted. */
  events: Int32Array;
  /** By the record's index, where they are not as written. */
  corrected: (Values | undefined)[];
  /** For each variable, its changes in order: record, time, entity, before, after. */
  changes: Int32Array[];
}

/** A what-if. */
export interface Supposition {
  /** The index of a record that was never written. */
  without?: number;
  withoutType?: EventType;
  instead?: { index: number; field: Field; value: number };
}

const eventsByTime = new WeakMap<Log, number[]>();

/** Indexes of the event records, in the order in which the events happened. */
function orderByTime(log: Log): number[] {
  let order = eventsByTime.get(log);
  if (!order) {
    const timeOf = (index: number): number => (log.records[index] as EventRecord).happenedAt;
    order = orderWritten(log).sort((a, b) => timeOf(a) - timeOf(b));
    eventsByTime.set(log, order);
  }
  return order;
}

function orderWritten({ records }: Log): number[] {
  const order: number[] = [];
  for (let index = 0; index < records.length; index++) if (records[index].kind === "event") order.push(index);
  return order;
}

/** Which records are struck out, and the corrected values of events. */
export function resolve({ records }: Log, habits: Habits, { without, instead }: Supposition) {
  const struck = new Uint8Array(records.length);
  const corrected: (Values | undefined)[] = new Array(records.length).fill(undefined);
  struck.fill(1, 0, Math.floor(records.length * (habits.skips ?? 0)));
  if (without !== undefined) struck[without] = 1;
  const correct = (index: number, field: Field, value: number): void => {
    const values = Object.assign({}, corrected[index] ?? (records[index] as EventRecord).values);
    values[field.id] = value;
    corrected[index] = values;
  };
  const corrections: number[] = [];
  // A retraction only points backwards, so going backwards settles each one before it is used.
  for (let index = records.length - 1; index >= 0; index--) {
    const record = records[index];
    if (record.kind === "event" || record.kind === "noise" || struck[index]) continue;
    if (habits.stopsAtFirstAmendment && records[record.target].kind !== "event") continue;
    if (record.kind === "correction") corrections.push(index);
    else if (!habits.ignoresRetractions) struck[record.target] = 1;
  }
  for (const index of habits.ignoresCorrections ? [] : corrections.reverse()) {
    const record = records[index];
    if (record.kind === "correction") correct(eventBehind(records, index), record.field, record.value);
  }
  if (instead) correct(instead.index, instead.field, instead.value);
  return { struck, corrected };
}

/** Rows are gathered in a buffer that every replay uses again, since growing a new one costs more the longer it gets. */
class Rows {
  #numbers = new Int32Array(1024);
  #length = 0;

  clear(): this {
    this.#length = 0;
    return this;
  }

  add(value: number): this {
    if (this.#length === this.#numbers.length) {
      const larger = new Int32Array(2 * this.#length);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    this.#numbers[this.#length++] = value;
    return this;
  }

  copy(): Int32Array {
    return this.#numbers.slice(0, this.#length);
  }
}

const eventRows = new Rows();
const changeRows: Rows[] = [];

export function replay(log: Log, habits: Habits = {}, supposition: Supposition = {}): Timeline {
  const { world, opening, records } = log;
  const { struck, corrected } = resolve(log, habits, supposition);
  const state = openState(world, opening);
  const events = eventRows.clear();
  while (changeRows.length < world.variables.length) changeRows.push(new Rows());
  const changes = world.variables.map(({ index }) => changeRows[index].clear());
  const tables = world.variables.map(({ id }) => state[id]);
  const seen = world.variables.map(({ constant, index }) => (constant ? [] : opening.values[index].slice()));

  for (const index of habits.ignoresLateness ? orderWritten(log) : orderByTime(log)) {
    const written = records[index] as EventRecord;
    const { type } = written;
    if (struck[index] || (written.isVoid && !habits.countsVoids) || type === supposition.withoutType) continue;
    const record = index + 1;
    const time = habits.ignoresLateness ? written.time : written.happenedAt;
    const values = corrected[index] ?? written.values;
    const accepted = perform(world, state, type, values);
    events.add(record).add(time).add(Number(accepted));
    if (!accepted) continue;
    // Indexed, since this is where generation spends most of its time.
    for (let variable = 0; variable < tables.length; variable++) {
      const now = tables[variable];
      const known = seen[variable];
      for (let entity = 0; entity < known.length; entity++) {
        if (now[entity] === known[entity]) continue;
        changes[variable].add(record).add(time).add(entity).add(known[entity]).add(now[entity]);
        known[entity] = now[entity];
      }
    }
  }
  return { events: events.copy(), corrected, changes: changes.map((rows) => rows.copy()) };
}
