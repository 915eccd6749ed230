import type { EventRecord, Log } from "./log.ts";
import type { Habits } from "./readers.ts";
import { type Change, type Occurrence, replay, type Supposition, type Timeline } from "./replay.ts";
import type { EventType, Variable } from "./world.ts";

/** A stretch of time, both ends included. */
export interface Span {
  from: number;
  to: number;
}

export const END = Number.MAX_SAFE_INTEGER;
export const WHOLE_LOG: Span = { from: 0, to: END };

/** What one reader makes of a log. The log is replayed on the first question, and only once. */
export class Reading {
  #timeline: Timeline | undefined;
  readonly #variants = new Map<Habits, Reading>();

  constructor(
    readonly log: Log,
    readonly habits: Habits = {},
    readonly supposition: Supposition = {},
  ) {}

  get timeline(): Timeline {
    this.#timeline ??= replay(this.log, this.habits, this.supposition);
    return this.#timeline;
  }

  /** The same reader, with further habits. */
  with(habits: Habits): Reading {
    let reading = this.#variants.get(habits);
    if (!reading) {
      reading = new Reading(this.log, Object.assign({}, this.habits, habits));
      this.#variants.set(habits, reading);
    }
    return reading;
  }

  supposing(supposition: Supposition): Reading {
    return this.habits.ignoresSupposition ? this : new Reading(this.log, this.habits, supposition);
  }

  /** Each entity's value after every event up to and including `time`. */
  valuesAt(variable: Variable, time: number): number[] {
    const values = this.log.opening.values[variable.index].slice();
    const rows = this.timeline.changes[variable.index];
    for (let at = 0; at < rows.length && rows[at + 1] <= time; at += 5) values[rows[at + 2]] = rows[at + 4];
    return values;
  }

  changes(variable: Variable, { from, to }: Span, entity?: number): Change[] {
    const rows = this.timeline.changes[variable.index];
    const found: Change[] = [];
    for (let at = 0; at < rows.length && rows[at + 1] <= to; at += 5) {
      if (rows[at + 1] < from || (entity !== undefined && rows[at + 2] !== entity)) continue;
      found.push({
        record: rows[at],
        time: rows[at + 1],
        entity: rows[at + 2],
        before: rows[at + 3],
        after: rows[at + 4],
      });
    }
    return found;
  }

  /** The events of a period that count: those of one type, and the accepted or the refused ones, if that is given. */
  events({ from, to }: Span, wanted: { type?: EventType; accepted?: boolean } = {}): Occurrence[] {
    const { events: rows, corrected } = this.timeline;
    const found: Occurrence[] = [];
    for (let at = 0; at < rows.length && rows[at + 1] <= to; at += 3) {
      const record = rows[at];
      const accepted = rows[at + 2] === 1;
      if (rows[at + 1] < from || accepted !== (wanted.accepted ?? accepted)) continue;
      const { type, values } = this.log.records[record - 1] as EventRecord;
      if (type !== (wanted.type ?? type)) continue;
      found.push({ record, time: rows[at + 1], type, values: corrected[record - 1] ?? values, accepted });
    }
    return found;
  }
}
