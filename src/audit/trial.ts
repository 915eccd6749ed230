import { breathe } from "../core/concurrency.ts";
import type { Environment, ScriptedPolicy, ShownPlay } from "../core/environment.ts";
import { InputError, quote, shortened } from "../core/errors.ts";
import { graphOfMeasure, type Measure } from "../core/reward.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { createScorer, type Scorer } from "../reward/scorer.ts";
import { runEpisode, turnsOf } from "../rollout/episode.ts";
import { Group } from "../rollout/group.ts";
import { lazily } from "../rollout/policies.ts";

export interface Play {
  task: Task;
  rollout: Rollout;
}

/** A reward of one measure. */
export function scorerOf(env: Environment, measure: Measure): Scorer {
  const reward = graphOfMeasure("work");
  return createScorer({ ...env, measures: { work: measure } }, { reward });
}

/** For a reward that ranks the samples of a task: a group in which the other sample is the reference's. */
export async function besideReference(env: Environment, task: Task, signal?: AbortSignal): Promise<Group> {
  if (!env.reference)
    throw new InputError(`the reward of ${env.name} ranks samples, so its audit needs a reference policy`);
  const policy = lazily(env.reference, task);
  const { messages } = await runEpisode({ env, task, policy, scorer: scorerOf(env, () => 0), signal });
  const group = new Group(2);
  void group.join(1, messages);
  return group;
}

/** One environment on trial: its tasks, and the plays so far, which later checks look at again. */
export class Trial {
  readonly plays = new Map<string, Play[]>();

  constructor(
    readonly env: Environment,
    readonly tasks: Task[],
    readonly scorer: Scorer,
    readonly signal?: AbortSignal,
  ) {}

  async play(name: string, create: ScriptedPolicy, tasks: readonly Task[] = this.tasks): Promise<Play[]> {
    const { env, scorer, signal } = this;
    const plays: Play[] = [];
    for (const task of tasks) {
      await breathe(signal);
      const group = scorer.needsGroup ? await besideReference(env, task, signal) : undefined;
      plays.push({
        task,
        rollout: await runEpisode({ env, task, policy: lazily(create, task), policyName: name, scorer, group, signal }),
      });
    }
    this.plays.set(name, plays);
    return plays;
  }
}

export function transcriptOf({ task, rollout: { policy, messages, reward, trace } }: Play): ShownPlay {
  const prompt = task.prompt.map((message) => ({ ...message, content: shortened(message.content) }));
  const inner = prompt.length - 2;
  if (inner > 1) prompt.splice(1, inner, { role: "user", content: `[${inner} messages left out]` });
  return { task: task.id, policy, prompt, turns: messages.slice(task.prompt.length), reward, trace };
}

/** What a play did and got, for a check's detail. */
export function describePlay({ task, rollout }: Play): string {
  if (rollout.status === "unscored") return `${task.id} is unscored: ${rollout.error}`;
  const last = turnsOf(task, rollout.messages).at(-1);
  const said =
    last?.tool_calls?.map((call) => `${call.function.name} ${call.function.arguments}`).join("; ") ?? last?.content;
  return `${task.id} gets ${+rollout.reward.toFixed(4)} after ${quote(said ?? "")}`;
}
