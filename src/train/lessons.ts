/** Conversations to imitate: from chat files, from runs, and from scripted players. */

import { z } from "zod";
import { scriptOf } from "../actions/player.ts";
import { InputError, StopError } from "../core/errors.ts";
import { messageSchema } from "../core/formats.ts";
import { tryJson } from "../core/json.ts";
import { type Entry, readJsonLines } from "../core/jsonl.ts";
import { bestBy, lookup, range } from "../core/lists.ts";
import type { Message, Tool } from "../core/messages.ts";
import { Rng } from "../core/rng.ts";
import { type Rollout, TOLERANCE } from "../core/rollout.ts";
import { parseAt } from "../core/schema.ts";
import type { Task } from "../core/task.ts";
import { readGroups } from "../export/groups.ts";
import type { Lesson } from "../models/learner/calls.ts";
import { inText } from "../models/text-tools.ts";
import { runEpisode } from "../rollout/episode.ts";
import { lazily } from "../rollout/policies.ts";
import { isRun } from "../rollout/stored-run.ts";
import type { SftStage } from "./recipe.ts";
import type { Supply } from "./supply.ts";

export type PlacedLesson = Lesson & { place: string };

/** `isTaught` is asked of the assistant's messages alone. */
function lessonOf(
  place: string,
  messages: Message[],
  tools: Tool[],
  isTaught: (index: number) => boolean,
): PlacedLesson {
  const taught = range(messages.length)
    .filter((index) => messages[index].role === "assistant" && isTaught(index))
    // Writing tools as text can add and merge messages.
    .map((index) => inText(messages.slice(0, index + 1), tools).length - 1);
  if (taught.length === 0) throw new InputError(`${place}: there is no assistant's message to learn from`);
  if (taught[0] === 0) throw new InputError(`${place}: the assistant speaks first, so there is no prompt`);
  return { place, messages: inText(messages, tools), taught: [...new Set(taught)] };
}

const SPEAKERS = { human: "user", gpt: "assistant", observation: "tool" };

/** ShareGPT's `from` and `value` are read as a role and its content. */
const named = z.preprocess((given) => {
  const { from, value } = Object(given);
  return typeof from === "string" ? { ...Object(given), role: lookup(SPEAKERS, from) ?? from, content: value } : given;
}, messageSchema);

/** Text under another key would be learnt as silence. */
const turn = z
  .unknown()
  .refine((given) => ["content", "value", "tool_calls"].some((key) => key in Object(given)), 'it has no "content"')
  .pipe(named);

const textOr = (role: string) =>
  z.preprocess((given) => (typeof given === "string" ? [{ role, content: given }] : given), z.array(turn)).default([]);
const fromJson = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((given) => (typeof given === "string" ? (tryJson(given) ?? given) : given), schema).nullish();

const tool = z.looseObject({ type: z.literal("function"), function: z.looseObject({ name: z.string() }) });

const chatSchema = z.object({
  messages: fromJson(z.array(turn)),
  conversations: fromJson(z.array(turn)),
  system: z.string().nullish(),
  tools: fromJson(z.array(tool)),
  rewardVersion: z
    .undefined("this is a rollout, which may have failed and lacks its tools; give its run's folder, or export the run")
    .optional(),
});
const weighted = fromJson(
  z.array(z.object({ weight: z.union([z.literal(0), z.literal(1)], "expected 0 or 1").nullish() })),
);
const weightsSchema = z.object({ messages: weighted, conversations: weighted });
const pairSchema = z.object({ prompt: textOr("user"), completion: textOr("assistant") });

function readChat({ place, value }: Entry): PlacedLesson {
  const { messages, conversations, system, tools } = parseAt(place, chatSchema, value);
  const lesson = (said: Message[], isTaught: (index: number) => boolean): PlacedLesson => {
    const first: Message[] = system && said[0]?.role !== "system" ? [{ role: "system", content: system }] : [];
    return lessonOf(place, [...first, ...said], tools ?? [], (index) => isTaught(index - first.length));
  };
  const whole = messages ?? conversations;
  if (whole) {
    const weights = parseAt(place, weightsSchema, value);
    return lesson(whole, (index) => (weights.messages ?? weights.conversations)?.[index].weight !== 0);
  }
  const { prompt, completion } = parseAt(place, pairSchema, value);
  if (completion.length === 0) throw new InputError(`${place}: give "messages", or "prompt" and "completion"`);
  return lesson([...prompt, ...completion], (index) => index >= prompt.length);
}

async function* readChats(path: string): AsyncGenerator<PlacedLesson> {
  let isEmpty = true;
  for await (const entry of readJsonLines(path)) {
    isEmpty = false;
    yield readChat(entry);
  }
  if (isEmpty) throw new InputError(`${path} holds no conversation`);
}

/** A turn that was cut off would teach a model to stop in mid-sentence. */
function* imitate(task: Pick<Task, "id" | "prompt" | "tools">, rollout: Rollout, minReward: number) {
  const { reward, ending, messages } = rollout;
  const hasTurn = messages.slice(task.prompt.length).some(({ role }) => role === "assistant");
  if (reward !== null && reward >= minReward - TOLERANCE && ending !== "token-limit" && hasTurn)
    yield lessonOf(`task ${task.id}`, messages, task.tools, (index) => index >= task.prompt.length);
}

export async function* demonstrations(
  stage: SftStage,
  supply: Supply,
  signal?: AbortSignal,
): AsyncGenerator<PlacedLesson> {
  const players = Object.entries(stage.players ?? {});
  for (let count = 0; count < stage.count; count++) {
    const [{ route, task }] = await supply.deal(1);
    const rng = new Rng("player", task.id, count);
    // The first of these exponential clocks to ring is each with the chance of its share.
    const [player] = bestBy(players, ([, share]) => Math.log(rng.float()) / share);
    const policy = lazily(scriptOf(route.env, player), task);
    const rollout = await runEpisode({ env: route.env, scorer: route.scorer, task, policy, signal });
    if (rollout.status === "unscored") throw new StopError(`${player} is unscored on ${task.id}: ${rollout.error}`);
    yield* imitate(task, rollout, stage.minReward ?? 0);
  }
}

export async function* lessonsOf(stage: SftStage, signal?: AbortSignal): AsyncGenerator<PlacedLesson> {
  for (const path of [stage.data ?? []].flat()) {
    if (!isRun(path)) yield* readChats(path);
    else
      for await (const { task, rollouts } of readGroups([path], signal))
        for (const rollout of rollouts) yield* imitate(task, rollout, stage.minReward ?? 1);
  }
}
