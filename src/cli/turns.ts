import { findAnswer } from "../core/answer.ts";
import type { View } from "../core/environment.ts";
import { assistantSchema } from "../core/formats.ts";
import { tryJson } from "../core/json.ts";
import { type AssistantMessage, callsOf, type Message, say, type Tool } from "../core/messages.ts";
import { parseAt } from "../core/schema.ts";

/** Turns as a person or a script writes them, and messages as a person reads them. */

function asMessage(text: string): AssistantMessage | undefined {
  const value = tryJson(text);
  const isMessage = ["role", "content", "tool_calls"].some((key) => key in Object(value));
  return isMessage ? parseAt("the turn", assistantSchema, value) : undefined;
}

/** "NAME" or "NAME {arguments}". A misspelt name with arguments is a call too, and gets the tool error that a model would. */
function asCall(text: string, { messages, tools }: View): AssistantMessage | undefined {
  const [, name, args = ""] = /^([\w.-]+)(?:\s+(\{.*))?$/s.exec(text.trim()) ?? [];
  if (tools.length === 0 || !(args || tools.some((tool) => tool.function.name === name))) return undefined;
  return {
    ...say(""),
    tool_calls: [{ id: `call_${messages.length}`, type: "function", function: { name, arguments: args } }],
  };
}

export function parseTurn(text: string, view: View): AssistantMessage {
  return asMessage(text) ?? asCall(text, view) ?? say(text);
}

/** A message or a call is one line. Text goes on to a line with only ".", to the end, or, when typed, to its answer. */
export async function readTurn(
  lines: AsyncIterator<string>,
  view: View,
  isTyped: boolean,
): Promise<AssistantMessage | undefined> {
  const text: string[] = [];
  for (let line = await lines.next(); !line.done; line = await lines.next()) {
    if (line.value.trim() === ".") return say(text.join("\n"));
    if (text.length === 0 && line.value.trim() === "") continue;
    const whole = text.length === 0 && (asMessage(line.value) ?? asCall(line.value, view));
    if (whole) return whole;
    text.push(line.value);
    if (isTyped && findAnswer(line.value) !== undefined) break;
  }
  return text.length > 0 ? say(text.join("\n")) : undefined;
}

export function messageText(message: Message): string {
  const calls = callsOf(message);
  const lines = [message.content, ...calls.map((call) => `${call.function.name} ${call.function.arguments}`)];
  return `[${message.role}]\n${lines.filter(Boolean).join("\n")}\n`;
}

export function toolsText(tools: readonly Tool[]): string {
  const lines = tools.map(({ function: { name, description = "", parameters } }) => {
    const hasArguments = Object.keys(parameters?.properties ?? {}).length > 0;
    return `${name}: ${description}${hasArguments ? `\n    ${JSON.stringify(parameters)}` : ""}`;
  });
  return `[tools]\n${lines.join("\n")}\n`;
}
