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

  return {
    aim,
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
