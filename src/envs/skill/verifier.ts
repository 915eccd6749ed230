/** Scores what a policy left. Whatever has to run gets a new sandbox, which the policy never saw. */

import { posix } from "node:path";
import type { Measurement } from "../../core/reward.ts";
import type { Confinement } from "../../sandbox/confine.ts";
import type { Ran, Shell } from "../../sandbox/shell.ts";
import { overlaid, type Tree } from "../../sandbox/tree.ts";
import { type Check, foldersOf, type Job, limitsOf, SKILLS, treeOf, workdirOf } from "./job.ts";
import { faultOf, hashOf, rewardIn, type Workspace } from "./kit.ts";
import { STAND_INS, standIns, standInVariables } from "./stand-ins.ts";
import { type Left, logOf, skillsIn, startShell } from "./workspace.ts";

/** The cause where a test script gave no reward. Whose fault that is, only the solution can show. */
export const NO_VERDICT = "no-verdict";

/** Runs `command` on `tree`, and then reads the files that `wanted` names, each undefined if it is missing. */
async function runOn(
  job: Job,
  tree: Tree,
  command: string,
  wanted: string[],
  more: Partial<Confinement>,
  signal?: AbortSignal,
) {
  const limits = more.limits ?? limitsOf(job);
  // With room for the verifier's own files, beside a workspace that is full.
  const shell: Shell = await startShell(job, { ...more, limits: { ...limits, diskMb: 2 * limits.diskMb } }, signal);
  try {
    const problem = await shell.put(overlaid(tree, skillsIn({ ...job, offered: "with" }, SKILLS)));
    const ran: Ran = problem ? { output: Buffer.from(problem), status: 1 } : await shell.run(command, workdirOf(job));
    const left = ran.isTimedOut ? undefined : await shell.take(["/logs"]);
    const texts = wanted
      .map((path) => left?.get(path))
      .map((entry) => (entry?.type === "file" ? `${entry.bytes}` : undefined));
    return { ran, texts };
  } finally {
    await shell.close();
  }
}

export const inputHashes = (job: Job): Record<string, string> =>
  Object.fromEntries(
    [...treeOf(job.files, workdirOf(job))].flatMap(([path, entry]) =>
      entry.type === "file" ? [[posix.relative(workdirOf(job), path), hashOf(entry.bytes)]] : [],
    ),
  );

function workspaceOf(job: Job, tree: Tree, signal?: AbortSignal): Workspace {
  const at = (path: string) => tree.get(posix.resolve(workdirOf(job), path));
  return {
    inputs: inputHashes(job),
    has: (path) => at(path) !== undefined,
    read(path) {
      const entry = at(path);
      return entry?.type === "file" ? entry : undefined;
    },
    async run({ run, files = {} }) {
      const given = overlaid(tree, treeOf(files, workdirOf(job)));
      const { ran, texts } = await runOn(
        job,
        given,
        `exec 2>/logs/errors\n${run}`,
        ["/logs/errors"],
        { folders: ["/logs"] },
        signal,
      );
      return {
        output: `${ran.output}`,
        status: ran.status,
        errors: ran.isTimedOut ? "it timed out" : (texts[0] ?? ""),
      };
    },
  };
}

async function runScript(
  job: Job,
  tree: Tree,
  check: Check & { type: "script" },
  signal?: AbortSignal,
): Promise<Measurement> {
  const ours: Tree = new Map([
    ...standIns(foldersOf(job)),
    ...treeOf(check.files, "/tests"),
    ["/logs/verifier", { type: "folder" }],
  ]);
  const more = {
    folders: ["/tests", "/logs", STAND_INS],
    env: { ...check.env, ...standInVariables(job.env?.PATH) },
    limits: { ...limitsOf(job), seconds: check.seconds, commandSeconds: check.seconds },
  };
  const wanted = ["/logs/verifier/reward.json", "/logs/verifier/reward.txt"];
  const { ran, texts } = await runOn(job, overlaid(tree, ours), "bash /tests/test.sh", wanted, more, signal);
  const value = rewardIn(texts);
  if (value === undefined)
    return { value: 0, cause: NO_VERDICT, reason: `test.sh wrote no reward from 0 to 1, and ${logOf(ran)}` };
  return value === 1 ? { value } : { value, cause: "script", reason: `test.sh ${logOf(ran)}` };
}

const isRun = ({ type }: Check): boolean => type === "command" || type === "script";

/** Those that only read come first. */
export const inOrder = (checks: Check[]): Check[] => [
  ...checks.filter((each) => !isRun(each)),
  ...checks.filter(isRun),
];

/** The lowest value of the checks. None is run after a 0, and the figure `checks` has the values of those that were. */
export async function verify(job: Job, { tree, stopped }: Left, signal?: AbortSignal): Promise<Measurement> {
  if (!tree) return { value: 0, cause: "stopped", reason: `the sandbox was stopped: ${stopped}` };
  const workspace = workspaceOf(job, tree, signal);
  let worst: Measurement = { value: 1 };
  const measure = async (check: Check): Promise<Measurement> => {
    if (check.type === "script") return runScript(job, tree, check, signal);
    const reason = await faultOf(check, workspace);
    return reason ? { value: 0, cause: check.type, reason } : { value: 1 };
  };
  const checks: number[] = [];
  for (const check of inOrder(job.checks)) {
    const measured = await measure(check);
    checks.push(measured.value);
    if (measured.value < worst.value) worst = measured;
    if (worst.value === 0) break;
  }
  return { ...worst, figures: { checks } };
}
