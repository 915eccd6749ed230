import type { ChildNode, Container, Root } from "postcss";
import parse from "postcss-safe-parser";
import type { Span } from "../lines.ts";
import { mentions, within } from "../relevance.ts";
import type { Markup } from "./markup.ts";

export interface StyleRule extends Span {
  /** Without its states and pseudo-elements, so that it matches an element at rest. */
  selector: string;
  /** The first lines of the at-rules around it. */
  conditions: Span[];
  declarations: (Span & { name: string })[];
}

const STATE = /::[\w-]+|:(?:hover|active|focus[\w-]*|checked|disabled|visited|before|after)\b(?!\))/g;
const STYLE_CHARACTERS = 3000;

export function styleRulesOf(markup: Markup): StyleRule[] {
  return markup.named("style").flatMap(({ content }) => {
    const spanOf = ({ source }: ChildNode): Span => ({
      start: content.start + (source?.start?.offset ?? 0),
      end: source?.end ? content.start + source.end.offset : content.end,
    });
    const rulesIn = ({ nodes = [] }: Container, conditions: Span[]): StyleRule[] =>
      nodes.flatMap((node): StyleRule[] => {
        const { start, end } = spanOf(node);
        if (node.type === "atrule") return rulesIn(node, [...conditions, { start, end: start + 1 }]);
        if (node.type !== "rule") return [];
        const declarations = node.nodes.flatMap((each) =>
          each.type === "decl" ? { ...spanOf(each), name: each.prop } : [],
        );
        return [{ start, end, selector: node.selector.replace(STATE, ""), conditions, declarations }];
      });
    // A comment in the page could otherwise have a source map read from the disk.
    return rulesIn(parse(markup.textOf(content), { map: false }) as Root, []);
  });
}

/** The rules that match an element, then those that name it or match around it, and the variables that they use. */
export function stylesFor(markup: Markup, rules: StyleRule[], matches: number[], names: string[]): Span[] {
  const chosen = within(STYLE_CHARACTERS, [
    ...rules.filter((_, at) => matches[at] === 2),
    ...rules.filter(({ selector }) => names.some((name) => mentions(selector, name))),
    ...rules.filter((_, at) => matches[at] === 1),
  ]);
  const used = chosen.map((rule) => markup.textOf(rule)).join("\n");
  const variables = rules
    .flatMap(({ declarations }) => declarations)
    .filter(({ name }) => name.startsWith("--") && mentions(used, name));
  return [...chosen, ...chosen.flatMap(({ conditions }) => conditions), ...within(STYLE_CHARACTERS / 3, variables)];
}
