import type { Box, Dom } from "./dom.ts";

export interface Layout {
  /** How far content reaches past the sides of the view, in px. */
  overflow: number;
  /** The shares of the text that lie under a box, and over other text. */
  covered: number;
  stacked: number;
  /** A canvas of some size is shown, and whether all such show one colour only. */
  hasCanvas: boolean;
  hasEmptyCanvas: boolean;
}

type Layer = [colour: string, opacity: number];

export type Reader = ReturnType<typeof reader>;

/** Reads the page as a learner can: text that is tiny, faint, covered or out of reach is not there. */
export function reader(dom: Dom) {
  const SMALLEST_FONT = 8;
  const LEAST_CONTRAST = 40;
  const MOST_TEXTS = 600;
  const brush = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  /** The colour that layers make on white, the lowest first. */
  function blend(layers: Layer[]): number[] {
    if (!brush) return [];
    for (const [colour, opacity] of [["#fff", 1] as const, ...layers]) {
      Object.assign(brush, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    }
    return [...brush.getImageData(0, 0, 1, 1).data];
  }

  /**
   * An element's colours, the lowest first. Which stop of a gradient lies behind a text is not worked out, so `end`
   * picks the first or the last. Undefined for a picture, whose colour is not known.
   */
  function backgroundOf(element: Element, end: 0 | -1): string[] | undefined {
    const style = getComputedStyle(element);
    if (element.matches("canvas, img, video")) return undefined;
    if (element instanceof SVGGeometryElement)
      return style.fill.startsWith("url") ? undefined : [style.fill.replace("none", "#0000")];
    if (style.backgroundImage.includes("url(")) return undefined;
    const backdrop = end === 0 ? undefined : getComputedStyle(element, "::before");
    const parts =
      backdrop && backdrop.content !== "none" && backdrop.position !== "static" ? [style, backdrop] : [style];
    return parts.flatMap(({ backgroundColor, backgroundImage }) => [
      backgroundColor,
      backgroundImage.match(/(?:rgba?|lab|lch|oklab|oklch|color)\([^)]*\)/g)?.at(end) ?? "#0000",
    ]);
  }

  function blankPage(): string {
    const named = document.querySelector("meta[name=color-scheme]")?.getAttribute("content");
    const scheme = `${getComputedStyle(document.documentElement).colorScheme} ${named}`;
    return scheme.includes("dark") && !scheme.includes("light") ? "#121212" : "#fff";
  }

  const opacityOf = (element: Element): number =>
    dom.lineOf(element).reduce((product, each) => product * Number(getComputedStyle(each).opacity), 1);

  function stateOf(element: Element, { left, top, width, height }: DOMRect): "read" | "covered" | "unseen" {
    const root = element.getRootNode() as Document | ShadowRoot;
    const stack = root.elementsFromPoint(left + width / 2, top + height / 2);
    const place = stack.indexOf(element);
    if (place < 0 || height < SMALLEST_FONT) return "unseen";
    const ends = [0, -1] as const;
    const hides = (over: Element): boolean =>
      !element.contains(over) &&
      ends.every((end) => {
        const layers = (backgroundOf(over, end) ?? []).map((colour): Layer => [colour, opacityOf(over)]);
        return blend(layers)[0] - blend([["#000", 1], ...layers])[0] < 40;
      });
    if (stack.slice(0, place).some(hides)) return "covered";
    const style = getComputedStyle(element);
    const ink = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
    const standsOut = (end: 0 | -1): boolean => {
      // The body's background fills the view, wherever its box ends.
      const below = [document.body, ...stack.slice(place).reverse()].map((each) => backgroundOf(each, end));
      if (below.includes(undefined) || style.backgroundClip === "text" || style.textShadow !== "none")
        return opacityOf(element) > 0.2;
      const layers = [blankPage(), ...below.flat()].map((colour): Layer => [String(colour), 1]);
      const [paper, inked] = [blend(layers), blend([...layers, [ink, opacityOf(element)]])];
      return paper.some((value, channel) => Math.abs(value - inked[channel]) >= LEAST_CONTRAST);
    };
    return ends.some(standsOut) ? "read" : "unseen";
  }

  /** A learner scrolls a text out from under a fixed bar. */
  function bestStateOf(node: Text, element: Element): string {
    const range = new Range();
    range.selectNodeContents(node);
    for (const place of ["nearest", "center", "end", "start"] as const) {
      dom.bringIntoView(element, place);
      const states = [...range.getClientRects()].slice(0, 3).map((line) => stateOf(element, line));
      if (states.includes("read")) return "read";
      if (states[0] !== "covered") return "unseen";
    }
    return "covered";
  }

  const pinOf = (element: Element): Element | undefined =>
    dom.lineOf(element).find((each) => /fixed|sticky/.test(getComputedStyle(each).position));

  function texts(within: Element): { text: string; element: Element; box: Box; state: string }[] {
    // Hit tests must find what lets the pointer through, too.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { pointer-events: auto !important }");
    document.adoptedStyleSheets.push(sheet);
    const scrolled = dom.everything().map((each) => ({ each, left: each.scrollLeft, top: each.scrollTop }));
    const nodes: Text[] = [];
    const collect = (node: Node): void => {
      if (node instanceof Text && node.data.trim()) nodes.push(node);
      for (const child of [...((node as Element).shadowRoot?.childNodes ?? []), ...node.childNodes]) collect(child);
    };
    collect(within);
    const range = new Range();
    const found = nodes
      .filter((node) => dom.isShown(dom.parentOf(node) as Element))
      .slice(0, MOST_TEXTS)
      .flatMap((node) => {
        const element = dom.parentOf(node) as Element;
        range.selectNodeContents(node);
        const first = range.getClientRects()[0];
        return first ? { node, element, box: [first.left, first.top, first.right, first.bottom] as Box } : [];
      })
      .map(({ node, element, box }) => ({ text: node.data, element, box, state: bestStateOf(node, element) }));
    for (const { each, left, top } of scrolled)
      if (each.scrollLeft !== left || each.scrollTop !== top) each.scrollTo({ left, top, behavior: "instant" });
    document.adoptedStyleSheets.pop();
    const legible = found.filter(({ state, element }) => state === "read" && !element.closest(".katex, mjx-container"));
    const overlap = (a: Box, b: Box, side: number): number =>
      (Math.min(a[side + 2], b[side + 2]) - Math.max(a[side], b[side])) /
      Math.min(a[side + 2] - a[side], b[side + 2] - b[side]);
    for (const one of legible) {
      const isOver = ({ box }: typeof one): boolean => overlap(one.box, box, 0) > 0.3 && overlap(one.box, box, 1) > 0.5;
      // What is pinned to the view passes over the rest as that scrolls.
      if (legible.some((other) => other !== one && isOver(other) && pinOf(other.element) === pinOf(one.element)))
        one.state = "stacked";
    }
    return found;
  }

  function isUniform(canvas: HTMLCanvasElement): boolean {
    const pixels = new Uint32Array(dom.pixelsOf(canvas, 900)?.data.buffer ?? new ArrayBuffer(0));
    return pixels.length > 0 && pixels.every((pixel) => pixel === pixels[0]);
  }

  return {
    /** The text that can be read in an element. Undefined if there is no such element. */
    read(selector: string): string | undefined {
      const element = dom.find(selector);
      if (!element) return undefined;
      let block: Element | undefined;
      const pieces = texts(element).map(({ text, element: parent, state }) => {
        const last = block;
        block = dom.lineOf(parent).find((each) => getComputedStyle(each).display !== "inline");
        return state === "read" ? `${block === last ? " " : "\n"}${text.trim()}` : "";
      });
      const typed = element instanceof HTMLInputElement && dom.isShown(element) ? element.value : "";
      return `${pieces.join("")}${typed}`.trim();
    },
    layout(): Layout {
      const all = texts(document.documentElement).filter(({ state }) => state !== "unseen");
      const size = (some: typeof all): number => some.reduce((total, { text }) => total + text.trim().length, 0);
      const share = (wanted: string): number => size(all.filter(({ state }) => state === wanted)) / (size(all) || 1);
      const shown = dom.everything().filter(dom.isShown);
      const scrollsSideways = (each: Element): boolean =>
        !each.matches("html, body") && /auto|scroll/.test(getComputedStyle(each).overflowX);
      const reaches = [
        ...shown.filter((each) => each.matches("button, input, select, textarea, canvas, svg, img, table")),
        ...all.map(({ element }) => element),
      ]
        .filter((each) => !(each as SVGElement).ownerSVGElement && !dom.lineOf(each).slice(1).some(scrollsSideways))
        .map((each) => Math.max(dom.boxOf(each)[2] + scrollX - innerWidth, -dom.boxOf(each)[0] - scrollX));
      const canvases = shown.filter(
        (each): each is HTMLCanvasElement => each instanceof HTMLCanvasElement && each.clientWidth > 100,
      );
      return {
        overflow: Math.round(Math.max(0, ...reaches)),
        covered: share("covered"),
        stacked: share("stacked"),
        hasCanvas: canvases.length > 0,
        hasEmptyCanvas: canvases.length > 0 && canvases.every(isUniform),
      };
    },
    /** Nothing can be read, and nothing is drawn. */
    isBlank(): boolean {
      const isDrawn = (each: Element): boolean =>
        dom.isShown(each) &&
        (each instanceof HTMLCanvasElement
          ? !isUniform(each)
          : each.matches("svg *, img[src^=data], input, select, button, textarea"));
      const root = document.documentElement;
      return !root || !(dom.everything().some(isDrawn) || texts(root).some(({ state }) => state !== "unseen"));
    },
  };
}
