import type { Dom } from "./dom.ts";
import type { Wire } from "./wire.ts";

export type ControlKind = "button" | "toggle" | "slider" | "select" | "number" | "text" | "picker" | "item" | "surface";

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
  /** The nearest thing around it that listens to the pointer as well. */
  overheardBy?: string;
  isShown: boolean;
  isDisabled: boolean;
  /** It is the one of its group that is in force, so it may do nothing until another has been chosen. */
  isChosen?: boolean;
  /** Its own looks are its state, and no effect. */
  isPlain: boolean;
  /** Where it could be dropped. */
  targets: string[];
  /** How many values a select has. */
  choices: number;
}

export type Finder = ReturnType<typeof controlFinder>;

/** Finds what a learner could operate. */
export function controlFinder(dom: Dom, { listeners }: Wire) {
  const NATIVE =
    "button, input:not([type=hidden], [type=file]), select, textarea, summary, [contenteditable]:not([contenteditable=false])";
  const ROLES = "[role=button], [role=tab], [role=switch], [role=checkbox], [role=radio]";
  /** The toolbars and menus of a plotting or typesetting library are not the page's work. */
  const BORROWED = ".js-plotly-plot .plot-container, mjx-container, .MathJax, .MathJax_CHTML, .MathJax_SVG";
  const PROMISE = /arrow key|wasd|space ?bar|drag (?:the|to|a)|[←→].*[←→]|拖|方向键/i;
  const POINTER = /click|mouse|pointer|wheel|contextmenu/;
  const PRESS = /click|down|up/;
  const FIELD = /input|change|focus|blur|read/;
  const MOST_ALIKE = 6;
  const INPUTS: Record<string, ControlKind> = { range: "slider", checkbox: "toggle", radio: "toggle" };
  Object.assign(INPUTS, { number: "number", color: "picker", date: "number", time: "number" });
  for (const type of ["button", "submit", "reset", "image"]) INPUTS[type] = "button";

  /** A styled checkbox hides itself, and is operated through its label. */
  function faceOf(element: Element): Element {
    if (!(element instanceof HTMLInputElement) || INPUTS[element.type] !== "toggle") return element;
    const [left, , right] = dom.boxOf(element);
    return dom.isShown(element) && right > 0 && right - left > 4 ? element : (element.labels?.[0] ?? element);
  }

  function kindOf(element: Element, hears: string[]): ControlKind | undefined {
    if (element.matches(NATIVE)) {
      if (element.matches("[readonly]")) return undefined;
      if (element instanceof HTMLInputElement) return INPUTS[element.type] ?? "text";
      return element.matches("select") ? "select" : element.matches("button, summary") ? "button" : "text";
    }
    if (element.matches(`${ROLES}, a[href^='#'], a[href^='javascript:']`)) return "button";
    if (element.matches("canvas")) return "surface";
    if (element.matches("html, body, label, option, form") || element.closest("a[href]")) return undefined;
    const parent = dom.parentOf(element);
    if (!parent || parent.closest(`${NATIVE}, ${ROLES}, label`)) return undefined;
    const listens = hears.some((type) => POINTER.test(type) || type.startsWith("key"));
    if (element.matches("svg")) return listens || element.matches("[tabindex]") ? "surface" : undefined;
    if (element.matches("[draggable=true], [role=slider]")) return "item";
    const { cursor } = getComputedStyle(element);
    if (/pointer|grab|move/.test(cursor) && getComputedStyle(parent).cursor !== cursor) return "item";
    // A box that listens for the controls in it is not one itself.
    if (!(listens || element.matches("[tabindex='0']")) || element.querySelector(`${NATIVE}, canvas`)) return undefined;
    const isBoard = element.clientWidth >= 150 && element.clientHeight >= 100;
    return isBoard ? "surface" : listens ? "item" : undefined;
  }

  /** What a cell of a board shows is the page's content, and no mere state of a control. */
  const isCell = (element: Element): boolean =>
    Math.abs(element.clientWidth - element.clientHeight) < 4 &&
    (element.matches("td") || Number(element.parentElement?.childElementCount) >= 9);

  function labelOf(element: Element): string {
    const named = "labels" in element ? (element.labels as NodeList | null)?.[0] : undefined;
    const text = (named ?? element).textContent?.trim() || element.getAttribute("aria-label") || "";
    return text.slice(0, 200).replace(/\s+/g, " ").slice(0, 60);
  }

  let found = new Set<Element>();

  function controls(): Control[] {
    const heard = listeners();
    const elements = dom.everything().filter((each) => each.matches("canvas") || !each.closest(`head, ${BORROWED}`));
    const pageHears = [window, document].flatMap((at) => heard.get(at) ?? []);
    const keys = [...pageHears, ...(heard.get(document.body) ?? [])].filter((type) => type.startsWith("key"));
    const targets = elements.filter((each) => heard.get(each)?.includes("drop")).map(dom.selectorOf);
    // biome-ignore lint/performance/useDomNodeTextContent: the text of scripts is no promise.
    const isPromised = (): boolean => PROMISE.test(document.body?.innerText ?? "");
    let source: string | undefined;
    /** By a selector, with its form, through a rival option, or in a branch that has not run yet. */
    const mayBeRead = (field: Element): boolean => {
      source ??= [...document.querySelectorAll("script, style")].map(({ textContent }) => textContent).join();
      if (field.id && ['"', "'", "#"].some((mark) => source?.includes(mark + field.id))) return true;
      return (
        !field.matches("input:not([type=radio]), select, textarea") || /:checked|:(?:in)?valid|FormData/.test(source)
      );
    };
    // Any click closes it.
    const popover = document.querySelector(":popover-open") ? "an open popover" : undefined;
    const alike = new Map<string, number>();
    const all: Control[] = [];
    found = new Set();
    for (const element of elements) {
      const own = heard.get(element) ?? [];
      const kind = kindOf(element, own);
      if (!kind) continue;
      const isShown = dom.isShown(faceOf(element));
      if (!isShown && !(element.id && element.matches(NATIVE))) continue;
      const [, ...ancestors] = dom.lineOf(element);
      const around = [...ancestors.flatMap((each) => heard.get(each) ?? []), ...pageHears];
      const listener = [...ancestors, document, window].find((each) =>
        heard.get(each)?.some((type) => POINTER.test(type)),
      );
      const isHeard = [...own, ...around].some((type) => !FIELD.test(type));
      if (kind === "surface" && !isHeard && !element.matches("[tabindex]") && !isPromised()) continue;
      found.add(element);
      const likeness = `${element.localName}.${element.classList[0]} ${element.parentElement?.classList[0]}`;
      alike.set(likeness, (alike.get(likeness) ?? 0) + 1);
      const isLoose = !element.id && (kind === "item" || kind === "surface" || element.classList.length > 0);
      if (isLoose && Number(alike.get(likeness)) > MOST_ALIKE) continue;
      const { width, height } = element.getBoundingClientRect();
      const isClicked = own.includes("click");
      const isDraggable = element.matches("[draggable=true]");
      const isMoved =
        isDraggable || element.matches("[role=slider]") || (!isClicked && own.some((type) => PRESS.test(type)));
      const isPressed = kind === "button" || kind === "item";
      all.push({
        id: dom.selectorOf(element),
        kind,
        label: kind === "surface" ? "" : labelOf(element),
        isOptional:
          kind === "text" ||
          element.matches("a[href^='#']:not([href='#'], [role])") ||
          (kind === "item" && !isClicked) ||
          (kind === "surface" && !own.some((type) => PRESS.test(type))),
        hears: [...own, ...(kind === "surface" ? around : []), ...(isDraggable ? ["dragstart"] : [])],
        isWired: isPressed
          ? isMoved ||
            [...own, ...around].some((type) => POINTER.test(type) || /drop|submit/.test(type)) ||
            element.matches("[type=reset]")
          : isHeard || (kind !== "surface" && (own.length + around.length > 0 || mayBeRead(element))),
        overheardBy: popover ?? (listener && (listener instanceof Element ? dom.selectorOf(listener) : "the page")),
        isShown,
        isDisabled: element.matches(":disabled"),
        isChosen: element.matches("[type=radio]:checked, .active, .selected, [aria-selected=true]"),
        isPlain:
          kind === "item"
            ? element instanceof HTMLElement && height < 60 && width < 300 && !isMoved && !isCell(element)
            : kind !== "surface",
        targets: targets.slice(0, 4),
        choices: element instanceof HTMLSelectElement ? element.length : 0,
      });
    }
    if (keys.length > 0 && !all.some(({ kind, isShown }) => kind === "surface" && isShown)) {
      const keyboard = { id: "body", label: "the keyboard", hears: keys, targets: [], choices: 0 };
      const traits = { isOptional: true, isWired: true, isShown: true, isDisabled: false, isPlain: false };
      all.push({ ...keyboard, ...traits, kind: "surface" });
    }
    return all;
  }

  return {
    controls,
    faceOf,
    /** Whether pressing this element operates no control. */
    isBare(element: Element): boolean {
      if (found.size === 0) controls();
      return (
        !element.closest(`${NATIVE}, label, a, canvas, svg`) && !dom.lineOf(element).some((each) => found.has(each))
      );
    },
  };
}
