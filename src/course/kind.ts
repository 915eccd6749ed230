import { isJsonObject, tryJson } from "../core/json.ts";
import type { PageKind } from "../envs/courseware/briefs/prompts.ts";

/** How a page says what kind it is. */

/** OpenMAIC's names. */
export const WIDGET_TYPES: Record<PageKind, string> = {
  simulation: "simulation",
  learning: "procedural-skill",
  diagram: "diagram",
  game: "game",
  "3d": "visualization3d",
  code: "code",
};

export function widgetConfigOf(html: string): Record<string, unknown> | undefined {
  const config = tryJson(/<script [^<>]{0,80}id="widget-config"[^<>]{0,80}>([\s\S]*?)<\/script>/.exec(html)?.[1] ?? "");
  return isJsonObject(config) ? config : undefined;
}

const MARK = /<meta name="course-kind" content="([\w-]*)">/;

export function declaredKind(html: string): PageKind | undefined {
  const type = MARK.exec(html)?.[1] ?? widgetConfigOf(html)?.type;
  return (Object.keys(WIDGET_TYPES) as PageKind[]).find((kind) => type === kind || type === WIDGET_TYPES[kind]);
}

/** Also names the encoding, without which a browser misreads the page when it comes from a file. */
export function withKind(html: string, kind: PageKind): string {
  const marks = `${/<meta\s[^<>]{0,80}charset/i.test(html) ? "" : '<meta charset="utf-8">'}<meta name="course-kind" content="${kind}">`;
  const opening = /^(?:<!doctype[^>]*>\s*)?(?:<html[^>]*>\s*)?(?:<head(?:\s[^>]*)?>)?/i;
  return html.replace(MARK, "").replace(opening, (tags) => tags + marks);
}
