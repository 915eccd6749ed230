/** The terse style: the same moves as lines of text, such as "fund 2 5", and what they bring about as `key=value`. */

import { withoutReasoning } from "../../core/answer.ts";
import { lookup } from "../../core/lists.ts";
import type { ToolCall } from "../../core/messages.ts";
import { argumentsOf, describeTools, toolCall } from "../../core/tools.ts";
import type { Family, Row } from "./family.ts";
import type { Session } from "./session.ts";
import type { Skin } from "./skin.ts";

interface Field {
  name: string;
  kind: "id" | "ids" | "amounts" | "number" | "word";
  usage: string;
}

const fields = new WeakMap<Skin, Field[]>();

function fieldsOf(skin: Skin): Field[] {
  const describe = ([name, schema]: [string, { type: string; enum?: string[] }]): Field => {
    if (schema.type === "array") return { name, kind: "ids", usage: "N N ..." };
    if (schema.type === "object") return { name, kind: "amounts", usage: "AMOUNT AMOUNT ..." };
    if (!schema.enum) return { name, kind: "number", usage: name.toUpperCase() };
    return name === "id" ? { name, kind: "id", usage: "N" } : { name, kind: "word", usage: schema.enum.join("|") };
  };
  if (!fields.has(skin)) {
    const [{ function: tool }] = describeTools({ decide: { description: "", parameters: skin.decision } });
    fields.set(
      skin,
      Object.entries(Object(tool.parameters?.properties)).map((entry) => describe(entry as never)),
    );
  }
  return fields.get(skin) as Field[];
}

const verbOf = ({ verb }: Family): string => verb.replace(/^make_/, "").split("_")[0];
const stemOf = ({ ids }: Skin): string => ids.names[0].slice(0, -1);
const currentOf = ({ state, skin }: Session): string | undefined => skin.ids.names[Object(state).current];

/** Entities go by their numbers alone. */
export const numbered = (skin: Skin, text: string): string => text.replaceAll(stemOf(skin), "");

export function usageOf(session: Session): string {
  const { skin, family } = session;
  const all = fieldsOf(skin);
  const usage = `\`${[verbOf(family), ...all.map((field) => field.usage)].join(" ")}\``;
  if (all.some(({ kind }) => kind === "amounts"))
    return `${usage}, with an amount for each ${skin.words.item} in order,`;
  return currentOf(session) ? `${usage}, where N can be left out for the current ${skin.words.item},` : usage;
}

/** What does not fit is passed on as it is, so that the tool refuses it. */
function argumentsFrom(session: Session, given: string[]): Record<string, unknown> {
  const { skin } = session;
  const all = fieldsOf(skin);
  const idOf = (word: string): string => stemOf(skin) + word;
  const numberOf = (word: string): unknown => (/^\d+(?:\.\d+)?(?:e-?\d+)?$/.test(word) ? Number(word) : word);
  const current = given.length < all.length ? currentOf(session) : undefined;
  const words = [...given];
  const read = ({ kind }: Field): unknown => {
    if (kind === "ids") return words.splice(0).map(idOf);
    if (kind === "amounts")
      return Object.fromEntries(words.splice(0).map((word, index) => [idOf(`${index + 1}`), numberOf(word)]));
    if (kind === "id" && current) return current;
    const word = words.shift();
    return word && { id: idOf, number: numberOf, word: String }[kind](word);
  };
  const args = Object.fromEntries(all.map((field) => [field.name, read(field)]));
  return words.length > 0 ? { ...args, [words.join(" ").slice(0, 40)]: true } : args;
}

/** The call that the reply's last line stands for, if it is a move. */
export function callIn(session: Session, reply: string): ToolCall | undefined {
  const { skin, family, left } = session;
  const line = withoutReasoning(reply).trim().split("\n").at(-1) ?? "";
  const [verb, ...words] = line.toLowerCase().match(/[^\s,`#]+/g) ?? [];
  if (verb === "pass" && words.length === 0) return toolCall(verb, skin.tools.pass);
  if (verb === verbOf(family)) return toolCall(verb, skin.tools.decide, argumentsFrom(session, words));
  const canProbe = left.probes + session.probed.length > 0;
  if (verb === "probe" && canProbe) return toolCall(verb, skin.tools.probe, { id: stemOf(skin) + words.join(" ") });
  return undefined;
}

/** The line for a well-formed call. One that only reads has none. */
export function lineFor(session: Session, call: ToolCall): string | undefined {
  const { skin, family } = session;
  const { pass, probe, decide } = skin.tools;
  const args = argumentsOf(call) ?? {};
  const write = ({ name, kind }: Field): unknown => {
    if (kind === "amounts") return skin.ids.names.map((id) => lookup(Object(args[name]), id) ?? 0);
    return args[name] === currentOf(session) ? [] : args[name];
  };
  const words = {
    [pass]: () => ["pass"],
    [probe]: () => ["probe", args.id],
    [decide]: () => [verbOf(family), ...fieldsOf(skin).flatMap(write)],
  };
  const line = lookup(words, call.function.name)?.().join(" ");
  return line && numbered(skin, line);
}

export function pairs(values: object): string {
  const written = (value: unknown): string => JSON.stringify(value).replaceAll('"', "");
  return Object.entries(values)
    .map(([key, value]) => `${key}=${written(value)}`)
    .join(" ");
}

/** An entity's visible figures. Empty if nothing tells it from the others. */
export function rowLine(session: Session, index: number): string {
  const { family, visible, known } = session;
  const isExact = known.includes(index);
  const isShown = ([column]: [string, unknown]): boolean => isExact || !family.prior || !family.hidden.includes(column);
  const row: Row = Object.fromEntries(Object.entries(visible.items[index]).filter(isShown));
  const gloss = isExact && family.gloss ? ` (${family.gloss(visible, row)})` : "";
  return Object.keys(row).length === 0 ? "" : `#${index + 1} ${pairs(row)}${gloss}`;
}

/** Where things stand, with the entity that has just come to light. */
export function statusLine(session: Session, seen?: number): string {
  const { skin, state } = session;
  const { ended: _, ...shown } = skin.showState(state) as Record<string, unknown>;
  if (seen !== undefined && shown.current === skin.ids.names[seen]) delete shown.current;
  return [numbered(skin, pairs(shown)), seen === undefined ? "" : rowLine(session, seen)].filter(Boolean).join("\n");
}
