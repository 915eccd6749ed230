import { isJsonObject, tryJson } from "../core/json.ts";
import type { Message, ToolCall } from "../core/messages.ts";

/** Messages as chat templates take them. */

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
