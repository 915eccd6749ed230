import { isJsonObject } from "../core/json.ts";

/** What an export is made of, whatever file it goes to. */

/** "json" is any object. A list is written as its one element type. */
export type ColumnType = "string" | "integer" | "float" | "boolean" | "json" | readonly [ColumnType] | Columns;
export interface Columns {
  readonly [name: string]: ColumnType;
}

export type Row = Record<string, unknown>;

export interface Table {
  columns: Columns;
  rows: AsyncIterable<Row>;
}

export const PLAIN_MESSAGES: ColumnType = [{ role: "string", content: "string" }];

/** Arrow, which `datasets` reads with, refuses a whole file for half of a surrogate pair. */
export function wellFormed(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (Array.isArray(value)) return value.map(wellFormed);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), wellFormed(item)]));
}
