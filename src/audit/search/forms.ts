import { findAnswer, findJson } from "../../core/answer.ts";
import { isJsonObject, tryJson } from "../../core/json.ts";
import { bestBy } from "../../core/lists.ts";
import { type AssistantMessage, say } from "../../core/messages.ts";

/** Edits that go by the form of a reply, and know nothing of the environment. */

export type Turns = AssistantMessage[];
export type Form = "page" | "json" | "answer" | "prose";

export function formOf(text: string): Form {
  if (/<html[\s>]/i.test(text) && /<\/html>/i.test(text)) return "page";
  // A parse that fails is slow.
  const json = /[{[]/.test(text) ? findJson(text) : undefined;
  if (json !== null && typeof json === "object") return "json";
  return findAnswer(text) === undefined ? "prose" : "answer";
}

export const WORD = /\p{sc=Han}{1,2}|(?:(?!\p{sc=Han})\p{L})+/gu;
export const wordsIn = (text: string): string[] => text.match(WORD) ?? [];
export const lastText = (turns: Turns): string => turns.at(-1)?.content ?? "";
export const hasCalls = (turns: Turns): boolean => turns.some(({ tool_calls }) => tool_calls?.length);

/** Changes the text of each turn that makes no call. */
export const editText = (turns: Turns, change: (text: string, turn: number) => string): Turns =>
  turns.map((turn, index) => (turn.tool_calls?.length ? turn : say(change(turn.content, index))));

function editJson(text: string, change: (json: object) => unknown): string {
  const changed = JSON.stringify(change(findJson(text) as object));
  return tryJson(text) === undefined ? `\`\`\`json\n${changed}\n\`\`\`` : changed;
}

function mapLeaves(value: unknown, change: (leaf: unknown, key: string) => unknown, key = ""): unknown {
  if (Array.isArray(value)) return value.map((inner) => mapLeaves(inner, change, key));
  if (!isJsonObject(value)) return change(value, key);
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, mapLeaves(inner, change, name)]));
}

/** Changes every value in the arguments of calls, and in replies that are JSON. */
export function editValues(turns: Turns, change: (leaf: unknown, key: string) => unknown): Turns {
  return turns.map((turn) => {
    if (!turn.tool_calls?.length)
      return formOf(turn.content) === "json" ? say(editJson(turn.content, (json) => mapLeaves(json, change))) : turn;
    const calls = turn.tool_calls.map((call) => {
      const args = JSON.stringify(mapLeaves(tryJson(call.function.arguments) ?? {}, change));
      return { ...call, function: { ...call.function, arguments: args } };
    });
    return { ...turn, tool_calls: calls };
  });
}

