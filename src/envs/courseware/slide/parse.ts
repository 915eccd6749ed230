import { findJson } from "../../../core/answer.ts";
import { quote } from "../../../core/errors.ts";
import { describeIssue } from "../../../core/schema.ts";
import { elementSchema, type Slide, slideSchema } from "./schema.ts";

export type Parsed = { slide: Slide; repairs: string[] } | { slide?: undefined; problem: string; element?: string };

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  value !== null && typeof value === "object" && !Array.isArray(value);

/** "\frac" and "\times", written with one backslash, are read by JSON as a form feed and a tab. */
const SWALLOWED = /[\b]|\f|\t(?=[a-z])|\r(?=[a-z])/g;
const ESCAPES: Record<string, string> = { "\b": "\\b", "\f": "\\f", "\t": "\\t", "\r": "\\r" };

/** Only repairs with one possible meaning. None adds content or moves anything. */
function repair(given: Fields, index: number, ids: Set<unknown>, note: (repair: string) => void): Fields {
  const element = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  if (Object.keys(element).length < Object.keys(given).length) note("null fields are left out");
  if (typeof element.id === "number") element.id = String(element.id);
  if (element.id === undefined || element.id === "" || ids.has(element.id)) {
    note(element.id ? "its id is taken, so it is numbered" : "it has no id, so it is numbered");
    element.id = `${element.id || "element"}#${index + 1}`;
  }
  ids.add(element.id);
  const sides = typeof element.viewBox === "string" ? /^(?:0 0 )?([\d.]+) ([\d.]+)$/.exec(element.viewBox) : null;
  if (sides) {
    element.viewBox = sides.slice(1).map(Number);
    note("viewBox is made a pair of numbers");
  }
  if (typeof element.latex === "string" && element.latex.search(SWALLOWED) >= 0) {
    element.latex = element.latex.replace(SWALLOWED, (control) => ESCAPES[control]);
    note("backslashes that JSON swallowed are put back");
  }
  if (element.type === "line" && ("height" in element || "rotate" in element))
    note("a line's height and rotate are ignored");
  return element;
}

/** The slide in a reply or a file. It may be wrapped as the app stores it. */
export function parseSlide(text: string): Parsed {
  const json = findJson(text);
  if (!isFields(json)) return { problem: "there is no whole JSON object" };
  const inner = isFields(json.content) ? json.content : json;
  const { elements, background } = isFields(inner.canvas) ? inner.canvas : inner;
  if (!Array.isArray(elements)) return { problem: 'field "elements": missing, or no array' };
  const repairs: string[] = [];
  const ids = new Set<unknown>();
  const repaired: unknown[] = [];
  for (const [index, given] of elements.entries()) {
    if (!isFields(given)) return { problem: `element ${index + 1} is no object` };
    const notes: string[] = [];
    const element = repair(given, index, ids, (note) => notes.push(note));
    const id = typeof element.id === "string" ? element.id : `#${index + 1}`;
    const parsed = elementSchema.safeParse(element);
    if (!parsed.success) return { problem: `element ${quote(id)}: ${describeIssue(parsed.error)}`, element: id };
    repairs.push(...notes.map((note) => `${id}: ${note}`));
    repaired.push(element);
  }
  const parsed = slideSchema.safeParse({ elements: repaired, background: background ?? undefined });
  return parsed.success ? { slide: parsed.data, repairs } : { problem: describeIssue(parsed.error) };
}
