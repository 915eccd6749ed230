import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ContextLimitError, InputError, messageOf, quote, WaitingError } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { type Entry, fileError, readJsonLines } from "../core/jsonl.ts";
import type { Reply } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import { parseAt } from "../core/schema.ts";
import { writeWhole } from "../core/write.ts";
import { ChatWire } from "./openai-wire.ts";
import { errorFor } from "./provider-error.ts";
import type { ModelSettings } from "./settings.ts";

/** A model that is asked through an OpenAI Batch input file, and answers through output files beside it. */

const REQUESTS = "requests.jsonl";
/** Keeps every reply so far, so that an output file may be overwritten from one turn to the next. */
const ARCHIVE = "answered.jsonl";

const idSchema = z.object({ custom_id: z.string() });
const outputSchema = idSchema.extend({
  response: z.union([z.string(), z.object({ status_code: z.number().default(200), body: z.unknown() })]).nullish(),
  error: z.unknown().optional(),
  content: z.string().optional(),
  tool_calls: z.unknown().optional(),
});

/** The reply on a line, in the Batch format or the short form for answers by hand. Null where the request failed. */
function readOutput({ place, value }: Entry, wire: ChatWire): { id: string; reply: Reply | Error | null } {
  const { custom_id: id, response, error, content, tool_calls } = parseAt(place, outputSchema, value);
  const batch = typeof response === "object" ? response : undefined;
  if (error || (batch && batch.status_code !== 200)) {
    const failure = errorFor(batch?.status_code ?? 400, JSON.stringify(error ? { error } : batch?.body) ?? "");
    return { id, reply: failure instanceof ContextLimitError ? failure : null };
  }
  const text = typeof response === "string" ? response : content;
  if (!batch && text === undefined && !tool_calls)
    throw new InputError(`${place}: needs "response", "content" or "tool_calls"`);
  try {
    return { id, reply: wire.read(batch ? batch.body : { choices: [{ message: { content: text, tool_calls } }] }) };
  } catch (problem) {
    if (batch) return { id, reply: null };
    throw new InputError(`${place}: ${messageOf(problem)}`);
  }
}

function outputFiles(folder: string): string[] {
  try {
    const names = existsSync(folder) ? readdirSync(folder).sort() : [];
    const outputs = names.filter((name) => /^[^.].*\.jsonl?$/.test(name) && name !== REQUESTS && name !== ARCHIVE);
    return [...names.filter((name) => name === ARCHIVE), ...outputs];
  } catch (error) {
    throw fileError(folder, error);
  }
}

export async function filesModel(folder: string, settings: ModelSettings): Promise<Model> {
  const wire = new ChatWire("default", settings, "max_completion_tokens");
  const requests = join(folder, REQUESTS);
  const asked = new Set<string>();
  if (existsSync(requests)) {
    for await (const { place, value } of readJsonLines(requests)) asked.add(parseAt(place, idSchema, value).custom_id);
  }
  const answers = new Map<string, { reply: Reply | Error; line: unknown }>();
  const failed = new Set<string>();
  for (const name of outputFiles(folder)) {
    for await (const entry of readJsonLines(join(folder, name))) {
      const { id, reply } = readOutput(entry, wire);
      if (name !== ARCHIVE && !asked.has(id) && !answers.has(id)) {
        settings.onWarning?.(`${entry.place}: no waiting request has the custom_id ${quote(id)}`);
      }
      if (reply) answers.set(id, { reply, line: entry.value });
      else failed.add(id);
    }
  }
  if (answers.size > 0)
    await writeWhole(
      join(folder, ARCHIVE),
      [...answers.values()].map(({ line }) => `${JSON.stringify(line)}\n`),
    );

  const waiting = new Map<string, string>();
  return {
    name: `files:${folder}`,
    async complete(request) {
      const body = wire.write(request);
      // Hashed, since a task's id would let whoever answers look it up.
      const id = `request-${shortHash([request.key, body], 20)}`;
      const reply = answers.get(id)?.reply;
      if (reply instanceof Error) throw reply;
      if (reply) return reply;
      waiting.set(id, `${JSON.stringify({ custom_id: id, method: "POST", url: "/v1/chat/completions", body })}\n`);
      throw new WaitingError(`waiting for a reply in ${folder}`);
    },
    async close() {
      if (waiting.size === 0) {
        if ([...asked].every((id) => answers.has(id))) rmSync(requests, { force: true });
        return undefined;
      }
      await writeWhole(requests, waiting.values());
      const again = [...waiting.keys()].filter((id) => failed.has(id)).length;
      return (
        `Requests waiting in ${requests}: ${waiting.size}${again > 0 ? `, of which ${again} failed in the last batch` : ""}. ` +
        `Put the replies in ${join(folder, "output.jsonl")}, as OpenAI Batch output or as {"custom_id", "content"} a line, ` +
        "and run the same command again."
      );
    },
  };
}
