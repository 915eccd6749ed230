import type { Log } from "./log.ts";
import type { Habits } from "./readers.ts";
import { type Change, type Occurrence, replay, type Supposition, type Timeline } from "./replay.ts";
import type { Variable } from "./world.ts";

/** A stretch of time, both ends included. */
export interface Span {
  from: number;
  to: number;
}

export const END = Number.MAX_SAFE_INTEGER;
export const WHOLE_LOG: Span = { from: 0, to: END };

/** The items of a list in order of time that fall within `span` and pass `keep`. */
function within<T extends { time: number }>(items: T[], { from, to }: Span, keep: (item: T) => boolean): T[] {
  const kept: T[] = [];
  for (const item of items) {
    if (item.time > to) break;
    if (item.time >= from && keep(item)) kept.push(item);
  }
  return kept;
}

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
    for (const change of this.timeline.changes[variable.index]) {
      if (change.time > time) break;
      values[change.entity] = change.after;
    }
    return values;
  }

  changes(variable: Variable, span: Span, entity?: number): Change[] {
    const all = this.timeline.changes[variable.index];
    return within(all, span, (change) => entity === undefined || change.entity === entity);
  }

  events(span: Span, keep: (event: Occurrence) => boolean): Occurrence[] {
    return within(this.timeline.events, span, keep);
  }
}
