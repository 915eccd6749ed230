import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { InputError, quote, unknownChoice } from "../../core/errors.ts";
import { tryJson } from "../../core/json.ts";
import { inspectSlide } from "../../envs/courseware/slide/check.ts";
import { drawSlide } from "../../envs/courseware/slide/easel.ts";
import { parseSlide } from "../../envs/courseware/slide/parse.ts";
import type { Finding } from "../../envs/courseware/slide/rules/index.ts";
import { CANVAS, type Slide, type SlideElement } from "../../envs/courseware/slide/schema.ts";
import { hasSeams, type Span } from "./lines.ts";
import { MARK, type Medium, pickSchema, SELECTED, type Selection } from "./medium.ts";
import { within } from "./relevance.ts";
import { Refusal } from "./reply.ts";

/** A slide is edited as the text that it is, so that its layout and the fields that we do not draw stay. */

const WRAPPERS = [["content", "canvas"], ["content"], ["canvas"], []];
const BACKGROUND = "background";
const NEIGHBOUR_CHARACTERS = 3000;
/** Whoever removes or moves something may well mean to leave room. */
const ADVISORY = "canvas-use";

const CONTRACT =
  `The canvas is ${CANVAS.width} x ${CANVAS.height} px, and later elements paint on top. Text has 10 px of padding, ` +
  "and lines 1.5 times its size; its box does not clip it. Its size and weight are set in the HTML of its content. " +
  "A line's width is its stroke's, and its points count from left and top. The source must stay valid JSON, " +
  "and nothing may newly collide, overflow, leave the canvas or be hard to read.";

/** The background comes first, as it is drawn. It may have no source. */
function partsOf(source: string): { slide: Slide; root: Node; parts: { id: string; node?: Node }[] } {
  const parsed = parseSlide(source);
  if (!parsed.slide) throw new InputError(`no slide that can be drawn: ${parsed.problem}`);
  const { slide } = parsed;
  const root = parseTree(source.replace(/^[^{]*/, (prose) => " ".repeat(prose.length)));
  const path = root && WRAPPERS.find((wrapper) => findNodeAtLocation(root, [...wrapper, "elements"]));
  const nodes = path && findNodeAtLocation(root, [...path, "elements"])?.children;
  if (!root || !path || nodes?.length !== slide.elements.length)
    throw new InputError("the slide is not the first JSON in the file; save it by itself");
  const background = { id: BACKGROUND, node: findNodeAtLocation(root, [...path, BACKGROUND]) };
  return { slide, root, parts: [background, ...slide.elements.map(({ id }, at) => ({ id, node: nodes[at] }))] };
}

const spanOf = ({ offset, length }: Node): Span => ({ start: offset, end: offset + length });

/** Before each further field of a long object, and each further item of a long list. */
function seamsIn(node: Node): number[] {
  const children = hasSeams(spanOf(node)) ? (node.children ?? []) : [];
  const further = node.type === "property" ? [] : children.slice(1);
  return [...further.map(({ offset }) => offset), ...children.flatMap(seamsIn)];
}

function touches(a: SlideElement, b: SlideElement): boolean {
  if (a.type === "line" || b.type === "line") return false;
  return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;
}

function summaryOf(element: SlideElement): string {
  const { id, type, left, top, width } = element;
  const size = element.type === "line" ? `from ${element.start} to ${element.end}` : `${width} x ${element.height}`;
  const words = element.type === "text" ? ` ${quote(element.content.replace(/<[^>]*>/g, " ").trim(), 40)}` : "";
  return `${quote(id)}: ${type} at ${left},${top}, ${size}${words}`;
}

const nameOf = ({ rule, elements }: Finding): string => [rule, ...elements].join(" ");
const describe = (finding: Finding): string => `${nameOf(finding)}: ${finding.detail}`;

async function check(source: string, edited: string, signal: AbortSignal): Promise<{ warning?: string }> {
  if (tryJson(source) !== undefined && tryJson(edited) === undefined)
    throw new Refusal("broken", "the result is not valid JSON; look at the commas, brackets and backslashes");
  const before = await inspectSlide(source, { signal });
  const after = await inspectSlide(edited, { signal });
  if (!after.valid) throw new Refusal("broken", `the result breaks the contract: ${after.findings[0].detail}`);
  const repairs = after.repairs.filter((repair) => !before.repairs.includes(repair));
  if (after.repairs.length > before.repairs.length)
    throw new Refusal("broken", `the result would not be drawn as written: ${repairs.join("; ")}`);
  const known = new Set(before.findings.map(nameOf));
  const fresh = after.findings.filter((finding) => !known.has(nameOf(finding)));
  const faults = fresh.filter(({ rule }) => rule !== ADVISORY);
  if (faults.length > 0) throw new Refusal("slide-rule", `it breaks a rule: ${faults.map(describe).join("; ")}`);
  return { warning: fresh.map(describe)[0] };
}

export const medium: Medium = {
  name: "slide",

  vet: (source) => void partsOf(source),

  async find(source, selector) {
    const ids = partsOf(source).parts.map(({ id }) => id);
    const id = [selector, selector.replace(/^#/, "")].find((each) => ids.includes(each));
    if (id === undefined) throw new InputError(unknownChoice("element", selector, ids));
    if (ids.slice(1).filter((each) => each === id).length > 1)
      throw new InputError(`several elements have the id ${quote(id)}; click the one that you mean in the editor`);
    return pickSchema.parse({ at: ids.lastIndexOf(id), selector: id });
  },

  async preview(source) {
    const { slide, parts } = partsOf(source);
    const drawn = `${await drawSlide(slide, "html")}`;
    let at = 0;
    const html = drawn.replace(/<div(?= class="element )/g, () => `<div ${MARK}="${at++}"`);
    return { html, selectors: parts.map(({ id }) => id) };
  },

  select(source, { at = 0 }): Selection {
    const { slide, root, parts } = partsOf(source);
    if (at >= parts.length) throw new InputError("the slide has no such element; select it again");
    const { node } = parts[at];
    const target = node && spanOf(node);
    const element = slide.elements[at - 1];
    const neighbours = slide.elements
      .flatMap((other, index) => (element && other !== element && touches(element, other) ? parts[index + 1] : []))
      .flatMap((part) => (part.node ? { ...spanOf(part.node), label: "it lies on or under this" } : []));
    // With no background to change, the model adds one before the elements.
    const { start, end } = target ?? spanOf(parts[1]?.node?.parent?.parent?.children?.[0] ?? root);
    const after = end + (/^\s*,/.exec(source.slice(end))?.[0].length ?? 0);
    const others = slide.elements.filter((other) => other !== element).map(summaryOf);
    return {
      target,
      excerpts: [
        { start, end: after, label: target ? SELECTED : "the slide has no background field yet" },
        ...within(NEIGHBOUR_CHARACTERS, neighbours),
        { start: start - 20, end: after + 20, label: "beside it" },
      ],
      cuts: [start, ...(target ? [after] : []), ...(node?.children ?? []).slice(1).map(({ offset }) => offset)],
      seams: seamsIn(root),
      notes: [CONTRACT, ["The other elements:", ...others].join("\n")],
      guard: (_say, signal) => (edited) => check(source, edited, signal),
    };
  },
};
