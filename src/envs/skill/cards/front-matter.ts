import { parse } from "yaml";
import { quote } from "../../../core/errors.ts";
import { isJsonObject } from "../../../core/json.ts";

type Fields = Record<string, unknown>;

/** Undefined for broken YAML. The parser refuses alias bombs, and the trip through JSON refuses cycles. */
function tryYaml(text: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(JSON.stringify(parse(text, { logLevel: "error" }) ?? {}));
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Each top-level key with its lines. */
function entriesOf(yaml: string): { key: string; source: string; text: string }[] {
  return yaml.split(/\n(?=[\w-]+ *:)/).flatMap((source) => {
    const [, key, value] = /^([\w-]+) *:(.*)$/s.exec(source) ?? [];
    if (key === undefined) return [];
    const text = value.trim().replace(/^[|>][+-]?\n/, "");
    return [{ key, source, text: text.replace(/\s+/g, " ").replace(/^(["'])(.*)\1$/, "$2") }];
  });
}

/** Key by key, so that one bad value costs no other its meaning. */
function salvage(yaml: string, warn: (warning: string) => void): Fields {
  const mended: string[] = [];
  const pairs = entriesOf(yaml).flatMap(({ key, source, text }) => {
    const fields = tryYaml(source);
    if (!fields) mended.push(key);
    return Object.entries(fields ?? { [key]: text });
  });
  const cure = mended.length > 0 ? `${quote(mended.join(", "))} was read as plain text` : "it was read key by key";
  warn(`the front matter is not valid YAML; ${cure}`);
  return Object.fromEntries(pairs);
}

function fieldsOf(yaml: string, warn: (warning: string) => void): Fields {
  const fields = tryYaml(yaml) ?? salvage(yaml, warn);
  // "name: 007" and "description: [WIP]" are valid YAML, but text was meant.
  for (const { key, text } of entriesOf(yaml)) {
    if ((key === "name" || key === "description") && typeof (fields[key] ?? "") !== "string") {
      warn(`${key} is not a YAML string, and was read as plain text; put it in quotes`);
      fields[key] = text;
    }
  }
  return fields;
}

/** Splits a SKILL.md. There are no `fields` where it has no front matter. */
export function splitFrontMatter(text: string, warn: (warning: string) => void): { fields?: Fields; body: string } {
  const lines = text.split(/\r\n?|\n/);
  const isFence = (line: string): boolean => /^-{3,}\s*$/.test(line);
  const start = lines.findIndex((line) => line.trim() !== "");
  if (start < 0 || !isFence(lines[start].trim())) return { body: lines.join("\n") };
  if (start > 0) warn("there are blank lines before the front matter");
  let end = lines.findIndex((line, index) => index > start && isFence(line));
  if (end < 0) {
    warn("the front matter has no closing ---; it was read up to the first blank line");
    end = [...lines, ""].findIndex((line, index) => index > start && line.trim() === "");
  }
  return { fields: fieldsOf(lines.slice(start + 1, end).join("\n"), warn), body: lines.slice(end + 1).join("\n") };
}
