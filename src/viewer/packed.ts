import type { Query, Row } from "./listing.ts";

/** What a server sends. */
export type Reply<T = unknown> = { answer: T } | { error: string };

/** What a report's file holds in place of a server. */
export interface Packed {
  format: number;
  /** By `questionKey`. */
  replies: Record<string, Reply>;
  /** By run: the rollouts that the file holds. */
  rows: Record<string, Row[]>;
}

export function questionKey(name: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return JSON.stringify([name, given.sort(([a], [b]) => (a < b ? -1 : 1))]);
}
