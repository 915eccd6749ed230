/** Sent to the browser as text, so each function uses nothing from outside itself. */

/** Left, top, right and bottom, on the canvas. */
export type Rect = [number, number, number, number];

/** A stretch of text in one style. */
export interface Run {
  text: string;
  lines: Rect[];
  /** As drawn, in px. */
  size: number;
  /** Against what lies behind it, from 1 to 21. */
  contrast: number;
  /** The share of it that later elements hide, and their indexes. */
  hidden: number;
  hiddenBy: number[];
  /** Lines that are drawn through it. */
  crossedBy: number[];
  /** The filled shape that its start lies on. */
  card: number | null;
}

export interface Drawn {
  rect: Rect;
  runs: Run[];
  /** Its fill or stroke can be told from what is behind it. */
  stands: boolean;
  hidden: number;
  hiddenBy: number[];
  hasBadFormula: boolean;
}

/** Shows a slide, with each formula scaled to its box. */
export async function show(markup: string): Promise<void> {
  document.body.innerHTML = markup;
  const formulas = [...document.querySelectorAll<HTMLElement>(".formula")];
  // Fonts start to load only once layout needs them.
  if (formulas.some(({ offsetWidth }) => offsetWidth > 0)) await document.fonts.ready;
  const scales = formulas.map(({ parentElement: box, offsetWidth, offsetHeight }) =>
    Math.min((box?.offsetWidth ?? 0) / (offsetWidth || 1), (box?.offsetHeight ?? 0) / (offsetHeight || 1)),
  );
  for (const [index, formula] of formulas.entries()) formula.style.scale = `${scales[index]}`;
}

