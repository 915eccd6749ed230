import type { EventType, Field, Opening, Values, World } from "./world.ts";

/** The records of a history, as data. A record's number is its index plus 1; `time` is when it was written. */

export interface EventRecord {
  kind: "event";
  time: number;
  /** Earlier than `time` in a late entry. */
  happenedAt: number;
  type: EventType;
  values: Values;
  /** Marked as a drill, a test or a draft. */
  isVoid: boolean;
}

export interface CorrectionRecord {
  kind: "correction";
  time: number;
  /** The index of an event, or of an earlier correction of the same field. */
  target: number;
  field: Field;
  was: number;
  value: number;
}

export interface RetractionRecord {
  kind: "retraction";
  time: number;
  /** The index of an event, a correction or a retraction. */
  target: number;
}

export interface NoiseRecord {
  kind: "noise";
  time: number;
}

export type LogRecord = EventRecord | CorrectionRecord | RetractionRecord | NoiseRecord;

export interface Log {
  world: World;
  opening: Opening;
  records: LogRecord[];
}

/** The index of the event that a chain of corrections and retractions is about. */
export function eventBehind(records: LogRecord[], index: number): number {
  const record = records[index];
  return "target" in record ? eventBehind(records, record.target) : index;
}
