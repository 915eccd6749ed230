import type { MakeOptions, MakeResult } from "./make/index.ts";
import type { IndexOptions, IndexResult } from "./scaffold/indexing.ts";

/** Each is loaded when it is called, so that importing the library stays quick. */

/** Makes a slide, a page or a lesson from a brief, and scores it. */
export async function makeCourse(options: MakeOptions): Promise<MakeResult> {
  return (await import("./make/index.ts")).makeCourse(options);
}

/** Indexes the pages that pass the probe, for the `scaffolds` of `makeCourse`. */
export async function indexScaffolds(options: IndexOptions): Promise<IndexResult> {
  return (await import("./scaffold/indexing.ts")).indexScaffolds(options);
}