/** What each element of the slide that is shown has drawn. `inks` has the colours of each chart's marks. */
export function measure(inks: string[][]): Drawn[] {
  type Colour = number[];
  const slide = document.getElementById("slide") as HTMLElement;
  const frames = [...slide.children] as HTMLElement[];
  const rectOf = ({ left, top, right, bottom }: DOMRect): Rect => [left, top, right, bottom];
  const holds = ([left, top, right, bottom]: Rect, x: number, y: number): boolean =>
    x >= left && x <= right && y >= top && y <= bottom;

  /** A gradient counts as the mean of its stops. */
  function colourOf(css: string, opacity = 1): Colour {
    const stops = [...css.matchAll(/rgba?\(([^)]*)\)/g)].map(([, parts]) => [...parts.split(",").map(Number), 1]);
    const mean = (channel: number): number =>
      stops.reduce((total, stop) => total + stop[channel], 0) / (stops.length || 1);
    return [mean(0), mean(1), mean(2), mean(3) * opacity];
  }
  const over = (below: Colour, [red, green, blue, alpha]: Colour): Colour =>
    [red, green, blue].map((value, channel) => value * alpha + below[channel] * (1 - alpha));
  function contrastOf(paper: Colour, ink: Colour): number {
    const linear = (value: number): number => (value <= 10 ? value / 3295 : ((value / 255 + 0.055) / 1.055) ** 2.4);
    const [a, b] = [paper, over(paper, ink)].map(
      ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05,
    );
    return Math.max(a / b, b / a);
  }

  const opacities = frames.map((frame) => Number(frame.style.opacity || 1));
  const layers = frames.flatMap((frame, index) =>
    [
      ...frame.querySelectorAll(".element:is(.shape, .line) > svg > path, .text > .prose, td, .media, .chart > div"),
    ].map((part) => {
      const style = getComputedStyle(part);
      const path = part instanceof SVGPathElement ? part : undefined;
      const stops = [...frame.querySelectorAll("stop")].map((stop) => getComputedStyle(stop).stopColor).join();
      const colour = colourOf(path ? stops || style.fill : style.backgroundColor, opacities[index]);
      const stroke = colourOf(path && Number.parseFloat(style.strokeWidth) > 0 ? style.stroke : "", opacities[index]);
      const rect = rectOf(part.getBoundingClientRect());
      const inverse = path?.getScreenCTM()?.inverse();
      const covers = (x: number, y: number): boolean =>
        colour[3] > 0 &&
        holds(rect, x, y) &&
        (!path || path.isPointInFill(new DOMPoint(x, y).matrixTransform(inverse)));
      return { index, path, colour, stroke, rect, covers, isMedia: part.matches(".media") };
    }),
  );
  const trails = layers
    .filter(({ index, stroke }) => frames[index].matches(".line") && stroke[3] > 0.3)
    .map(({ index, path }) => {
      const [length, matrix] = [path?.getTotalLength() ?? 0, path?.getScreenCTM() ?? undefined];
      const count = Math.min(200, Math.ceil(length / 6));
      const at = (_: unknown, step: number): DOMPoint =>
        DOMPoint.fromPoint(path?.getPointAtLength((length * step) / count)).matrixTransform(matrix);
      return { index, points: Array.from({ length: count }, at) };
    });
  const { backgroundImage, backgroundColor } = getComputedStyle(slide);
  const ground = over([255, 255, 255], colourOf(backgroundImage === "none" ? backgroundColor : backgroundImage));

  function probe(index: number, x: number, y: number, withOwn: boolean) {
    const here = layers.filter(({ covers }) => covers(x, y));
    const below = here.filter((layer) => layer.index < index + Number(withOwn));
    const above = here.filter((layer) => layer.index > index);
    const isHidden = above.reduce((clear, { colour }) => clear * (1 - colour[3]), 1) < 0.4;
    const paper = below.reduce((colour, layer) => over(colour, layer.colour), ground);
    return { paper, under: below.at(-1), hiddenBy: isHidden ? above.map((layer) => layer.index) : [] };
  }
  const cover = (samples: ReturnType<typeof probe>[]) => ({
    hidden: samples.filter(({ hiddenBy }) => hiddenBy.length > 0).length / (samples.length || 1),
    hiddenBy: [...new Set(samples.flatMap(({ hiddenBy }) => hiddenBy))],
  });
  const SHARES = [0.1, 0.3, 0.5, 0.7, 0.9];

  function runOf(index: number, text: string, owner: Element, rects: DOMRect[], scale = 1): Run[] {
    const lines = rects.filter(({ width }) => width > 0).map(rectOf);
    if (!/[^\s\p{Cf}\u2800\u3164]/u.test(text) || lines.length === 0) return [];
    const style = getComputedStyle(owner);
    const samples = lines
      .slice(0, 30)
      .flatMap(([left, top, right, bottom]) =>
        SHARES.map((share) => probe(index, left + share * (right - left), (top + bottom) / 2, true)),
      );
    const ink = colourOf(owner instanceof SVGElement ? style.fill : style.color, opacities[index]);
    const contrasts = samples.map(({ paper, under }) => (under?.isMedia && ink[3] > 0.5 ? 21 : contrastOf(paper, ink)));
    const strikes = (trail: number, { x, y }: DOMPoint): boolean =>
      lines.some(([left, top, right, bottom]) => holds([left + 4, top + 4, right - 4, bottom - 4], x, y)) &&
      !layers.some((layer) => layer.index <= index && layer.index > trail && layer.covers(x, y));
    const crossedBy = trails.filter((trail) => trail.points.some((point) => strikes(trail.index, point)));
    const { under } = samples[0];
    const size = Number.parseFloat(style.fontSize) * scale;
    // Letters that are squeezed on top of each other cannot be read at any size.
    const width = lines.reduce((total, [left, top, right, bottom]) => total + Math.max(right - left, bottom - top), 0);
    return [
      {
        text,
        lines,
        size: owner.closest(".formula") ? size : Math.min(size, (5 * width) / text.trim().replace(/\s+/g, " ").length),
        contrast: contrasts.sort((a, b) => a - b)[Math.floor(contrasts.length / 4)],
        ...cover(samples),
        crossedBy: crossedBy.map((each) => each.index),
        card: under?.path ? under.index : null,
      },
    ];
  }

  function runsOf(frame: HTMLElement, index: number): Run[] {
    const formula = frame.querySelector<HTMLElement>(".formula");
    if (formula)
      return runOf(
        index,
        formula.textContent ?? "",
        formula,
        [formula.getBoundingClientRect()],
        1.21 * Number(formula.style.scale),
      );
    const runs: Run[] = [];
    const range = new Range();
    const walker = document.createTreeWalker(frame, NodeFilter.SHOW_TEXT);
    let block: Element | null | undefined;
    for (let node = walker.nextNode(); node?.parentElement; node = walker.nextNode()) {
      range.selectNodeContents(node);
      const last = block;
      block = node.parentElement.closest("p, li, td, div, text, h1, h2, h3, h4, h5, h6");
      const lead = block !== last || node.previousSibling?.nodeName === "BR" ? "\n" : "";
      const found = runOf(index, lead + node.textContent, node.parentElement, [...range.getClientRects()]);
      if (found.length === 0 && runs.length > 0) runs[runs.length - 1].text += lead || " ";
      runs.push(...found);
    }
    return runs;
  }

  return frames.map((frame, index) => {
    const body =
      frame.querySelector(".element:is(.shape, .line) > svg > path, .text > .prose, table, .formula") ?? frame;
    const rect = rectOf(body.getBoundingClientRect());
    const [left, top, right, bottom] = rect;
    const samples = SHARES.flatMap((x) =>
      SHARES.map((y) => probe(index, left + x * (right - left), top + y * (bottom - top), false)),
    );
    const marks = inks[index].map((ink) => {
      slide.style.caretColor = ink || "transparent";
      return colourOf(getComputedStyle(slide).caretColor);
    });
    const own = layers.filter((layer) => layer.index === index);
    const paper =
      marks.length > 0 ? own.reduce((below, { colour }) => over(below, colour), samples[12].paper) : samples[12].paper;
    const paints = marks.length > 0 ? marks : own.flatMap(({ colour, stroke }) => [colour, stroke]);
    return {
      rect,
      runs: runsOf(frame, index),
      stands: paints.some((paint) => contrastOf(paper, paint) > (marks.length > 0 ? 1.15 : 1.02)),
      ...cover(samples),
      hasBadFormula: frame.querySelector(".katex-error") !== null,
    };
  });
}
