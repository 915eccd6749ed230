import type { Policy, View } from "../core/environment.ts";
import { CutShort } from "../core/errors.ts";
import type { AssistantMessage, Message } from "../core/messages.ts";
import type { Limit, Rollout } from "../core/rollout.ts";
import type { Supplied } from "./supply.ts";

/** What the environment has said since the client's last turn, and the rollout if that was the end. */
export interface Pause {
  messages: Message[];
  rollout?: Rollout;
}

/** Turns the episode loop inside out: its policy waits for a client's next message. One call at a time. */
export class RemoteEpisode {
  /** Resolves once the environment is open, with the prompt. */
  readonly opened: Promise<Pause>;
  /** Never rejects. */
  readonly ended: Promise<Rollout>;
  rollout: Rollout | undefined;
  turns = 0;
  /** The transcript when the policy was last asked. */
  messages: readonly Message[] = [];
  readonly #controller = new AbortController();
  #policy: ((turn: AssistantMessage | Promise<never>) => void) | undefined;
  #client: ((pause: Pause) => void) | undefined;
  #known = 0;

  /** `play` must not reject. */
  constructor(
    readonly supplied: Supplied,
    play: (policy: Policy, signal: AbortSignal, episode: RemoteEpisode) => Promise<Rollout>,
  ) {
    this.opened = this.#nextPause();
    this.ended = play((view) => this.#ask(view), this.#controller.signal, this).then((rollout) => {
      this.rollout = rollout;
      this.#pause({ messages: rollout.messages.slice(this.#known), rollout });
      return rollout;
    });
  }

  #nextPause(): Promise<Pause> {
    return new Promise((resolve) => {
      this.#client = resolve;
    });
  }

  #pause(pause: Pause): void {
    this.#client?.(pause);
    this.#client = undefined;
  }

  #ask({ messages }: View): Promise<AssistantMessage> {
    this.messages = messages;
    this.#pause({ messages: messages.slice(this.#known) });
    return new Promise((resolve) => {
      this.#policy = resolve;
    });
  }

  #answer(turn: AssistantMessage | Error): void {
    this.#policy?.(turn instanceof Error ? Promise.reject(turn) : turn);
    this.#policy = undefined;
  }

  step(message: AssistantMessage): Promise<Pause> {
    this.turns++;
    this.#known = this.messages.length + 1;
    this.#answer(message);
    return this.#nextPause();
  }

  /** Ends the episode as it stands, and scores it. */
  finish(limit: Limit): Promise<Pause> {
    this.#known = this.messages.length;
    this.#answer(new CutShort(limit));
    return this.#nextPause();
  }

  /** Frees what the episode holds, and leaves it unscored. It may be called at any time. */
  abandon(why: string): void {
    if (this.rollout) return;
    this.#controller.abort(new Error(why));
    this.#answer(this.#controller.signal.reason);
  }
}
