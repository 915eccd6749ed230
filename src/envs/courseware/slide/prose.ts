import { type DefaultTreeAdapterMap, parseFragment } from "parse5";
import { escapeHtml } from "../../../core/text.ts";
import { familyOf } from "./fonts.ts";

type Child = DefaultTreeAdapterMap["childNode"];
type Tag = DefaultTreeAdapterMap["element"];
type Note = (dropped: string) => void;

const TAGS = /^(?:p|span|strong|b|em|i|u|s|h[1-6]|ul|ol|li|sub|sup|div|code|small|blockquote)$/;
const UNSEEN = /^(?:script|style|template|title|iframe|object|svg|noscript|textarea|select)$/;
/** The contract's styles, and others whose effect can be measured. */
const PROPERTY =
  /^(?:font-(?:size|weight|family|style)|color|background(?:-color)?|opacity|display|visibility|text-(?:align|decoration|indent|transform)|line-height|(?:letter|word)-spacing|white-space|vertical-align|border-radius|list-style(?:-type)?|(?:margin|padding)(?:-(?:top|right|bottom|left))?)$/;
/** No function but a colour, and no escape. */
const VALUE = /^(?:[\w\s#.,%-]|(?:rgb|hsl)a?\([\d\s.,%/]*\)){1,100}$/;
/** A stroke that is thick enough would blot its text out. */
const DECORATION = /^(?:(?:none|underline|overline|line-through|solid|double|dotted|dashed|wavy) ?)+$/;
const DEEPEST = 30;

function styleOf({ attrs }: Tag, note: Note): string {
  const kept = attrs.some(({ name }) => name === "hidden") ? ["display:none"] : [];
  const declared = attrs.find(({ name }) => name === "style")?.value ?? "";
  for (const declaration of declared.replaceAll("!important", "").split(";")) {
    const [name, value = ""] = declaration.split(":", 2).map((part) => part.trim().toLowerCase());
    if (name === "font-family") kept.push(`${name}:${familyOf(value)}`);
    else if (PROPERTY.test(name) && (name === "text-decoration" ? DECORATION : VALUE).test(value))
      kept.push(`${name}:${value}`);
    else if (/^[a-z-]{1,40}$/.test(name)) note(`the style ${name}`);
  }
  return kept.join(";");
}

function write(nodes: Child[], depth: number, note: Note): string {
  const one = (node: Child): string => {
    if ("value" in node) return escapeHtml(node.value);
    if (!("tagName" in node)) return "";
    if (node.tagName === "br") return "<br>";
    const isKept = TAGS.test(node.tagName) && depth <= DEEPEST;
    if (!isKept) note(`the tag ${node.tagName.replace(/[^\w-]/g, "").slice(0, 20)}`);
    if (UNSEEN.test(node.tagName) || depth > DEEPEST) return "";
    const [inner, style] = [write(node.childNodes, depth + 1, note), styleOf(node, note)];
    // An end tag that the browser finds stray must not close one of the slide's own boxes, which are divs.
    const tag = isKept ? node.tagName.replace("div", "section") : "span";
    return `<${tag}${style.includes("background") ? ' class="paint"' : ""} style="${style}">${inner}</${tag}>`;
  };
  return nodes.map(one).join("");
}

/** A text's HTML, written anew from tags and styles that can neither run nor fetch. `note` hears of the rest. */
export const safeProse = (html: string, note: Note): string =>
  /[<&]/.test(html) ? write(parseFragment(html).childNodes, 0, note) : escapeHtml(html);
