import type { Task } from "../core/task.ts";
import type { Dataset, DatasetOptions } from "./dataset/index.ts";
import type { CourseReport } from "./dataset/suite.ts";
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

/** Has teachers write SFT rows that are aimed at a run's faults. The same call again resumes. */
export async function courseDataset(options: DatasetOptions): Promise<Dataset> {
  return (await import("./dataset/index.ts")).courseDataset(options);
}

/** The fixed evaluation suite: 120 slide briefs and 500 page briefs, on topics that no training task has. */
export async function* courseSuite(): AsyncGenerator<Task> {
  yield* (await import("./dataset/suite.ts")).courseSuite();
}

/** The slides and pages of a run, by kind. */
export async function courseReport(folder: string, signal?: AbortSignal): Promise<CourseReport> {
  return (await import("./dataset/suite.ts")).courseReport(folder, signal);
}
