/** Ways to misread a log. The sound reader has none of these habits. */
export interface Habits {
  ignoresRetractions?: boolean;
  ignoresCorrections?: boolean;
  /** Takes a late entry to have happened when it was written. */
  ignoresLateness?: boolean;
  /** The share of the log, from its start, that goes unread. */
  skips?: number;
  countsVoids?: boolean;
  /** Follows a retraction or correction of an event, but no record that amends such a record. */
  stopsAtFirstAmendment?: boolean;
  /** Answers a what-if question about the log as it is. */
  ignoresSupposition?: boolean;
}

export const FACE_VALUE: Habits = { ignoresRetractions: true, ignoresCorrections: true, ignoresLateness: true };

/** From level 2 on, a task is admitted only if each of these gets it wrong. */
export const SHORTCUTS: Record<string, Habits> = {
  "ignore-late-entries": { ignoresLateness: true },
  "ignore-corrections": { ignoresCorrections: true },
  "ignore-retractions": { ignoresRetractions: true },
  "tail-only": { skips: 0.5 },
  "skip-the-start": { skips: 0.25 },
};

/** At every level, a task is admitted only if these readers get it wrong. */
export const NAIVE: Record<string, Habits> = {
  "opening-only": { skips: 1 },
  "face-value": { ...FACE_VALUE, countsVoids: true },
};

/** From level 3 on, these must get it wrong too. A shorter log has too few such records to ask that of it. */
export const SLIPS: Record<string, Habits> = {
  "ignore-chained-amendments": { stopsAtFirstAmendment: true },
  "count-void-records": { countsVoids: true },
};

/** Every fault that a wrong answer can be traced to. */
export const FAULTS: Record<string, Habits> = {
  "ignore-supposition": { ignoresSupposition: true },
  ...SLIPS,
  ...SHORTCUTS,
  ...NAIVE,
};
