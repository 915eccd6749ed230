import type { AssistantMessage, Message, Tool } from "../core/messages.ts";

/** Tools as MCP and OpenEnv have them: a call is a turn of its own, and its result is one text. */

export function flatTool({ function: { name, description = "", parameters } }: Tool) {
  return { name, description, input_schema: { type: "object" as const, ...parameters } };
}

export function mcpTool(tool: Tool) {
  const { input_schema, ...rest } = flatTool(tool);
  return { ...rest, inputSchema: input_schema };
}

export function callingTurn(turn: number, name: string, args: string): AssistantMessage {
  return {
    role: "assistant",
    content: "",
    tool_calls: [{ id: `call_${turn}`, type: "function", function: { name, arguments: args } }],
  };
}

export function textOf(messages: readonly Message[]): string {
  return messages.length === 1 ? messages[0].content : messages.map(({ content }) => content).join("\n\n");
}

export function toolResult(texts: string[]) {
  return { content: texts.map((text) => ({ type: "text" as const, text })), isError: /^Error:/.test(texts[0]) };
}
