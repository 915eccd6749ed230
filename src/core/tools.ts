import { z } from "zod";
import { unknownChoice } from "./errors.ts";
import { isJsonObject, tryJson } from "./json.ts";
import { lookup } from "./lists.ts";
import type { Message, Tool, ToolCall } from "./messages.ts";
import { describeIssue } from "./schema.ts";

/** The policy's mistake. Throw it before changing any state; its message goes back to the policy. */
export class ToolError extends Error {
  override name = "ToolError";
}

export interface ToolHandler<Arguments = unknown> {
  description: string;
  parameters: z.ZodType<Arguments>;
  /** A string is sent as it is, and anything else as JSON. */
  run(args: Arguments): unknown;
}

export type Toolbox = Record<string, ToolHandler>;

/** Gives `run` the type of its arguments. */
export function defineTool<Arguments>(handler: ToolHandler<Arguments>): ToolHandler {
  return handler;
}

/** The tools as a task lists them. */
export function describeTools(toolbox: Record<string, Omit<ToolHandler, "run">>): Tool[] {
  return Object.entries(toolbox).map(([name, { description, parameters }]) => {
    const { $schema: _, ...schema } = z.toJSONSchema(parameters, { io: "input" });
    return { type: "function", function: { name, description, parameters: schema } };
  });
}

/** Far more than any tool needs, and far less than would overflow the stack of whatever walks the value. */
const DEEPEST = 64;

function isShallow(value: unknown, depth = DEEPEST): boolean {
  if (value === null || typeof value !== "object") return true;
  return depth > 0 && Object.values(value).every((inner) => isShallow(inner, depth - 1));
}

/** A call's arguments, if they are a JSON object. Empty text means none. */
export function argumentsOf(call: ToolCall): Record<string, unknown> | undefined {
  const parsed = tryJson(call.function.arguments.trim() || "{}");
  return isJsonObject(parsed) && isShallow(parsed) ? parsed : undefined;
}

function runTool(toolbox: Toolbox, call: ToolCall): unknown {
  const handler = lookup(toolbox, call.function.name);
  if (!handler) throw new ToolError(unknownChoice("tool", call.function.name, Object.keys(toolbox)));
  const args = argumentsOf(call);
  if (!args) throw new ToolError("the arguments must be one JSON object");
  const parsed = handler.parameters.safeParse(args);
  if (!parsed.success) throw new ToolError(describeIssue(parsed.error));
  return handler.run(parsed.data);
}

const LONGEST_ERROR = 400;

/** Answers one call. A bad call gets a short error and runs nothing; any other throw is a fault of ours. */
export async function callTool(toolbox: Toolbox, call: ToolCall): Promise<Message & { role: "tool" }> {
  let content: string;
  try {
    const result = await runTool(toolbox, call);
    content = typeof result === "string" ? result : JSON.stringify(result ?? null);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    content = `Error: ${error.message.slice(0, LONGEST_ERROR)}`;
  }
  return { role: "tool", tool_call_id: call.id, content };
}

export function toolCall(id: string, name: string, args: unknown = {}): ToolCall {
  return { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
}
