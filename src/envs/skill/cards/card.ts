import { readFile, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { InputError, messageOf, quote } from "../../../core/errors.ts";
import { fileError, readText } from "../../../core/jsonl.ts";
import { classify, DEFAULT_CATEGORY } from "./classify.ts";
import { filesOf, folderOf, linkedSkill, skillFileIn } from "./files.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { allowedTools, specProblems } from "./spec.ts";

export { findSkills } from "./files.ts";

export interface Card {
  /** The skill's folder, which is what identifies it. */
  path: string;
  /** As the author wrote it, so never to be used as a path. */
  name: string;
  description: string;
  /** "category/sub-category": a key of `TEMPLATES`. */
  category: string;
  warnings: string[];
  /** The Markdown after the front matter. */
  body: string;
  /** All of the front matter, unknown keys included. */
  fields: Record<string, unknown>;
  /** Relative paths, sorted, SKILL.md included. No link that leaves the folder, no .git, no node_modules. */
  files: string[];
}

const LARGEST_MIB = 4;

async function textOf(file: string, warn: (warning: string) => void): Promise<string> {
  try {
    if ((await stat(file)).size > LARGEST_MIB * 2 ** 20) throw new Error(`it is over ${LARGEST_MIB} MiB`);
    const text = await readText(file).catch(async () => {
      const bytes = await readFile(file);
      warn("the file is not UTF-8, and was read as Windows-1252");
      // Streaming avoids a short cut in some releases of Node that reads Latin-1 instead.
      return new TextDecoder("windows-1252").decode(bytes, { stream: true });
    });
    if (text.includes("\0")) {
      if (!/^\s*(?:---|# )/.test(text)) throw new Error("it is binary");
      warn("NUL characters were dropped");
    }
    if (text.trim() === "") warn("the file is empty");
    return text.replaceAll("\0", "");
  } catch (error) {
    warn(`the file was not read: ${messageOf(fileError(file, error))}`);
    return "";
  }
}

/** The first paragraph of prose, or else the first heading. */
function firstParagraph(body: string): string {
  const paragraphs = body.replace(/^#{1,6} .*$/gm, "").split(/\n\s*\n/);
  const first = paragraphs.find((paragraph) => /[\p{L}\p{N}]/u.test(paragraph)) ?? /^#+ (.*)/m.exec(body)?.[1] ?? "";
  return first.replace(/\s+/g, " ").trim().slice(0, 1024).toWellFormed();
}

/** Reads a skill from its folder or its SKILL.md. Whatever the file holds, there is a card. */
export async function readCard(folderOrFile: string): Promise<Card> {
  const warnings: string[] = [];
  const warn = (warning: string): void => void warnings.push(warning);
  const path = folderOf(folderOrFile);
  const file = skillFileIn(path, warn);
  if (!file) throw new InputError(`${folderOrFile}: ${warnings[0] ?? "holds no SKILL.md"}`);

  const home = linkedSkill(path, file);
  if (home) {
    const card = await readCard(home);
    return { ...card, warnings: [`read through the link ${quote(join(path, file), 200)}`, ...card.warnings] };
  }

  if (file !== "SKILL.md") warn(`the file is called ${file}, not SKILL.md`);
  const files = filesOf(path, warn);
  const text = files.includes(file) ? await textOf(join(path, file), warn) : "";
  const { fields: given, body } = splitFrontMatter(text, warn);
  const fields = given ?? {};
  const folder = basename(resolve(path));
  if (!given) warn("there is no front matter; the folder's name and the first paragraph are used");
  const required = (key: string, standIn: string, source: string): string => {
    const value = fields[key];
    if (typeof value === "string" && value.trim() !== "") return value.trim();
    if (given) warn(`there is no ${key}; ${source} is used`);
    return standIn;
  };
  const name = required("name", folder, "the folder's name");
  const description = required("description", firstParagraph(body), "the first paragraph");
  warnings.push(...specProblems(fields, folder));
  const tools = allowedTools(fields["allowed-tools"]);
  if (tools !== undefined) fields["allowed-tools"] = tools;

  const category = classify({ name, description, body });
  if (!category) warn(`no keyword of any sub-category occurs; filed under ${DEFAULT_CATEGORY}`);
  return { path, name, description, category: category ?? DEFAULT_CATEGORY, warnings, body, fields, files };
}
