export const percent = (share: number | null): string => (share === null ? "-" : `${Math.round(100 * share)}%`);

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** `text` takes the place of what lies from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** `splices` do not overlap. */
export function spliced(source: string, splices: Splice[]): string {
  const sorted = splices.toSorted((a, b) => a.start - b.start);
  const pieces = sorted.map(({ start, text }, index) => source.slice(sorted[index - 1]?.end ?? 0, start) + text);
  return pieces.join("") + source.slice(sorted.at(-1)?.end ?? 0);
}

/** Safe as text, and inside a quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
