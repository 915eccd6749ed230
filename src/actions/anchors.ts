import { z } from "zod";
import { InputError, quote } from "../core/errors.ts";
import { parseStored } from "../core/formats.ts";
import { lookup } from "../core/lists.ts";
import type { Task } from "../core/task.ts";
import type { Anchor } from "../evolve/index.ts";
import { entriesOf, type Source } from "../rollout/task-set.ts";
import { loadTasks, type RunGroups, tasksAmong } from "./run-groups.ts";
import { responseSchema, type TaskResponse, transcriptOf } from "./score.ts";
import type { Workbench } from "./workbench.ts";

export type LabelledResponse = TaskResponse & { label: Anchor["label"] };

const LABELS: Record<string, Anchor["label"]> = { true: "good", 1: "good", false: "bad", 0: "bad" };

const labelSchema = z.object({
  label: z.preprocess(
    (given) => {
      const text = String(given).trim().toLowerCase();
      return lookup(LABELS, text) ?? text;
    },
    z.enum(["good", "bad"]),
  ),
});

/** A user's labelled responses, to tasks of the run or of `taskFile`. */
export async function readAnchors(
  bench: Workbench,
  run: RunGroups,
  source: Source<LabelledResponse>,
  taskFile?: string,
): Promise<Anchor[]> {
  const lines = [];
  for await (const entry of entriesOf(source, "anchor")) {
    const given = parseStored(entry, responseSchema);
    const { messages, ending } = transcriptOf(given, 0);
    if (ending === "fault") throw new InputError(`${entry.place}: a fault broke this episode off; remove the line`);
    lines.push({ place: entry.place, id: given.task, messages, ending, ...parseStored(entry, labelSchema) });
  }
  const tasks = taskFile === undefined ? new Map<string, Task>() : (await loadTasks(bench, taskFile)).tasks;
  for await (const task of tasksAmong(run, new Set(lines.map(({ id }) => id)))) tasks.set(task.id, task);
  return lines.map(({ place, id, ...anchor }) => {
    const task = tasks.get(id);
    if (task) return { task, ...anchor };
    const wayOut = taskFile === undefined ? "; give its file as --anchor-tasks" : ` or in ${taskFile}`;
    throw new InputError(`${place}: task ${quote(id)} is not in the run${wayOut}`);
  });
}
