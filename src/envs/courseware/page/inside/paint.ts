import type { Box, Dom } from "./dom.ts";

/** What is painted, by place in the tree. The keys of text end in "t". */
export type Digest = Record<string, string>;
export type Scrolls = [key: string, left: number, top: number][];

export type Painter = ReturnType<typeof painter>;

/** Says what is painted. A difference here is only a lead: pixels decide. */
export function painter(dom: Dom) {
  const PAINT = `color background-color background-image background-position-x border-top-color border-left-color
    border-bottom-color border-top-width border-top-left-radius box-shadow outline-style opacity filter font-size
    font-weight font-style text-decoration-line text-align transform translate rotate scale clip-path z-index order
    flex-grow display justify-content align-items flex-direction letter-spacing row-gap`.split(/\s+/);
  const SVG_PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-dashoffset", "opacity", "transform"];
  // As declared, not as laid out: a label that grows wider must not count as moving its neighbours.
  const GEOMETRY = ["width", "height", "max-height", "left", "top", "right", "bottom", "margin-left", "margin-top"];
  let nodes = new Map<string, Node>();

  const mix = (value: number, more: number): number => Math.imul(value ^ more, 0x01000193) + (value >>> 15);

  function hash(data: string | Uint32Array): number {
    let value = 0;
    if (typeof data === "string") for (let at = 0; at < data.length; at++) value = mix(value, data.charCodeAt(at));
    else for (let at = 0; at < data.length; at++) value = mix(value, data[at]) | 0;
    return value >>> 0;
  }

  // Styles cost most of a digest, and while only time passes they change through the tree or an animation alone.
  let styles = new WeakMap<Element, number>();
  const restyle = (): void => {
    styles = new WeakMap();
  };
  const isOfText = ({ type, addedNodes, removedNodes, target }: MutationRecord): boolean =>
    type !== "attributes" &&
    target.nodeName !== "STYLE" &&
    [...addedNodes, ...removedNodes].every((node) => node instanceof Text);
  const changes = new MutationObserver((records) => records.every(isOfText) || restyle());
  changes.observe(document, { subtree: true, childList: true, attributes: true });
  for (const type of ["mousemove", "mouseup", "keydown", "input", "focusout"]) addEventListener(type, restyle, true);

  function styleOf(element: Element, style: CSSStyleDeclaration): number {
    const known = element.getRootNode() === document ? styles.get(element) : undefined;
    if (known !== undefined) return known;
    const isDrawing = element instanceof SVGElement && element.ownerSVGElement !== null;
    const looks: unknown[] = (isDrawing ? SVG_PAINT : PAINT).map((name) => style.getPropertyValue(name));
    if (!isDrawing) {
      const declared = element.computedStyleMap();
      looks.push(GEOMETRY.map((name) => declared.get(name)));
      for (const pseudo of ["::before", "::after"]) {
        const part = getComputedStyle(element, pseudo);
        if (part.content !== "none") looks.push(part.content, part.background, part.transform, part.opacity);
      }
    }
    const value = hash(`${looks}`);
    styles.set(element, value);
    return value;
  }

  function contentOf(element: Element): unknown {
    if (element instanceof HTMLCanvasElement) {
      const pixels = new Uint32Array(dom.pixelsOf(element, 900)?.data.buffer ?? new ArrayBuffer(0));
      return hash(pixels);
    }
    if (element instanceof SVGElement)
      return [...element.attributes].map(({ name, value }) => (/^(?:data-|id$|class$|clip-)/.test(name) ? "" : value));
    const state = ["value", "checked", "src", "placeholder"].map((name) => Reflect.get(element, name));
    return [state, element.matches(":disabled")];
  }

  function digest(): Digest {
    const entries: Digest = {};
    nodes = new Map();
    const visit = (element: Element, key: string): void => {
      const style = getComputedStyle(element);
      if (style.display === "none" || style.opacity === "0") return;
      if (style.display !== "contents" && !(element instanceof SVGElement) && !element.checkVisibility()) return;
      const isVisible = style.visibility === "visible";
      nodes.set(key, element);
      if (isVisible) entries[key] = `${styleOf(element, style)} ${hash(`${contentOf(element)}`)}`;
      let text = "";
      let index = 0;
      for (const child of [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes]) {
        if (child instanceof Element) visit(child, `${key}/${index++}`);
        else if (child instanceof Text) text += child.data;
      }
      if (isVisible && text.trim()) entries[`${key}/t`] = text.trim().replace(/\s+/g, " ").slice(0, 4000);
    };
    if (document.documentElement) visit(document.documentElement, "");
    return entries;
  }

  const elementAt = (key: string): Element | undefined => nodes.get(key.replace(/\/t$/, "")) as Element | undefined;

  // Animations stand still between two calls, and move by virtual time alone.
  const held = new WeakSet<Animation>();
  /** Moves animations on by `ms`. Returns how many are still running. */
  async function animate(ms: number): Promise<number> {
    let running = 0;
    let hasEnded = false;
    const roots = [document, ...dom.everything().flatMap(({ shadowRoot }) => shadowRoot ?? [])];
    for (const animation of roots.flatMap((root) => root.getAnimations())) {
      if (animation.playState === "finished" || !(animation.timeline instanceof DocumentTimeline)) continue;
      if (!held.has(animation)) {
        held.add(animation);
        animation.playbackRate = 0;
        animation.currentTime = 0;
      }
      restyle();
      if (animation.playState === "paused") continue;
      const time = Number(animation.currentTime) + ms;
      if (animation instanceof CSSTransition || time >= Number(animation.effect?.getComputedTiming().endTime)) {
        animation.playbackRate = 1;
        animation.finish();
        hasEnded = true;
      } else {
        animation.currentTime = time;
        running++;
      }
    }
    // Their end events come with the next real frame, and may start more.
    if (hasEnded) await dom.nextFrame();
    return running + Number(hasEnded && ms > 0);
  }

  return {
    // As text: the protocol is slow to carry a tree of objects.
    digest: (): string => JSON.stringify(digest()),
    /** Moves animations on, and saves a call where a look follows. */
    async settle(ms: number, looks: boolean): Promise<[running: number, digest?: string]> {
      const running = await animate(ms);
      return looks ? [running, JSON.stringify(digest())] : [running];
    },
    /** The keys, in the last digest, of a control's own parts, and of the text close to it. */
    partsOf(selector: string): { own: string[]; near: string[]; values: string[] } {
      const control = dom.find(selector);
      if (!control) return { own: [], near: [], values: [] };
      const isTicked = control instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(control.type);
      const isPeer = (each: Element): each is HTMLInputElement =>
        each === control || (each.matches("input[type=radio][name]") && each.getAttribute("name") === name);
      const name = control.getAttribute("name");
      const ticks = isTicked ? dom.everything().filter(isPeer) : [];
      const roots = [control, ...ticks, ...ticks.flatMap((each) => [...(each.labels ?? [])])];
      const [, top, , bottom] = dom.boxOf(control);
      const own: string[] = [];
      const near: string[] = [];
      for (const [key, node] of nodes) {
        if (roots.some((root) => root.contains(node))) own.push(key, `${key}/t`);
        else if (node instanceof HTMLElement && "value" in control && !(control instanceof HTMLButtonElement)) {
          const [, from, , to] = dom.boxOf(node);
          if (from >= bottom + 40 || to <= top - 40) continue;
          near.push(`${key}/t`);
          // A number box that mirrors a slider is an echo too.
          if (node instanceof HTMLInputElement && !isTicked && node.value === control.value) own.push(key);
        }
      }
      const chosen = control instanceof HTMLSelectElement ? [control.selectedOptions[0]?.text.trim() ?? ""] : [];
      return { own, near, values: [String(Reflect.get(control, "value") ?? ""), ...chosen] };
    },
    /** Scrolls to the node at `key`, and says where everything around it is scrolled to. */
    show(key: string): Scrolls {
      const element = elementAt(key);
      if (element) dom.bringIntoView(element);
      return [...nodes].flatMap(([at, node]): Scrolls => {
        const isAround = node instanceof Element && `${key}/`.startsWith(`${at}/`);
        return isAround || node === document.scrollingElement
          ? [[at, (node as Element).scrollLeft, (node as Element).scrollTop]]
          : [];
      });
    },
    boxesOf(keys: string[], scrolls: Scrolls): (Box | null)[] {
      for (const [key, left, top] of scrolls) elementAt(key)?.scrollTo({ left, top, behavior: "instant" });
      return keys.map((key) => {
        const element = elementAt(key);
        if (element === document.documentElement || element === document.body) return [0, 0, innerWidth, innerHeight];
        return element ? dom.boxOf(element) : null;
      });
    },
    nameOf: (key: string): string => dom.selectorOf(elementAt(key) ?? document.documentElement),
  };
}
