import { withoutReasoning } from "../../core/answer.ts";
import { quote } from "../../core/errors.ts";
import { joinPage, type Piece, syntaxErrorsIn } from "./split.ts";

/** How a model says what to change in a split page. It is plain text, since JSON would have all code escaped. */

export const CHANGE_RULES = `You are given a working page, cut into named parts. Do not write a new document: reply only with the decisions that turn this page into the one that is asked for. It must be right, and show nothing of the old topic. Beyond that, write as little as you can, since each token costs time: keep the layout, the drawing code and the names that no learner sees; add no feature, and no more items than the page has; and MODIFY a part unless most of it changes.
@@ MODIFY name
-a few words that stand exactly once in that part
+what takes their place (a further line of either starts with the same sign)
-the next few words
+
@@ REPLACE name
the whole new text of that part, which may add functions, or be empty
@@ KEEP name
@@ END
A part that you do not name is kept. End with "@@ END". If this page is no use as a start, reply "@@ SCRATCH" alone.`;

export const describeParts = (pieces: Piece[]): string =>
  pieces.flatMap(({ name, text }) => (name ? `@@ PART ${name}\n${text}` : [])).join("\n");

export interface Decision {
  verb: "KEEP" | "MODIFY" | "REPLACE";
  name: string;
  body: string;
}

/** Undefined where the reply does not reach its end. */
export function readDecisions(reply: string): Decision[] | "scratch" | undefined {
  const text = (/^\s*(?:```\w*\s*)?@@/.test(reply) ? reply : withoutReasoning(reply)).replaceAll("\r\n", "\n");
  const heads = [...text.matchAll(/^@@ (KEEP|MODIFY|REPLACE|END|SCRATCH)\b[ \t]*(.*)$/gm)];
  if (heads[0]?.[1] === "SCRATCH") return "scratch";
  if (heads.at(-1)?.[1] !== "END") return undefined;
  return heads.flatMap(({ 0: line, 1: verb, 2: name, index }, at) => {
    if (verb === "END" || verb === "SCRATCH") return [];
    const body = text.slice(index + line.length, heads[at + 1].index).trim();
    return { verb: verb as Decision["verb"], name: name.trim(), body: body.replace(/^```\w*\n([\s\S]*)\n```$/, "$1") };
  });
}

/** Sticky, or a long run of "-" lines would be read again from each of them. */
const PAIR = /\s*?((?:^-[^\n]*\n)+)((?:^\+[^\n]*\n)+)/gmy;
const unsigned = (lines: string): string => lines.slice(1, -1).replace(/\n./g, "\n");

function modified(text: string, body: string): string | { problem: string } {
  const lines = `${body}\n`;
  if (body === "" || lines.replace(PAIR, "").trim() !== "") return { problem: "its lines are no pairs of - and +" };
  let result = text;
  for (const pair of lines.matchAll(PAIR)) {
    const [old, next] = pair.slice(1).map(unsigned);
    const sought = result.includes(old) ? old : old.replaceAll("\n", "\r\n");
    const at = result.indexOf(sought);
    if (at < 0) return { problem: `${quote(old)} is not in it` };
    if (at !== result.lastIndexOf(sought)) return { problem: `${quote(old)} is in it more than once` };
    result = result.slice(0, at) + next + result.slice(at + sought.length);
  }
  return result;
}

export interface Rebuilt {
  pieces: Piece[];
  /** Why a part was left as it was, by its name. */
  refused: Map<string, string>;
}

/** A part is changed whole or not at all. */
export function applyDecisions(pieces: Piece[], decisions: Decision[]): Rebuilt {
  const texts = new Map<string | undefined, string>();
  const refused = new Map<string, string>();
  for (const { verb, name: given, body } of decisions) {
    if (verb === "KEEP") continue;
    const part = pieces.find(({ name }) => name === given) ?? pieces.find(({ name }) => name === `${given}()`);
    const name = part?.name ?? given;
    const next = part && (verb === "REPLACE" ? body : modified(texts.get(name) ?? part.text, body));
    if (typeof next === "string") texts.set(name, next);
    else refused.set(name, next?.problem ?? "there is no such part");
  }
  for (const name of refused.keys()) texts.delete(name);
  const rebuilt = (isTaken: (name?: string) => boolean): Piece[] =>
    pieces.map(({ name, text }) => ({ name, text: (isTaken(name) ? texts.get(name) : undefined) ?? text }));
  const errorsWith = (isTaken: (name?: string) => boolean): string[] => syntaxErrorsIn(joinPage(rebuilt(isTaken)));
  const before = errorsWith(() => false).length;
  // All together first: a declaration may move from one part to another.
  if (errorsWith(() => true).length > before) {
    const taken = new Set<string | undefined>();
    for (const name of [...texts.keys()]) {
      const errors = errorsWith((each) => each === name || taken.has(each));
      if (errors.length <= before) taken.add(name);
      else {
        refused.set(name as string, `it would break the syntax: ${errors.at(-1)}`);
        texts.delete(name);
      }
    }
  }
  return { pieces: rebuilt(() => true), refused };
}
