import { isJsonObject, tryJson } from "../core/json.ts";
import type { Message, Tool, ToolCall } from "../core/messages.ts";
import { writeMessages } from "../models/text-tools.ts";

/** Messages as chat templates take them. */

function withReasoningInText(message: Message): Message {
  if (message.role !== "assistant" || !message.reasoning) return message;
  return { ...message, content: `<think>\n${message.reasoning}\n</think>\n\n${message.content}` };
}

/** Only roles and text, as a model sees them with `--tools text`. */
export function inText(messages: readonly Message[], tools: Tool[]): { role: string; content: string }[] {
  const whole = messages.map(withReasoningInText);
  const written = tools.length > 0 ? writeMessages({ messages: whole, tools }) : whole;
  return written.map(({ role, content }) => ({ role, content }));
}

/** A template writes the arguments as JSON itself, so their text would come out encoded twice. */
function withParsedArguments(call: ToolCall): object {
  const parsed = tryJson(call.function.arguments.trim() || "{}");
  return isJsonObject(parsed) ? { ...call, function: { ...call.function, arguments: parsed } } : call;
}

export function inFields(messages: readonly Message[]): object[] {
  return messages.map((message) => {
    if (message.role !== "assistant") return message;
    const { role, content, reasoning, tool_calls: calls } = message;
    return {
      role,
      content,
      ...(reasoning && { reasoning_content: reasoning }),
      ...(calls && { tool_calls: calls.map(withParsedArguments) }),
    };
  });
}
