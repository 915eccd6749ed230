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

const LABEL = "(?:answer|答案)[*_ \\t]{0,6}[:：]";
const MARKER = new RegExp(
  `^[-#>*_\` \\t]{0,12}(?:(?:the|my) )?(?:final |最终)?${LABEL}|<answer>|\\\\boxed ?\\{`,
  "gim",
);
const LABEL_IN_A_SENTENCE = new RegExp(LABEL, "gi");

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

function valueAfter(marker: string, rest: string): string | undefined {
  const isBox = marker.endsWith("{");
  if (isBox || marker.endsWith(">")) {
    const end = isBox ? closingBrace(rest) : rest.search(/<\/answer>/i);
    return end < 0 ? undefined : rest.slice(0, end);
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
  const marker = lastMatch(text, MARKER) ?? lastMatch(text, LABEL_IN_A_SENTENCE);
  if (!marker) return undefined;
  const start = marker.index + marker[0].length;
  // Twice the limit, so that an answer that is cut here is still too long to pass.
  const value = valueAfter(marker[0], text.slice(start, start + 2 * LONGEST_ANSWER));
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
  return undecorated(text).replace(/^(?:(?:record|记录) ?#?|#)(?=\d)/i, "");
}

function itemKey(text: string): string {
  const item = unnumbered(text);
  return numberKey(item) ?? item.toLowerCase().replace(/\s+/g, " ");
}

function itemKeys(text: string): string[] {
  // On a single line, a dash may be a minus.
  return undecorated(text.includes("\n") ? text.replace(/^[ \t]*(?:[-*•]|\d+[.)]) /gm, "") : text)
    .split(/[,;、\n→]|-?>| and /)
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

function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The JSON in a reply: the whole text, the last fenced block, or the object that follows prose. Never repaired. */
export function findJson(reply: string): unknown {
  const whole = tryJson(reply);
  if (whole !== undefined) return whole;
  const text = withoutReasoning(reply).trim();
  const bare = tryJson(text);
  if (bare !== undefined) return bare;
  // A JSON string holds no line break, so a fence at the start of a line is never inside one.
  const parts = text.split(/^[ \t]{0,8}```[a-z]{0,20}[ \t]{0,8}\r?$/im);
  if (parts.length >= 3) return tryJson(parts[parts.length - (parts.length % 2 === 0 ? 1 : 2)]);
  return tryJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
}
