import { type DefaultTreeAdapterMap, parse, type Token } from "parse5";
import { quote } from "../../../core/errors.ts";
import { sum } from "../../../core/lists.ts";
import { spliced } from "../../../core/text.ts";
import { hasSeams, type Span } from "../lines.ts";
import { MARK } from "../medium.ts";

/** An element that has a start tag in the source. */
export interface Tag extends Span {
  name: string;
  attributes: Map<string, string>;
  opening: Span;
  closing?: Span;
  content: Span;
  parent?: Tag;
}

const RAW_TEXT = /^(?:script|style|textarea|title|noscript|iframe)$/;
const NEEDS_NO_END =
  /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr|html|head|body|p|li|d[td]|t[rdh]|thead|tbody|tfoot|colgroup|option|optgroup|r[tp])$/;

const spanOf = ({ startOffset, endOffset }: Token.Location): Span => ({ start: startOffset, end: endOffset });

/** A page's elements, with their places in the source. */
export class Markup {
  /** In the order of the source. */
  readonly tags: Tag[];
  /** Where elements begin and end, and the attributes of a long tag. */
  readonly seams: number[] = [];
  /** Just after the doctype, where a script runs before all others. */
  top = 0;
  readonly #comments: Span[] = [];

  constructor(readonly source: string) {
    // By their start, since the parser makes a copy of a formatting tag that is left open.
    const tags = new Map<number, Tag>();
    const waiting: [DefaultTreeAdapterMap["node"], Tag?][] = [[parse(source, { sourceCodeLocationInfo: true })]];
    for (const [node, parent] of waiting) {
      let tag: Tag | undefined;
      if ("tagName" in node && node.sourceCodeLocation?.startTag) {
        const { startTag, endTag, attrs = {}, endOffset } = node.sourceCodeLocation;
        const [opening, closing] = [spanOf(startTag), endTag && spanOf(endTag)];
        const end = Math.max(endOffset, opening.end);
        const attributes = new Map(node.attrs.map(({ name, value }) => [name, value]));
        const content = { start: opening.end, end: closing?.start ?? end };
        tag = { name: node.tagName, start: opening.start, end, attributes, opening, closing, content, parent };
        if (!tags.has(tag.start)) tags.set(tag.start, tag);
        if (!parent || hasSeams(parent)) this.seams.push(tag.start, end);
        if (hasSeams(content)) this.seams.push(content.start, content.end);
        if (hasSeams(opening))
          for (const { startOffset } of Object.values(attrs).slice(1)) this.seams.push(startOffset);
      } else if (node.sourceCodeLocation) {
        if (node.nodeName === "#comment") this.#comments.push(spanOf(node.sourceCodeLocation));
        if (node.nodeName === "#documentType") this.top = node.sourceCodeLocation.endOffset;
      }
      const holder = "content" in node ? node.content : node;
      for (const child of "childNodes" in holder ? holder.childNodes : []) waiting.push([child, tag ?? parent]);
    }
    this.tags = [...tags.values()].sort((a, b) => a.start - b.start);
  }

  textOf({ start, end }: Span): string {
    return this.source.slice(start, end);
  }

  named(name: string): Tag[] {
    return this.tags.filter((tag) => tag.name === name);
  }

  /** Each start tag carries its own offset, so that a live element leads to its source whatever scripts have done. */
  marked(): string {
    const marks = this.tags.map(({ start, opening }) => {
      const at = start + this.textOf(opening).search(/[\s/>]/);
      return { start: at, end: at, text: ` ${MARK}="${start}"` };
    });
    return spliced(this.source, marks);
  }

  /** What a browser would quietly get wrong. */
  flaws(): string[] {
    const { tags } = this;
    const unclosed = tags.filter(
      ({ name, opening, closing }) => !closing && !NEEDS_NO_END.test(name) && !this.textOf(opening).endsWith("/>"),
    );
    const endTagsIn = (text: string): number => text.match(/<\/(?!body|html|head\b)[a-z]/gi)?.length ?? 0;
    const accounted = [
      ...this.#comments,
      ...tags.flatMap(({ name, opening, closing, content }) => [
        opening,
        ...(closing ? [closing] : []),
        ...(RAW_TEXT.test(name) ? [content] : []),
      ]),
    ];
    const strays = endTagsIn(this.source) - sum(accounted.map((span) => endTagsIn(this.textOf(span))));
    const ids = tags.flatMap(({ attributes }) => attributes.get("id") ?? []).sort();
    return [
      ...unclosed.map(({ name }) => `a <${name}> is never closed`),
      ...Array.from({ length: Math.max(0, strays) }, () => "an end tag closes nothing"),
      ...ids.filter((id, at) => id === ids[at - 1]).map((id) => `the id ${quote(id)} is used twice`),
    ];
  }
}
