import { StopError } from "../core/errors.ts";
import { type AssistantMessage, say } from "../core/messages.ts";
import type { Limit, Rollout } from "../core/rollout.ts";
import type { RemoteEpisode } from "./remote-episode.ts";
import { callingTurn, mcpTool, textOf } from "./tools.ts";

const OVER = "The episode is over.";

/** An agent's one try at a task, through tools alone: the task's own, one to read the prompt, and one to reply. */
export class Attempt {
  readonly tools: ReturnType<typeof mcpTool>[];
  readonly instructions: string;
  /** Undefined if no agent has looked at the task. */
  readonly ended: Promise<Rollout | undefined>;
  readonly #read: string;
  readonly #submit: string;
  #hasBegun = false;
  #last: Promise<unknown> = Promise.resolve();

  private constructor(readonly episode: RemoteEpisode) {
    const own = episode.supplied.task.tools.map(mcpTool);
    const unused = (name: string): string => (own.some((tool) => tool.name === name) ? unused(`${name}_`) : name);
    this.#read = unused("read_task");
    this.#submit = unused("submit_reply");
    const text = { type: "string", description: "The whole reply, in the form that the task asks for." };
    this.tools = [
      { name: this.#read, description: "Gives the task. Call it first; it is free.", inputSchema: { type: "object" } },
      ...own,
      mcpTool({
        type: "function",
        function: {
          name: this.#submit,
          description: "Hands in your reply to the task, or says that you are done. It cannot be taken back.",
          parameters: { properties: { text }, required: ["text"] },
        },
      }),
    ];
    this.instructions = `This server holds one task, and you have one try. Call ${this.#read} first. Unless a tool says that the episode is over, end with ${this.#submit}: nothing that you say elsewhere counts.`;
    this.ended = episode.ended.then((rollout) => (this.#hasBegun ? rollout : undefined));
  }

  static async open(episode: RemoteEpisode): Promise<Attempt> {
    const { rollout } = await episode.opened;
    if (rollout?.status === "unscored") throw new StopError(`the episode could not be opened: ${rollout.error}`);
    return new Attempt(episode);
  }

  read(): string {
    this.#hasBegun = true;
    return textOf(this.episode.supplied.task.prompt);
  }

  /** Agents make several calls at once, and each is a turn. */
  #inOrder<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }

  /** The texts of the result. */
  async call(name: string, args: Record<string, unknown>): Promise<string[]> {
    if (name === this.#read) return [this.read()];
    if (name !== this.#submit) return this.#play(() => callingTurn(this.episode.turns, name, JSON.stringify(args)));
    const { text } = args;
    return typeof text === "string" ? this.#play(() => say(text)) : ['Error: field "text": expected text'];
  }

  #play(turn: () => AssistantMessage): Promise<string[]> {
    this.#hasBegun = true;
    return this.#inOrder(async () => {
      if (this.episode.rollout) return [`Error: ${OVER}`];
      const { messages, rollout } = await this.episode.step(turn());
      return [...messages.map(({ content }) => content), ...(rollout ? [OVER] : [])];
    });
  }

  /** An agent that has seen the task cannot shed a low score by leaving. */
  finish(limit: Limit): Promise<unknown> {
    return this.#inOrder(async () => {
      if (this.#hasBegun && !this.episode.rollout) return this.episode.finish(limit);
      this.episode.abandon("no agent has come");
      return this.episode.ended;
    });
  }
}
