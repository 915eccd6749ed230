import { basename, join, relative, resolve } from "node:path";
import { breathe } from "../core/concurrency.ts";
import { InputError, messageOf, quote, StopError } from "../core/errors.ts";
import { parseTask } from "../core/formats.ts";
import { parseAt } from "../core/schema.ts";
import type { Task } from "../core/task.ts";
import { checkIsFree, safeName, writeTree } from "../export/folder.ts";
import { Spool } from "../rollout/spool.ts";
import { entriesOf, type Source } from "../rollout/task-set.ts";

export interface Imported {
  path: string;
  /** "unproven" has no solution, "broken" fails its own, and "failed" could not be read. */
  status: "ok" | "unproven" | "broken" | "failed";
  task?: Task;
  error?: string;
  warnings: string[];
}

/** Reads each Harbor task under `path`, and tries its solution. A bad task does not stop the others. */
export async function* importHarbor({
  path: root,
  signal,
}: {
  path: string;
  signal?: AbortSignal;
}): AsyncGenerator<Imported> {
  const { findTasks } = await import("../envs/skill/harbor/folder.ts");
  const { readTask } = await import("../envs/skill/harbor/read.ts");
  const { FROZEN, frozenTask } = await import("../envs/skill/frozen.ts");
  const { solved } = await import("../envs/skill/episode.ts");
  const paths = findTasks(root);
  if (paths.length === 0) throw new InputError(`${root}: holds no Harbor task, which is a folder with a task.toml`);
  for (const path of paths) {
    const imported: Imported = { path, status: "unproven", warnings: [] };
    try {
      const { job, tags } = await readTask(path, (warning) => imported.warnings.push(warning), signal);
      const name = relative(root, path) || basename(resolve(path));
      imported.task = frozenTask("harbor", name, job, tags);
      if (job.solution !== undefined) {
        await solved(job, FROZEN.harbor.grade, signal);
        imported.status = "ok";
      }
    } catch (error) {
      if (error instanceof StopError || signal?.aborted) throw error;
      Object.assign(imported, { status: imported.task ? "broken" : "failed", error: messageOf(error) });
    }
    yield imported;
  }
}

/** Writes a folder in `out` for each task, once all are known to fit, and counts them. */
export async function exportHarbor(
  sources: readonly Source<Task>[],
  out: string,
  signal?: AbortSignal,
): Promise<number> {
  const { harborFiles, obstacleTo } = await import("../envs/skill/harbor/write.ts");
  const { jobSchema } = await import("../envs/skill/job.ts");
  checkIsFree(out);
  const names = new Set<string>();
  const tasks = new Spool<Parameters<typeof harborFiles>[0]>();
  try {
    for (const source of sources) {
      for await (const entry of entriesOf(source, "task")) {
        const task = parseTask(entry);
        const refuse = (why: string) =>
          new InputError(`${entry.place}: ${quote(task.id)} cannot be a Harbor task: ${why}`);
        const obstacle = obstacleTo(task);
        if (obstacle) throw refuse(obstacle);
        const name = safeName(task.id);
        if (names.has(name.toLowerCase())) throw refuse("an earlier task has the same name");
        names.add(name.toLowerCase());
        const checked = { ...task, secret: parseAt(`${entry.place}: secret`, jobSchema, task.secret) };
        try {
          if (checked.secret.checks.length === 0) throw new InputError("it has no check");
          harborFiles(checked, name);
        } catch (error) {
          throw error instanceof InputError ? refuse(error.message) : error;
        }
        tasks.push(checked);
        await breathe(signal);
      }
    }
    if (tasks.length === 0) throw new InputError("there are no tasks to export");
    for (const task of tasks) {
      writeTree(join(out, safeName(task.id)), harborFiles(task, safeName(task.id)));
      await breathe(signal);
    }
    return tasks.length;
  } finally {
    tasks.close();
  }
}
