import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { entryOf } from "../../../core/lists.ts";

/** Latin text is set in fonts of our own, as wide as Arial and Times, so that it breaks alike on every machine. */

const { resolve } = createRequire(import.meta.url);
const HAN = "Microsoft YaHei,PingFang SC,Noto Sans CJK SC";

export const SANS = `Arimo,${HAN},sans-serif`;

/** What stands in for the fonts that a slide names. */
export function familyOf(names: string): string {
  if (/mono|courier|consolas|menlo|monaco|code/i.test(names)) return `Courier New,${HAN},monospace`;
  return /(?<!sans-)serif|times|georgia|garamond|cambria|simsun|宋体/i.test(names) ? `Tinos,${HAN},serif` : SANS;
}

const embedded = (path: string): string => `src:url(data:font/woff2;base64,${readFileSync(resolve(path), "base64")})`;

function facesOf(family: string): string {
  const name = family.toLowerCase();
  const face = (weight: number, style: string): string =>
    `@font-face{font-family:${family};font-weight:${weight};font-style:${style};${embedded(`@fontsource/${name}/files/${name}-latin-${weight}-${style}.woff2`)}}`;
  return [400, 700].flatMap((weight) => [face(weight, "normal"), face(weight, "italic")]).join("");
}

const mathStyle = (): string =>
  readFileSync(resolve("katex/dist/katex.min.css"), "utf8").replace(
    /src:url\((fonts\/[\w-]+\.woff2)\)[^;}]*/g,
    (_, font) => embedded(`katex/dist/${font}`),
  );

const styles = new Map<string, string>();

/** The fonts that `markup` needs, or all of them for none, as CSS that stands alone. */
export function fontStyle(markup: string): string {
  return ["Arimo", "Tinos", "katex"]
    .filter((name) => name === "Arimo" || markup === "" || markup.includes(name))
    .map((name) => entryOf(styles, name, () => (name === "katex" ? mathStyle() : facesOf(name))))
    .join("");
}
