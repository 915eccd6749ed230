import { withoutReasoning } from "../../core/answer.ts";
import { quote } from "../../core/errors.ts";
import type { Reply } from "../../core/messages.ts";

/** Reads the diff in a reply. Models miscount lines or leave the numbers out, which a strict parser would refuse. */

export type RefusalKind =
  | "cut-off"
  | "no-diff"
  | "needs-source"
  | "no-match"
  | "ambiguous"
  | "no-change"
  | "look-alike"
  | "broken"
  | "kills-control"
  | "slide-rule"
  | "file-changed";

/** Why a reply is not used. The message is for the model and the user alike. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(
    readonly kind: RefusalKind,
    message: string,
    /** The text whose source the model asks to see. */
    readonly wanted?: string,
  ) {
    super(message);
  }
}

export type Hunk = { sign: " " | "-" | "+"; text: string }[];

const FILE_HEADER = /^(?:diff --git |index [\da-f]+\.\.|Index: |={60,}$)/;
/** The prompt's own, copied as if it were context. */
const LABEL = /^ ?\[\[(?:style|script|found|\w+(?: \w+)+)\]\]$/;
const countOf = (hunk: Hunk, sign: string): number => hunk.filter((line) => line.sign === sign).length;

/** An added line may start with "++" too, so a header is known by its place: as a pair, first or before a hunk. */
function withoutHeaders(lines: string[]): string[] {
  const isPair = (at: number): boolean =>
    lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ") && (at === 0 || /^@@/.test(lines[at + 2]));
  return lines.filter((line, at) => !isPair(at) && !isPair(at - 1) && !FILE_HEADER.test(line) && !/^\\ /.test(line));
}

function hunksIn(lines: string[]): Hunk[] {
  const hunks: Hunk[] = [[]];
  for (const line of withoutHeaders(lines)) {
    const [sign] = line;
    if (LABEL.test(line)) continue;
    if (line.startsWith("@@") || line.trim() === "[[...]]") hunks.push([]);
    else if (sign === " " || sign === "-" || sign === "+") hunks.at(-1)?.push({ sign, text: line.slice(1) });
    else hunks.at(-1)?.push({ sign: " ", text: line });
  }
  return hunks.filter((hunk) => hunk.some(({ sign }) => sign !== " "));
}

/** With no fence to close it, only the last header can tell that added lines are missing. */
function bareHunks(lines: string[]): Hunk[] {
  const start = lines.findIndex((line) => line.startsWith("@@"));
  if (start < 0) return [];
  const hunks = hunksIn(lines.slice(start, lines.findLastIndex((line) => /^[-+ @]/.test(line)) + 1));
  const header = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))?/.exec(lines.findLast((line) => line.startsWith("@@")) ?? "");
  const last = hunks.at(-1);
  if (header && last && Number(header[2] ?? 1) - Number(header[1] ?? 1) > countOf(last, "+") - countOf(last, "-"))
    throw new Refusal("cut-off", "the last hunk adds fewer lines than its header says, and no fence closes it");
  return hunks;
}

export function readHunks({ content, truncated }: Reply): Hunk[] {
  if (truncated) throw new Refusal("cut-off", "the reply reached the token limit (--max-tokens)");
  // A diff may speak of think tags itself.
  const text = /^\s*(?:```|@@|--- )/.test(content) ? content : withoutReasoning(content);
  const lines = text
    .toWellFormed()
    .trimStart()
    .split(/\r\n|\r|\n/);
  const fences = lines.flatMap((line, at) => (line.startsWith("```") ? at : []));
  if (fences.length % 2 === 1) throw new Refusal("cut-off", "the reply ends inside its code fence");
  const blocks = fences.flatMap((at, index) => (index % 2 === 0 ? [lines.slice(at, fences[index + 1])] : []));
  const diffs = blocks.filter(([fence, ...body]) => /diff|patch/i.test(fence) || body.some((line) => /^@@/.test(line)));
  const hunks = fences.length > 0 ? diffs.flatMap((block) => hunksIn(block.slice(1))) : bareHunks(lines);
  if (hunks.length > 0) return hunks;
  const wanted = /^`?FIND:? +(\S.{0,200}?)`?$/m.exec(lines.join("\n"))?.[1].trim();
  if (wanted) throw new Refusal("needs-source", `the model asks to see ${quote(wanted)}`, wanted);
  throw new Refusal("no-diff", `the reply holds no diff that changes a line: ${quote(text.trim(), 200)}`);
}
