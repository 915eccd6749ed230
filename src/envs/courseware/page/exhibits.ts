import { messageOf } from "../../../core/errors.ts";
import type { Exhibit, Mark } from "../../../core/exhibit.ts";
import { findPage, PageEvidence } from "./evidence.ts";
import { domTools } from "./inside/dom.ts";
import { markControls } from "./inside/marks.ts";
import type { ControlReport, Operation } from "./probe.ts";
import { inlineLibraries, STORAGE_SCRIPT, withScript } from "./standalone.ts";

function markOf({ verdict, optional }: ControlReport): Mark {
  if (verdict === "live") return { label: "live", tone: "good" };
  return optional ? { label: "not counted", tone: "faint" } : { label: "dead", tone: "bad" };
}

async function livePage(
  html: string,
  controls: ControlReport[],
  notes: string[],
  signal?: AbortSignal,
): Promise<Exhibit> {
  const marks = controls
    .filter(({ verdict }) => verdict === "dead")
    .map(({ id, optional, evidence }) => ({ id, colour: optional ? "gray" : "red", why: `Dead: ${evidence}` }));
  const marking = `(${markControls})((${domTools})(), ${JSON.stringify(marks).replaceAll("<", "\\u003c")});`;
  const { html: whole, external } = await inlineLibraries(html, signal);
  const note = [
    ...notes,
    ...(marks.length > 0 ? ["Dead controls have a dashed outline, which is red where they cost reward."] : []),
    ...(external.length > 0 ? [`It runs without ${external.slice(0, 5).join(", ").slice(0, 500)}.`] : []),
  ].join(" ");
  return { type: "page", title: "Page", note: note || undefined, html: withScript(whole, STORAGE_SCRIPT + marking) };
}

const sourceOf = (html: string, note: string): Exhibit => ({
  type: "files",
  title: "Page",
  note: `It is not run here. ${note}`,
  files: [{ path: "page.html", text: html }],
});

/** The page is probed again, which gives the verdicts that the reward had. */
export async function pageExhibits(reply: string, signal?: AbortSignal): Promise<Exhibit[]> {
  const html = findPage(reply);
  if (!html) return [];
  let operation: Operation;
  try {
    operation = await new PageEvidence(html, signal).survey();
  } catch (error) {
    signal?.throwIfAborted();
    return [sourceOf(html, `It could not be probed: ${messageOf(error)}`)];
  }
  const { hardFail, reason, controls, errors } = operation;
  const notes = hardFail ? [`It fails (${hardFail}): ${reason}.`] : [];
  // What hangs the probe's tab, or brings it down, would do the same to the viewer's.
  if (hardFail === "hang" || (hardFail === "crash" && errors.length === 0)) return [sourceOf(html, notes[0])];
  const rows = controls.map((control) => {
    const { id, kind, label, evidence } = control;
    return { cells: [id, kind, label, evidence], mark: markOf(control) };
  });
  return [
    await livePage(html, controls, notes, signal),
    { type: "table", title: "Controls", columns: ["Control", "Kind", "Label", "What the probe saw"], rows },
  ];
}
