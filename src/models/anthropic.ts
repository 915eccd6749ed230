import { z } from "zod";
import { InputError } from "../core/errors.ts";
import type { Message, Reply } from "../core/messages.ts";
import type { Model, ModelRequest } from "../core/model.ts";
import { describeIssue } from "../core/schema.ts";
import { toolCall } from "../core/tools.ts";
import { Endpoint, endpointOf } from "./http.ts";
import { sendableCall } from "./openai-wire.ts";
import { ProviderError } from "./provider-error.ts";
import { type ModelSettings, withExtra } from "./settings.ts";

/** The API has no default of its own. */
const DEFAULT_MAX_TOKENS = 16_000;

const tokens = z.number().min(0).catch(0);
const replySchema = z.object({
  content: z.array(z.looseObject({ type: z.string() })),
  stop_reason: z.string().nullish(),
  usage: z
    .object({
      input_tokens: tokens,
      output_tokens: tokens,
      cache_read_input_tokens: tokens,
      cache_creation_input_tokens: tokens,
    })
    .nullish(),
});

function blocksOf(message: Message): object[] {
  if (message.role === "tool")
    return [{ type: "tool_result", tool_use_id: message.tool_call_id, content: message.content }];
  // The API refuses an empty text block, and an empty turn.
  const text = message.content.trim() ? [{ type: "text", text: message.content }] : [];
  const { reasoning_blocks = [], tool_calls = [] } = message.role === "assistant" ? message : {};
  const said = [...text, ...tool_calls.map((call) => ({ type: "tool_use", ...sendableCall(call) }))];
  return [...reasoning_blocks, ...(said.length > 0 ? said : [{ type: "text", text: "(no reply)" }])];
}

function imageBlock(url: string): object {
  const head = /^data:([^;,]+);base64,/.exec(url);
  if (!head) throw new InputError("an image must be a data URL in base64");
  return { type: "image", source: { type: "base64", media_type: head[1], data: url.slice(head[0].length) } };
}

function write(
  model: string,
  { messages, images = [], tools, schema }: ModelRequest,
  settings: ModelSettings,
): Record<string, unknown> {
  const system = messages.filter(({ role }) => role === "system").map(({ content }) => content);
  if (schema) system.push(`Reply with JSON of this schema: ${JSON.stringify(schema)}`);
  const turns: { role: string; content: object[] }[] = [];
  for (const message of messages.filter(({ role }) => role !== "system")) {
    const role = message.role === "assistant" ? "assistant" : "user";
    if (turns.at(-1)?.role !== role) turns.push({ role, content: [] });
    turns.at(-1)?.content.push(...blocksOf(message));
  }
  turns.findLast(({ role }) => role === "user")?.content.push(...images.map(imageBlock));
  const listed = tools.map(({ function: { name, description, parameters = { type: "object" } } }) => ({
    name,
    description,
    input_schema: parameters,
  }));
  const body = {
    model,
    system: system.join("\n\n") || undefined,
    messages: turns,
    tools: listed.length > 0 ? listed : undefined,
    max_tokens: settings.maxTokens ?? DEFAULT_MAX_TOKENS,
    temperature: settings.temperature,
    top_p: settings.topP,
  };
  return withExtra(body, settings);
}

function read(json: unknown): Reply {
  const parsed = replySchema.safeParse(json);
  if (!parsed.success) throw new ProviderError(`the reply is no message: ${describeIssue(parsed.error)}`);
  const { content, stop_reason, usage } = parsed.data;
  const blocks = (...types: string[]) => content.filter(({ type }) => types.includes(type));
  const joined = (type: string): string =>
    blocks(type)
      .map((block) => block[type] ?? "")
      .join("");
  const reply: Reply = { role: "assistant", content: joined("text") };
  const calls = blocks("tool_use").map(({ id, name, input }) => toolCall(String(id), String(name), input));
  const thoughts = blocks("thinking", "redacted_thinking");
  if (calls.length > 0) reply.tool_calls = calls;
  if (thoughts.length > 0) Object.assign(reply, { reasoning: joined("thinking"), reasoning_blocks: thoughts });
  if (stop_reason === "max_tokens" || stop_reason === "model_context_window_exceeded") reply.truncated = true;
  if (usage) {
    const inputTokens = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
    reply.usage = { inputTokens, outputTokens: usage.output_tokens };
  }
  return reply;
}

export function anthropicModel(model: string, settings: ModelSettings): Model {
  const baseUrl = settings.baseUrl || process.env.ANTHROPIC_BASE_URL;
  const apiKey = (settings.apiKey ?? process.env.ANTHROPIC_API_KEY)?.trim();
  if (!baseUrl && !apiKey)
    throw new InputError(`anthropic:${model} needs ANTHROPIC_API_KEY, or --base-url for a server of your own`);
  if (settings.seed !== undefined) throw new InputError("the Anthropic API takes no seed; leave --seed out");
  const base = baseUrl || "https://api.anthropic.com";
  const url = endpointOf(base, /\/v1\/?$/.test(base) ? "/messages" : "/v1/messages");
  const endpoint = new Endpoint(
    url,
    { "anthropic-version": "2023-06-01", ...(apiKey && { "x-api-key": apiKey }) },
    { ...settings, apiKey },
  );
  return {
    name: `anthropic:${model}`,
    complete: (request) => endpoint.post(write(model, request, settings), read, request.signal),
    close: () => endpoint.close(),
  };
}
