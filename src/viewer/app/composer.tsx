/** Writes a turn: text, or a call with a field for each of the tool's parameters. */

import { useEffect, useRef, useState } from "preact/hooks";
import { isJsonObject, tryJson } from "../../core/json.ts";
import { type AssistantMessage, say, type Tool } from "../../core/messages.ts";
import { Card } from "./parts.tsx";

type Schema = Record<string, unknown>;

const asSchema = (value: unknown): Schema => (isJsonObject(value) ? value : {});
const parametersOf = (tool: Tool): [string, Schema][] =>
  Object.entries(asSchema(tool.function.parameters?.properties)).map(([name, schema]) => [name, asSchema(schema)]);

/** The shape of a value, as one would type it. */
function shapeOf(schema: Schema): string {
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.type === "array") return `[${shapeOf(asSchema(schema.items))}, …]`;
  if (schema.type !== "object") return `${schema.type ?? "JSON"}`;
  const fields = Object.entries(asSchema(schema.properties)).map(
    ([name, own]) => `"${name}": ${shapeOf(asSchema(own))}`,
  );
  return `{${fields.join(", ") || `"name": ${shapeOf(asSchema(schema.additionalProperties))}`}}`;
}

function Parameter({ name, schema }: { name: string; schema: Schema }) {
  const choices = Array.isArray(schema.enum) ? schema.enum : schema.type === "boolean" ? [true, false] : undefined;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: each of the two branches is one
    <label class="field">
      <span>
        <b>{name}</b> {`${schema.description ?? ""}`}
      </span>
      {choices ? (
        <select name={name}>
          {["", ...choices].map((choice) => (
            <option key={choice}>{`${choice}`}</option>
          ))}
        </select>
      ) : (
        <textarea name={name} class="code" rows={1} placeholder={shapeOf(schema)} spellcheck={false} />
      )}
    </label>
  );
}

/** What is no JSON goes as text, and gets the tool's own error, as a model's would. */
function callOf(tool: Tool, form: FormData, turn: number): AssistantMessage {
  const given = parametersOf(tool).flatMap(([name, { type }]) => {
    const text = `${form.get(name) ?? ""}`;
    return text === "" ? [] : [[name, type === "string" ? text : (tryJson(text) ?? text)]];
  });
  const call = { name: tool.function.name, arguments: JSON.stringify(Object.fromEntries(given)) };
  return { ...say(""), tool_calls: [{ id: `call_${turn}`, type: "function", function: call }] };
}

interface ComposerProps {
  tools: readonly Tool[];
  turn: number;
  isBusy: boolean;
  onTurn(turn: AssistantMessage): void;
  onEnd(): void;
}

export function Composer({ tools, turn, isBusy, onTurn, onEnd }: ComposerProps) {
  /** One past the last tool is a reply in text. */
  const [chosen, setChosen] = useState(0);
  const form = useRef<HTMLFormElement>(null);
  const tool = tools.at(chosen);
  useEffect(() => {
    if (turn > 0)
      form.current?.querySelector<HTMLElement>("textarea, select, [type=submit]")?.focus({ preventScroll: true });
  }, [turn]);
  const send = (event: Event): void => {
    event.preventDefault();
    const data = new FormData(form.current as HTMLFormElement);
    if (!isBusy) onTurn(tool ? callOf(tool, data, turn) : say(`${data.get("text")}`));
  };
  return (
    <Card title={`Your turn ${turn + 1}`}>
      {tools.length > 0 && (
        <p class="marks">
          {[...tools.map(({ function: { name } }) => name), "Reply in text"].map((name, at) => (
            <button key={at} type="button" aria-pressed={at === chosen} onClick={() => setChosen(at)}>
              {name}
            </button>
          ))}
        </p>
      )}
      <form
        key={`${turn} ${chosen}`}
        ref={form}
        class="composer"
        onSubmit={send}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && send(event)}
      >
        {tool ? (
          <>
            <p class="note">{`${tool.function.description ?? ""}`}</p>
            {parametersOf(tool).map(([name, schema]) => (
              <Parameter key={name} name={name} schema={schema} />
            ))}
          </>
        ) : (
          <textarea name="text" aria-label="Your reply" class="reply" />
        )}
        <p class="marks">
          <button type="submit" class="primary" aria-disabled={isBusy}>
            {tool ? `Call ${tool.function.name}` : "Send"}
          </button>
          <button type="button" onClick={onEnd}>
            Stop and score
          </button>
        </p>
      </form>
    </Card>
  );
}
