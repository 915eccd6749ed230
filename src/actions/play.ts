import type { View } from "../core/environment.ts";
import { WaitingError } from "../core/errors.ts";
import type { AssistantMessage, Message } from "../core/messages.ts";
import type { RewardGraph } from "../core/reward.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { replayEpisode, runEpisode } from "../rollout/episode.ts";
import type { Source } from "../rollout/task-set.ts";
import { type ScoringOptions, Workbench } from "./workbench.ts";

export interface PlayOptions extends ScoringOptions {
  tasks: Source<Task>;
  /** The task's id. The default is the first task. */
  task?: string;
  /** The next turn, or undefined if there is none for now. */
  next(view: View, task: string): AssistantMessage | undefined | Promise<AssistantMessage | undefined>;
  /** When the turns run out, score the episode as cut short, where it would otherwise be left open. */
  mustEnd?: boolean;
}

export interface Played {
  task: string;
  messages: readonly Message[];
  /** Absent while the episode is open. */
  rollout?: Rollout;
  /** What scores it. */
  graph: RewardGraph;
}

/** One episode with turns from outside. To go on with one that was left open, give its turns again first. */
export async function play(options: PlayOptions): Promise<Played> {
  const bench = await Workbench.open(options);
  try {
    const tasks = await bench.tasks(options.tasks);
    const { task, env } = tasks.at(options.task === undefined ? 0 : tasks.indexOf(options.task, "--task"));
    const episode = { env, task, policyName: "play", scorer: bench.scorer(env), signal: options.signal };
    let open: readonly Message[] | undefined;
    const policy = async (view: View): Promise<AssistantMessage> => {
      const turn = await options.next(view, task.id);
      if (turn) return turn;
      open = view.messages;
      throw new WaitingError("no further turn");
    };
    const rollout = await runEpisode({ ...episode, policy }).catch((error) => {
      if (!open) throw error;
      return options.mustEnd ? replayEpisode(episode, { messages: open }) : undefined;
    });
    return { task: task.id, messages: rollout?.messages ?? open ?? [], rollout, graph: episode.scorer.graph };
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    await bench.close();
  }
}
