import { withoutReasoning } from "../core/answer.ts";
import { StopError } from "../core/errors.ts";
import { callsOf, type Message, type Reply, type Tool, type ToolCall } from "../core/messages.ts";
import type { Model, ModelRequest } from "../core/model.ts";

/** Tools as text, in the tags that most open models were trained on. */

function instructions(tools: readonly Tool[]): string {
  return `You can call these tools:
<tools>
${tools.map((tool) => JSON.stringify(tool)).join("\n")}
</tools>
To call one, write:
<tool_call>
{"name": "the tool's name", "arguments": {...}}
</tool_call>
Then stop. Each result comes back between <tool_response> tags.`;
}

/** Text inside a tag cannot close it or open another. */
const inert = (text: string): string => text.replace(/<(\/?tool_(?:call|response)>)/g, "&lt;$1");

function asText(message: Message): Message {
  if (message.role === "tool")
    return { role: "user", content: `<tool_response>\n${inert(message.content)}\n</tool_response>` };
  if (message.role !== "assistant") return message;
  const calls = (message.tool_calls ?? []).map(
    ({ function: { name, arguments: args } }) =>
      `<tool_call>\n{"name": ${JSON.stringify(name)}, "arguments": ${args || "{}"}}\n</tool_call>`,
  );
  return { role: "assistant", content: [message.content, ...calls].filter(Boolean).join("\n") };
}

/** Calls and their results as text. */
export function writeTurns(messages: readonly Message[]): Message[] {
  const written: Message[] = [];
  for (const message of messages.map(asText)) {
    const last = written.at(-1);
    // Some templates insist that the roles alternate.
    if (last?.role === message.role) last.content += `\n${message.content}`;
    else written.push({ ...message });
  }
  return written;
}

export function writeMessages({ messages, tools }: Pick<ModelRequest, "messages" | "tools">): Message[] {
  const written = writeTurns(messages);
  if (written[0]?.role !== "system") written.unshift({ role: "system", content: "" });
  written[0].content = `${written[0].content}\n\n${instructions(tools)}`.trimStart();
  return written;
}

function withReasoningInText(message: Message): Message {
  if (message.role !== "assistant" || !message.reasoning) return message;
  return { ...message, content: `<think>\n${message.reasoning}\n</think>\n\n${message.content}` };
}

/** Only roles and text, as a model sees them with `--tools text`. */
export function inText(messages: readonly Message[], tools: readonly Tool[]): { role: string; content: string }[] {
  const whole = messages.map(withReasoningInText);
  const hasCalls = whole.some((message) => callsOf(message).length > 0);
  const written = tools.length > 0 ? writeMessages({ messages: whole, tools }) : hasCalls ? writeTurns(whole) : whole;
  return written.map(({ role, content }) => ({ role, content }));
}

/** A call that is no JSON keeps its text as its arguments, so that it gets a tool error and nothing is guessed. */
function readCall(text: string): ToolCall["function"] {
  try {
    const { name, arguments: args = {} } = JSON.parse(text);
    return { name: typeof name === "string" ? name : "", arguments: JSON.stringify(args) };
  } catch {
    return { name: /"name"\s{0,9}:\s{0,9}"([^"]{1,64})"/.exec(text)?.[1] ?? "", arguments: text.trim() || "?" };
  }
}

export function readReply(reply: Reply, turn: number): Reply {
  const [content, ...parts] = withoutReasoning(reply.content).split("<tool_call>");
  if (parts.length === 0) return reply;
  const pieces = parts.map((part) => part.split("</tool_call>"));
  const calls = pieces.map(
    ([call], index): ToolCall => ({ id: `call_${turn}_${index}`, type: "function", function: readCall(call) }),
  );
  const thought = reply.content
    .slice(0, Math.max(0, reply.content.lastIndexOf("</think>")))
    .replace("<think>", "")
    .trim();
  const reasoning = reply.reasoning ?? (thought || undefined);
  const said = [content, ...pieces.flatMap((piece) => piece.slice(1))].join("").trim();
  return { ...reply, content: said, tool_calls: calls, ...(reasoning && { reasoning }) };
}

export function withTextTools(model: Model): Model {
  return {
    ...model,
    async complete(request) {
      if (request.tools.length === 0) return model.complete(request);
      const reply = await model.complete({ ...request, messages: writeMessages(request), tools: [] });
      return readReply(reply, request.messages.length);
    },
  };
}

/**
 * Some servers drop tools without a word, and every episode then scores as if the model had chosen to do nothing.
 * If the first reply calls no tool, the request is sent again without them: the same count of tokens proves it.
 */
export function withToolCheck(model: Model, probe: Model): Model {
  let check: Promise<void> | undefined;
  const verify = async (request: ModelRequest, withTools: number): Promise<void> => {
    const last = request.messages.at(-1) as Message;
    // The extra word tells a real count from one that never changes.
    const messages = [...request.messages.slice(0, -1), { ...last, content: `${last.content} Hello` }];
    const bare = await probe.complete({ ...request, messages, tools: [] }).catch(() => undefined);
    const gained = (bare?.usage?.inputTokens ?? 0) - withTools;
    if (gained > 0 && gained <= 4) {
      throw new StopError(
        `the server of ${model.name} drops the tools from its prompt; start a new run with --tools text`,
      );
    }
  };
  return {
    ...model,
    async complete(request) {
      const reply = await model.complete(request);
      if (request.tools.length === 0) return reply;
      check ??= reply.tool_calls || !reply.usage ? Promise.resolve() : verify(request, reply.usage.inputTokens);
      await check;
      return reply;
    },
    close: () => Promise.all([model.close?.(), probe.close?.()]).then(([next]) => next),
  };
}
