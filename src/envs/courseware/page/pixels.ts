import { inflateSync } from "node:zlib";
import type { Box } from "./inside/dom.ts";

function paeth(left: number, up: number, corner: number): number {
  const [a, b, c] = [Math.abs(up - corner), Math.abs(left - corner), Math.abs(left + up - 2 * corner)];
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

/** A screenshot (8-bit RGB or RGBA), decoded only as far down as it is read. General decoders cost more than a capture. */
export class Picture {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  #rows: Buffer | undefined;
  #decoded = 0;

  constructor(readonly png: Buffer) {
    [this.width, this.height, this.channels] = [png.readUInt32BE(16), png.readUInt32BE(20), png[25] === 6 ? 4 : 3];
  }

  #inflate(): Buffer {
    const { png } = this;
    const parts: Buffer[] = [];
    for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
      if (png.toString("latin1", at + 4, at + 8) === "IDAT")
        parts.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
    }
    return inflateSync(Buffer.concat(parts), { chunkSize: (this.width * this.channels + 1) * this.height + 1 });
  }

  row(y: number): Buffer {
    this.#rows ??= this.#inflate();
    const { channels } = this;
    const rows = this.#rows;
    // Each row starts with the number of its filter.
    const stride = this.width * channels + 1;
    for (; this.#decoded <= y; this.#decoded++) {
      const [start, end, hasUp] = [this.#decoded * stride + 1, (this.#decoded + 1) * stride, this.#decoded > 0];
      const filter = rows[start - 1];
      if (filter === 2 && hasUp) for (let at = start; at < end; at++) rows[at] += rows[at - stride];
      else if (filter === 1) for (let at = start + channels; at < end; at++) rows[at] += rows[at - channels];
      else if (filter > 2) {
        for (let at = start; at < end; at++) {
          const hasLeft = at - start >= channels;
          const [left, up] = [hasLeft ? rows[at - channels] : 0, hasUp ? rows[at - stride] : 0];
          rows[at] +=
            filter === 3 ? (left + up) >> 1 : paeth(left, up, hasLeft && hasUp ? rows[at - stride - channels] : 0);
        }
      }
    }
    return rows.subarray(y * stride + 1, (y + 1) * stride);
  }
}

/** A change is seen if a few pixels change much, or many change a little. Steps are of 255, in the widest channel. */
const CLEAR = { step: 32, pixels: 10 };
const BROAD = { step: 10, pixels: 1500 };
/** Takes in outlines and shadows. */
const MARGIN = 4;

/** Whether a person would see a difference inside `regions` and outside `masks`. */
export function isVisibleChange(first: Picture, second: Picture, regions: Box[], masks: Box[]): boolean {
  if (first.png.equals(second.png)) return false;
  const { width, height } = first;
  const counts = new Uint8Array(width);
  let [clear, broad] = [0, 0];
  for (let y = 0; y < height; y++) {
    const mark = (boxes: Box[], value: number, margin: number): boolean => {
      let isCrossed = false;
      for (const [left, top, right, bottom] of boxes) {
        if (y < top - margin - 1 || y >= bottom + margin) continue;
        counts.fill(value, Math.max(0, Math.floor(left - margin)), Math.max(0, Math.ceil(right + margin)));
        isCrossed = true;
      }
      return isCrossed;
    };
    counts.fill(0);
    if (!mark(regions, 1, MARGIN)) continue;
    const [a, b] = [first.row(y), second.row(y)];
    if (a.equals(b)) continue;
    mark(masks, 0, 1);
    for (let x = 0; x < width; x++) {
      let step = 0;
      for (let channel = 0; counts[x] && channel < 3; channel++)
        step = Math.max(step, Math.abs(a[x * first.channels + channel] - b[x * second.channels + channel]));
      if (step >= CLEAR.step) clear++;
      if (step >= BROAD.step) broad++;
    }
    if (clear >= CLEAR.pixels || broad >= BROAD.pixels) return true;
  }
  return false;
}
