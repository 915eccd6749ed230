import { join } from "node:path";
import { z } from "zod";
import { breathe, mapInOrder } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { InputError, WaitingError } from "../core/errors.ts";
import { endingSchema, messageSchema, parseStored } from "../core/formats.ts";
import { entryOf, lookup } from "../core/lists.ts";
import { addUsage, type Message, noUsage, say, type Usage } from "../core/messages.ts";
import type { RewardGraph } from "../core/reward.ts";
import type { Ending, Rollout } from "../core/rollout.ts";
import { checkInteger } from "../core/schema.ts";
import { FORMAT, type Task } from "../core/task.ts";
import type { Scorer } from "../reward/scorer.ts";
import { replayEpisode, turnsOf } from "../rollout/episode.ts";
import { GroupJobs, type Membership } from "../rollout/group.ts";
import { fillStore, type Slot } from "../rollout/runner.ts";
import { Spool } from "../rollout/spool.ts";
import { MOST_SAMPLES, RunStore } from "../rollout/store.ts";
import { FILES, type Manifest, readManifest, readRollouts } from "../rollout/stored-run.ts";
import { entriesOf, type Source, type TaskSet } from "../rollout/task-set.ts";
import type { RunResult } from "./run.ts";
import { type ScoringOptions, Workbench } from "./workbench.ts";

/** What was produced elsewhere: the text of one reply, or a transcript. A stored rollout is one too. */
export type TaskResponse = { task: string; sample?: number; policy?: string; ending?: Ending; usage?: Usage } & (
  | { response: string }
  | { messages: Message[] }
);

export type ScoreOptions = ScoringOptions & { jobs?: number } & (
    | { tasks: Source<Task>; responses: Source<TaskResponse> }
    /** The folder of a run, to be scored again without its model. */
    | { run: string }
  );

const MOST_WARNINGS = 10;
const PROVIDERS_ENDINGS: Record<string, Ending> = {
  stop: "finished",
  length: "token-limit",
  max_tokens: "token-limit",
};

// Other tools use some of these names for other things, so a value that cannot move a reward is passed over.
export const responseSchema = z
  .object({
    task: z.string(),
    response: z.string().nullish(),
    messages: z.array(messageSchema).nullish(),
    sample: z
      .int()
      .min(0)
      .max(MOST_SAMPLES - 1)
      .optional()
      .catch(undefined),
    policy: z.string().catch("external"),
    ending: z.preprocess(
      (ending) => lookup(PROVIDERS_ENDINGS, String(ending)) ?? ending ?? undefined,
      endingSchema.optional(),
    ),
    finish_reason: z.unknown().optional(),
    truncated: z.boolean().nullish(),
    status: z.unknown().optional(),
    error: z.unknown().optional(),
    usage: z.object({ inputTokens: z.number().min(0), outputTokens: z.number().min(0) }).catch(noUsage),
  })
  .refine(({ response, messages }) => response !== undefined || messages, 'needs "response" (text) or "messages"');

/** A response that has been checked. */
export interface Transcript extends Pick<Rollout, "sample" | "policy" | "messages" | "usage"> {
  ending?: Ending;
  error: string;
}

type Checked = Transcript & { index: number };

/** The transcript of a line, and how it ended. A request that failed is a fault, and no empty reply. */
export function transcriptOf(given: z.infer<typeof responseSchema>, sample: number): Transcript {
  const { response, status, error, truncated, policy, usage } = given;
  const messages = typeof response === "string" || !given.messages ? [say(response ?? "")] : given.messages;
  const isFault = status === "unscored" || Boolean(error && !response && !given.messages);
  const finish = truncated ? "length" : String(given.finish_reason);
  const ending = given.ending ?? (isFault ? "fault" : lookup(PROVIDERS_ENDINGS, finish));
  const last = messages.at(-1);
  if (ending === "token-limit" && last?.role === "assistant") last.truncated = true;
  const cause = typeof error === "string" ? error : (JSON.stringify(error) ?? "unknown");
  return { sample, policy, usage, error: cause, messages, ending };
}

export async function scoreTranscript(
  given: Transcript,
  on: { env: Environment; task: Task; scorer: Scorer; group?: Membership; signal?: AbortSignal },
): Promise<Rollout> {
  const { sample, policy, ending, error, messages, usage } = given;
  if (ending !== "fault") return { ...(await replayEpisode({ policyName: policy, sample, ...on }, given)), usage };
  // An episode that a fault broke off would look like a policy that gave up.
  const outcome = { status: "unscored", ending, reward: null, error } as const;
  const { task, scorer } = on;
  const unmeasured = { rewardVersion: scorer.version, trace: {}, notes: {} };
  return { format: FORMAT, task: task.id, sample, policy, ...outcome, ...unmeasured, messages, usage };
}

async function checkResponses(source: Source<TaskResponse>, tasks: TaskSet, into: Spool<Checked>): Promise<void> {
  const nextSample = new Map<number, number>();
  for await (const entry of entriesOf(source, "response")) {
    const given = parseStored(entry, responseSchema);
    const index = tasks.indexOf(given.task, entry.place);
    const sample = given.sample ?? nextSample.get(index) ?? 0;
    nextSample.set(index, Math.max(nextSample.get(index) ?? 0, sample + 1));
    into.push({ index, ...transcriptOf(given, sample) });
  }
  if (into.length === 0) throw new InputError(`${typeof source === "string" ? source : "the list"} holds no responses`);
}

/** A run that was given a reward of its own keeps it, unless another is given now. */
async function openWorkbench(options: ScoreOptions): Promise<{ bench: Workbench; stored?: Manifest }> {
  const stored = "run" in options ? await readManifest(options.run) : undefined;
  const reward = options.reward ?? (stored?.reward as RewardGraph | undefined);
  return { bench: await Workbench.open({ ...options, reward }), stored };
}

