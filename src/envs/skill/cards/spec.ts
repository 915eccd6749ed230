import { quote } from "../../../core/errors.ts";
import { isJsonObject } from "../../../core/json.ts";

/** The rules of the Agent Skills specification. Breaking one earns a warning, never a refusal. */

const KEYS = new Set(["name", "description", "license", "compatibility", "metadata", "allowed-tools"]);

const isText = (value: unknown, most = Number.POSITIVE_INFINITY): boolean =>
  typeof value === "string" && [...value].length <= most;

function nameProblems(given: string, folder: string): string[] {
  const name = given.normalize("NFKC");
  const isLegal = isText(name, 64) && name === name.toLowerCase() && /^[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*$/u.test(name);
  return [
    !isLegal && `name ${quote(given)} is not 1 to 64 lowercase letters, digits and single inner hyphens`,
    name !== folder.normalize("NFKC") && `name ${quote(given)} differs from the folder's, ${quote(folder)}`,
  ].filter((problem) => problem !== false);
}

/** The one string, split by spaces, that the specification asks for. What is in parentheses stays as it is. */
export function allowedTools(value: unknown): string | undefined {
  const parts = [value].flat();
  if (!parts.every((part) => typeof part === "string")) return undefined;
  const tools = [""];
  let depth = 0;
  for (const character of parts.join(" ")) {
    if (character === "(") depth++;
    if (character === ")" && depth > 0) depth--;
    if (depth === 0 && /[\s,]/.test(character)) tools.push("");
    else tools[tools.length - 1] += character;
  }
  return tools.filter(Boolean).join(" ");
}

export function specProblems(fields: Record<string, unknown>, folder: string): string[] {
  const { name, description, license = "", compatibility = "", metadata = {}, "allowed-tools": tools = "" } = fields;
  const unknown = Object.keys(fields).filter((key) => !KEYS.has(key));
  const isToolString = typeof tools === "string" && allowedTools(tools)?.split(",").length === tools.split(",").length;
  return [
    ...(typeof name === "string" && name.trim() !== "" ? nameProblems(name.trim(), folder) : []),
    typeof description === "string" && !isText(description.trim(), 1024) && "description is over 1,024 characters",
    !isText(license) && "license is not text",
    !isText(compatibility, 500) && "compatibility is not text of at most 500 characters",
    !(isJsonObject(metadata) && Object.values(metadata).every((value) => isText(value))) &&
      "metadata is not a map of strings to strings",
    !isToolString && "allowed-tools is not one string split by spaces",
    unknown.length > 0 && `unknown keys, kept: ${quote(unknown.join(", "), 200)}`,
  ].filter((problem) => problem !== false);
}
