import { join } from "node:path";
import { breathe } from "../core/concurrency.ts";
import { InputError } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { entryOf } from "../core/lists.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { readResults } from "../rollout/report/results.ts";
import { Spool } from "../rollout/spool.ts";
import { FILES, readRollouts, readTasks } from "../rollout/stored-run.ts";

/** The rollouts of one task, by run and then by sample. */
export interface Group {
  task: Omit<Task, "secret">;
  rollouts: (Rollout & { run: string })[];
}

async function checkVersions(runs: readonly string[], signal?: AbortSignal): Promise<void> {
  const firsts = new Map<string, { run: string; rewardVersion: string }>();
  for (const run of runs) {
    for (const { task, rewardVersion } of (await readResults(run, signal)).groups.values()) {
      const first = entryOf(firsts, task.env, () => ({ run, rewardVersion }));
      if (first.rewardVersion === rewardVersion) continue;
      throw new InputError(
        `${task.env} has reward version ${first.rewardVersion} in ${first.run}, and ${rewardVersion} in ${run}. ` +
          `Rewards of different versions are never mixed; rescore one with "gymsmith score ${run} --out DIR".`,
      );
    }
  }
}

/** In the order of the tasks, so that an export does not depend on which rollout ended first. */
export async function* readGroups(runs: readonly string[], signal?: AbortSignal): AsyncGenerator<Group> {
  await checkVersions(runs, signal);
  const tasks = new Spool<Group["task"]>();
  const rollouts = new Spool<Group["rollouts"][number]>();
  try {
    const pooled = new Map<string, number[]>();
    for (const run of runs) {
      const positions = new Map<string, number[]>();
      for await (const { secret, ...task } of readTasks(join(run, FILES.tasks))) {
        // An edited task keeps its id, and its replies answer another prompt.
        const key = shortHash([task.id, task.prompt, task.tools, secret], 32);
        if (!pooled.has(key)) tasks.push(task);
        positions.set(
          task.id,
          entryOf(pooled, key, () => []),
        );
      }
      for await (const rollout of readRollouts(run)) {
        positions.get(rollout.task)?.push(rollouts.length);
        rollouts.push({ ...rollout, run });
        await breathe(signal);
      }
    }
    for (const [index, positions] of [...pooled.values()].entries()) {
      const found = positions.map((position) => rollouts.at(position));
      found.sort((a, b) => runs.indexOf(a.run) - runs.indexOf(b.run) || a.sample - b.sample);
      yield { task: tasks.at(index), rollouts: found };
    }
  } finally {
    tasks.close();
    rollouts.close();
  }
}
