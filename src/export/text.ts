import type { Columns, Row } from "./table.ts";

/** Rows as the text of JSON Lines and of CSV. */

export function* jsonLines(columns: Columns, rows: Iterable<Row>): Generator<string> {
  for (const row of rows) {
    const fields = Object.entries(columns).map(([name, type]) => {
      const value = row[name] ?? null;
      // Readers take a column's type from the first rows, and would then refuse 0.5 after many a 1.
      const text = type === "float" && Number.isInteger(value) ? `${value}.0` : JSON.stringify(value);
      return `"${name}":${text}`;
    });
    yield `{${fields.join(",")}}\n`;
  }
}

/** Excel holds 32,767 characters in a cell, and spills the rest into new rows. */
const LONGEST_CELL = 32_000;
const FORMULA_START = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;

function csvCell(value: unknown): string {
  if (typeof value !== "string") return String(value ?? "");
  const shown = value.replace(/(?![\t\r\n])\p{Cc}/gu, "\ufffd");
  const text = shown.length > LONGEST_CELL ? `${shown.slice(0, LONGEST_CELL)}...` : shown;
  return `"${FORMULA_START.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

export function* csvLines(columns: Columns, rows: Iterable<Row>): Generator<string> {
  const names = Object.keys(columns);
  // Without the byte order mark, Excel does not read UTF-8.
  yield `\ufeff${names.join(",")}\r\n`;
  for (const row of rows) yield `${names.map((name) => csvCell(row[name])).join(",")}\r\n`;
}
