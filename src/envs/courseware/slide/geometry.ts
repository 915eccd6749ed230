import type { Rect } from "./inside/paint.ts";
import { CANVAS } from "./schema.ts";

export type { Rect };

export const WHOLE: Rect = [0, 0, CANVAS.width, CANVAS.height];

export const widthOf = (rect: Rect): number => Math.max(0, rect[2] - rect[0]);
export const heightOf = (rect: Rect): number => Math.max(0, rect[3] - rect[1]);
export const areaOf = (rect: Rect): number => widthOf(rect) * heightOf(rect);
export const centreOf = (rect: Rect): [number, number] => [(rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2];

export const grown = ([left, top, right, bottom]: Rect, x: number, y = x): Rect => [
  left - x,
  top - y,
  right + x,
  bottom + y,
];

export const common = (a: Rect, b: Rect): Rect => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];

export const hullOf = (rects: Rect[]): Rect =>
  rects.reduce(
    (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])],
    rects[0] ?? [0, 0, 0, 0],
  );

/** The share of `part` that lies in `other`. */
export const shareIn = (part: Rect, other: Rect): number => areaOf(common(part, other)) / (areaOf(part) || 1);

/** How far `inner` reaches out of `outer`, in px. */
export const excess = (inner: Rect, outer: Rect): number =>
  Math.max(outer[0] - inner[0], outer[1] - inner[1], inner[2] - outer[2], inner[3] - outer[3]);

/** The room between two rectangles, across and down. It is negative where they are side by side. */
export const gapsOf = (a: Rect, b: Rect): [number, number] => [
  Math.max(a[0], b[0]) - Math.min(a[2], b[2]),
  Math.max(a[1], b[1]) - Math.min(a[3], b[3]),
];

export const distanceOf = (a: Rect, b: Rect): number => Math.hypot(...gapsOf(a, b).map((gap) => Math.max(0, gap)));

/** By more than a touch. */
export const overlaps = (a: Rect, b: Rect, depth = 3): boolean =>
  Math.min(a[2], b[2]) - Math.max(a[0], b[0]) > depth && Math.min(a[3], b[3]) - Math.max(a[1], b[1]) > depth;

export const anyOverlap = (some: Rect[], others: Rect[]): boolean =>
  some.some((a) => others.some((b) => overlaps(a, b)));