function positionsByTask(responses: Spool<Checked>): Map<number, number[]> {
  const positions = new Map<number, number[]>();
  let position = 0;
  for (const { index } of responses) entryOf(positions, index, () => []).push(position++);
  return positions;
}

/** Opens the input and checks all of it, so that bad input is refused before anything is scored. */
async function openInput(options: ScoreOptions, bench: Workbench, responses: Spool<Checked>, stored?: Manifest) {
  const { jobs = 8, signal, onWarning } = options;
  checkInteger("--jobs", jobs, 1, 100_000);
  const tasks = await bench.tasks("run" in options ? join(options.run, FILES.tasks) : options.tasks);
  await checkResponses("run" in options ? readRollouts(options.run) : options.responses, tasks, responses);
  const changed = [...tasks.environments.values()].find(
    (env) => stored && lookup(stored.rewards, env.name)?.version !== bench.scorer(env).version,
  );
  if (changed) onWarning?.(`${changed.name} is scored with another version of the reward than the run was`);
  const groups = bench.needsGroups() ? positionsByTask(responses) : undefined;
  if (groups?.size === responses.length) bench.needsGroups("no task has more than one response");
  let warnings = 0;
  const scoreOne = async (given: Checked, group?: Membership): Promise<Rollout> => {
    await breathe(signal);
    const { task, env } = tasks.at(given.index);
    const rollout = await scoreTranscript(given, { env, task, scorer: bench.scorer(env), group, signal });
    if (given.ending === "fault") return rollout;
    const [had, used] = [given, rollout].map(({ messages }) => turnsOf(task, messages).length);
    if ((had === 0 || used < had) && warnings++ < MOST_WARNINGS) {
      onWarning?.(
        `a transcript of ${task.id} has ${had} assistant turns after the prompt, and the episode took ${used}`,
      );
    }
    return rollout;
  };
  return { tasks, jobs, groups, scoreOne };
}

/** Scores task by task, wherever the responses of one stand, and gives the results in the order of the responses. */
async function* inGroups<T>(
  groups: Iterable<number[]>,
  jobs: number,
  work: (position: number, group: Membership) => Promise<T>,
): AsyncGenerator<T> {
  const groupJobs = new GroupJobs(jobs);
  const early = new Map<number, Promise<T>>();
  const scoreGroup = (positions: number[]) => {
    const results = groupJobs.start(positions, work);
    for (const [place, position] of positions.entries()) early.set(position, results[place]);
    return Promise.allSettled(results).then(() => Promise.all(results));
  };
  let next = 0;
  for await (const _ of mapInOrder(groups, jobs, scoreGroup)) {
    for (let result = early.get(next); result; result = early.get(next)) {
      early.delete(next++);
      yield await result;
    }
  }
}

/** A rollout for each response, in order. The environment's replies in a transcript are computed anew. */
export async function* score(options: ScoreOptions): AsyncGenerator<Rollout> {
  const { bench, stored } = await openWorkbench(options);
  const responses = new Spool<Checked>();
  try {
    const { jobs, groups, scoreOne } = await openInput(options, bench, responses, stored);
    let done = 0;
    let waiting: unknown;
    // A judge that answers through files is given all of its questions at once.
    const orWait = (given: Checked, group?: Membership) =>
      scoreOne(given, group).catch((error) => {
        if (!(error instanceof WaitingError)) throw error;
        return error;
      });
    const rollouts = groups
      ? inGroups(groups.values(), jobs, (position, group) => orWait(responses.at(position), group))
      : mapInOrder(responses, jobs, orWait);
    for await (const rollout of rollouts) {
      if (rollout instanceof WaitingError) waiting = rollout;
      else if (!waiting) yield rollout;
      done++;
      options.onProgress?.(done, responses.length);
    }
    if (waiting) throw waiting;
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    responses.close();
    await bench.close();
  }
}

/** Scores into a run's folder, which `report` reads. The same call again resumes. */
export async function scoreToRun(options: ScoreOptions & { out: string }): Promise<RunResult> {
  const { out, signal, onProgress } = options;
  const { bench, stored } = await openWorkbench(options);
  const responses = new Spool<Checked>();
  let store: RunStore | undefined;
  try {
    const { tasks, jobs, groups, scoreOne } = await openInput(options, bench, responses, stored);
    const slots = new Map<string, Slot & { position: number }>();
    const policies = new Set<string>();
    let samples = stored?.samples ?? 1;
    let position = 0;
    for (const { index, sample, policy, ending } of responses) {
      if (slots.has(`${index} ${sample}`))
        options.onWarning?.(`response ${position + 1} takes the place of an earlier one of its task and sample`);
      slots.set(`${index} ${sample}`, { index, sample, position: position++, isKnownFault: ending === "fault" });
      samples = Math.max(samples, sample + 1);
      policies.add(policy);
    }
    const asked = { policy: [...policies].join(", "), samples, settings: stored?.settings ?? {} };
    const manifest = bench.manifest(tasks, { ...asked, responses: { count: slots.size, hash: responses.hash } });
    store = await RunStore.open(out, manifest, tasks);
    addUsage(bench.budget.spent, store.spentByJudge);
    const ordered = groups ? [...slots.values()].sort((a, b) => a.index - b.index) : slots.values();
    const work = { slots: ordered, total: slots.size, jobs, inGroups: groups !== undefined, signal, onProgress };
    const tally = await fillStore(store, work, (slot, group) => scoreOne(responses.at(slot.position), group));
    return { ...tally, next: await bench.close() };
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    responses.close();
    store?.close();
  }
}
