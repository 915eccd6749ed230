import { isJsonObject } from "../../../core/json.ts";
import { sum } from "../../../core/lists.ts";
import { safeProse } from "./prose.ts";
import type { ElementOf, SlideElement } from "./schema.ts";

/** Only repairs with one possible meaning. None adds content or moves anything. */

export type Fields = Record<string, unknown>;
export type Note = (repair: string) => void;

/** "\frac" and "\times", written with one backslash, are read by JSON as a form feed and a tab. */
const SWALLOWED = /[\b]|\f|[\t\r](?=[a-z])|\n(?=(?:eq?|abla|u|otin)(?![a-z]))/g;
/** Deeper than any field of the contract. */
const DEEPEST = 6;

function tidy(value: unknown, key: string, depth: number, note: Note): unknown {
  if (typeof value === "number" && /^(?:id|text|labels|legends)$/.test(key)) {
    note(`a number in ${key} is made text`);
    return String(value);
  }
  if (key === "fontsize" && typeof value !== "object" && /^[\d.]+$/.test(String(value))) {
    note("a fontsize is given its px");
    return `${value}px`;
  }
  if (depth > DEEPEST) return value;
  if (Array.isArray(value)) return value.map((each) => tidy(each, key, depth + 1, note));
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value);
  if (entries.some(([, each]) => each === null)) note("null fields are left out");
  return Object.fromEntries(
    entries.flatMap(([name, each]) => (each === null ? [] : [[name, tidy(each, name, depth + 1, note)]])),
  );
}

/** What comes before the schema. */
export function repairFields(given: Fields, note: Note): Fields {
  const { mediaRef, ...element } = tidy(given, "", 0, note) as Fields;
  if (mediaRef !== undefined) element.src ??= mediaRef;
  const sides = typeof element.viewBox === "string" ? /^(?:0 0 )?([\d.]+) ([\d.]+)$/.exec(element.viewBox) : null;
  const isFromOrigin =
    Array.isArray(element.viewBox) &&
    element.viewBox.length === 4 &&
    element.viewBox[0] === 0 &&
    element.viewBox[1] === 0;
  if (sides || isFromOrigin) {
    element.viewBox = sides?.slice(1).map(Number) ?? (element.viewBox as unknown[]).slice(2);
    note("viewBox is made a pair of numbers");
  }
  if (element.type === "shape" && element.path && element.viewBox === undefined) note("viewBox is taken from its size");
  if (typeof element.latex === "string" && element.latex.search(SWALLOWED) >= 0) {
    element.latex = element.latex.replace(SWALLOWED, (control) => JSON.stringify(control).slice(1, -1));
    note("backslashes that JSON swallowed are put back");
  }
  return element;
}

/** Some tables keep a cell in every place that a merged cell covers, and some leave those out. */
function dropCoveredCells(table: ElementOf<"table">, note: Note): void {
  if (table.data.some(({ length }) => length !== table.colWidths.length)) return;
  const covered = new Set<string>();
  table.data = table.data.map((row, y) =>
    row.filter(({ colspan, rowspan }, x) => {
      if (covered.has(`${x} ${y}`)) {
        note("cells under a merged cell are left out");
        return false;
      }
      for (let at = 1; at < colspan * rowspan; at++)
        covered.add(`${x + (at % colspan)} ${y + Math.floor(at / colspan)}`);
      return true;
    }),
  );
}

/** What comes after it. */
export function repairElement(element: SlideElement, note: Note): void {
  const safe = (html: string): string => safeProse(html, (dropped) => note(`${dropped} is left out`));
  if (element.type === "text") element.content = safe(element.content);
  if (element.type === "shape" && element.text) element.text.content = safe(element.text.content);
  if (element.type !== "table") return;
  dropCoveredCells(element, note);
  for (const cell of element.data.flat()) cell.text = safe(cell.text).replaceAll("\n", "<br>");
  if (Math.abs(sum(element.colWidths) - 1) > 0.02) note("colWidths are scaled to a sum of 1");
}
