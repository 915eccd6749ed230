/** One episode as the model sees it: in the ids that were sampled, never decoded and encoded again. */

import type { View } from "../../core/environment.ts";
import { ContextLimitError } from "../../core/errors.ts";
import { digest } from "../../core/hash.ts";
import { entryOf } from "../../core/lists.ts";
import { type Reply, say } from "../../core/messages.ts";
import type { SeedPart } from "../../core/rng.ts";
import { inText, readReply } from "../text-tools.ts";
import type { Conversation, Prompt, Sample, Sequence } from "./calls.ts";
import type { Learner } from "./learner.ts";

export interface Sampled extends Sequence {
  /** For each target, as the sampler gave it. */
  logprobs: number[];
  /** For each target, its turn, counted from 0. */
  turns: number[];
}

export interface Decoding {
  temperature: number;
  topP?: number;
  maxTokens: number;
}

export class Dialogue {
  /** More than one where the template rewrote an earlier turn. */
  readonly sequences: Sampled[] = [];
  readonly #replies: string[] = [];
  #previous: Conversation["previous"] = null;

  constructor(
    readonly group: string,
    readonly seed: SeedPart[],
  ) {}

  get turns(): number {
    return this.#replies.length;
  }

  /** The model's own turns go back as it wrote them, not as they were parsed. */
  conversation({ messages, tools }: View): Conversation {
    const replies = [...this.#replies];
    const asWritten = messages
      .toReversed()
      .map((message) => (message.role === "assistant" && replies.length > 0 ? say(replies.pop() ?? "") : message));
    return { messages: inText(asWritten.reverse(), tools), previous: this.#previous };
  }

  prompt({ ids, continues }: { ids: number[]; continues: boolean }, maxTokens: number, context: number): Prompt {
    const whole = continues ? [...(this.sequences.at(-1)?.ids ?? []), ...ids] : ids;
    const seed = digest([...this.seed, this.turns]).readUInt32LE(0);
    return { ids: whole, group: this.group, seed, maxTokens: Math.min(maxTokens, context - whole.length) };
  }

  record({ text, continues }: { text: string; continues: boolean }, prompt: Prompt, sample: Sample): void {
    if (!continues) this.sequences.push({ ids: [], group: this.group, targets: [], logprobs: [], turns: [] });
    const sequence = this.sequences.at(-1) as Sampled;
    sequence.ids = [...prompt.ids, ...sample.ids];
    for (const [place, logprob] of sample.logprobs.entries()) {
      sequence.targets.push(prompt.ids.length + place);
      sequence.logprobs.push(logprob);
      sequence.turns.push(this.turns);
    }
    this.#replies.push(sample.text);
    this.#previous = sample.stopped ? { text, reply: sample.text, stop: sample.ids.at(-1) as number } : null;
  }
}

export interface Turn {
  dialogue: Dialogue;
  view: View;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** The samples of a group often stand at the same place, which is then rendered once. */
async function tokenize(learner: Learner, conversations: Conversation[]) {
  const distinct = new Map<string, number>();
  const asked: Conversation[] = [];
  const places = conversations.map((one) => entryOf(distinct, JSON.stringify(one), () => asked.push(one) - 1));
  const rendered = await learner.call("tokenize", asked);
  return places.map((place) => rendered[place]);
}

/** Settles every turn, from one batch. */
export async function answerTurns(learner: Learner, turns: readonly Turn[], decoding: Decoding): Promise<void> {
  const { temperature, topP = 1, maxTokens } = decoding;
  try {
    const conversations = turns.map(({ dialogue, view }) => dialogue.conversation(view));
    const fitting = (await tokenize(learner, conversations)).flatMap((rendered, index) => {
      const prompt = turns[index].dialogue.prompt(rendered, maxTokens, learner.context);
      if (prompt.maxTokens > 0) return { turn: turns[index], rendered, prompt };
      turns[index].reject(new ContextLimitError(`${prompt.ids.length} tokens, and room for ${learner.context}`));
      return [];
    });
    if (fitting.length === 0) return;
    const prompts = fitting.map(({ prompt }) => prompt);
    const samples = await learner.call("sample", prompts, { temperature, topP });
    for (const [index, { turn, rendered, prompt }] of fitting.entries()) {
      const sample = samples[index];
      turn.dialogue.record(rendered, prompt, sample);
      const usage = { inputTokens: prompt.ids.length, outputTokens: sample.ids.length };
      const reply = { ...say(sample.text), ...(!sample.stopped && { truncated: true }), usage };
      turn.resolve(turn.view.tools.length > 0 ? readReply(reply, turn.view.messages.length) : reply);
    }
  } catch (error) {
    for (const { reject } of turns) reject(error);
  }
}
