import type { Spot } from "./aim.ts";
import type { Dom } from "./dom.ts";

export type HandleFinder = ReturnType<typeof handleFinder>;

/** Guesses where a learner would take hold of a drawing. */
export function handleFinder(dom: Dom) {
  const APART_PX = 24;
  const LARGEST_PATCH = 2000;
  /** Half the side of a dot, of a ring and of what is around them, in pixels of the half-size image. */
  const [DOT, RING, AROUND] = [2, 4, 7];

  const spotAt = ({ width, height }: ImageData, at: number): Spot => [
    ((at % width) + 0.5) / width,
    (Math.floor(at / width) + 0.5) / height,
  ];

  /** Solid patches, the rarest colour first. */
  function patches(image: ImageData): Spot[] {
    const { width } = image;
    const pixels = new Uint32Array(image.data.buffer);
    const byColour = new Map<number, number[]>();
    const steps = [-1, 1, -width, width];
    for (let at = width; at < pixels.length - width; at++) {
      const colour = pixels[at];
      if (steps.some((step) => pixels[at + step] !== colour)) continue;
      const places = byColour.get(colour) ?? [];
      byColour.set(colour, places);
      if (places.length < LARGEST_PATCH) places.push(at);
    }
    const small = [...byColour.values()].filter(({ length }) => length < LARGEST_PATCH);
    const rarest = small.sort((a, b) => a.length - b.length).slice(0, 20);
    return rarest.flat().map((at) => spotAt(image, at));
  }

  /** Dots and rings, those that stand out most first. It finds one that has the colour of the lines through it. */
  function dots(image: ImageData): Spot[] {
    const { width, height, data } = image;
    const contrast = new Float32Array(width * height);
    // Each entry is the sum of all above it and to its left.
    const sums = new Float64Array(width * height);
    const meanAround = (at: number, reach: number): number => {
      const [above, below] = [at - (reach + 1) * width, at + reach * width];
      const sum = sums[below + reach] - sums[below - reach - 1] - sums[above + reach] + sums[above - reach - 1];
      return sum / (2 * reach + 1) ** 2;
    };
    for (let channel = 0; channel < 4; channel++) {
      for (let at = 0, row = 0; at < sums.length; at++) {
        row = (at % width === 0 ? 0 : row) + data[4 * at + channel];
        sums[at] = row + (at < width ? 0 : sums[at - width]);
      }
      for (let y = AROUND + 1; y < height - AROUND; y++)
        for (let at = y * width + AROUND + 1; at < (y + 1) * width - AROUND; at++) {
          const centre = meanAround(at, DOT);
          contrast[at] += Math.abs(centre - meanAround(at, RING)) + Math.abs(centre - meanAround(at, AROUND));
        }
    }
    const peaks: number[] = [];
    const steps = [-1, 1, -width, width];
    for (let at = 0; at < contrast.length; at++)
      if (contrast[at] > 100 && steps.every((step) => contrast[at + step] <= contrast[at])) peaks.push(at);
    return peaks.sort((a, b) => contrast[b] - contrast[a]).map((at) => spotAt(image, at));
  }

  return {
    handlesOf(selector: string, most: number): Spot[] {
      const surface = dom.find(selector);
      if (!surface) return [];
      const [left, top, right, bottom] = dom.boxOf(surface);
      const parts = [...surface.querySelectorAll(surface instanceof SVGElement ? "circle, ellipse, rect" : "*")];
      const centres = parts.slice(0, 500).map((part): Spot => {
        const [x0, y0, x1, y1] = dom.boxOf(part);
        return [((x0 + x1) / 2 - left) / (right - left), ((y0 + y1) / 2 - top) / (bottom - top)];
      });
      const image = surface instanceof HTMLCanvasElement ? dom.pixelsOf(surface, (right - left) / 2) : undefined;
      const guesses = image ? [dots(image), patches(image)] : [centres];
      const chosen: Spot[] = [];
      const isApart = ([x, y]: Spot): boolean =>
        chosen.every(([u, v]) => Math.hypot((x - u) * (right - left), (y - v) * (bottom - top)) > APART_PX);
      for (let turn = 0; turn < 2 * most && chosen.length < most; turn++) {
        const spot = guesses[turn % guesses.length].find(isApart);
        if (spot) chosen.push(spot);
      }
      return chosen;
    },
  };
}
