/** A job's sandboxes: the policy's, and the fresh ones of the verifier. */

import { shortHash } from "../../core/hash.ts";
import { Memo } from "../../core/memo.ts";
import type { Confinement } from "../../sandbox/confine.ts";
import { type Ran, Shell } from "../../sandbox/shell.ts";
import { overlaid, type Tree } from "../../sandbox/tree.ts";
import { foldersOf, type Job, limitsOf, SKILLS, SOLUTION, treeOf, workdirOf } from "./job.ts";
import { offeredSkills } from "./unrelated.ts";

/** So that a commit needs no configuration, and is the same in every episode. */
const GIT = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Agent"],
    [`GIT_${role}_EMAIL`, "agent@example.com"],
    [`GIT_${role}_DATE`, "2026-01-01T00:00:00Z"],
  ]),
);
// A container's folders belong to root.
const GIT_TRUST = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "safe.directory", GIT_CONFIG_VALUE_0: "*" };

export const variablesOf = (job: Job): Record<string, string> => ({ ...GIT, ...GIT_TRUST, ...job.env });

export const skillsIn = (job: Job, folder: string): Tree =>
  new Map(offeredSkills(job).flatMap(({ name, files }) => [...treeOf(files, `${folder}/${name}`)]));

export function inputsOf(job: Job): Tree {
  const workdir = workdirOf(job);
  const nested: Tree = new Map(foldersOf(job).includes(workdir) ? [] : [[workdir, { type: "folder" }]]);
  return overlaid(nested, treeOf(job.files, workdir));
}

/** Empty, but for the skills. `more` adds to the job's confinement. */
export async function startShell(job: Job, more: Partial<Confinement>, signal?: AbortSignal): Promise<Shell> {
  const folders = [...foldersOf(job), SKILLS, ...(more.folders ?? [])];
  const env = { ...variablesOf(job), ...more.env };
  return Shell.start({ limits: limitsOf(job), image: job.image, ...more, folders, env }, signal);
}

const LOGGED = 600;

export const logOf = ({ output, status, isTimedOut }: Ran): string =>
  `${isTimedOut ? "timed out" : `ended with status ${status}`}: ${`${output.subarray(-LOGGED)}`.trim()}`;

/** The task cannot be played or scored, whatever a policy does. */
export class BrokenTask extends Error {
  override name = "BrokenTask";
  constructor(cause: string) {
    super(`the task is broken: ${cause}`);
  }
}

/** The workspace as a policy finds it. */
export async function openWorkspace(job: Job, signal?: AbortSignal, more: Partial<Confinement> = {}): Promise<Shell> {
  const shell = await startShell(job, { ...more, folders: [SOLUTION, ...(more.folders ?? [])] }, signal);
  try {
    const problem = await shell.put(new Map([...inputsOf(job), ...skillsIn(job, SKILLS)]));
    if (problem) throw new BrokenTask(`its files could not be laid out: ${problem}`);
    const setup = job.setup === undefined ? undefined : await shell.run(`set -e\n${job.setup}`, workdirOf(job));
    if (setup && setup.status !== 0) throw new BrokenTask(`its setup ${logOf(setup)}`);
    return shell;
  } catch (error) {
    await shell.close();
    throw error;
  }
}

/** What a policy left: its files, or why its sandbox was stopped. */
export type Left = { tree: Tree; stopped?: undefined } | { tree?: undefined; stopped: string };

/** Closes the shell. */
export async function leftIn(shell: Shell, job: Job): Promise<Left> {
  try {
    const tree = await shell.take(foldersOf(job));
    return tree ? { tree } : { stopped: shell.stopped as string };
  } finally {
    await shell.close();
  }
}

/** Runs commands in a new workspace, and gives what they left and how the last one ended. */
export async function afterCommands(
  job: Job,
  commands: readonly string[],
  signal?: AbortSignal,
): Promise<Left & { last?: Ran }> {
  const shell = await openWorkspace(job, signal);
  try {
    let last: Ran | undefined;
    for (const command of commands) last = await shell.run(command, workdirOf(job));
    return { ...(await leftIn(shell, job)), last };
  } finally {
    await shell.close();
  }
}

const setUp = new Memo<Left>(128);

/** What a policy leaves that does nothing. Callers share the tree, and must not change it. */
export async function untouched(job: Job): Promise<Left> {
  return job.setup === undefined
    ? { tree: inputsOf(job) }
    : setUp.get(shortHash(job, 24), () => afterCommands(job, []));
}
