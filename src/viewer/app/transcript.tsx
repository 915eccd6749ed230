import { isJsonObject, tryJson } from "../../core/json.ts";
import { callsOf, type Message, type Tool, type ToolCall } from "../../core/messages.ts";
import { counted } from "./format.ts";
import { Badge, Text } from "./parts.tsx";

/** A script or a file in an argument is shown with its own line breaks. */
function Call({ call: { function: call } }: { call: ToolCall }) {
  const given = tryJson(call.arguments);
  const isLong = isJsonObject(given) && call.arguments.includes("\\n");
  return (
    <div class="call">
      <b>{call.name}</b>
      {isLong ? (
        Object.entries(given).map(([name, value]) => (
          <div key={name} class="argument">
            <span class="faint">{name}</span>
            <Text text={typeof value === "string" ? value : JSON.stringify(value)} isCode />
          </div>
        ))
      ) : (
        <Text text={call.arguments} isCode />
      )}
    </div>
  );
}

function Turn({ message, turn }: { message: Message; turn?: number }) {
  const { role, content } = message;
  const calls = callsOf(message);
  const own = role === "assistant" ? message : undefined;
  return (
    <li class={`message ${role}`}>
      <h3>
        {role} {turn && <span class="faint">turn {turn}</span>}{" "}
        {own?.truncated && <Badge tone="changed">cut off</Badge>}
      </h3>
      {own?.reasoning && (
        <details>
          <summary>Reasoning, which is not scored</summary>
          <Text text={own.reasoning} />
        </details>
      )}
      {content && <Text text={content} isCode={role === "tool" || /^\s*(?:[{<]|```)/.test(content)} />}
      {!content && calls.length === 0 && <p class="faint">Nothing.</p>}
      {calls.map((call, at) => (
        <Call key={at} call={call} />
      ))}
    </li>
  );
}

function Tools({ tools }: { tools: readonly Tool[] }) {
  return (
    <li class="message">
      <details>
        <summary>
          {counted(tools.length, "tool")}: {tools.map((tool) => tool.function.name).join(", ")}
        </summary>
        {tools.map(({ function: { name, description, parameters } }) => (
          <div key={name} class="argument">
            <b>{name}</b> {`${description ?? ""}`}
            <Text text={JSON.stringify(parameters ?? {})} isCode />
          </div>
        ))}
      </details>
    </li>
  );
}

interface TranscriptProps {
  messages: readonly Message[];
  /** How many of the messages are the task's. */
  prompt: number;
  tools?: readonly Tool[];
}

export function Transcript({ messages, prompt, tools = [] }: TranscriptProps) {
  let turns = 0;
  return (
    <>
      <ol class="transcript prompt" aria-label="Prompt">
        {messages.slice(0, prompt).map((message, at) => (
          <Turn key={at} message={message} />
        ))}
        {tools.length > 0 && <Tools tools={tools} />}
      </ol>
      <ol class="transcript" aria-label="Turns">
        {messages.slice(prompt).map((message, at) => (
          <Turn key={at} message={message} turn={message.role === "assistant" ? ++turns : undefined} />
        ))}
      </ol>
    </>
  );
}
