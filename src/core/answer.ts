import { tryJson } from "./json.ts";

/** The one parser of replies. Every step takes time in proportion to the text, whatever the text is. */

export const ANSWER_TYPES = ["number", "name", "list", "set"] as const;
export type AnswerType = (typeof ANSWER_TYPES)[number];

/** No real answer is longer, and the patterns below are only safe on short text. */
const LONGEST_ANSWER = 2000;

/** The text outside think blocks. A block may have been opened by the chat template, or never be closed. */
export function withoutReasoning(text: string): string {
  let visible = "";
  let from: number | undefined = 0;
  for (const tag of text.matchAll(/<(\/?)think(?:ing)?>/gi)) {
    if (tag[1]) {
      if (from !== undefined) visible = "";
      from = tag.index + tag[0].length;
    } else if (from !== undefined) {
      visible += `${text.slice(from, tag.index)}\n`;
      from = undefined;
    }
  }
  return from === undefined ? visible : visible + text.slice(from);
}

const LABEL = "(?:answer|答案[是为]?)[*_ \\t]{0,6}[:：]";
/** As in 'a note on my answer:', or where the instruction is quoted. */
const MENTION = `(?:\\b(?:on|of|for|about|to|in|behind|(?:check|verify)(?:ing)?) (?:the |my |this |that )?|["“])`;
const MARKER = new RegExp(`(?<!${MENTION})${LABEL}|<answer>|\\\\boxed ?\\{`, "gi");
const ANY_LABEL = new RegExp(LABEL, "gi");
const OR_BEFORE = /(?:\bor|或者?)[ \t$*\\(]{0,6}$/i;
const OR_AFTER = /^(?:\}|<\/answer>)[ \t$*\\)]{0,6}(?:or\b|或)/i;

function lastMatch(text: string, pattern: RegExp): RegExpExecArray | undefined {
  let last: RegExpExecArray | undefined;
  for (const match of text.matchAll(pattern)) last = match;
  return last;
}

/** Where the bracket that was opened just before `text` closes, or -1. */
function closingBrace(text: string): number {
  let depth = 1;
  for (let index = 0; index < text.length; index++) {
    if (text[index] === "{") depth++;
    else if (text[index] === "}" && --depth === 0) return index;
  }
  return -1;
}

