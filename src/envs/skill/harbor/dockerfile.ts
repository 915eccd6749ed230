/** The syntax of a Dockerfile. */

import { InputError } from "../../../core/errors.ts";
import { tryJson } from "../../../core/json.ts";
import { lookup } from "../../../core/lists.ts";
import type { Warn } from "./folder.ts";

export interface Instruction {
  line: number;
  keyword: string;
  flags: string[];
  /** What follows the flags, on one line. */
  text: string;
  documents: { name: string; body: string; isQuoted: boolean }[];
}

const HERE_DOCUMENT = /(?<=^|\s)\d*<<(-?)(["']?)([A-Za-z_][\w.-]*)\2/g;
const QUOTED = /(?<!<<-?[\w.-]*)(?:"(?:\\.|[^"\\])*"|'[^']*')/g;
const isBlank = (line: string): boolean => /^\s*(?:#|$)/.test(line);

function instructionsOf(source: string): Instruction[] {
  const lines = source.split(/\r\n?|\n/);
  const instructions: Instruction[] = [];
  for (let at = 0; at < lines.length; ) {
    const line = at + 1;
    let whole = lines[at++];
    if (isBlank(whole)) continue;
    for (; /\\\s*$/.test(whole) && at < lines.length; at++)
      if (!isBlank(lines[at])) whole = whole.replace(/\\\s*$/, "") + lines[at];
    const [, word, flags, text] = /^(\S+)\s*((?:--\S+\s+)*)(.*)$/s.exec(whole.trim()) as string[];
    const keyword = word.toUpperCase();
    const opened = ["RUN", "COPY", "ADD"].includes(keyword) ? text.replace(QUOTED, "").matchAll(HERE_DOCUMENT) : [];
    const documents = [...opened].map(([, dash, quote, name]) => {
      let body = "";
      for (;;) {
        if (at === lines.length)
          throw new InputError(`Dockerfile, line ${line}: no line is exactly ${name}, to end <<${name}`);
        const next = dash ? lines[at++].replace(/^\t+/, "") : lines[at++];
        if (next === name) break;
        body += `${next}\n`;
      }
      return { name, body, isQuoted: quote !== "" };
    });
    instructions.push({ line, keyword, flags: flags.split(/\s+/).filter(Boolean), text, documents });
  }
  return instructions;
}

/** The instructions that make the last image: its own stage's, after those of the stages that it starts from. */
export function finalStage(source: string, warn: Warn): Instruction[] {
  const all = instructionsOf(source);
  const stages = new Map<string | undefined, Instruction[]>();
  const preamble: Instruction[] = [];
  let stage = preamble;
  for (const instruction of all) {
    if (instruction.keyword === "FROM") {
      const [base, , name] = instruction.text.toLowerCase().split(/\s+/);
      stage = [...(stages.get(base) ?? [...preamble, instruction])];
      stages.set(name, stage);
    } else stage.push(instruction);
  }
  const starts = all.filter(({ keyword }) => keyword === "FROM");
  for (const [at, { line }] of starts.slice(0, -1).entries()) {
    if (!stage.some((each) => each.line >= line && each.line < starts[at + 1].line))
      warn(`Dockerfile, line ${line}: this stage is not built, since only the last one is`);
  }
  return stage;
}

type Variables = Record<string, string>;

const VARIABLE = /\\(.)|\$(\w+)|\$\{(\w+)(?::?([-+])([^}]*))?\}/gs;

/** A backslash goes only before the characters that `escapes` matches. */
export const expand = (text: string, variables: Variables, escapes = /[$\\]/): string =>
  text.replace(VARIABLE, (all, escaped, bare, braced, operator, other) => {
    if (escaped) return escapes.test(escaped) ? escaped : all;
    const value = lookup(variables, bare ?? braced) ?? "";
    if (operator === "+") return value && expand(other, variables);
    return value || expand(other ?? "", variables);
  });

const PIECE = /'([^']*)'|"((?:\\.|[^"\\])*)"|((?:\\.|[^"'\\\s])+)/gs;
const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^"'\\\s])+/gs;

/** Without quotes, and with the variables put in. */
export const wordOf = (text: string, variables: Variables): string =>
  text.replace(PIECE, (_, single, double, bare) =>
    bare ? expand(bare, variables, /./) : (single ?? expand(double, variables, /["$\\]/)),
  );

export const wordsOf = (text: string, variables: Variables): string[] =>
  [...text.matchAll(WORD)].map(([word]) => wordOf(word, variables));

/** The words of the form `["a", "b"]`. */
export function listOf(text: string): string[] | undefined {
  const list = tryJson(text);
  return Array.isArray(list) && list.every((word) => typeof word === "string") ? list : undefined;
}

/** Matches whole paths, as COPY and .dockerignore name them. */
export function globOf(pattern: string): RegExp {
  const wild: Variables = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  const source = pattern.replace(/\*\*\/?|\[[^\]\\]+\]|[^\w/]/g, (part) =>
    part.length > 2 && part.startsWith("[") ? part : (wild[part] ?? part.replace(/[$()+.[\\\]^{|}]/, "\\$&")),
  );
  return new RegExp(`^${source}$`);
}
