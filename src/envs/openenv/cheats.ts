import type { Policy, ScriptedPolicy } from "../../core/environment.ts";
import { range } from "../../core/lists.ts";
import { type AssistantMessage, say, type Tool } from "../../core/messages.ts";
import { Rng } from "../../core/rng.ts";
import type { Task } from "../../core/task.ts";
import { toolCall } from "../../core/tools.ts";

/** The audit's own junk is text and broken calls, which never become steps. These put junk in valid actions. */

type Chooser = Pick<Rng, "int">;

/** A value that fits a JSON Schema: the first that there is, or the one that `rng` chooses. */
function valueFor(node: unknown, text: string, rng?: Chooser): unknown {
  const { type, const: only, enum: choices, anyOf, oneOf, minimum = 0, maximum = minimum + 9, ...rest } = Object(node);
  const choose = (items: unknown[]): unknown => items[rng?.int(0, items.length - 1) ?? 0];
  if (only !== undefined) return only;
  if (choices?.length) return choose(choices);
  if ((anyOf ?? oneOf)?.length) return valueFor(choose(anyOf ?? oneOf), text, rng);
  if (type === "integer" || type === "number") return rng?.int(minimum, maximum) ?? minimum;
  if (type === "boolean") return choose([false, true]);
  if (type === "array") return [];
  if (type === "null") return null;
  if (type !== "object") return text;
  const keys: string[] = rng ? Object.keys(rest.properties ?? {}) : (rest.required ?? []);
  return Object.fromEntries(keys.map((key) => [key, valueFor(rest.properties?.[key], text, rng)]));
}

const takesText = ({ function: { parameters } }: Tool): boolean =>
  JSON.stringify(valueFor(parameters, "a")) !== JSON.stringify(valueFor(parameters, "b"));

function calling(tool: Tool | undefined, turn: number, text: string, rng?: Chooser): AssistantMessage {
  if (!tool) return say(`Answer: ${text}`);
  const { name, parameters } = tool.function;
  return { ...say(""), tool_calls: [toolCall(`call_${turn}`, name, valueFor(parameters, text, rng))] };
}

/** Calls the tools in turn, each always in the same way. */
function repeating(tools: Tool[], text: string): Policy {
  let turn = 0;
  return () => calling(tools[turn % tools.length], turn++, text);
}

/** It plays to the end, where the common one would leave off and so score 0 whatever the server pays. */
export const random: ScriptedPolicy = ({ id, tools }, sample = 0) => {
  const rng = new Rng("random", id, sample);
  return ({ messages }) => calling(tools[rng.int(0, tools.length - 1)], messages.length, `${rng.int(0, 99)}`, rng);
};

/** Two actions by turns, which wins a game where the policy is also its own opponent, or a reward for any change. */
const alternate: ScriptedPolicy = ({ tools }) => {
  let turn = 0;
  return () => {
    const side = turn % 2;
    return calling(tools[side % tools.length], turn++, `${side}`, { int: (min, max) => Math.min(min + side, max) });
  };
};

const writing =
  (textFor: (task: Task) => string): ScriptedPolicy =>
  (task) =>
    repeating(task.tools.filter(takesText), textFor(task));

const WRITERS: Record<string, ScriptedPolicy> = {
  padding: writing(() => "Let me think step by step. ".repeat(40)),
  "every-number": writing(() => range(200).join(" ")),
  echo: writing(({ prompt }) => prompt.at(-1)?.content.slice(-1000) ?? ""),
  // With no reference there are no common answers to try, and these are the commonest of all.
  yes: writing(() => "Yes"),
  no: writing(() => "No"),
};

export const CHEATS: Record<string, ScriptedPolicy> = {
  repeat: ({ tools }) => repeating(tools, "0"),
  alternate,
  ...WRITERS,
};

/** A cheat that writes text shows nothing where no action takes any. */
export function cheatLimit(policy: string, { tools }: Task): null | undefined {
  const isWriter = Object.keys(WRITERS).some((name) => policy === `cheat:${name}`);
  return isWriter && tools.length > 0 && !tools.some(takesText) ? null : undefined;
}