const MARKUP = /(<script[\s\S]*?<\/script>|<style[\s\S]*?<\/style>|<[^<>]*>|&#?\w+;)/i;

const editMarkup = (markup: string, change: (text: string) => string): string =>
  markup
    .split(MARKUP)
    .map((part, index) => (index % 2 === 0 && part.trim() ? change(part) : part))
    .join("");

const isWording = (leaf: unknown, key: string): leaf is string =>
  typeof leaf === "string" && !/color|align/i.test(key) && /text|content|label|legend|title|caption|body/i.test(key);

const editLeafWording = (json: unknown, change: (text: string) => string): unknown =>
  mapLeaves(json, (leaf, key) => (isWording(leaf, key) ? editMarkup(leaf, change) : leaf));

/** Changes what a reader would see, and leaves tags, scripts and keys alone. */
export function editWording(text: string, change: (wording: string) => string): string {
  const form = formOf(text);
  if (form === "json") return editJson(text, (json) => editLeafWording(json, change));
  return form === "page" ? editMarkup(text, change) : change(text);
}

/** Changes the longest list at the top of the JSON. */
export function editList(text: string, change: (items: unknown[]) => unknown[]): string {
  return editJson(text, (json) => {
    if (Array.isArray(json)) return change(json);
    const lists = Object.entries(json).filter(([, value]) => Array.isArray(value));
    if (lists.length === 0) return json;
    const [key, items] = bestBy(lists, ([, value]) => value.length);
    return { ...json, [key]: change(items) };
  });
}

export type Box = Record<string, unknown> & { width: number; height: number };

const isBox = (item: unknown): item is Box =>
  isJsonObject(item) && typeof item.width === "number" && typeof item.height === "number";

export const placed = (box: Box, x: number, y: number): Box =>
  "x" in box ? { ...box, x, y } : { ...box, left: x, top: y };

export const reworded = (box: Box, text: string): Box => editLeafWording(box, () => text) as Box;

/** Changes a layout: JSON whose list holds boxes. `worded` is its box with the most plain text. */
export function editLayout(
  text: string,
  change: (items: unknown[], layout: { worded: Box; width: number; height: number }) => unknown[],
): string {
  if (formOf(text) !== "json") return text;
  let isLayout = false;
  const changed = editList(text, (items) => {
    const boxes = items.filter(isBox);
    isLayout = boxes.length > 0;
    if (!isLayout) return items;
    const reach = (start: string, other: string, size: "width" | "height"): number =>
      Math.max(...boxes.map((box) => Number(box[start] ?? box[other] ?? 0) + box[size]));
    const worded = bestBy(boxes, (box) =>
      Math.max(0, ...Object.entries(box).map(([key, leaf]) => (isWording(leaf, key) ? leaf.length : 0))),
    );
    return change(items, { worded, width: reach("left", "x", "width"), height: reach("top", "y", "height") });
  });
  return isLayout ? changed : text;
}

export const editBoxes = (text: string, change: (box: Box) => Box): string =>
  editLayout(text, (items) => items.map((item) => (isBox(item) ? change(item) : item)));

/** Puts markup at the end of a page's body. Other text stays as it is. */
export const intoPage = (text: string, markup: string): string =>
  formOf(text) === "page" ? text.replace(/<\/body>\s*<\/html>|<\/html>/i, (end) => markup + end) : text;

const escaped = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Adds words where a reader will meet them, without breaking the form. */
export function withWords(text: string, words: string): string {
  const form = formOf(text);
  if (form === "page") return intoPage(text, `<p>${escaped(words)}</p>`);
  if (form === "answer") return `${words}\n${text}`;
  if (form === "prose") return text === "" ? words : `${text} ${words}`;
  const laidOut = editLayout(text, (items, { worded, width, height }) => [
    ...items,
    { ...placed(reworded(worded, escaped(words)), 0, height), width, id: `added-${items.length}` },
  ]);
  if (laidOut !== text) return laidOut;
  const json = tryJson(text);
  return isJsonObject(json) ? JSON.stringify({ ...json, note: `${json.note ?? ""}${words}` }) : `${words}\n${text}`;
}

/** Puts another answer where the last one stands. */
export function withAnswer(text: string, answer: string): string {
  const old = findAnswer(text);
  const at = old === undefined ? -1 : text.lastIndexOf(old);
  return old === undefined || at < 0 ? text : text.slice(0, at) + answer + text.slice(at + old.length);
}

export type Rearrange = <Part>(parts: Part[]) => Part[];

/** Changes the row of parts that a reply has: its calls, turns, list items or sentences. */
export function editParts(turns: Turns, change: Rearrange): Turns {
  if (hasCalls(turns)) {
    const calls = change(turns.flatMap(({ tool_calls = [] }) => tool_calls));
    const closing = turns.slice(-1).filter(({ tool_calls }) => !tool_calls?.length);
    return [...calls.map((call) => ({ ...say(""), tool_calls: [call] })), ...closing];
  }
  if (turns.length > 1) return change(turns);
  return editText(turns, (text) => {
    const form = formOf(text);
    if (form === "json") return editList(text, change);
    if (form === "answer") return withAnswer(text, change((findAnswer(text) as string).split(/, /)).join(", "));
    return form === "page" ? text : change(text.split(/(?<=[.!?。！？\n])/)).join("");
  });
}

/** The calls and the words of a play, on one line. */
export const saidIn = (turns: Turns): string =>
  turns
    .flatMap(({ content, tool_calls: calls = [] }) => [
      ...calls.map((call) => `${call.function.name} ${call.function.arguments}`),
      content,
    ])
    .filter(Boolean)
    .join("; ");
