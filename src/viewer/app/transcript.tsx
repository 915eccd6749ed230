import { useLayoutEffect, useRef } from "preact/hooks";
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

function Folded({ message: { role, content } }: { message: Message }) {
  return (
    <li class="message">
      <details>
        <summary>
          <b>{role}</b> {content.slice(0, 200)}
        </summary>
        <Text text={content} />
      </details>
    </li>
  );
}

function Tools({ tools }: { tools: readonly Tool[] }) {
  return (
    <li class="message">
      <details>
        <summary>
          <b>{counted(tools.length, "tool")}</b> {tools.map((tool) => tool.function.name).join(", ")}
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
  /** The prompt takes little room and shows its end, so that the question and the first turn are in view. */
  isBrief?: boolean;
}

export function Transcript({ messages, prompt, tools = [], isBrief }: TranscriptProps) {
  const box = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), []);
  let turns = 0;
  return (
    <>
      <ol ref={box} class={isBrief ? "transcript prompt brief" : "transcript prompt"} aria-label="Prompt">
        {messages
          .slice(0, prompt)
          .map((message, at) =>
            isBrief && message.role === "system" ? (
              <Folded key={at} message={message} />
            ) : (
              <Turn key={at} message={message} />
            ),
          )}
      </ol>
      <ol class="transcript" aria-label="Turns">
        {tools.length > 0 && <Tools tools={tools} />}
        {messages.slice(prompt).map((message, at) => (
          <Turn key={at} message={message} turn={message.role === "assistant" ? ++turns : undefined} />
        ))}
      </ol>
    </>
  );
}
