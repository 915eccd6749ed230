/** Tasks that are made one by one, and not from a seed. */

import { InputError } from "../../core/errors.ts";
import { shortHash } from "../../core/hash.ts";
import { FORMAT, type Task } from "../../core/task.ts";
import { contentOf, workspaceEnvironment } from "./environment.ts";
import type { Job } from "./job.ts";

const frozen = (origin: string, command: string) =>
  workspaceEnvironment<Job>({
    name: `skill/${origin}`,
    summary: `Tasks from "gymsmith ${command}"`,
    levels: 1,
    draw: () => Promise.reject(new InputError(`these tasks come from "gymsmith ${command}"`)),
  });

export const FROZEN = { built: frozen("built", "skill build"), harbor: frozen("harbor", "import harbor") };

export function frozenTask(origin: keyof typeof FROZEN, name: string, job: Job, tags?: Task["tags"]): Task<Job> {
  const { name: env, version: envVersion } = FROZEN[origin];
  const { prompt, tools = [], secret, tags: own } = contentOf(job);
  const id = `${name.replace(/[^\w.]+/g, "-").slice(0, 80)}-${shortHash(job)}`;
  return {
    format: FORMAT,
    id,
    env,
    envVersion,
    seed: 0,
    level: 1,
    split: "train",
    tags: { ...tags, ...own },
    prompt,
    tools,
    secret,
  };
}
