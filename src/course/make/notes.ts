import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Notebook } from "../../rollout/notebook.ts";

/**
 * Keeps what is paid for beside `path`, until `work` has ended well. A folder that cannot be written, or another
 * command that makes the same file, is found out before `work` begins.
 */
export async function withNotes<Result>(path: string, work: (notes: Notebook) => Promise<Result>): Promise<Result> {
  const folder = join(dirname(path), `.${basename(path)}.replies`);
  const notes = await Notebook.open(folder, "replies.jsonl");
  let isDone = false;
  try {
    const result = await work(notes);
    isDone = true;
    return result;
  } finally {
    notes.close();
    if (isDone || notes.journal.size === 0) rmSync(folder, { recursive: true, force: true });
  }
}
