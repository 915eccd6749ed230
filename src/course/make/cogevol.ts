import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import { messageSchema } from "../../core/formats.ts";
import { readJsonLines, readText } from "../../core/jsonl.ts";
import { lookup } from "../../core/lists.ts";
import type { Message } from "../../core/messages.ts";
import { parseAt } from "../../core/schema.ts";
import type { ModelSettings } from "../../models/settings.ts";
import { WIDGET_TYPES } from "../kind.ts";
import { type Brief, titleOf } from "./brief.ts";
import { checksRule, languageRule, promptFor, showRule, themeRule } from "./prompt.ts";

/** The public CogEvol-4B. It was trained on others' prompts, which are read from the user's checkouts. */

export const isCogEvol = (model: string): boolean => /cogevol/i.test(model);

/** Its published settings. Drafts that are to differ cannot be greedy. */
export function cogEvolSettings(given: ModelSettings, hasPages: boolean, bestOf: number): ModelSettings {
  return {
    ...given,
    temperature: given.temperature ?? (bestOf > 1 ? 0.7 : 0),
    topP: given.topP ?? 1,
    maxTokens: given.maxTokens ?? (hasPages ? 16_384 : 8192),
    extra: { chat_template_kwargs: { enable_thinking: false }, ...given.extra },
  };
}

const TEMPLATE_FOLDERS = [".", "lib/prompts/templates", "packages/@openmaic/generation/templates"];
const SLIDE_SAMPLES = "eval/samples/slide_briefs_sample.jsonl";
const sampleSchema = z.object({ messages: z.array(messageSchema).min(1) });

async function slidePrompt(brief: Brief, checkouts: string[]): Promise<Message[] | undefined> {
  const path = checkouts.map((checkout) => join(checkout, SLIDE_SAMPLES)).find((each) => existsSync(each));
  for await (const { place, value } of path ? readJsonLines(path) : [])
    return [parseAt(place, sampleSchema, value).messages[0], promptFor(brief)[1]];
  return undefined;
}

async function readTemplate(folder: string, name: string, values: Record<string, string>): Promise<string> {
  let text = (await readText(join(folder, name))).replace(/\{\{#if \w+\}\}[\s\S]*?\{\{\/if\}\}/g, "");
  for (const [mark, snippet] of text.matchAll(/\{\{snippet:([\w-]+)\}\}/g)) {
    const path = [folder, join(folder, "..")].map((each) => join(each, "snippets", `${snippet}.md`)).find(existsSync);
    if (!path) throw new InputError(`${join(folder, name)}: there is no snippet "${snippet}"; give a whole checkout`);
    text = text.split(mark).join(await readText(path));
  }
  return text.replace(/\{\{(\w+)\}\}/g, (_, key: string) => lookup(values, key) ?? "");
}

async function pagePrompt(brief: Brief, type: string, checkouts: string[]): Promise<Message[] | undefined> {
  const folder = checkouts
    .flatMap((checkout) => TEMPLATE_FOLDERS.map((each) => join(checkout, each)))
    .find((each) => existsSync(join(each, `${type}-content`, "system.md")));
  if (!folder) return undefined;
  const { audience, intent, spec, theme } = brief;
  const title = titleOf(brief);
  const rules = [showRule(brief), checksRule(brief), theme && themeRule(theme)];
  const description = [intent, audience && `Audience: ${audience}`, spec, ...rules].filter(Boolean).join("\n");
  const values = {
    title,
    conceptName: title,
    description,
    conceptOverview: description,
    keyPoints: brief.points.join("\n"),
    variables: brief.variables.join(", "),
    languageDirective: languageRule(brief),
    programmingLanguage: "javascript",
  };
  const read = async (role: "system" | "user"): Promise<Message> => ({
    role,
    content: await readTemplate(folder, join(`${type}-content`, `${role}.md`), values),
  });
  return [await read("system"), await read("user")];
}

/** Undefined where no checkout has the prompt for this kind. */
export function cogEvolPrompt(brief: Brief, checkouts: string[]): Promise<Message[] | undefined> {
  const missing = checkouts.find((checkout) => !existsSync(checkout));
  if (missing) throw new InputError(`${missing}: no such folder; --prompts takes checkouts of CogEvol-4B and OpenMAIC`);
  return brief.kind === "slide"
    ? slidePrompt(brief, checkouts)
    : pagePrompt(brief, WIDGET_TYPES[brief.kind], checkouts);
}
