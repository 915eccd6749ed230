import { z } from "zod";
import { assistantSchema } from "../core/formats.ts";
import { digest } from "../core/hash.ts";
import type { Message, Reply, ToolCall } from "../core/messages.ts";
import type { ModelRequest } from "../core/model.ts";
import { describeIssue } from "../core/schema.ts";
import { argumentsOf } from "../core/tools.ts";
import { ProviderError } from "./provider-error.ts";
import { type Sampling, withExtra } from "./settings.ts";

/** The chat completions format, for a live server and for batch files. */

/** Servers parse earlier calls to fill their template, and refuse the request if a bad one is sent back as it came. */
export function sendableCall(call: ToolCall): { id: string; name: string; input: Record<string, unknown> } {
  const { name } = call.function;
  return { id: call.id, name: /^[\w.-]{1,64}$/.test(name) ? name : "unknown", input: argumentsOf(call) ?? {} };
}

const completionSchema = z.object({
  choices: z
    .array(z.object({ message: z.record(z.string(), z.unknown()), finish_reason: z.string().nullish() }))
    .min(1, "is empty"),
  usage: z
    .object({ prompt_tokens: z.number().min(0).catch(0), completion_tokens: z.number().min(0).catch(0) })
    .nullish(),
});

export class ChatWire {
  /** Servers that need reasoning back want it in the field that they sent it in. */
  #reasoningField = "reasoning_content";

  constructor(
    readonly model: string,
    readonly sampling: Sampling,
    readonly maxTokensField: "max_tokens" | "max_completion_tokens",
  ) {}

  #write(message: Message): object {
    if (message.role !== "assistant") return message;
    const { role, content, tool_calls, reasoning, reasoning_blocks } = message;
    if (!tool_calls?.length) return Object.keys(message).length === 2 ? message : { role, content };
    const calls = tool_calls.map(sendableCall).map(({ id, name, input }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    return { role, content, tool_calls: calls, [this.#reasoningField]: reasoning, reasoning_details: reasoning_blocks };
  }

  write({ messages, images = [], tools, schema, key }: ModelRequest): Record<string, unknown> {
    const illustrated = images.length > 0 ? messages.findLastIndex(({ role }) => role === "user") : -1;
    const withImages = ({ role, content: text }: Message): object => ({
      role,
      content: [{ type: "text", text }, ...images.map((url) => ({ type: "image_url", image_url: { url } }))],
    });
    const { temperature, topP, maxTokens, seed } = this.sampling;
    const body = {
      model: this.model,
      messages: messages.map((message, index) => (index === illustrated ? withImages(message) : this.#write(message))),
      tools: tools.length > 0 ? tools : undefined,
      response_format: schema && { type: "json_schema", json_schema: { name: "verdict", schema } },
      temperature,
      top_p: topP,
      [this.maxTokensField]: maxTokens,
      seed: seed === undefined ? undefined : digest([seed, key]).readUInt32LE(0) >>> 1,
    };
    return withExtra(body, this.sampling);
  }

  read(json: unknown): Reply {
    const completion = completionSchema.safeParse(json);
    if (!completion.success)
      throw new ProviderError(`the reply is no chat completion: ${describeIssue(completion.error)}`);
    const { choices, usage } = completion.data;
    const [{ message, finish_reason: finish }] = choices;
    if (finish === "error" || finish === "abort") throw new ProviderError(`the server broke the reply off (${finish})`);
    const truncated = finish === "length" || finish === "model_length";
    const ours = { role: "assistant", reasoning_blocks: message.reasoning_details, truncated };
    const reply = assistantSchema.safeParse(Object.assign(message, ours));
    if (!reply.success) throw new ProviderError(`the reply is no assistant's message: ${describeIssue(reply.error)}`);
    if (message.reasoning && !message.reasoning_content) this.#reasoningField = "reasoning";
    return usage
      ? { usage: { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens }, ...reply.data }
      : reply.data;
  }
}
