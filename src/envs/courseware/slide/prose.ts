import { type DefaultTreeAdapterMap, parseFragment } from "parse5";
import { escapeHtml } from "../markup.ts";

type Child = DefaultTreeAdapterMap["childNode"];

const TAGS = /^(?:p|span|strong|b|em|i|u|s|h[1-6]|ul|ol|li|sub|sup|div|code)$/;
const UNSEEN = /^(?:script|style|template|title)$/;
const DECLARATION =
  /^\s*(?:font-(?:size|weight|family|style)|color|text-align|text-decoration|line-height|letter-spacing)\s*:(?:[\p{L}\d\s#.,%'"-]|rgba?\([\d\s.,%]*\))*$/u;
const DEEPEST = 30;

function write(nodes: Child[], depth: number): string {
  const one = (node: Child): string => {
    if ("value" in node) return escapeHtml(node.value);
    if (!("tagName" in node) || UNSEEN.test(node.tagName) || depth > DEEPEST) return "";
    if (node.tagName === "br") return "<br>";
    const inner = write(node.childNodes, depth + 1);
    if (!TAGS.test(node.tagName)) return inner;
    const declared = node.attrs.find(({ name }) => name === "style")?.value ?? "";
    const style = declared.split(";").filter((each) => each.length < 200 && DECLARATION.test(each));
    return `<${node.tagName} style="${escapeHtml(style.join(";"))}">${inner}</${node.tagName}>`;
  };
  return nodes.map(one).join("");
}

/** A text's HTML, written anew from the tags and styles that the contract allows. */
export const safeProse = (html: string): string => write(parseFragment(html).childNodes, 0);
