import type { Finder } from "./controls.ts";
import type { Dom } from "./dom.ts";

/** A place in an element, as shares of its width and height. */
export type Spot = [number, number];

export type Aimer = ReturnType<typeof aimer>;

/** Finds where to point. */
export function aimer(dom: Dom, { faceOf, isBare }: Finder) {
  const SPOTS = [0.5, 0.2, 0.8, 0.04, 0.96].flatMap((x, _, all) => all.map((y): Spot => [x, y]));

  function pointIn(element: Element, spots: Spot[], accepts: (top: Element) => boolean): [number, number] | undefined {
    const [left, top, right, bottom] = dom.boxOf(element);
    return spots
      .map(([x, y]): [number, number] => [left + x * (right - left), top + y * (bottom - top)])
      .find((point) => {
        const hit = dom.topAt(...point);
        return hit !== null && accepts(hit);
      });
  }

  /** Where the pointer reaches the control. Undefined if it is hidden, disabled or covered. */
  function aim(selector: string, spot?: Spot): [number, number] | undefined {
    if (selector === "body") return [1, 1];
    const element = dom.find(selector);
    if (!element || element.matches(":disabled") || !dom.isShown(faceOf(element))) return undefined;
    const face = faceOf(element);
    // Charts lay clear layers over their canvas.
    const host = face.matches("canvas, svg") ? (dom.parentOf(face) ?? face) : undefined;
    const reaches = (hit: Element): boolean =>
      dom.lineOf(hit).includes(face) ||
      Reflect.get(hit.closest("label") ?? hit, "control") === element ||
      (host?.contains(hit) === true && hit.closest("canvas, svg") !== null);
    dom.bringIntoView(face);
    const point = pointIn(face, spot ? [spot] : SPOTS, reaches);
    if (point || spot) return point;
    // A fixed bar may lie over the edge of the view.
    if (dom.boxOf(face)[3] > innerHeight + 1) return undefined;
    scrollBy({ top: dom.boxOf(face)[1] - innerHeight / 2, behavior: "instant" });
    return pointIn(face, SPOTS, reaches);
  }

  /** The centres of a surface's small, solid shapes, which are what one would try to drag. */
  function handlesOf(selector: string): Spot[] {
    const surface = dom.find(selector);
    if (!surface) return [];
    const [left, top, right, bottom] = dom.boxOf(surface);
    const candidates: Spot[] = [
      ...surface.querySelectorAll(surface instanceof SVGElement ? "circle, ellipse, rect" : "*"),
    ]
      .slice(0, 500)
      .map((shape) => {
        const [x0, y0, x1, y1] = dom.boxOf(shape);
        return [((x0 + x1) / 2 - left) / (right - left), ((y0 + y1) / 2 - top) / (bottom - top)];
      });
    const image = surface instanceof HTMLCanvasElement ? dom.pixelsOf(surface, (right - left) / 2) : undefined;
    if (image) {
      const { width, height } = image;
      const pixels = new Uint32Array(image.data.buffer);
      const byColour = new Map<number, Spot[]>();
      for (let at = width; at < pixels.length - width; at++) {
        const colour = pixels[at];
        if ([-1, 1, -width, width].some((step) => pixels[at + step] !== colour)) continue;
        const spots = byColour.get(colour) ?? [];
        byColour.set(colour, spots);
        if (spots.length < 2000) spots.push([((at % width) + 0.5) / width, (Math.floor(at / width) + 1) / height]);
      }
      const rarestFirst = [...byColour.values()].sort((a, b) => a.length - b.length);
      candidates.push(
        ...rarestFirst
          .filter(({ length }) => length < 2000)
          .slice(0, 20)
          .flat(),
      );
    }
    const chosen: Spot[] = [];
    const isApart = ([x, y]: Spot): boolean =>
      chosen.every(([u, v]) => Math.hypot((x - u) * (right - left), (y - v) * (bottom - top)) > 40);
    for (const spot of candidates) if (chosen.length < 8 && isApart(spot)) chosen.push(spot);
    return chosen;
  }

  return {
    aim,
    handlesOf,
    approach(selector: string): { point?: [number, number]; hasScrolled: boolean } {
      const element = dom.find(selector);
      const before = element && `${dom.boxOf(faceOf(element))}`;
      const point = aim(selector);
      return { point, hasScrolled: element !== undefined && before !== `${dom.boxOf(faceOf(element))}` };
    },
    /** A point close to the control at which there is no control. */
    beside(selector: string): [number, number] | undefined {
      const element = dom.find(selector);
      for (const around of element ? dom.lineOf(element).slice(1) : []) {
        const point = pointIn(around, SPOTS, isBare);
        if (point) return point;
      }
      return undefined;
    },
  };
}
