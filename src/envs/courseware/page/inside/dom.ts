/** Left, top, right and bottom, in the viewport. */
export type Box = [number, number, number, number];

export type Dom = ReturnType<typeof domTools>;

/** Ways around the document that see through shadow roots. */
export function domTools() {
  const parentOf = (node: Node): Element | null =>
    node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);

  function lineOf(element: Element): Element[] {
    const line: Element[] = [];
    for (let at: Element | null = element; at; at = parentOf(at)) line.push(at);
    return line;
  }

  function everything(root: ParentNode = document, all: Element[] = []): Element[] {
    const elements = root.querySelectorAll("*");
    for (let at = 0; at < elements.length; at++) {
      const each = elements[at];
      all.push(each);
      if (each.shadowRoot) everything(each.shadowRoot, all);
    }
    return all;
  }

  const roots = (): (Document | ShadowRoot)[] => [document, ...everything().flatMap((each) => each.shadowRoot ?? [])];

  function find(selector: string): Element | undefined {
    let found: Element | undefined;
    for (const part of selector.split(" >> ")) {
      const root = found ? found.shadowRoot : document;
      found = root?.querySelector(part) ?? everything(root ?? undefined).find((each) => each.matches(part));
      if (!found) break;
    }
    return found;
  }

  function selectorOf(element: Element): string {
    const byId = `#${CSS.escape(element.getAttribute("id") ?? "")}`;
    if (byId !== "#" && find(byId) === element) return byId;
    const parent = parentOf(element);
    if (!parent || element === document.body) return element.localName;
    const alike = [...(element.parentNode?.children ?? [])].filter(({ localName }) => localName === element.localName);
    const own = `${CSS.escape(element.localName)}:nth-of-type(${alike.indexOf(element) + 1})`;
    return `${selectorOf(parent)} ${element.parentElement ? ">" : ">>"} ${own}`;
  }

  const range = new Range();
  function boxOf(node: Node): Box {
    if (!(node instanceof Element)) range.selectNodeContents(node);
    const { left, top, right, bottom } = (node instanceof Element ? node : range).getBoundingClientRect();
    return [left, top, right, bottom];
  }

  function isShown(element: Element): boolean {
    const { width, height } = element.getBoundingClientRect();
    return width + height >= 4 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  }

  function topAt(x: number, y: number): Element | null {
    let found = document.elementFromPoint(x, y);
    while (found?.shadowRoot) {
      const inner = found.shadowRoot.elementFromPoint(x, y);
      if (!inner || inner === found) break;
      found = inner;
    }
    return found;
  }

  /** Scrolls as a person could: never a box that hides its overflow. True if anything moved. */
  function bringIntoView(element: Element, block: ScrollLogicalPosition = "nearest"): boolean {
    const [left, top] = boxOf(element);
    const { documentElement: root, body } = document;
    const isLocked = (each: Element): boolean => getComputedStyle(each).overflowY === "hidden";
    const before = lineOf(element).map((each) => ({ each, x: each.scrollLeft, y: each.scrollTop }));
    element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    for (const { each, x, y } of before) {
      if (each.scrollLeft === x && each.scrollTop === y) continue;
      const isPage = each === document.scrollingElement;
      const owner = isPage && getComputedStyle(root).overflowY === "visible" ? body : isPage ? root : each;
      if (isLocked(owner)) each.scrollTo({ left: x, top: y, behavior: "instant" });
    }
    const [x, y] = boxOf(element);
    return x !== left || y !== top;
  }

  /** Elements whose styles an animation has changed since the last digest. */
  const restyled = new Set<Element>();

  let scratch = new OffscreenCanvas(1, 1);
  /** A canvas's pixels, scaled down to at most `width` across. Undefined where they may not be read. */
  function pixelsOf(canvas: HTMLCanvasElement, width: number): ImageData | undefined {
    const scale = Math.min(1, width / Math.max(canvas.width, canvas.height));
    const [w, h] = [canvas.width, canvas.height].map((side) => Math.max(1, Math.round(side * scale)));
    try {
      if (scratch.width !== w || scratch.height !== h) scratch = new OffscreenCanvas(w, h);
      const context = scratch.getContext("2d", { willReadFrequently: true });
      context?.clearRect(0, 0, w, h);
      context?.drawImage(canvas, 0, 0, w, h);
      return context?.getImageData(0, 0, w, h);
    } catch {
      scratch = new OffscreenCanvas(1, 1);
      return undefined;
    }
  }

  return {
    parentOf,
    lineOf,
    everything,
    roots,
    find,
    selectorOf,
    boxOf,
    isShown,
    topAt,
    bringIntoView,
    restyled,
    pixelsOf,
  };
}
