import { z } from "zod";
import { messageSchema } from "../../core/formats.ts";
import { shortHash } from "../../core/hash.ts";
import { isJsonObject, tryJson } from "../../core/json.ts";
import { lookup } from "../../core/lists.ts";
import type { Tool } from "../../core/messages.ts";
import type { Rules } from "./rules.ts";
import type { Observed } from "./session.ts";

/** A server's schemas and observations, as a policy sees them. It never sees a step's `reward`. */

type Fields = Record<string, unknown>;

/** Many model servers follow no `$ref`. One that leads back into itself becomes "anything". */
function inlined(node: unknown, definitions: Fields, path: string[] = []): unknown {
  if (Array.isArray(node)) return node.map((item) => inlined(item, definitions, path));
  if (!isJsonObject(node)) return node;
  const { $ref, ...rest } = node;
  if (typeof $ref !== "string")
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, inlined(value, definitions, path)]));
  const target = path.includes($ref) ? undefined : lookup(definitions, $ref.replace("#/$defs/", ""));
  return inlined({ ...Object(target), ...rest }, definitions, [...path, $ref]);
}

function toolOf(name: string, description: string, { $defs, ...schema }: Fields): Tool {
  const parameters = { type: "object", ...(inlined(schema, Object($defs)) as Fields) };
  return { type: "function", function: { name, description, parameters } };
}

/** Every action has `metadata`, which is for the client's own use. */
export function actionTool({ description, properties, ...schema }: Fields): Tool {
  const { metadata: _, ...own } = Object(properties);
  return toolOf("act", typeof description === "string" ? description : "Takes one step.", {
    ...schema,
    properties: own,
  });
}

const listingSchema = z
  .array(z.object({ name: z.string(), description: z.string().nullish(), input_schema: z.looseObject({}) }))
  .min(1);

export function listedTools({ observation }: Observed): Tool[] | undefined {
  const { data } = listingSchema.safeParse(observation.tools);
  return data?.map(({ name, description, input_schema }) => toolOf(name, description ?? "", input_schema));
}

export const messagesSchema = z.object({
  messages: z.array(messageSchema),
  tools: z.array(z.custom<Tool>(isJsonObject)).default([]),
});

function withoutHidden(value: unknown, hide: readonly string[]): unknown {
  return JSON.parse(JSON.stringify(value, (key, inner: unknown) => (hide.includes(key) ? undefined : inner)));
}

export function observationText(observation: Fields, { hide }: Rules): string {
  const { metadata, ...shown } = withoutHidden(observation, hide) as Fields;
  return JSON.stringify(Object.keys(metadata ?? {}).length > 0 ? { ...shown, metadata } : shown);
}

export const openingOf = ({ observation }: Observed, rules: Rules): string =>
  shortHash(JSON.parse(observationText(observation, rules)));

const textParts = z.object({ content: z.array(z.object({ text: z.string() })).min(1) });

/** A tool that returns an object sends it as JSON text. Text with nothing to hide stays as it was written. */
function textWithoutHidden(text: string, hide: readonly string[]): string {
  const value = hide.length > 0 ? tryJson(text) : undefined;
  if (value === undefined) return text;
  const shown = JSON.stringify(withoutHidden(value, hide));
  return shown === JSON.stringify(value) ? text : shown;
}

/** An MCP result holds its value three times over. Whatever else the observation has comes after it. */
export function resultText({ tool_name: _, result, error, ...rest }: Fields, rules: Rules): string {
  const parts = textParts.safeParse(result).data?.content;
  const value = result ?? "";
  const texts = parts?.map(({ text }) => text) ?? [typeof value === "string" ? value : JSON.stringify(value)];
  const text = texts.map((part) => textWithoutHidden(part, rules.hide)).join("\n");
  const more = observationText(rest, rules);
  return [text, error && `Error: ${Object(error).message ?? error}`, more !== "{}" && more].filter(Boolean).join("\n");
}
