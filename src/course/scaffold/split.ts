import { type AnyNode, type Program, parse as parseScript } from "acorn";
import { parse, type DefaultTreeAdapterTypes as Tree } from "parse5";
import { messageOf } from "../../core/errors.ts";

/** Cuts a page into pieces that give its bytes back when they are joined. */

export interface Piece {
  text: string;
  /** Only a piece with a name can be changed. The rest is white space, and the tags around scripts and styles. */
  name?: string;
}

interface Span {
  start: number;
  end: number;
  name?: string;
}

interface Block extends Span {
  language: "css" | "json" | "script" | "module" | "data";
  /** With its tags. */
  outer: Span;
}

/** A longer function that holds others, such as a page's one wrapper, is split further. */
const LONGEST_WHOLE = 1500;

function languageOf({ tagName, attrs }: Tree.Element): Block["language"] {
  const type = attrs.find(({ name }) => name === "type")?.value.trim() ?? "";
  if (tagName === "style") return "css";
  if (/json$|^importmap$/i.test(type)) return "json";
  if (/^module$/i.test(type)) return "module";
  return /^$|(?:java|ecma)script$/i.test(type) ? "script" : "data";
}

function outlineOf(html: string): { blocks: Block[]; bodyStart: number } {
  const blocks: Block[] = [];
  let bodyStart = 0;
  const pending: Tree.Node[] = [parse(html, { sourceCodeLocationInfo: true })];
  for (const node of pending) {
    if (!("childNodes" in node)) continue;
    for (const child of node.childNodes) pending.push(child);
    if (!("tagName" in node)) continue;
    const { startTag, endTag } = node.sourceCodeLocation ?? {};
    if (node.tagName === "body") bodyStart = startTag?.startOffset ?? 0;
    if (!/^(?:script|style)$/.test(node.tagName) || !startTag || !endTag) continue;
    const [start, end] = [startTag.endOffset, endTag.startOffset];
    if (html.slice(start, end).trim() === "") continue;
    const language = languageOf(node);
    const name = { css: "styles", json: "config", data: "data", script: "script", module: "script" }[language];
    blocks.push({ start, end, name, language, outer: { start: startTag.startOffset, end: endTag.endOffset } });
  }
  return { blocks: blocks.sort((a, b) => a.start - b.start), bodyStart };
}

const programOf = (code: string, sourceType: "script" | "module"): Program =>
  parseScript(code, { ecmaVersion: "latest", sourceType });

const isFunction = (node?: AnyNode | null): boolean => /(?:Function|Class)Expression$/.test(node?.type ?? "");

function functionName(node: AnyNode): string | undefined {
  const nameOf = (id?: AnyNode | null): string | undefined => (id && "name" in id ? id.name : undefined);
  if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") return nameOf(node.id);
  if (node.type === "MethodDefinition") return nameOf(node.key);
  if (node.type === "Property") return isFunction(node.value) ? nameOf(node.key) : undefined;
  if (node.type !== "VariableDeclaration" || node.declarations.length > 1) return undefined;
  return isFunction(node.declarations[0].init) ? nameOf(node.declarations[0].id) : undefined;
}

function functionsIn(node: AnyNode): Span[] {
  const name = functionName(node);
  const whole = name === undefined ? [] : [{ start: node.start, end: node.end, name: `${name}()` }];
  if (name !== undefined && node.end - node.start <= LONGEST_WHOLE) return whole;
  const inner = Object.values(node)
    .flat()
    .flatMap((child: unknown) => (typeof Object(child).type === "string" ? functionsIn(child as AnyNode) : []))
    .sort((a, b) => a.start - b.start);
  return inner.length > 1 || whole.length === 0 ? inner : whole;
}

/** The spans, and what lies between them. */
function filled(spans: Span[], { start, end }: Span, nameAt: (at: number) => string | undefined): Span[] {
  const gap = (from: number, to: number): Span => ({ start: from, end: to, name: nameAt(from) });
  const all = spans.flatMap((span, index) => [gap(spans[index - 1]?.end ?? start, span.start), span]);
  return [...all, gap(spans.at(-1)?.end ?? start, end)];
}

function partsOf(block: Block, html: string): Span[] {
  if (block.language !== "script" && block.language !== "module") return [block];
  try {
    const found = functionsIn(programOf(html.slice(block.start, block.end), block.language));
    const moved = found.map(({ start, end, name }) => ({ start: block.start + start, end: block.start + end, name }));
    return filled(moved, block, () => block.name);
  } catch {
    // A script that does not parse is one part.
    return [block];
  }
}

export function splitPage(html: string): Piece[] {
  const { blocks, bodyStart } = outlineOf(html);
  const claimed = blocks.flatMap((block) => filled(partsOf(block, html), block.outer, () => undefined));
  const cuts = [...claimed, { start: bodyStart, end: bodyStart }].sort((a, b) => a.start - b.start || a.end - b.end);
  const counts = new Map<string, number>();
  return filled(cuts, { start: 0, end: html.length }, (at) => (at < bodyStart ? "head" : "body"))
    .flatMap(({ start, end, name }): Piece[] => {
      const text = html.slice(start, end);
      const core = text.trim();
      if (name === undefined || core.replace(/<\/?(?:html|head|body)>/gi, "").trim() === "") return [{ text }];
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      const lead = text.length - text.trimStart().length;
      return [
        { text: text.slice(0, lead) },
        { text: core, name: count === 1 ? name : `${name}-${count}` },
        { text: text.slice(lead + core.length) },
      ];
    })
    .filter(({ text }) => text !== "");
}

export const joinPage = (pieces: Piece[]): string => pieces.map(({ text }) => text).join("");

/** Of its scripts and its JSON. */
export function syntaxErrorsIn(html: string): string[] {
  return outlineOf(html).blocks.flatMap(({ start, end, language }) => {
    try {
      if (language === "json") JSON.parse(html.slice(start, end));
      if (language === "script" || language === "module") programOf(html.slice(start, end), language);
      return [];
    } catch (error) {
      return [messageOf(error)];
    }
  });
}
