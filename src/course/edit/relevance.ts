import { lengthOf, type Span } from "./lines.ts";

/** Whether `name` stands in `text` as a whole word. One of a letter or two counts only in quotes or as a selector. */
export function mentions(text: string, name: string): boolean {
  const before = name.length < 3 ? /["'`#.]/ : /^$|[^\w$]/;
  for (let at = text.indexOf(name); at >= 0 && name !== ""; at = text.indexOf(name, at + 1))
    if (before.test(text.charAt(at - 1)) && !/[\w$]/.test(text.charAt(at + name.length))) return true;
  return false;
}

/** As many of `spans` as fit, the first first. */
export function within<T extends Span>(characters: number, spans: T[]): T[] {
  let room = characters;
  return [...new Set(spans)].filter((span) => {
    const fits = lengthOf(span) <= room;
    if (fits) room -= lengthOf(span);
    return fits;
  });
}
