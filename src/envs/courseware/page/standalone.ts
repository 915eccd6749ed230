import { init, parse as lex } from "es-module-lexer";
import { type DefaultTreeAdapterMap, parse } from "parse5";
import { z } from "zod";
import { type Splice, spliced } from "../../../core/text.ts";
import type { Resource } from "../../../sandbox/browser-tab.ts";
import { installStorage } from "./inside/storage.ts";
import { PageSite } from "./site.ts";

/** Puts a page's libraries inside it, as data URLs. What a script fetches by itself as it runs is not seen. */

type Element = DefaultTreeAdapterMap["element"];

const specifiers = z.record(z.string(), z.string());
const importMapSchema = z.looseObject({
  imports: specifiers.default({}),
  scopes: z.record(z.string(), specifiers).optional(),
});
type ImportMap = z.infer<typeof importMapSchema>;

/** Stands for the page's own address, against which nothing can be fetched. */
const PAGE = "https://page.invalid/";
const MEDIA = new Set(["img", "image", "audio", "video", "source", "iframe", "embed"]);
const CSS_ADDRESS = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^\s"'()]+))\s*\)|(?<=@import\s{0,9})(?:"([^"]*)"|'([^']*)')/g;

function elementsOf(html: string): Element[] {
  const elements: Element[] = [];
  const waiting = parse(html, { sourceCodeLocationInfo: true }).childNodes.toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (!("tagName" in node)) continue;
    if (node.sourceCodeLocation) elements.push(node);
    for (const child of node.childNodes.toReversed()) waiting.push(child);
  }
  return elements;
}

const attribute = (element: Element, name: string): string | undefined =>
  element.attrs.find((attr) => attr.name === name)?.value.trim();
const isScript = ({ tagName, namespaceURI }: Element): boolean => tagName === "script" && namespaceURI.endsWith("html");
const asDataUrl = ({ type, body }: Resource): string =>
  `data:${type.replace(" ", "")};base64,${body.toString("base64")}`;

function contentOf(html: string, element: Element): Splice {
  const { startOffset: start = 0, endOffset: end = 0 } = element.childNodes[0]?.sourceCodeLocation ?? {};
  return { start, end, text: html.slice(start, end) };
}

function beforeScripts(html: string, elements: Element[], text: string): Splice {
  const start = elements.find(isScript)?.sourceCodeLocation?.startOffset ?? html.length;
  return { start, end: start, text };
}

function readImportMap(text: string): ImportMap | undefined {
  try {
    return importMapSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function importsOf(code: string): ReturnType<typeof lex>[0] {
  try {
    return code.includes("import") || code.includes("from") ? lex(code)[0] : [];
  } catch {
    return [];
  }
}

class Inliner {
  readonly external = new Set<string>();
  /** A data URL has no neighbours, so modules import each other by full address, and an import map leads here. */
  readonly modules = new Map<string, string | undefined>();

  constructor(
    readonly site: PageSite,
    readonly map: ImportMap | undefined,
    readonly signal?: AbortSignal,
  ) {}

  /** `above` holds the style sheets that led here, which may import each other in a circle. */
  async inline(address: string, base: string, kind: string, above: string[] = []): Promise<string | undefined> {
    this.signal?.throwIfAborted();
    const url = URL.parse(address, base);
    if (!url || /^(?:#|$)/.test(address) || !url.protocol.startsWith("http") || above.includes(url.href)) return;
    const file = await this.site.fetch(url.href, kind === "Module" ? "Script" : kind);
    if (!file) return void this.external.add(url.href.startsWith(PAGE) ? address : url.href);
    if (kind === "Module") return asDataUrl({ ...file, body: Buffer.from(await this.code(`${file.body}`, url.href)) });
    if (!file.type.startsWith("text/css")) return asDataUrl(file) + url.hash;
    // Every browser reads WOFF2, so a font's other formats would only treble the size.
    const css = `${file.body}`.replace(/src:[^;}]*?(url\([^)]*\.woff2[^)]*\))[^;}]*/g, "src:$1");
    return asDataUrl({ ...file, body: Buffer.from(await this.css(css, url.href, [...above, url.href])) });
  }

  async css(text: string, base: string, above: string[] = []): Promise<string> {
    const edits: Splice[] = [];
    for (const { 0: whole, index: start, ...groups } of text.matchAll(CSS_ADDRESS)) {
      const address = groups[1] ?? groups[2] ?? groups[3] ?? groups[4] ?? groups[5];
      const inlined = await this.inline(address, base, "Stylesheet", above);
      if (inlined) edits.push({ start, end: start + whole.length, text: `url("${inlined}")` });
    }
    return spliced(text, edits);
  }

  async code(text: string, base: string): Promise<string> {
    const edits: Splice[] = [];
    for (const { n: specifier, s: start, e: end, d: dynamicAt } of importsOf(text)) {
      const url = specifier && this.#resolve(specifier, base);
      if (!url) continue;
      if (!this.modules.has(url)) {
        this.modules.set(url, url);
        this.modules.set(url, await this.inline(url, base, "Module"));
      }
      // The span of a dynamic import includes its quotes.
      const quotes = dynamicAt === -1 ? 1 : 0;
      if (this.modules.get(url)) edits.push({ start: start - quotes, end: end + quotes, text: JSON.stringify(url) });
    }
    return spliced(text, edits);
  }

  #resolve(specifier: string, base: string): string | undefined {
    const name = /^\.{0,2}\//.test(specifier) ? URL.parse(specifier, base)?.href : specifier;
    if (!name) return undefined;
    const scopes = Object.entries(this.map?.scopes ?? {}).filter(([prefix]) => base.startsWith(prefix));
    const [key = "", target = ""] =
      [...scopes.map(([, imports]) => imports), this.map?.imports ?? {}]
        .flatMap((imports) => Object.entries(imports).toSorted(([a], [b]) => b.length - a.length))
        .find(([key]) => key === name || (key.endsWith("/") && name.startsWith(key))) ?? [];
    return URL.parse(target + name.slice(key.length), key ? PAGE : undefined)?.href;
  }
}

