import type { Box, Dom } from "./dom.ts";

/**
 * What is painted, by place in the tree. An element's entry is a hash of its styles and one of its content. The keys of
 * text end in "t", and their entries are the text.
 */
export type Digest = Record<string, string>;
export type Scrolls = [key: string, left: number, top: number][];

export interface Look {
  digest: Digest;
  scrolls: Scrolls;
  /** How far down the page is scrolled, and how tall it is. */
  view: [top: number, height: number];
}

/** The keys that belong to a control, and what it is set to. */
export interface Parts {
  own: string[];
  /** Siblings of its kind, among which a highlight may move. */
  peers: string[];
  /** What the pointer or the focus is on. */
  touched: string[];
  values: string[];
}

export type Painter = ReturnType<typeof painter>;

/** Says what is painted. A difference here is only a lead: pixels decide. */
export function painter(dom: Dom) {
  const PAINT = `color background-color background-image background-position-x background-size border-top-color
    border-left-color border-bottom-color border-top-width border-top-left-radius box-shadow outline-style opacity filter
    font-size font-weight font-style font-family line-height text-decoration-line text-shadow text-transform text-align
    transform translate rotate scale clip-path z-index order flex-grow display justify-content align-items flex-direction
    letter-spacing row-gap padding-left grid-template-columns list-style-type`.split(/\s+/);
  const SVG_PAINT =
    "fill stroke stroke-width stroke-dasharray stroke-dashoffset opacity fill-opacity filter transform r".split(" ");
  // As declared, not as laid out: a label that grows wider must not count as moving its neighbours.
  const GEOMETRY = "width height max-height left top right bottom margin-left margin-top".split(" ");
  let nodes = new Map<string, Element>();
  let remembered = new Map<string, Box[]>();

  function hashWords(words: Int32Array): number {
    let value = 0;
    for (let at = 0; at < words.length; at++) value = (Math.imul(value ^ words[at], 0x01000193) + (value >>> 15)) | 0;
    return value;
  }

  const encoder = new TextEncoder();
  function hash(text: string): number {
    const { buffer, length } = encoder.encode(`${text}   `);
    return text ? hashWords(new Int32Array(buffer, 0, length >> 2)) : 0;
  }

  // Styles cost most of a digest, so they are kept until something happens that may change them.
  let styles = new WeakMap<Element, number>();
  let sheets = "";
  const restyleAll = (): void => {
    styles = new WeakMap();
  };
  function noteChanges(records: MutationRecord[]): void {
    for (const { type, attributeName, target } of records) {
      const isLocal = attributeName === "style" || (target instanceof SVGElement && attributeName !== "class");
      if (target.nodeName === "STYLE" || target.nodeName === "HEAD" || (type === "attributes" && !isLocal))
        restyleAll();
      else if (type === "attributes") dom.restyled.add(target as Element);
    }
  }
  const changes = new MutationObserver(noteChanges);
  changes.observe(document, { subtree: true, childList: true, attributes: true });
  for (const type of ["change", "hashchange", "beforetoggle", "reset"]) addEventListener(type, restyleAll, true);

  function styleOf(element: Element, style: CSSStyleDeclaration): number {
    const isDrawing = element instanceof SVGElement && element.ownerSVGElement !== null;
    let looks = "";
    for (const name of isDrawing ? SVG_PAINT : PAINT) looks += `${style.getPropertyValue(name)};`;
    if (!isDrawing) {
      const declared = element.computedStyleMap();
      for (const name of GEOMETRY) looks += `${declared.get(name)};`;
      for (const pseudo of ["::before", "::after"]) {
        const part = getComputedStyle(element, pseudo);
        if (part.content !== "none")
          looks += [part.content, part.background, part.transform, part.opacity, part.display];
      }
    }
    return hash(looks);
  }

  function contentOf(element: Element): number {
    if (element instanceof HTMLCanvasElement)
      return hashWords(new Int32Array(dom.pixelsOf(element, 900)?.data.buffer ?? new ArrayBuffer(0)));
    let content = element.getAttribute("style") ?? "";
    if (element instanceof SVGElement) {
      for (const { name, value } of element.attributes) if (!/^(?:data-|id$|class$|clip-)/.test(name)) content += value;
      if (element.firstElementChild?.localName.startsWith("animate")) content += dom.boxOf(element);
    } else if ("value" in element || "src" in element || "open" in element)
      content += ["value", "checked", "src", "srcdoc", "open", "placeholder", "disabled"].map((name) =>
        Reflect.get(element, name),
      );
    return hash(content);
  }

  /** `isThorough` trusts no style that was kept: selectors can depend on anything, and rules can be edited. */
  function digest(isThorough = false): Digest {
    noteChanges(changes.takeRecords());
    const sheetsNow = `${[...document.styleSheets].map(({ disabled }) => disabled)} ${document.adoptedStyleSheets.length}`;
    if (isThorough || sheetsNow !== sheets) restyleAll();
    sheets = sheetsNow;
    const entries: Digest = {};
    nodes = new Map();
    const visit = (element: Element, key: string, wasStale: boolean): void => {
      const isStale = wasStale || dom.restyled.has(element);
      const style = getComputedStyle(element);
      const { display } = style;
      const isHidden = display === "none" || style.opacity === "0";
      if (isHidden || (display !== "contents" && !(element instanceof SVGElement) && !element.checkVisibility())) {
        if (isStale) for (const each of [element, ...dom.everything(element)]) styles.delete(each);
        return;
      }
      if (isStale || !styles.has(element)) styles.set(element, styleOf(element, style));
      const isVisible = style.visibility === "visible";
      nodes.set(key, element);
      if (isVisible) entries[key] = `${styles.get(element)} ${contentOf(element)}`;
      let [text, index] = ["", 0];
      for (const parent of element.shadowRoot ? [element.shadowRoot, element] : [element]) {
        for (let child = parent.firstChild; child; child = child.nextSibling) {
          // Changes in a shadow root are not observed.
          if (child instanceof Element) visit(child, `${key}/${index++}`, isStale || parent !== element);
          else if (child instanceof Text) text += child.data;
        }
      }
      text = text.trim().replace(/\s+/g, " ");
      if (isVisible && text) entries[`${key}/t`] = text.length > 500 ? `${text.slice(0, 100)} ${hash(text)}` : text;
    };
    if (document.documentElement) visit(document.documentElement, "", false);
    dom.restyled.clear();
    return entries;
  }

  const elementAt = (key: string): Element | undefined => nodes.get(key.replace(/\/t$/, ""));
  /** What is gone lay within what is left around it. */
  const nearestTo = (key: string): Element | undefined =>
    elementAt(key) ?? (key ? nearestTo(key.replace(/\/[^/]*$/, "")) : undefined);

  function boxesAt(key: string): Box[] {
    const element = elementAt(key);
    if (!element) return [];
    if (key.endsWith("t") && !element.matches("textarea, option"))
      return [...element.childNodes].filter((child) => child instanceof Text).map(dom.boxOf);
    if (element === document.documentElement || element === document.body) return [[0, 0, innerWidth, innerHeight]];
    // A gradient or a marker is drawn wherever it is used.
    const box = dom.boxOf(element);
    const drawing = element instanceof SVGElement && box[0] === box[2] && box[1] === box[3] && element.ownerSVGElement;
    return [drawing ? dom.boxOf(drawing) : box];
  }

  const scrolls = (): Scrolls =>
    [...nodes].flatMap(
      ([key, { scrollLeft, scrollTop }]): Scrolls => (scrollLeft || scrollTop ? [[key, scrollLeft, scrollTop]] : []),
    );

  return {
    look: (isThorough = false): Look => ({
      digest: digest(isThorough),
      scrolls: scrolls(),
      view: [scrollY, document.documentElement?.scrollHeight ?? 0],
    }),
    /** Keeps where the entries of the last look lie now, for a comparison after they have changed. */
    remember(): void {
      remembered = new Map([...nodes.keys()].flatMap((key) => [key, `${key}/t`]).map((key) => [key, boxesAt(key)]));
    },
    boxesOf: (keys: string[], isRemembered = false): Box[][] =>
      keys.map((key) => (isRemembered ? (remembered.get(key) ?? []) : boxesAt(key))),
    partsOf(selector: string): Parts {
      const control = dom.find(selector);
      const parts: Parts = { own: [], peers: [], touched: [], values: [] };
      if (!control) return parts;
      const isTicked = control instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(control.type);
      const isTick = (each: Element): each is HTMLInputElement =>
        each === control ||
        (each.matches("input[type=radio][name]") && each.getAttribute("name") === control.getAttribute("name"));
      const ticks = isTicked ? dom.everything().filter(isTick) : [];
      const roots = [control, ...ticks, ...ticks.flatMap((each) => [...(each.labels ?? [])])];
      const isField = control.matches("input, select, textarea") && !control.matches("[type=button], [type=submit]");
      const value = isField ? String(Reflect.get(control, "value")) : undefined;
      for (const [key, node] of nodes) {
        if (roots.some((root) => root.contains(node))) parts.own.push(key, `${key}/t`);
        // A number box that mirrors a slider is an echo too.
        else if (node instanceof HTMLInputElement && !isTicked && node.value === value) parts.own.push(key);
        else if (node.parentNode === control.parentNode && node.localName === control.localName) parts.peers.push(key);
        if (node.matches(":hover, :active, :focus-within")) parts.touched.push(key);
      }
      if (value !== undefined) parts.values.push(value);
      if (isTicked) parts.values.push(...(control.checked ? ["on", "true", "yes"] : ["off", "false", "no"]));
      if (control instanceof HTMLSelectElement) parts.values.push(control.selectedOptions[0]?.text.trim() ?? "");
      return parts;
    },
    /** Scrolls to the node at `key`. */
    show(key: string): Scrolls {
      const element = nearestTo(key);
      if (element) dom.bringIntoView(element);
      return scrolls();
    },
    /** True if anything moved. */
    scrollAs(wanted: Scrolls): boolean {
      const before = scrolls();
      for (const [key, left, top] of [...before.map(([key]): Scrolls[number] => [key, 0, 0]), ...wanted])
        elementAt(key)?.scrollTo({ left, top, behavior: "instant" });
      return `${before}` !== `${scrolls()}`;
    },
    nameOf: (key: string): string => dom.selectorOf(nearestTo(key) ?? document.documentElement),
  };
}
