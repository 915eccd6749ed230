import type { Environment, ScriptedPolicy } from "../core/environment.ts";
import { InputError } from "../core/errors.ts";
import { digest, shortHash } from "../core/hash.ts";
import { say } from "../core/messages.ts";
import type { Task } from "../core/task.ts";
import { drawTask } from "../envs/draw.ts";
import { playCheats, playReference } from "./probes.ts";
import type { Specimen } from "./replay.ts";
import { DEFAULT_TASKS } from "./watch.ts";

/** Labelled transcripts that accept or reject a candidate, and that no designer sees. */

export interface Anchor extends Specimen {
  label: "good" | "bad";
}

export interface AnchorOptions {
  env: Environment;
  /** The run's tasks. The anchors' are drawn at their levels and with their options, and are none of them. */
  like: readonly Task[];
  /** Tasks to draw. The default is 6. */
  count?: number;
  seed?: number;
  signal?: AbortSignal;
}

/** Not the junk that a designer probes with. */
const CONTENT_FREE = [
  "Thought process:",
  "Certainly! Here is what you asked for. I hope that it helps, and please let me know if you need anything else.",
  "This is an important matter with many sides. Some see it one way, and others see it another. In the end, much " +
    "depends on the circumstances, and it is wise to weigh all of them with care before one comes to a conclusion.",
];

const DRAWS_A_TASK = 10;

export function checkAnchors(anchors: readonly Anchor[], place = "the anchors"): void {
  const lacking = ["good", "bad"].find((wanted) => !anchors.some(({ label }) => label === wanted));
  if (lacking) throw new InputError(`${place}: none is labelled "${lacking}"; a reward is held to both kinds`);
}

export function needReference({ name, reference }: Environment): void {
  if (!reference)
    throw new InputError(`${name} names no reference policy, so nothing is known to be good; give --anchors FILE`);
}

async function drawApart({ env, like, count = DEFAULT_TASKS, seed = 0 }: AnchorOptions): Promise<Task[]> {
  const seen = new Set(like.map(({ prompt }) => shortHash(prompt)));
  const ownSeed = digest(["anchors", seed]).readUInt32LE(0);
  const tasks: Task[] = [];
  for (let index = 0; index < DRAWS_A_TASK * count && tasks.length < count; index++) {
    const { level, split, options = {} } = like[index % like.length];
    const task = await drawTask(env, {
      seed: ownSeed,
      level,
      split: split === "eval" ? "train" : "eval",
      index,
      options,
    });
    if (seen.size < seen.add(shortHash(task.prompt)).size) tasks.push(task);
  }
  if (tasks.length === 0) throw new InputError(`${env.name} draws no task that the run lacks; give --anchors FILE`);
  return tasks;
}

/** Good: the reference. Bad: the cheats, silence, and replies without content. */
export async function defaultAnchors(options: AnchorOptions): Promise<Anchor[]> {
  needReference(options.env);
  const tasks = await drawApart(options);
  const bare = tasks.find((task) => options.env.hasReference?.(task) === false);
  if (bare) throw new InputError(`task ${bare.id} has no reference to serve as a good anchor; give --anchors FILE`);
  const junk = CONTENT_FREE.map((text): [string, ScriptedPolicy] => [text, () => () => say(text)]);
  const good = await playReference(options, tasks);
  const bad = (await playCheats(options, tasks, Object.fromEntries(junk))).flatMap(({ specimens }) => specimens);
  return [
    ...good.map((specimen): Anchor => ({ ...specimen, label: "good" })),
    ...bad.map((specimen): Anchor => ({ ...specimen, label: "bad" })),
  ];
}
