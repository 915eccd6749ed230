import type { Environment, Episode, Partner, Policy } from "../core/environment.ts";
import { ContextLimitError, CutShort, InputError, isInterruption, messageOf } from "../core/errors.ts";
import { type AssistantMessage, addUsage, type Message, noUsage, type Reply, type Usage } from "../core/messages.ts";
import type { Trace } from "../core/reward.ts";
import type { Ending, Limit, Outcome, Rollout } from "../core/rollout.ts";
import { FORMAT, type Task } from "../core/task.ts";
import { createScorer, type Scorer } from "../reward/scorer.ts";
import { type Membership, refuseLone } from "./group.ts";
import { recordedPartner } from "./partner.ts";

export interface EpisodeOptions {
  env: Environment;
  task: Task;
  policy: Policy;
  policyName?: string;
  sample?: number;
  /** The default is the environment's own reward, without a judge. */
  scorer?: Scorer;
  /** Cuts the episode short after so many assistant turns, if the environment has not. */
  cut?: { turns: number; ending: Limit };
  signal?: AbortSignal;
  /** Awaited between the last turn and the evidence, so that scoring can wait for its place in a queue. */
  beforeScoring?(): Promise<void>;
  /** Shared by the samples of the task, where `scorer.needsGroup`. The episode waits there for the others to end. */
  group?: Membership;
  /** In place of the script alone, where the environment has a partner. */
  partner?: Partner;
  /** Gets the unscored rollout when an interruption comes between the last turn and the score, so that it is not lost. */
  salvage?(rollout: Rollout): void;
}

const DEFAULT_MAX_TURNS = 100;

/** A copy of the reply, with what it cost moved to `total`. */
function withoutUsage(reply: Reply, total: Usage): AssistantMessage {
  // A plain copy is several times faster.
  if (!("usage" in reply)) return { ...reply };
  const { usage, ...message } = reply;
  addUsage(total, usage);
  return message;
}

/** The one episode loop. */
async function converse(episode: Episode, messages: Message[], usage: Usage, options: EpisodeOptions): Promise<Ending> {
  const { env, task, policy, cut, signal } = options;
  const maxTurns = env.maxTurns?.(task) ?? DEFAULT_MAX_TURNS;
  for (let turn = 0; turn < maxTurns; turn++) {
    if (turn === cut?.turns) return cut.ending;
    signal?.throwIfAborted();
    let message: AssistantMessage;
    try {
      message = withoutUsage(await policy({ messages: messages.slice(), tools: task.tools, signal }), usage);
    } catch (error) {
      if (error instanceof CutShort) return error.limit;
      if (!(error instanceof ContextLimitError)) throw error;
      if (turn > 0) return "context-limit";
      throw new InputError(
        `the prompt of task ${task.id} does not fit the model's window (${error.message}). ` +
          "Give the server a longer context, or use tasks of a lower level.",
      );
    }
    messages.push(message);
    if (message.truncated) return "token-limit";
    const step = await episode.step(message);
    for (const answer of step.messages) messages.push(answer);
    if (step.done) return step.limit ?? "finished";
  }
  return "turn-limit";
}

/** Plays one episode and scores it. A fault gives an unscored rollout; only an interruption throws. */
export async function runEpisode(options: EpisodeOptions): Promise<Rollout> {
  const { env, task, signal, policyName = "custom", sample = 0, scorer = createScorer(env) } = options;
  const group = scorer.needsGroup ? (options.group ?? refuseLone(env, "this episode is played alone")) : undefined;
  const messages = [...task.prompt];
  const usage = noUsage();
  const judgeUsage = noUsage();
  let ending: Ending = "fault";
  let episode: Episode | undefined;
  const record = (outcome: Outcome, trace: Trace = {}, notes: Rollout["notes"] = {}): Rollout => ({
    format: FORMAT,
    task: task.id,
    sample,
    policy: policyName,
    ending,
    ...outcome,
    rewardVersion: scorer.version,
    trace,
    notes,
    messages,
    usage,
    ...(judgeUsage.inputTokens > 0 && { judgeUsage }),
  });
  try {
    episode = await env.open(task, signal, options.partner);
    ending = await converse(episode, messages, usage, options);
    if (options.beforeScoring) await options.beforeScoring();
    const peers = group && (await group.join(sample, messages));
    const evidence = await episode.evidence(ending);
    const { reward, trace, notes } = await scorer.score({ task, evidence, messages, peers }, judgeUsage, signal);
    return record({ status: "scored", reward }, trace, notes);
  } catch (cause) {
    const rollout = record({ status: "unscored", reward: null, error: messageOf(cause) });
    const isFault = !isInterruption(cause) && !signal?.aborted;
    group?.leave(sample, isFault ? undefined : cause);
    if (isFault) return rollout;
    if (ending !== "fault") options.salvage?.(rollout);
    throw cause;
  } finally {
    try {
      await episode?.close?.();
    } catch (error) {
      process.emitWarning(`${env.name} could not close an episode: ${messageOf(error)}`);
    }
  }
}

/** The policy's own turns. A transcript may come with the task's prompt, which can hold assistant messages, or without. */
export function turnsOf(task: Pick<Task, "prompt">, messages: readonly Message[]): AssistantMessage[] {
  const isSpoken = ({ role }: Message): boolean => role !== "system";
  const prompt = task.prompt.filter(isSpoken);
  const spoken = messages.filter(isSpoken);
  // By the roles alone, since other tools trim and pad text.
  const hasPrompt = prompt.every(({ role }, index) => spoken[index]?.role === role);
  return spoken.slice(hasPrompt ? prompt.length : 0).filter((message) => message.role === "assistant");
}

/** Scores recorded turns through the same loop. What the environment answered is computed anew, never trusted. */
export async function replayEpisode(
  options: Omit<EpisodeOptions, "policy" | "cut" | "partner">,
  recorded: { messages: readonly Message[]; ending?: Ending },
): Promise<Rollout> {
  const turns = turnsOf(options.task, recorded.messages);
  const { ending = "finished" } = recorded;
  let next = 0;
  const rollout = await runEpisode({
    ...options,
    policy: () => turns[next++],
    partner: recordedPartner(recorded.messages),
    cut: { turns: turns.length, ending: ending === "finished" || ending === "fault" ? "turn-limit" : ending },
  });
  const error = rollout.status === "scored" && options.env.diverges?.(recorded.messages, rollout.messages);
  return error
    ? { ...rollout, ending: "fault", status: "unscored", reward: null, error, trace: {}, notes: {} }
    : rollout;
}
