import { inflateSync } from "node:zlib";
import type { Box } from "./inside/dom.ts";

interface Picture {
  width: number;
  height: number;
  channels: number;
  /** Each row starts with a byte that is no pixel. */
  rows: Buffer;
}

function paeth(left: number, up: number, corner: number): number {
  const [a, b, c] = [Math.abs(up - corner), Math.abs(left - corner), Math.abs(left + up - 2 * corner)];
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

/** Reads Chromium's screenshots (8-bit RGB or RGBA) down to row `last`; general decoders cost more than the capture. */
function decode(png: Buffer, last: number): Picture {
  const [width, height, channels] = [png.readUInt32BE(16), png.readUInt32BE(20), png[25] === 6 ? 4 : 3];
  const parts: Buffer[] = [];
  for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
    if (png.toString("latin1", at + 4, at + 8) === "IDAT")
      parts.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  const stride = width * channels + 1;
  const rows = inflateSync(Buffer.concat(parts), { chunkSize: stride * height + 1 });
  for (let y = 0; y < Math.min(height, last); y++) {
    const [start, end] = [y * stride + 1, (y + 1) * stride];
    const filter = rows[start - 1];
    if (filter === 2 && y > 0) for (let at = start; at < end; at++) rows[at] += rows[at - stride];
    else if (filter === 1) for (let at = start + channels; at < end; at++) rows[at] += rows[at - channels];
    else if (filter > 2) {
      for (let at = start; at < end; at++) {
        const hasLeft = at - start >= channels;
        const [left, up] = [hasLeft ? rows[at - channels] : 0, y > 0 ? rows[at - stride] : 0];
        rows[at] +=
          filter === 3 ? (left + up) >> 1 : paeth(left, up, hasLeft && y > 0 ? rows[at - stride - channels] : 0);
      }
    }
  }
  return { width, height, channels, rows };
}

/** A change is seen if a few pixels change much, or many change a little. Steps are of 255, in the widest channel. */
const CLEAR = { step: 32, pixels: 8 };
const BROAD = { step: 10, pixels: 1500 };
/** Takes in outlines and shadows. */
const MARGIN = 4;

/** How many pixels differ inside `regions` and outside `masks`, or 0 if nobody would notice. */
export function visibleChange(first: Buffer, second: Buffer, regions: Box[], masks: Box[]): number {
  if (first.equals(second)) return 0;
  const last = regions.reduce((lowest, box) => Math.max(lowest, box[3]), 0) + MARGIN + 1;
  const [a, b] = [decode(first, last), decode(second, last)];
  const { width, height, channels } = a;
  const counts = new Uint8Array(width * height);
  const mark = ([left, top, right, bottom]: Box, value: number, margin: number): void => {
    const [from, to] = [Math.max(0, Math.floor(left - margin)), Math.min(width, Math.ceil(right + margin))];
    for (let y = Math.max(0, Math.floor(top - margin)); from < to && y < Math.min(height, bottom + margin); y++)
      counts.fill(value, y * width + from, y * width + to);
  };
  for (const region of regions) mark(region, 1, MARGIN);
  for (const mask of masks) mark(mask, 0, 1);
  let [clear, broad] = [0, 0];
  for (let pixel = counts.indexOf(1); pixel >= 0 && pixel < Math.min(height, last) * width; pixel++) {
    if (counts[pixel] === 0) continue;
    const at = pixel * channels + Math.floor(pixel / width) + 1;
    let step = 0;
    for (let channel = at; channel < at + 3; channel++)
      step = Math.max(step, Math.abs(a.rows[channel] - b.rows[channel]));
    if (step >= CLEAR.step) clear++;
    if (step >= BROAD.step) broad++;
  }
  return clear >= CLEAR.pixels || broad >= BROAD.pixels ? broad : 0;
}
