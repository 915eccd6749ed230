import { join } from "node:path";
import { parseRollout, parseTask } from "../core/formats.ts";
import { addUsage, noUsage, type Usage } from "../core/messages.ts";
import type { Rollout } from "../core/rollout.ts";
import { encodeTranscript } from "../core/transcript-json.ts";
import { Journal } from "./journal.ts";
import { openFolder } from "./store.ts";
import { FILES, type Manifest } from "./stored-run.ts";

/** A run's folder for rollouts that nobody has planned. Each takes its task's next sample, and brings the task along. */
export class GrowingRun {
  private constructor(
    readonly tasks: Journal,
    readonly rollouts: Journal,
    readonly nextSample: Map<string, number>,
    /** By earlier starts. */
    readonly spentByJudge: Usage,
    readonly unlock: () => void,
  ) {}

  static open(folder: string, manifest: Manifest): Promise<GrowingRun> {
    return openFolder({ folder, manifest: { ...manifest, growing: true } }, async (unlock) => {
      const nextSample = new Map<string, number>();
      const spentByJudge = noUsage();
      const tasks = new Journal(join(folder, FILES.tasks));
      await tasks.recover((entry) => nextSample.set(parseTask(entry).id, 0));
      try {
        const rollouts = new Journal(join(folder, FILES.rollouts));
        await rollouts.recover((entry) => {
          const { task, sample, judgeUsage } = parseRollout(entry);
          nextSample.set(task, Math.max(nextSample.get(task) ?? 0, sample + 1));
          addUsage(spentByJudge, judgeUsage);
        });
        return new GrowingRun(tasks, rollouts, nextSample, spentByJudge, unlock);
      } catch (error) {
        tasks.close();
        throw error;
      }
    });
  }

  has(task: string): boolean {
    return this.nextSample.has(task);
  }

  /** `taskJson` is needed unless the run has the task. */
  append(rollout: Rollout, taskJson?: string): void {
    const sample = this.nextSample.get(rollout.task);
    if (sample === undefined) this.tasks.append(`${taskJson}\n`);
    this.nextSample.set(rollout.task, (sample ?? 0) + 1);
    const numbered: Rollout = { ...rollout, sample: sample ?? 0 };
    this.rollouts.append(encodeTranscript(numbered, "\n"));
  }

  close(): void {
    try {
      this.tasks.close();
      this.rollouts.close();
    } finally {
      this.unlock();
    }
  }
}
