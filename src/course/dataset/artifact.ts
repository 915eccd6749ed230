import { shortHash } from "../../core/hash.ts";
import { sum } from "../../core/lists.ts";
import { findPage } from "../../envs/courseware/page/evidence.ts";
import { findSlide, parseSlide } from "../../envs/courseware/slide/parse.ts";
import { type Fields, repairFields } from "../../envs/courseware/slide/repair.ts";
import type { SlideElement } from "../../envs/courseware/slide/schema.ts";
import type { Pipeline, Rejection } from "./funnel.ts";

/** From a teacher's reply to the text that a student is to write. */

export interface Artifact {
  text: string;
  /** Equal for artifacts that differ only in ids, the order of fields, or white space between tags. */
  fingerprint: string;
  wasRepaired: boolean;
}

/** The teacher's own fields, repaired. The parsed element would teach defaults, and markup that is the renderer's. */
function canonicalElement(given: Fields, parsed: SlideElement): Fields {
  const known = Object.entries(repairFields(given, () => {})).filter(([name]) => Object.hasOwn(parsed, name));
  const element: Fields = Object.assign({ id: "", type: "" }, Object.fromEntries(known), { id: parsed.id });
  if (parsed.type === "shape" && parsed.path) element.viewBox ??= [parsed.width, parsed.height];
  if (parsed.type === "table" && Math.abs(sum(parsed.colWidths) - 1) > 0.02)
    element.colWidths = parsed.colWidths.map((width) => +(width / sum(parsed.colWidths)).toPrecision(4));
  return element;
}

function slideIn(reply: string): Artifact | Rejection {
  const [given, parsed] = [findSlide(reply), parseSlide(reply)];
  if (!parsed.slide)
    return given
      ? { gate: "schema", reason: "broken-contract", detail: parsed.problem }
      : { gate: "parse", reason: "no-json", detail: parsed.problem };
  const { background, elements: read } = parsed.slide;
  if (background.type === "image" || read.some((element) => "src" in element))
    return { gate: "schema", reason: "picture", detail: "the brief supplies no picture or video" };
  const elements = read.map((element, index) =>
    canonicalElement((given as { elements: Fields[] }).elements[index], element),
  );
  const text = JSON.stringify({ background, elements });
  // What is left is a tag or style that is not drawn, or an id used twice. Tables may list covered cells or not.
  const again = parseSlide(text);
  const left = again.slide ? again.repairs.filter((repair) => !repair.includes("merged cell")) : [again.problem];
  if (left.length > 0) return { gate: "canonical", reason: "no-safe-repair", detail: left.join("; ").slice(0, 500) };
  const fingerprint = shortHash([background, read.map((element) => ({ ...element, id: "" }))], 24);
  return { text, fingerprint, wasRepaired: parsed.repairs.length > 0 };
}

function pageIn(reply: string): Artifact | Rejection {
  const text = findPage(reply);
  if (!text) return { gate: "parse", reason: "no-page", detail: "there is no whole document, from <html> to </html>" };
  return { text, fingerprint: shortHash(text.replace(/\s+/g, " ").replaceAll("> <", "><"), 24), wasRepaired: false };
}

export const artifactIn = (pipeline: Pipeline, reply: string): Artifact | Rejection =>
  (pipeline === "slides" ? slideIn : pageIn)(reply.toWellFormed());

/** The pieces into which byte-level tokenizers seldom cut further: a short word, a digit, two signs, an indent. */
const PIECE = / ?[A-Z]?[a-z]{1,6}| ?[A-Z]{1,3}| ?[!-/:-@[-`{-~]{1,2}|\s{1,16}|[\s\S]/gu;

/** An estimate, since the student's tokenizer is not known here. */
export const tokensIn = (text: string): number => text.match(PIECE)?.length ?? 0;
