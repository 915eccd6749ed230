/** Left, top, right and bottom, on the canvas. */
export type Rect = [number, number, number, number];
/** Red, green and blue from 0 to 255, and alpha from 0 to 1. */
export type Colour = number[];

/** Something that covers what is behind it. */
export interface Layer {
  /** Of its element. The background has -1. */
  index: number;
  part: Element;
  /** Of its fill, and of all that it may touch. */
  rect: Rect;
  reach: Rect;
  /** A picture that is only named, whose colours could be any. */
  isUnknown: boolean;
  stroke: Colour | undefined;
  isInside(x: number, y: number): boolean;
  /** Undefined where it paints nothing. */
  at(x: number, y: number): Colour | undefined;
}

export type Paint = ReturnType<typeof paint>;

/** The colour at any point of the slide that is shown, worked out from its layers: far cheaper than pixels. */
export function paint(frames: HTMLElement[]) {
  /** A thinner stroke hides nothing. */
  const THICK = 7;
  const PICTURE_SIDE = 32;
  const CLEAR = [0, 0, 0, 0];

  const rectOf = ({ left, top, right, bottom }: DOMRect): Rect => [left, top, right, bottom];
  const holds = (rect: Rect, x: number, y: number): boolean =>
    x >= rect[0] && x <= rect[2] && y >= rect[1] && y <= rect[3];

  /** Of a computed style. */
  function colourOf(css: string, opacity = 1): Colour {
    const parts = css.match(/[\d.]+(?:e-?\d+)?/g)?.map(Number);
    if (!parts || !/^(?:rgb|color)/.test(css)) return CLEAR;
    const scale = css.startsWith("color") ? 255 : 1;
    return [parts[0] * scale, parts[1] * scale, parts[2] * scale, (parts[3] ?? 1) * opacity];
  }

  const over = (below: Colour, above: Colour): Colour =>
    [0, 1, 2].map((channel) => above[channel] * above[3] + below[channel] * (1 - above[3]));

  function contrastOf(one: Colour, other: Colour): number {
    const linear = (value: number): number => (value <= 10 ? value / 3295 : ((value / 255 + 0.055) / 1.055) ** 2.4);
    const [a, b] = [one, other].map(([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05);
    return Math.max(a / b, b / a);
  }

  function opacityOf(part: Element | null): number {
    let opacity = 1;
    for (let each = part; each && each.id !== "slide"; each = each.parentElement)
      if ((each as HTMLElement).style.opacity) opacity *= Number(getComputedStyle(each).opacity);
    return opacity;
  }

  /** Takes a point of the path's box, from 0 to 1 each way. */
  function gradientOf(gradient: Element, opacity: number): (u: number, v: number) => Colour {
    const stops = [...gradient.querySelectorAll("stop")].map((stop) => ({
      offset: stop.offset.baseVal,
      colour: colourOf(getComputedStyle(stop).stopColor, opacity),
    }));
    const [x, y, radius] = ["x1", "y1", "r"].map((name) => Number(gradient.getAttribute(name)));
    const [dx, dy] = [1 - 2 * x, 1 - 2 * y];
    return (u, v) => {
      const place = radius
        ? Math.hypot(u - 0.5, v - 0.5) / radius
        : ((u - x) * dx + (v - y) * dy) / (dx * dx + dy * dy);
      const next = stops.findIndex(({ offset }) => offset > place);
      if (next <= 0) return stops[next === 0 ? 0 : stops.length - 1].colour;
      const [from, to] = [stops[next - 1], stops[next]];
      const share = (place - from.offset) / (to.offset - from.offset);
      return from.colour.map((value, channel) => value + share * (to.colour[channel] - value));
    };
  }

  function pixelsOf(image: HTMLImageElement, opacity: number): (u: number, v: number) => Colour {
    const brush = new OffscreenCanvas(PICTURE_SIDE, PICTURE_SIDE).getContext("2d", { willReadFrequently: true });
    const box = image.parentElement as HTMLElement;
    const [wide, tall] = [PICTURE_SIDE / box.offsetWidth, PICTURE_SIDE / box.offsetHeight];
    try {
      if (!brush) return () => CLEAR;
      brush.filter = image.style.filter.replace(/blur\(.*?\)/, "") || "none";
      brush.drawImage(
        image,
        image.offsetLeft * wide,
        image.offsetTop * tall,
        image.offsetWidth * wide,
        image.offsetHeight * tall,
      );
      const { data } = brush.getImageData(0, 0, PICTURE_SIDE, PICTURE_SIDE);
      const cell = (share: number): number => Math.max(0, Math.min(PICTURE_SIDE - 1, Math.floor(share * PICTURE_SIDE)));
      return (u, v) => {
        const at = 4 * (cell(v) * PICTURE_SIDE + cell(u));
        return [data[at], data[at + 1], data[at + 2], (data[at + 3] / 255) * opacity];
      };
    } catch {
      // It could not be decoded.
      return () => CLEAR;
    }
  }

  function pathLayer(path: SVGPathElement, index: number): Layer {
    const [style, opacity, frame] = [getComputedStyle(path), opacityOf(path), frames[index + 1]];
    const width = style.stroke === "none" ? 0 : Number.parseFloat(style.strokeWidth);
    const stroke = width >= 0.3 ? colourOf(style.stroke, opacity) : undefined;
    const isPicture = path.classList.contains("picture");
    const image = isPicture ? frame.querySelector("img") : null;
    const gradient = style.fill.startsWith("url") ? path.previousElementSibling : null;
    const varied = image ? pixelsOf(image, opacity) : gradient && gradientOf(gradient, opacity);
    const flat = isPicture ? [132, 150, 171, opacity] : colourOf(style.fill, opacity * Number(style.fillOpacity));
    const rect = rectOf(path.getBoundingClientRect());
    const margin = width >= THICK ? width / 2 : 0;
    const reach: Rect = [rect[0] - margin, rect[1] - margin, rect[2] + margin, rect[3] + margin];
    let matrix: number[] | undefined;
    let box: DOMRect | undefined;
    const local = (x: number, y: number): { x: number; y: number } => {
      if (!matrix) {
        const { a, b, c, d, e, f } = path.getScreenCTM() ?? new DOMMatrix();
        const det = a * d - b * c || Number.MIN_VALUE;
        matrix = [d / det, -b / det, -c / det, a / det, e, f];
      }
      const [dx, dy] = [x - matrix[4], y - matrix[5]];
      return { x: matrix[0] * dx + matrix[2] * dy, y: matrix[1] * dx + matrix[3] * dy };
    };
    const isInside = (x: number, y: number): boolean => holds(rect, x, y) && path.isPointInFill(local(x, y));
    const at = (x: number, y: number): Colour | undefined => {
      if (margin > 0 && holds(reach, x, y) && path.isPointInStroke(local(x, y))) return stroke;
      if ((!varied && flat[3] === 0) || !isInside(x, y)) return undefined;
      if (!varied) return flat;
      box ??= path.getBBox();
      const point = local(x, y);
      return varied((point.x - box.x) / box.width, (point.y - box.y) / box.height);
    };
    return { index, part: path, rect, reach, stroke, isInside, at, isUnknown: isPicture && !image };
  }

  function boxLayers(part: Element, index: number): Layer[] {
    const { backgroundColor, visibility } = getComputedStyle(part);
    const colour = colourOf(backgroundColor, visibility === "visible" ? opacityOf(part) : 0);
    return [...part.getClientRects()].map(rectOf).map((rect) => {
      const isInside = (x: number, y: number): boolean => holds(rect, x, y);
      const at = (x: number, y: number): Colour | undefined => (isInside(x, y) ? colour : undefined);
      return { index, part, rect, reach: rect, stroke: undefined, isUnknown: false, isInside, at };
    });
  }

  const layers = frames.flatMap((frame, place) =>
    [...frame.querySelectorAll('.paint, path[ecmeta_ssr_type="chart"]')].flatMap((part) =>
      part instanceof SVGPathElement ? pathLayer(part, place - 1) : boxLayers(part, place - 1),
    ),
  );

  const near = ([left, top, right, bottom]: Rect): Layer[] =>
    layers.filter(({ reach }) => reach[0] <= right && reach[2] >= left && reach[1] <= bottom && reach[3] >= top);

  /** What lies at a point, seen from the layer after `last`: the colours that could be behind it, and what is over it. */
  function probe(some: Layer[], last: number, x: number, y: number) {
    let papers: Colour[] = [[255, 255, 255]];
    const [below, above]: [Layer[], { index: number; colour: Colour }[]] = [[], []];
    for (const layer of some) {
      const colour = layer.at(x, y);
      if (!colour || colour[3] === 0) continue;
      if (layer.index > last) above.push({ index: layer.index, colour });
      else {
        below.push(layer);
        papers = layer.isUnknown
          ? [over(papers[0], [0, 0, 0, colour[3]]), over(papers[papers.length - 1], [255, 255, 255, colour[3]])]
          : papers.map((paper) => over(paper, colour));
      }
    }
    const clear = above.reduce((share, { colour }) => share * (1 - colour[3]), 1);
    const veiled = (colour: Colour): Colour => above.reduce((seen, each) => over(seen, each.colour), colour);
    return {
      below,
      above,
      /** The share of light that passes what is over it. */
      clear,
      contrast: (ink: Colour): number =>
        Math.max(...papers.map((paper) => contrastOf(veiled(paper), veiled(over(paper, ink))))),
      /** The most that `ink` would change a channel by. */
      change: (ink: Colour): number =>
        Math.max(...papers.flatMap((paper) => paper.map((value, channel) => Math.abs(ink[channel] - value) * ink[3]))),
    };
  }

  return { layers, near, probe, colourOf, opacityOf, rectOf, holds };
}
