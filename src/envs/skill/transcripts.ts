/** What command-line agents print, as messages. Lines and events that are not known are passed over. */

import { z } from "zod";
import { tryJson } from "../../core/json.ts";
import { entryOf, sum } from "../../core/lists.ts";
import { type AssistantMessage, addUsage, type Message, noUsage, say, type Usage } from "../../core/messages.ts";
import type { Limit } from "../../core/rollout.ts";
import { toolCall } from "../../core/tools.ts";

export interface Transcript {
  messages: Message[];
  usage: Usage;
  /** How the agent says that it ended: by itself, at a limit of its own, or by a failure, such as its provider's. */
  end?: { limit?: Limit; failure?: string };
}

const eventsIn = <T>(output: string, schema: z.ZodType<T>): T[] =>
  output.split("\n").flatMap((line) => schema.safeParse(tryJson(line.trim())).data ?? []);

const exchange = (id: string, name: string, args: object, result: string): Message[] => [
  { ...say(""), tool_calls: [toolCall(id, name, args)] },
  { role: "tool", tool_call_id: id, content: result },
];

const words = z.string().catch("");
const tokens = z.number().min(0).catch(0);
const claudeUsage = z
  .object({
    input_tokens: tokens,
    cache_read_input_tokens: tokens,
    cache_creation_input_tokens: tokens,
    output_tokens: tokens,
  })
  .transform(
    ({ output_tokens, ...read }): Usage => ({ inputTokens: sum(Object.values(read)), outputTokens: output_tokens }),
  )
  .optional();
const resultText = z.union([
  z.string(),
  z.array(z.object({ text: words })).transform((parts) => parts.map(({ text }) => text).join("\n")),
]);
const claudeBlock = z.object({
  type: words,
  text: words,
  thinking: words,
  id: words,
  name: words,
  input: z.unknown().optional(),
  tool_use_id: words,
  content: resultText.catch(""),
});
const claudeEvent = z.discriminatedUnion("type", [
  z.object({
    type: z.enum(["assistant", "user"]),
    parent_tool_use_id: z.string().nullish(),
    message: z.object({ id: z.string().optional(), content: z.array(claudeBlock), usage: claudeUsage }),
  }),
  z.object({
    type: z.literal("result"),
    subtype: words,
    is_error: z.boolean().catch(false),
    result: words,
    usage: claudeUsage,
  }),
]);

function readClaude(output: string): Transcript {
  const transcript: Transcript = { messages: [], usage: noUsage() };
  // One reply can span several lines, each of which repeats its usage.
  const replies = new Map<unknown, AssistantMessage>();
  const spent = new Map<unknown, Usage | undefined>();
  for (const event of eventsIn(output, claudeEvent)) {
    if (event.type === "result") {
      const { subtype, is_error, result, usage } = event;
      const isFailure = is_error || subtype !== "success";
      transcript.end = subtype.startsWith("error_max")
        ? { limit: "turn-limit" }
        : { failure: isFailure ? result || subtype : undefined };
      if (usage) spent.clear();
      spent.set(event, usage);
      continue;
    }
    const { id = event, content, usage } = event.message;
    spent.set(id, usage);
    if (event.parent_tool_use_id) continue;
    const reply = () =>
      entryOf(replies, id, () => transcript.messages[transcript.messages.push(say("")) - 1] as AssistantMessage);
    for (const block of content) {
      if (block.type === "tool_result")
        transcript.messages.push({ role: "tool", tool_call_id: block.tool_use_id, content: block.content });
      if (event.type === "user") continue;
      if (block.type === "text") reply().content += block.text;
      if (block.type === "thinking") reply().reasoning = (reply().reasoning ?? "") + block.thinking;
      if (block.type === "tool_use")
        reply().tool_calls = [...(reply().tool_calls ?? []), toolCall(block.id, block.name, block.input)];
    }
  }
  for (const usage of spent.values()) addUsage(transcript.usage, usage);
  return transcript;
}

const codexEvent = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("item.completed"),
    item: z.looseObject({ id: words, type: words, text: words, aggregated_output: words }),
  }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.object({ input_tokens: tokens, output_tokens: tokens }).optional(),
  }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: words }).optional() }),
]);

function readCodex(output: string): Transcript {
  const transcript: Transcript = { messages: [], usage: noUsage() };
  let thoughts: string[] = [];
  for (const event of eventsIn(output, codexEvent)) {
    if (event.type === "turn.failed") transcript.end = { failure: event.error?.message || "the turn failed" };
    if (event.type === "turn.completed") {
      transcript.end = {};
      addUsage(
        transcript.usage,
        event.usage && { inputTokens: event.usage.input_tokens, outputTokens: event.usage.output_tokens },
      );
    }
    if (event.type !== "item.completed") continue;
    const { id, type, text, aggregated_output: printed, exit_code: code, status = "", ...args } = event.item;
    if (type === "reasoning") thoughts.push(text);
    const isAction = ["command_execution", "file_change", "mcp_tool_call", "web_search"].includes(type);
    if (!isAction && type !== "agent_message") continue;
    const result = type === "command_execution" ? `${printed}${code ? `\n[exit status ${code}]` : ""}` : `${status}`;
    const [turn, ...answers] = isAction ? exchange(id, type, args, result) : [say(text)];
    transcript.messages.push({ ...turn, ...(thoughts.length > 0 && { reasoning: thoughts.join("\n") }) }, ...answers);
    thoughts = [];
  }
  return transcript;
}

/** The work is recorded as one call, so that nobody takes the episode for one that our tools could replay. */
const readText = (output: string): Transcript => ({
  messages: [...exchange("run", "agent", {}, ""), say(output.trim())],
  usage: noUsage(),
});

export const READERS = { claude: readClaude, codex: readCodex, text: readText };
