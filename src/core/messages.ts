/** Messages and tools, in the OpenAI chat shape. */

export interface ToolCall {
  id: string;
  type: "function";
  /** `arguments` is the model's own text: it may be anything. */
  function: { name: string; arguments: string };
}

export interface Tool {
  type: "function";
  function: { name: string; description?: string; parameters?: Record<string, unknown> };
}

export interface AssistantMessage {
  role: "assistant";
  content: string;
  tool_calls?: ToolCall[];
  /** Kept apart from the answer, and never scored. */
  reasoning?: string;
  /** Signed reasoning, which its provider needs back unchanged on the next turn. */
  reasoning_blocks?: Record<string, unknown>[];
  /** The token limit cut this turn off. It is recorded, but the environment never sees it. */
  truncated?: boolean;
}

export type Message =
  | { role: "system" | "user"; content: string }
  | { role: "tool"; tool_call_id: string; content: string }
  | AssistantMessage;

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

/** An assistant's turn, with what it cost. */
export interface Reply extends AssistantMessage {
  usage?: Usage;
}

export function say(content: string): AssistantMessage {
  return { role: "assistant", content };
}

export function callsOf(message: Message): ToolCall[] {
  return message.role === "assistant" ? (message.tool_calls ?? []) : [];
}

export function noUsage(): Usage {
  return { inputTokens: 0, outputTokens: 0 };
}

export function addUsage(total: Usage, more: Usage | undefined): void {
  total.inputTokens += more?.inputTokens ?? 0;
  total.outputTokens += more?.outputTokens ?? 0;
}
