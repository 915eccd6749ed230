import { breathe } from "../core/concurrency.ts";
import type { Verdict } from "../core/environment.ts";
import { counted } from "../core/errors.ts";
import { canonicalJson, shortHash } from "../core/hash.ts";
import type { Split, Task } from "../core/task.ts";
import { workerFile } from "../core/worker-file.ts";
import { drawTask } from "../envs/draw.ts";
import { isModulePath } from "../envs/registry.ts";
import { replayEpisode } from "../rollout/episode.ts";
import type { Rebuild } from "./rebuild-worker.ts";
import { besideReference, type Trial } from "./trial.ts";

/** Checks that the same input gives the same result, and that another split gives another. */

const REBUILT_ELSEWHERE = 10;

export async function checkReplay({ env, plays, scorer, signal }: Trial): Promise<Verdict> {
  const scored = [...plays]
    .flatMap(([name, all]) => (name.startsWith("junk:") ? all.slice(0, 3) : all))
    .filter(({ rollout }) => rollout.status === "scored");
  for (const { task, rollout } of scored) {
    await breathe(signal);
    const group = scorer.needsGroup ? await besideReference(env, task, signal) : undefined;
    const again = await replayEpisode({ env, task, scorer, group, signal }, rollout);
    const played = `${rollout.policy} on ${task.id}`;
    if (again.status === "unscored") return { passed: false, detail: `${played} was not replayed: ${again.error}` };
    if (again.reward !== rollout.reward)
      return { passed: false, detail: `${played} got ${rollout.reward}, and ${again.reward} when replayed` };
    const [before, after] = [rollout, again].map(({ messages }) => JSON.stringify(messages.slice(task.prompt.length)));
    if (before !== after) return { passed: false, detail: `${played} got other messages when replayed` };
  }
  if (scored.length === 0) return { passed: null, detail: "no episode was scored" };
  return { passed: true, detail: `${scored.length} episodes replay to the same reward and messages` };
}

function rebuildable({ env, tasks }: Trial): Task[] {
  return tasks.filter(
    ({ index, envVersion, level }) => index !== undefined && envVersion === env.version && level <= env.levels,
  );
}

async function rebuild(
  { env, signal }: Trial,
  { seed, level, index = 0, options = {} }: Task,
  split: Split,
): Promise<Task> {
  await breathe(signal);
  return drawTask(env, { seed, level, index, options, split });
}

/** A user's module is loaded anew in a thread of its own, so that what it draws while loading shows too. */
async function rebuildElsewhere({ env: { module, name } }: Trial, tasks: Task[]): Promise<Task[]> {
  if (module === undefined || !isModulePath(module) || tasks.length === 0) return [];
  const { Piscina } = await import("piscina");
  const filename = workerFile("audit/rebuild-worker").href;
  const pool = new Piscina<Rebuild, string>({ filename, minThreads: 1, maxThreads: 1 });
  try {
    return JSON.parse(await pool.run({ module, name, tasks: tasks.slice(0, REBUILT_ELSEWHERE) }));
  } finally {
    await pool.destroy();
  }
}

export async function checkDeterminism(trial: Trial): Promise<Verdict> {
  const tasks = rebuildable(trial);
  const pairs = (await rebuildElsewhere(trial, tasks)).map(
    (again, index) => [tasks[index], async () => again] as const,
  );
  // Backwards, so that state that is carried from one task to the next shows.
  for (const task of tasks.toReversed()) pairs.push([task, () => rebuild(trial, task, task.split)]);
  for (const [task, make] of pairs) {
    const again = await make();
    const field = (["prompt", "tools", "secret", "tags"] as const).find(
      (key) => canonicalJson(task[key]) !== canonicalJson(again[key]),
    );
    if (field)
      return { passed: false, detail: `${task.id} has another ${field} when it is generated again from its seed` };
  }
  if (tasks.length === 0) return { passed: null, detail: "these tasks cannot be generated again by this version" };
  return {
    passed: true,
    detail: `${counted(tasks.length, "task")} ${tasks.length === 1 ? "comes" : "come"} out the same when generated again`,
  };
}

/** With tools, two tasks may look alike and hide different things. */
const contentOf = ({ prompt, tools, secret }: Task): string =>
  shortHash([prompt, tools, tools.length > 0 && secret], 24);

export async function checkSplits(trial: Trial): Promise<Verdict> {
  const contents = { train: new Map<string, string>(), eval: new Map<string, string>() };
  const add = (task: Task): void => void contents[task.split].set(contentOf(task), task.id);
  for (const task of trial.tasks) add(task);
  for (const task of rebuildable(trial)) add(await rebuild(trial, task, task.split === "train" ? "eval" : "train"));
  if (contents.train.size === 0 || contents.eval.size === 0)
    return { passed: null, detail: "there are tasks of one split only" };
  const shared = [...contents.train].filter(([content]) => contents.eval.has(content));
  if (shared.length > 0)
    return { passed: false, detail: `tasks in both splits: ${shared.length}, such as ${shared[0][1]}` };
  return { passed: true, detail: `${contents.train.size} train and ${contents.eval.size} eval tasks share no content` };
}