/** The attribute that names a file to load, and the kind of file. */
function linkOf(element: Element): [name: string, kind: string] | undefined {
  if (isScript(element)) return ["src", attribute(element, "type") === "module" ? "Module" : "Script"];
  if (element.tagName === "link" && /stylesheet/i.test(attribute(element, "rel") ?? "")) return ["href", "Stylesheet"];
  return MEDIA.has(element.tagName) ? ["src", "Image"] : undefined;
}

/** The page with its libraries inside, and the addresses that it still needs. The first use of a library runs npm. */
export async function inlineLibraries(
  html: string,
  signal?: AbortSignal,
): Promise<{ html: string; external: string[] }> {
  await init;
  const elements = elementsOf(html);
  const mapElement = elements.find((element) => isScript(element) && attribute(element, "type") === "importmap");
  const map = mapElement && readImportMap(contentOf(html, mapElement).text);
  const inliner = new Inliner(new PageSite(html), map, signal);
  const edits: Splice[] = [];
  for (const element of elements) {
    const [name = "", kind = ""] = linkOf(element) ?? [];
    const inlined = await inliner.inline(attribute(element, name) ?? "", PAGE, kind);
    const replace = (attr: string, text: string): void => {
      const place = element.sourceCodeLocation?.attrs?.[attr];
      if (place) edits.push({ start: place.startOffset, end: place.endOffset, text });
    };
    if (inlined) {
      replace(name, `${name}="${inlined}"`);
      // The package's file may differ from the CDN's in its minifying.
      replace("integrity", "");
    }
    const content = contentOf(html, element);
    if (element.tagName === "style") edits.push({ ...content, text: await inliner.css(content.text, PAGE) });
    if (isScript(element) && /^(?:|module|\w+\/javascript)$/.test(attribute(element, "type") ?? ""))
      edits.push({ ...content, text: await inliner.code(content.text, PAGE) });
  }
  const modules = Object.fromEntries([...inliner.modules].filter(([, inlined]) => inlined));
  if (Object.keys(modules).length > 0) {
    const text = JSON.stringify({ ...map, imports: { ...map?.imports, ...modules } }).replaceAll("<", "\\u003c");
    if (mapElement && map) edits.push({ ...contentOf(html, mapElement), text });
    else edits.push(beforeScripts(html, elements, `<script type="importmap">${text}</script>`));
  }
  return { html: spliced(html, edits), external: [...inliner.external] };
}

/** Runs with no network, under a policy that allows only inline, data: and blob: sources. */
export async function standalone(html: string, signal?: AbortSignal): Promise<string> {
  return (await inlineLibraries(html, signal)).html;
}

/** In a frame with no origin, `localStorage` and cookies throw. This script keeps them in memory. */
export const STORAGE_SCRIPT = `(${installStorage})();`;

/** `code` is ours, and runs before the page's own. */
export function withScript(html: string, code: string): string {
  return spliced(html, [beforeScripts(html, elementsOf(html), `<script>${code}</script>`)]);
}

export const withStorage = (html: string): string => withScript(html, STORAGE_SCRIPT);
