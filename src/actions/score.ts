import { join } from "node:path";
import { z } from "zod";
import { breathe, mapInOrder } from "../core/concurrency.ts";
import { InputError, WaitingError } from "../core/errors.ts";
import { endingSchema, messageSchema, parseStored } from "../core/formats.ts";
import { addUsage, type Message, noUsage, say, type Usage } from "../core/messages.ts";
import type { Ending, Rollout } from "../core/rollout.ts";
import { checkInteger } from "../core/schema.ts";
import { FORMAT, type Task } from "../core/task.ts";
import { replayEpisode, turnsOf } from "../rollout/episode.ts";
import { fillStore, type Slot } from "../rollout/runner.ts";
import { Spool } from "../rollout/spool.ts";
import { MOST_SAMPLES, RunStore } from "../rollout/store.ts";
import { FILES, readManifest, readRollouts } from "../rollout/stored-run.ts";
import { entriesOf, type Source, type TaskSet } from "../rollout/task-set.ts";
import type { RunResult } from "./run.ts";
import { type ScoringOptions, Workbench } from "./workbench.ts";

/** What was produced elsewhere: the text of one reply, or a transcript. A stored rollout is one too. */
export type Response = { task: string; sample?: number; policy?: string; ending?: Ending; usage?: Usage } & (
  | { response: string }
  | { messages: Message[] }
);

export type ScoreOptions = ScoringOptions & { jobs?: number } & (
    | { tasks: Source<Task>; responses: Source<Response> }
    /** The folder of a run, to be scored again without its model. */
    | { run: string }
  );

// Other tools use these names for other things, so a value that is not ours is passed over.
const responseSchema = z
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
    ending: endingSchema.optional().catch(undefined),
    error: z.string().catch("unknown"),
    usage: z.object({ inputTokens: z.number().min(0), outputTokens: z.number().min(0) }).catch(noUsage),
  })
  .refine(({ response, messages }) => response !== undefined || messages, 'needs "response" (text) or "messages"');

type Checked = Omit<z.infer<typeof responseSchema>, "response"> & {
  index: number;
  sample: number;
  messages: Message[];
};

async function checkResponses(source: Source<Response>, tasks: TaskSet, into: Spool<Checked>): Promise<void> {
  const nextSample = new Map<number, number>();
  for await (const entry of entriesOf(source, "response")) {
    const { response, ...given } = parseStored(entry, responseSchema);
    const index = tasks.indexOf(given.task, entry.place);
    const sample = given.sample ?? nextSample.get(index) ?? 0;
    nextSample.set(index, Math.max(nextSample.get(index) ?? 0, sample + 1));
    const reply = { ...say(response ?? ""), ...(given.ending === "token-limit" && { truncated: true }) };
    into.push({
      ...given,
      index,
      sample,
      messages: typeof response === "string" ? [reply] : (given.messages ?? [reply]),
    });
  }
  if (into.length === 0) throw new InputError(`${typeof source === "string" ? source : "the list"} holds no responses`);
}

/** Opens the input and checks all of it, so that bad input is refused before anything is scored. */
async function openInput(options: ScoreOptions, bench: Workbench, responses: Spool<Checked>) {
  const { jobs = 8, signal, onWarning } = options;
  checkInteger("--jobs", jobs, 1, 100_000);
  const stored = "run" in options ? await readManifest(options.run) : undefined;
  const tasks = await bench.tasks("run" in options ? join(options.run, FILES.tasks) : options.tasks);
  await checkResponses("run" in options ? readRollouts(options.run) : options.responses, tasks, responses);
  let hasWarned = false;
  const scoreOne = async (given: Checked): Promise<Rollout> => {
    await breathe(signal);
    const { task, env } = tasks.at(given.index);
    const { sample, policy, ending, error, messages, usage } = given;
    const scorer = bench.scorer(env);
    // An episode that a fault broke off would look like a policy that gave up.
    if (ending === "fault") {
      const outcome = { status: "unscored", ending, reward: null, error } as const;
      return {
        format: FORMAT,
        task: task.id,
        sample,
        policy,
        ...outcome,
        rewardVersion: scorer.version,
        trace: {},
        notes: {},
        messages,
        usage,
      };
    }
    const rollout = await replayEpisode({ env, task, policyName: policy, sample, scorer, signal }, given);
    const [had, used] = [messages, rollout.messages].map((transcript) => turnsOf(task, transcript).length);
    if ((had === 0 || used < had) && !hasWarned) {
      hasWarned = true;
      onWarning?.(
        `a transcript of ${task.id} has ${had} assistant turns after the prompt, and the episode took ${used}`,
      );
    }
    return { ...rollout, usage };
  };
  return { stored, tasks, jobs, scoreOne };
}

/** A rollout for each response, in order. The environment's replies in a transcript are computed anew. */
export async function* score(options: ScoreOptions): AsyncGenerator<Rollout> {
  const bench = await Workbench.open(options);
  const responses = new Spool<Checked>();
  try {
    const { jobs, scoreOne } = await openInput(options, bench, responses);
    let done = 0;
    let waiting: unknown;
    // A judge that answers through files is given all of its questions at once.
    const orWait = (given: Checked) =>
      scoreOne(given).catch((error) => {
        if (!(error instanceof WaitingError)) throw error;
        return error;
      });
    for await (const rollout of mapInOrder(responses, jobs, orWait)) {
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
  const bench = await Workbench.open(options);
  const responses = new Spool<Checked>();
  let store: RunStore | undefined;
  try {
    const { stored, tasks, jobs, scoreOne } = await openInput(options, bench, responses);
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
    const work = { slots: slots.values(), total: slots.size, jobs, signal, onProgress };
    const tally = await fillStore(store, work, (slot) => scoreOne(responses.at(slot.position)));
    return { ...tally, next: await bench.close() };
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    responses.close();
    store?.close();
  }
}
