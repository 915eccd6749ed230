import type { EditOptions, EditResult, Undone } from "./edit/edit.ts";
import type { Editor, EditorOptions } from "./edit/server.ts";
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

/** Has a model change one element of a page or a slide. The file gets the whole edit, or none of it. */
export async function editArtifact(options: EditOptions): Promise<EditResult> {
  return (await import("./edit/edit.ts")).editArtifact(options);
}

/** Takes back the last edit, unless the file has been changed since. */
export async function undoEdit(options: { file: string }): Promise<Undone> {
  return (await import("./edit/edit.ts")).undoEdit(options);
}

/** Serves a page or a slide on loopback, to be edited by clicking. */
export async function serveEditor(options: EditorOptions): Promise<Editor> {
  return (await import("./edit/server.ts")).serveEditor(options);
}
