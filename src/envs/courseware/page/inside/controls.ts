import type { Dom } from "./dom.ts";

export type ControlKind = "button" | "toggle" | "slider" | "select" | "number" | "text" | "picker" | "item" | "surface";
/** A place in an element, as shares of its width and height. */
export type Spot = [number, number];

export interface Control {
  id: string;
  kind: ControlKind;
  label: string;
  /** It may be no control at all, or need input that cannot be guessed, so being dead is not held against the page. */
  isOptional: boolean;
  /** What it, or for a surface the page, listens to. */
  hears: string[];
  /** Whether a script or the browser could react to it at all. */
  isWired: boolean;
  isDisabled: boolean;
  /** Its own looks are its state, and no effect. */
  isPlain: boolean;
  /** Where it could be dropped. */
  targets: string[];
}

export type Finder = ReturnType<typeof controlFinder>;

/** Finds what a learner could operate, and where to point at it. */
export function controlFinder(dom: Dom) {
  const NATIVE = "button, input:not([type=hidden], [type=file]), select, textarea, summary, [contenteditable=true]";
  const ROLES = "[role=button], [role=tab], [role=switch], [role=checkbox], [role=radio]";
  const POINTER = /click|mouse|pointer|wheel/;
  const PRESS = /click|down|up/;
  const MOST_ALIKE = 6;
  const MOST_CONTROLS = 60;
  const INPUTS: Record<string, ControlKind> = { range: "slider", checkbox: "toggle", radio: "toggle" };
  Object.assign(INPUTS, { number: "number", color: "picker", date: "number", time: "number" });
  for (const type of ["button", "submit", "reset", "image"]) INPUTS[type] = "button";
  let found = new Set<Element>();

  function listeners(): Map<EventTarget, string[]> {
    const heard = new Map<EventTarget, string[]>();
    const note = (event: Event): unknown =>
      heard.set(event.composedPath()[0], String((event as CustomEvent).detail).split(","));
    addEventListener("probe-listens", note, true);
    dispatchEvent(new Event("probe-survey"));
    removeEventListener("probe-listens", note, true);
    return heard;
  }

  /** A styled checkbox hides itself, and is operated through its label. */
  const faceOf = (element: Element): Element =>
    element instanceof HTMLInputElement && INPUTS[element.type] === "toggle" && !dom.isShown(element)
      ? (element.labels?.[0] ?? element)
      : element;

  function kindOf(element: Element, hears: string[]): ControlKind | undefined {
    // A plotting library's own toolbar and handles are not the page's work.
    if (element.matches("[readonly], .js-plotly-plot .plot-container *")) return undefined;
    if (element instanceof HTMLInputElement)
      return element.matches(NATIVE) ? (INPUTS[element.type] ?? "text") : undefined;
    if (element.matches("select")) return "select";
    if (element.matches("textarea, [contenteditable=true]")) return "text";
    if (element.matches(`${NATIVE}, ${ROLES}, a[href^='#'], a[href^='javascript:']`)) return "button";
    if (element.matches("canvas")) return "surface";
    if (element.matches("html, body, label, option, form") || element.closest("a[href]")) return undefined;
    const parent = dom.parentOf(element);
    if (parent?.closest(`${NATIVE}, ${ROLES}`)) return undefined;
    const { cursor } = getComputedStyle(element);
    const invites = /pointer|grab|move/.test(cursor) && parent !== null && getComputedStyle(parent).cursor !== cursor;
    const listens = hears.some((type) => POINTER.test(type) || type.startsWith("key"));
    if (element.matches("svg")) return listens ? "surface" : undefined;
    if (element.matches("[draggable=true], [role=slider]") || invites) return "item";
    // A box that listens for the controls in it is not one itself.
    return listens && !element.querySelector(`${NATIVE}, canvas`) ? "item" : undefined;
  }

  function controls(): Control[] {
    const heard = listeners();
    const elements = dom.everything();
    const pageHears = [window, document, document.documentElement, document.body].flatMap((at) => heard.get(at) ?? []);
    const pageKeys = pageHears.filter((type) => type.startsWith("key"));
    const targets = elements.filter((each) => heard.get(each)?.includes("drop")).map(dom.selectorOf);
    // biome-ignore lint/performance/useDomNodeTextContent: the text of scripts is no promise.
    const isPromised = /arrow key|wasd|drag (?:the|to|a)|[←→].*[←→]|拖|方向键/i.test(document.body?.innerText ?? "");
    const alike = new Map<string, number>();
    const all: Control[] = [];
    found = new Set();
    for (const element of elements) {
      const own = heard.get(element) ?? [];
      const kind = kindOf(element, own);
      if (!kind || !dom.isShown(faceOf(element))) continue;
      const around = [...dom.lineOf(element).flatMap((each) => heard.get(each) ?? []), ...pageHears];
      if (kind === "surface" && around.length === 0 && !isPromised) continue;
      found.add(element);
      const likeness = `${element.localName}.${element.classList[0]} ${element.parentElement?.classList[0]}`;
      const isLoose = !element.id && (kind === "item" || element.classList.length > 0);
      alike.set(likeness, (alike.get(likeness) ?? 0) + 1);
      if (isLoose && Number(alike.get(likeness)) > MOST_ALIKE) continue;
      const { width, height } = element.getBoundingClientRect();
      const isClicked = own.includes("click");
      const isMoved = element.matches("[draggable=true]") || (!isClicked && own.some((type) => PRESS.test(type)));
      const isSmall = element instanceof HTMLElement && height < 60 && width < 300 && !isMoved;
      const named = "labels" in element ? (element.labels as NodeList | null)?.[0] : undefined;
      const text = (named ?? element).textContent?.trim() || element.getAttribute("aria-label") || "";
      all.push({
        id: dom.selectorOf(element),
        kind,
        label: text.replace(/\s+/g, " ").slice(0, 60),
        isOptional:
          kind === "text" ||
          element.matches("a") ||
          (kind === "item" && !isClicked) ||
          (kind === "surface" && own.length === 0),
        hears: [...(kind === "surface" ? around : own), ...(element.matches("[draggable=true]") ? ["dragstart"] : [])],
        isDisabled: element.matches(":disabled"),
        isWired:
          isMoved ||
          !(kind === "button" || kind === "item" || kind === "surface") ||
          around.some((type) => !type.startsWith("key") || kind === "surface"),
        isPlain: kind === "item" ? isSmall : kind !== "surface",
        targets: targets.slice(0, 4),
      });
    }
    if (pageKeys.length > 0 && !all.some(({ kind }) => kind === "surface")) {
      const keys = { id: "body", label: "the keyboard", hears: pageKeys, targets: [] };
      all.push({ ...keys, kind: "surface", isOptional: true, isWired: true, isDisabled: false, isPlain: false });
    }
    return all.slice(0, MOST_CONTROLS);
  }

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
    if (point || spot || selector === "body") return point ?? (spot ? undefined : [1, 1]);
    // A fixed bar may lie over the edge of the view.
    if (dom.boxOf(face)[3] > innerHeight) return undefined;
    scrollBy({ top: dom.boxOf(face)[1] - innerHeight / 2, behavior: "instant" });
    return pointIn(face, SPOTS, reaches);
  }

  /** The centres of a surface's small, solid shapes, which are what one would try to drag. */
  function handlesOf(selector: string): Spot[] {
    const surface = dom.find(selector);
    if (!surface) return [];
    const [left, top, right, bottom] = dom.boxOf(surface);
    const candidates: Spot[] = [...surface.querySelectorAll("circle, ellipse, rect")].map((shape) => {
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
    controls,
    aim,
    handlesOf,
    /** Scrolls to a control and lets the page notice. */
    async approach(selector: string): Promise<{ isReached: boolean; hasScrolled: boolean }> {
      const element = dom.find(selector);
      const before = element && `${dom.boxOf(element)}`;
      const isReached = aim(selector) !== undefined;
      const hasScrolled = element !== undefined && before !== `${dom.boxOf(element)}`;
      if (hasScrolled) await dom.nextFrame().then(dom.nextFrame);
      return { isReached, hasScrolled };
    },
    /** A point close to the control at which there is no control. */
    beside(selector: string): [number, number] | undefined {
      const element = dom.find(selector);
      const isBare = (hit: Element): boolean =>
        !hit.closest(`${NATIVE}, label, a, canvas, svg`) && !dom.lineOf(hit).some((each) => found.has(each));
      if (found.size === 0) controls();
      for (const around of element ? dom.lineOf(element).slice(1) : []) {
        const point = pointIn(around, SPOTS, isBare);
        if (point) return point;
      }
      return undefined;
    },
    /** Whether anything around the control, and not only the control, listens to presses. */
    isOverheard(selector: string): boolean {
      const heard = listeners();
      const element = dom.find(selector);
      const around = [window, document, ...(element ? dom.lineOf(element).slice(1) : [])];
      return around.some((each) => heard.get(each)?.some((type) => POINTER.test(type)));
    },
  };
}
