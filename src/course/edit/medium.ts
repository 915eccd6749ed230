import { z } from "zod";
import type { Span } from "./lines.ts";

/** What pages and slides each supply to the one loop of editing. */

const short = z.string().max(2000);

/** An element, as a browser describes it. It comes from the page's own frame, so it is not trusted. */
export const pickSchema = z.object({
  /** Its mark, or that of its nearest ancestor with one: an offset in a page, or a place in a slide. */
  at: z.int().min(0).optional(),
  selector: short,
  /** It has no mark of its own. */
  isMade: z.boolean().default(false),
  /** The start of its live markup, and of its text. */
  html: short.default(""),
  text: short.default(""),
  /** The ids and classes by which a script may know it, the nearest first. */
  names: z.array(short).max(100).default([]),
  /** The selectors of the elements in it that have an id. */
  inner: z.array(short).max(2000).default([]),
  /** For each of the page's style rules: 2 if it matches, 1 if it matches its parent or something in it, or 0. */
  matches: z.array(z.int()).default([]),
});

export type Picked = z.infer<typeof pickSchema>;

export interface Excerpt extends Span {
  label: string;
}

export interface Selection {
  /** The element's own source. A script may have made it, so that it has none. */
  target?: Span;
  /** What the model sees. Where two overlap, the first gives the label. */
  excerpts: Excerpt[];
  /** Where a line is to be cut, and where a long one may be. */
  cuts: number[];
  seams: number[];
  notes: string[];
  /** Begins to measure the source as it is. The function that it gives throws a `Refusal` for a harmful edit. */
  guard(say: string, signal: AbortSignal): (edited: string) => Promise<{ warning?: string }>;
}

export interface Medium {
  name: "page" | "slide";
  /** Throws if the source cannot be edited. */
  vet(source: string): void;
  /** The element that `--select` names. */
  find(source: string, selector: string, signal?: AbortSignal): Promise<Picked>;
  /** For the editor's frame: HTML that needs no network, with a mark on each element that can be picked. */
  preview(source: string): Promise<{ html: string; selectors: string[] }>;
  select(source: string, picked: Picked, say: string): Selection;
}

export const MARK = "data-gymsmith-at";
export const SELECTED = "THE SELECTED ELEMENT";
