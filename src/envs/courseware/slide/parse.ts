import { findJson } from "../../../core/answer.ts";
import { messageOf, quote } from "../../../core/errors.ts";
import { isJsonObject } from "../../../core/json.ts";
import { describeIssue } from "../../../core/schema.ts";
import { type Fields, type Note, repairElement, repairFields } from "./repair.ts";
import { backgroundSchema, elementSchema, hasTooManyCharts, type Slide, type SlideElement } from "./schema.ts";

export type Parsed = { slide: Slide; repairs: string[] } | { slide?: undefined; problem: string; element?: string };

const MOST_ELEMENTS = 300;
/** Apart from pictures. */
const MOST_CHARACTERS = 300_000;
/** The app stores these, and they change nothing that is drawn. */
const STORED_FIELDS = /^(?:name|groupId|lock|link|textType|imageType|html|ext|special|pathFormula|keypoints)$/;

/** A slide may be wrapped as the app stores it. */
function canvasOf(json: unknown): Fields | undefined {
  if (!isJsonObject(json)) return undefined;
  const inner = isJsonObject(json.content) ? json.content : json;
  return isJsonObject(inner.canvas) ? inner.canvas : inner;
}

const slideIn = (text: string): Fields | undefined =>
  canvasOf(findJson(text, (json) => canvasOf(json)?.elements !== undefined));

/** "\pi" is no escape of JSON, so it can only be LaTeX. */
const withStrayBackslashesDoubled = (text: string): string =>
  text.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})?/g, (found) => (found.length === 1 ? "\\\\" : found));

/** The JSON of the slide in a reply, before any check. */
export const findSlide = (text: string): Fields | undefined =>
  slideIn(text) ?? slideIn(withStrayBackslashesDoubled(text));

function whyNoJson(text: string): string {
  if (!text.includes("{")) return "there is no JSON object";
  if (Array.isArray(findJson(text))) return 'it is a list, and not one object with "elements"';
  try {
    JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
    return 'field "elements": missing';
  } catch (error) {
    return `there is no whole JSON object; it is cut off or broken: ${quote(messageOf(error), 120)}`;
  }
}

/** The last slide of a reply is its answer, but a file with a slide a line must not pass on its last alone. */
function slidesInLines(text: string): number {
  const lines = text
    .trim()
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const isSlide = (line: string): boolean => line.startsWith("{") && line.endsWith("}") && slideIn(line) !== undefined;
  return lines.length > 1 && lines.every(isSlide) ? lines.length : 0;
}

function parseElement(given: Fields, id: string, note: Note): SlideElement | string {
  const fields = { id, ...repairFields(given, note) };
  const parsed = elementSchema.safeParse({ ...fields, id: fields.id === "" ? id : fields.id });
  if (!parsed.success) return describeIssue(parsed.error);
  for (const name of Object.keys(fields))
    if (!Object.hasOwn(parsed.data, name) && !STORED_FIELDS.test(name)) note(`the field ${quote(name, 30)} is ignored`);
  repairElement(parsed.data, note);
  return parsed.data;
}

/** The slide in a reply or a file. */
export function parseSlide(text: string): Parsed {
  const count = slidesInLines(text);
  if (count > 1) return { problem: `it holds ${count} slides, where one is needed` };
  const repairs = new Set<string>();
  let canvas = slideIn(text);
  if (!canvas) {
    canvas = slideIn(withStrayBackslashesDoubled(text));
    repairs.add("stray backslashes are doubled");
  }
  if (!canvas) return { problem: whyNoJson(withStrayBackslashesDoubled(text)) };
  if (!Array.isArray(canvas.elements)) return { problem: 'field "elements": missing, or no array' };
  if (canvas.elements.length > MOST_ELEMENTS) return { problem: `field "elements": more than ${MOST_ELEMENTS}` };
  const elements: SlideElement[] = [];
  let characters = 0;
  for (const [index, given] of canvas.elements.entries()) {
    const place = `#${index + 1}`;
    if (!isJsonObject(given)) return { problem: `element ${place} is no object`, element: place };
    const hasId = (typeof given.id === "string" && given.id !== "") || typeof given.id === "number";
    const id = hasId ? String(given.id).slice(0, 200) : place;
    const note: Note = (repair) => void repairs.add(`${id}: ${repair}`);
    if (!hasId) note("it has no id, so it is named by its place");
    if (elements.some((other) => other.id === id)) note("its id is used twice");
    const element = parseElement(given, id, note);
    if (typeof element === "string") return { problem: `element ${quote(id)}: ${element}`, element: id };
    characters += JSON.stringify({ ...element, src: "", poster: "" }).length;
    if (characters > MOST_CHARACTERS)
      return { problem: `element ${quote(id)}: the slide passes ${MOST_CHARACTERS} characters`, element: id };
    elements.push(element);
  }
  const problem = hasTooManyCharts(elements);
  if (problem) return { problem };
  const { data: background, error } = backgroundSchema.safeParse(canvas.background);
  if (error && canvas.background != null) repairs.add(`the background is made white: ${describeIssue(error)}`);
  return { slide: { elements, background: background ?? { type: "solid", color: "#ffffff" } }, repairs: [...repairs] };
}