function valueAfter(before: string, marker: string, rest: string): string | undefined {
  const isBox = marker.endsWith("{");
  if (isBox || marker.endsWith(">")) {
    const end = isBox ? closingBrace(rest) : rest.search(/<\/answer>/i);
    if (end < 0) return undefined;
    const isHedge = OR_BEFORE.test(before) || OR_AFTER.test(rest.slice(end));
    return isHedge ? `${rest.slice(0, end)} or another` : rest.slice(0, end);
  }
  const [line, ...below] = rest.split(/<\/answer>/i)[0].split(/\r\n?|\n/);
  return /[^\s*_`]/.test(line)
    ? line
    : below
        .join("\n")
        .trim()
        .split(/\n\s*\n/)[0];
}

/** The last `Answer:` line, `<answer>` tag or `\boxed{}` of a reply, without its decoration. */
export function findAnswer(reply: string): string | undefined {
  const text = withoutReasoning(reply);
  const marker = lastMatch(text, MARKER) ?? lastMatch(text, ANY_LABEL);
  if (!marker) return undefined;
  const start = marker.index + marker[0].length;
  // Twice the limit, so that an answer that is cut here is still too long to pass.
  const rest = text.slice(start, start + 2 * LONGEST_ANSWER);
  const value = valueAfter(text.slice(Math.max(0, marker.index - 12), marker.index), marker[0], rest);
  return value === undefined || value.length > LONGEST_ANSWER ? undefined : undecorated(value) || undefined;
}

/** Full-width forms and the Unicode minus. NFKC would go too far: it turns 3² into 32. */
function fold(text: string): string {
  return text.replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0)).replace(/[−–]/g, "-");
}

function undecorated(value: string): string {
  if (/^[a-z\d,-]*$/i.test(value)) return value;
  const text = fold(value)
    .replace(/\\(?:text|mathrm|mathbf)(?:bf)?\{([^{}]*)\}/g, "$1")
    .replace(/\{,\}/g, ",")
    .replace(/\\[()[\]]|\\[,;! ]/g, " ")
    .replace(/\\#/g, "#");
  let start = 0;
  let end = text.length;
  while (start < end && /[\s*_`$"'“‘「([{]/.test(text[start])) start++;
  while (end > start && /[\s*_`$"'”’」)\]}.。!]/.test(text[end - 1])) end--;
  return text.slice(start, end);
}

/** A number written in digits, with nothing else in the text. */
export function parseNumber(text: string): number | undefined {
  if (text.length > LONGEST_ANSWER) return undefined;
  const digits = undecorated(text);
  const isNumber = /^[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?|\.\d+)$/.test(digits);
  return isNumber ? Number(digits.replaceAll(",", "")) : undefined;
}

/** Equal for two spellings of one number, and exact however many digits it has. */
function numberKey(text: string): string | undefined {
  if (/^-?[1-9]\d*$/.test(text)) return `${text}.`;
  const value = parseNumber(text);
  if (value === undefined) return undefined;
  const [whole, fraction = ""] = text.replace(/[^\d.]/g, "").split(".");
  return `${value < 0 ? "-" : ""}${BigInt(whole)}.${fraction.replace(/0+$/, "")}`;
}

/** "record #17" is 17. */
function unnumbered(text: string): string {
  return undecorated(text)
    .replace(/^(?:(?:record|记录) ?#?|#)(?=\d)/i, "")
    .replace(/^第 ?(\d+) ?条$/, "$1");
}

function itemKey(text: string): string {
  const item = unnumbered(text);
  return numberKey(item) ?? item.toLowerCase().replace(/\s+/g, " ");
}

function itemKeys(text: string): string[] {
  // On a single line, a dash may be a minus.
  return undecorated(text.includes("\n") ? text.replace(/^[ \t]*(?:[-*•]|\d+[.)]) /gm, "") : text)
    .split(/[,;、和\n→]|-?>| and /)
    .filter((item) => item.trim() !== "")
    .map((item) => itemKey(item.trim()));
}

/** Equal for two spellings of one answer. Undefined where the text is no answer of this type. */
export function answerKey(text: string, type: AnswerType): string | undefined {
  if (text.length > LONGEST_ANSWER) return undefined;
  if (type === "number") return numberKey(unnumbered(text));
  if (type === "name") return itemKey(text);
  const keys = itemKeys(text);
  return JSON.stringify(type === "set" ? [...new Set(keys)].sort() : keys);
}

export function isSameAnswer(given: string, expected: string, type: AnswerType): boolean {
  const key = answerKey(given, type);
  return key !== undefined && key === answerKey(expected, type);
}

/** A failed parse is slow, so a reply may cause only so many. */
const MOST_FALSE_STARTS = 200;

/** Where the value that opens at `start` closes, or shows itself to be no JSON. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  let isInString = false;
  for (let index = start; index < text.length; index++) {
    const char = text[index];
    if (isInString) {
      if (char === "\\") index++;
      else if (char === "\n") return index;
      else isInString = char !== '"';
    } else if (char === '"') isInString = true;
    else if (char === "{" || char === "[") depth++;
    else if ((char === "}" || char === "]") && --depth === 0) return index;
    else if (char === "`" || char === "\\") return index;
  }
  return text.length;
}

/**
 * The JSON in a reply: the whole text, or else the last object, or list of objects, that `fits`, in a fence or not.
 * It is never repaired, and a whole part of a cut-off value does not count.
 */
export function findJson(reply: string, fits: (json: unknown) => boolean = () => true): unknown {
  const whole = tryJson(reply);
  if (whole !== undefined) return whole;
  const text = withoutReasoning(reply);
  const bare = tryJson(text.trim().replace(/^```\w{0,20}|```$/g, ""));
  if (bare !== undefined) return bare;
  const opening = /(?:\[\s{0,200})?\{\s{0,200}"/g;
  let found: unknown;
  for (let start = opening.exec(text), misses = 0; start; start = opening.exec(text)) {
    opening.lastIndex = endOfValue(text, start.index) + 1;
    const json = tryJson(text.slice(start.index, opening.lastIndex));
    if (json !== undefined && fits(json)) found = json;
    if (json === undefined && ++misses > MOST_FALSE_STARTS) return undefined;
  }
  return found;
}
