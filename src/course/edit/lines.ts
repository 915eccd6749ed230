import type { Splice } from "../../core/text.ts";

/** A source as the lines that a diff speaks of. A long line of the file is several, so that a reply stays short. */

export interface Span {
  start: number;
  end: number;
}

export interface Line extends Span {
  text: string;
  /** In the file. The pieces of a long line share it. */
  number: number;
  isFirst: boolean;
  /** What ends it in the file. Undefined for a piece that another follows. */
  ending?: string;
}

const LONG_LINE = 200;
const LONG_PIECE = 100;

export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;
export const lengthOf = ({ start, end }: Span): number => end - start;

/** Whether something has seams inside it. What is short reads better on one line. */
export const hasSeams = (span: Span): boolean => lengthOf(span) > LONG_PIECE;

/** Every line is cut at `cuts`, and a long one also at `seams`. No piece is blank. */
export function linesOf(source: string, cuts: number[] = [], seams: number[] = []): Line[] {
  const needed = new Set(cuts);
  const places = [...new Set([...cuts, ...seams])].sort((a, b) => a - b);
  const lines: Line[] = [];
  let [next, number] = [0, 0];
  for (const { 1: whole, 2: ending, index } of source.matchAll(/([^\r\n]*)(\r\n|\r|\n|$)/g)) {
    if (whole + ending === "") break;
    number++;
    const [end, lastInk] = [index + whole.length, index + whole.trimEnd().length];
    let start = index;
    for (; places[next] < end; next++) {
      const at = places[next];
      const isCut = whole.length > LONG_LINE || needed.has(at);
      if (!isCut || at >= lastInk || source.slice(start, at).trim() === "") continue;
      lines.push({ start, end: at, text: source.slice(start, at), number, isFirst: start === index });
      start = at;
    }
    lines.push({ start, end, text: source.slice(start, end), number, isFirst: start === index, ending });
  }
  return lines;
}

/** The splices that bring `source` back once `splices` are made. */
export function inverseOf(source: string, splices: Splice[]): Splice[] {
  let shift = 0;
  return splices.map(({ start, end, text }) => {
    const at = start + shift;
    shift += text.length - (end - start);
    return { start: at, end: at + text.length, text: source.slice(start, end) };
  });
}
