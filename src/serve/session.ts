import { randomUUID } from "node:crypto";
import type { Tool } from "../core/messages.ts";
import type { Rollout } from "../core/rollout.ts";
import { readReply, writeMessages, writeTurns } from "../models/text-tools.ts";
import { turnRewards } from "../rollout/turn-rewards.ts";
import type { Action, Reset } from "./protocol.ts";
import { Refusal } from "./refusal.ts";
import type { Pause, RemoteEpisode } from "./remote-episode.ts";
import type { Sessions } from "./sessions.ts";
import { callingTurn, flatTool, textOf } from "./tools.ts";

export interface Observed {
  observation: object;
  reward: number | null;
  done: boolean;
  metadata?: object;
}

/** One client's episodes, one after the other. */
export class Session {
  lastActive = performance.now();
  /** Requests in hand. */
  pending = 0;
  /** Closes the session's socket, while it has one. */
  hangUp: ((why: string) => void) | undefined;
  #episode: RemoteEpisode | undefined;
  #episodeId: string | undefined;
  #hasTextTools = false;
  /** False until the client has been told how the episode ended. */
  #isSettled = true;
  #closedFor: string | undefined;
  #last: Promise<unknown> | undefined;

  /** Only a session that was made over JSON-RPC has an id. */
  constructor(
    readonly sessions: Sessions,
    readonly id?: string,
  ) {}

  get isBusy(): boolean {
    return this.pending > 0 || !this.#isSettled;
  }

  /** Requests are served in the order that they came, whichever way they came. */
  inOrder<T>(work: () => Promise<T>): Promise<T> {
    this.pending++;
    const result = this.#last ? this.#last.then(work) : work();
    this.#last = result.then(this.#served, this.#served);
    return result;
  }

  readonly #served = (): void => {
    if (--this.pending === 0) this.#last = undefined;
    this.lastActive = performance.now();
  };

  #checkOpen(): void {
    if (this.#closedFor) throw new Refusal("SESSION_ERROR", this.#closedFor);
  }

  #current(): RemoteEpisode {
    this.#checkOpen();
    if (this.#episode) return this.#episode;
    throw new Refusal("SESSION_ERROR", "there is no episode yet; send reset first");
  }

  #playable(): RemoteEpisode {
    const episode = this.#current();
    if (episode.rollout) throw new Refusal("SESSION_ERROR", "the episode is over; send reset to start another");
    return episode;
  }

  async reset(request: Reset): Promise<Observed> {
    const supplied = await this.sessions.choose(request);
    this.#checkOpen();
    this.#episode?.abandon("the client reset before the end");
    const episode = this.sessions.service.begin(supplied);
    this.#episode = episode;
    const { messages, rollout } = await episode.opened;
    if (rollout?.status === "unscored") {
      this.#episode = undefined;
      this.#isSettled = true;
      throw new Refusal("FACTORY_ERROR", `the episode could not be opened: ${rollout.error}`);
    }
    const { id: task, tools } = supplied.task;
    this.#episodeId = request.episode_id ?? undefined;
    this.#hasTextTools = request.tools === "text" && tools.length > 0;
    this.#isSettled = false;
    const prompt = this.#hasTextTools
      ? { task, messages: writeMessages({ messages, tools }), tools: [] }
      : { task, messages, tools };
    if (this.id === undefined) return this.#observe(prompt, rollout);
    // MCPToolClient takes an observation with tools for a list of its own shape, and keeps only that and the metadata.
    const observed = this.#observe({ ...prompt, tools: prompt.tools.map(flatTool) }, rollout);
    return { ...observed, metadata: { task, messages: prompt.messages } };
  }

  /** The trace and the notes stay here: they tell of the secret, and other samples of the task may still be open. */
  #observe(observation: object, rollout: Rollout | undefined): Observed {
    if (!rollout) return { observation, reward: null, done: false };
    this.#isSettled = true;
    const { supplied, turns } = this.#episode as RemoteEpisode;
    const { status, ending, rewardVersion } = rollout;
    const metadata = {
      status,
      ending,
      rewardVersion,
      error: rollout.status === "unscored" ? rollout.error : undefined,
      turnRewards:
        rollout.status === "scored" && this.sessions.options.turnRewards
          ? turnRewards(supplied.env, rollout, turns)
          : undefined,
    };
    // The `error` of a tool's observation is OpenEnv's own, with another shape, so it stands.
    return { observation: { ...metadata, ...observation }, reward: rollout.reward, done: true, metadata };
  }

  #observeMessages({ messages, rollout }: Pause): Observed {
    return this.#observe({ messages: this.#hasTextTools ? writeTurns(messages) : messages }, rollout);
  }

  get tools(): Tool[] {
    return this.#current().supplied.task.tools;
  }

  callTool(name: string, args: string): Promise<Pause> {
    const episode = this.#playable();
    return episode.step(callingTurn(episode.turns, name, args));
  }

  async step(action: Action): Promise<Observed> {
    switch (action.type) {
      case "call_tool": {
        const { messages, rollout } = await this.callTool(action.tool_name, action.arguments);
        return this.#observe({ tool_name: action.tool_name, result: textOf(messages), error: null }, rollout);
      }
      case "list_tools":
        return this.#observe({ tools: this.#playable().supplied.task.tools.map(flatTool) }, undefined);
      case "message": {
        const episode = this.#playable();
        const given = action.truncated ? { ...action.message, truncated: true } : action.message;
        const message = this.#hasTextTools ? readReply(given, episode.messages.length) : given;
        return this.#observeMessages(await episode.step(message));
      }
      case "finish": {
        // A call over JSON-RPC may have ended the episode, and its reply holds no reward.
        const { rollout } = this.#current();
        if (rollout && !this.#isSettled) return this.#observeMessages({ messages: [], rollout });
        return this.#observeMessages(await this.#playable().finish(action.ending ?? "turn-limit"));
      }
    }
  }

  state(): { episode_id: string | null; step_count: number } {
    if (this.#episode) this.#episodeId ??= randomUUID();
    return { episode_id: this.#episodeId ?? null, step_count: this.#episode?.turns ?? 0 };
  }

  close(why: string): void {
    this.#closedFor ??= why;
    this.#episode?.abandon(why);
    this.hangUp?.(why);
  }
}
