import { readdirSync, readFileSync } from "node:fs";
import { fromRoot } from "../support/tools.ts";

const FENCE = /^```(\w*)\n(.*?)^```$/gms;

export const PAGES = ["README.md", ...readdirSync(fromRoot("docs"), { recursive: true }).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith(".md"))
  .sort();

export const textOf = (page) => readFileSync(fromRoot(page), "utf8");

export const proseOf = (page) => textOf(page).replace(FENCE, "");

/** A block is to be saved as a file if its first line, or the sentence before it, names one. */
export function blocksOf(page) {
  const whole = textOf(page);
  return [...whole.matchAll(FENCE)].map(({ 1: language, 2: text, index }) => {
    const named = /^\/\/ (\S+)\n/.exec(text) ?? /Save \w+ as\s`([^`]+)`:\s*$/.exec(whole.slice(0, index));
    return { language, text, lines: text.trimEnd().split("\n"), file: named?.[1] };
  });
}

/** The arguments of a line that calls gymsmith, up to a comment or a redirection. Undefined for any other line. */
export function argumentsOf(line) {
  const words = line.replace(/^npx /, "").match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  if (words[0] !== "gymsmith") return undefined;
  const end = words.findIndex((word) => ["#", ">", "|"].includes(word));
  return words.slice(1, end < 0 ? undefined : end).map((word) => word.replace(/(["'])(.*?)\1/g, "$2"));
}
