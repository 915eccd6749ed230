import type { Dom } from "../../../envs/courseware/page/inside/dom.ts";
import type { Picked } from "../medium.ts";
import type { Describer } from "./describe.ts";

/** From the editor to its frame. */
export type Order = { do: "mode"; isPicking: boolean } | { do: "wider" } | { do: "restore"; selector: string };
/** From the frame to the editor. With `isChosen`, the user is done choosing and wants to type. */
export type News = { is: "ready" } | { is: "picked"; picked: Picked; isChosen: boolean };

/** A slide's size, and the ids of its parts by their marks. */
export interface SlideParts {
  ids: string[];
  width: number;
  height: number;
}

/** Runs in the frame, before the page's scripts. While picking, the page gets no input. */
export function installPicker(dom: Dom, { describe }: Describer, mark: string, slide: SlideParts | null): void {
  document.currentScript?.remove();
  // The one way to the network that a content policy does not close.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) Reflect.deleteProperty(window, name);
  const editor = parent;
  const tell = (news: News): void => editor.postMessage(news, "*");
  const nextFrame = requestAnimationFrame.bind(window);
  let isPicking = true;
  let hovered: Element | undefined;
  let selected: Element | undefined;

  const isPickable = (element: Element): boolean =>
    slide ? element.hasAttribute(mark) : !!element.closest("html > *");
  const pickableFrom = (element: Element | null | undefined): Element | undefined =>
    element ? dom.lineOf(element).find(isPickable) : undefined;
  const idOf = (element: Element): string | undefined => slide?.ids[Number(element.getAttribute(mark))];
  /** A slide's line has a box of no size. */
  const faceOf = (element: Element): Element => (slide && element.querySelector(".line path.paint")) || element;

  function pick(element: Element | undefined, isChosen: boolean): void {
    if (!element) return;
    selected = element;
    const picked = describe(element);
    tell({ is: "picked", picked: { ...picked, selector: idOf(element) ?? picked.selector }, isChosen });
  }

  function moveTo(element: Element | undefined): void {
    if (!slide) element?.scrollIntoView({ block: "nearest", inline: "nearest" });
    hovered = undefined;
    pick(element, false);
  }

  const parentOf = (element?: Element): Element | undefined => pickableFrom(element && dom.parentOf(element));

  function onKey(event: KeyboardEvent): void {
    const all = dom.everything(document.body).filter((each) => isPickable(each) && dom.isShown(faceOf(each)));
    const at = selected ? all.indexOf(selected) : -1;
    const moves: Record<string, () => void> = {
      ArrowDown: () => moveTo(all[at + 1]),
      ArrowRight: () => moveTo(all[at + 1]),
      ArrowUp: () => moveTo(all.at(Math.max(at, 0) - 1)),
      ArrowLeft: () => moveTo(parentOf(selected)),
      Enter: () => pick(selected, true),
    };
    if (Object.hasOwn(moves, event.key)) moves[event.key]();
    if (Object.hasOwn(moves, event.key) || event.key === " ") event.preventDefault();
  }

  const aimOf = (event: Event): Element | undefined => {
    const [target] = event.composedPath();
    return pickableFrom(target instanceof Element ? target : undefined) ?? (slide ? undefined : document.body);
  };
  const INPUT = `pointerdown pointerup pointermove pointerover pointerout mousedown mouseup mousemove mouseover click dblclick
    auxclick contextmenu dragstart touchstart touchmove touchend keydown keyup keypress focusin`;
  for (const type of INPUT.split(/\s+/)) {
    const intercept = (event: Event): void => {
      if (!isPicking || !event.isTrusted) return;
      event.stopImmediatePropagation();
      if (/^(?:mousedown|click|dragstart)$/.test(type)) event.preventDefault();
      if (type === "pointermove") hovered = aimOf(event);
      if (type === "pointerout") hovered = undefined;
      // A disabled control gets no click.
      if (type === "pointerup") pick(aimOf(event), true);
      if (event instanceof KeyboardEvent && type === "keydown") onKey(event);
      if (event instanceof KeyboardEvent && type === "keyup" && event.key === "Tab")
        if (document.activeElement !== document.body) moveTo(pickableFrom(document.activeElement));
    };
    addEventListener(type, intercept, true);
  }

  addEventListener("message", (event: MessageEvent<Order>) => {
    if (event.source !== editor) return;
    event.stopImmediatePropagation();
    const order = event.data;
    if (order.do === "mode") isPicking = order.isPicking;
    if (order.do === "wider") moveTo(parentOf(selected));
    if (order.do === "restore")
      moveTo(
        slide
          ? dom.everything().find((each) => isPickable(each) && idOf(each) === order.selector)
          : dom.find(order.selector),
      );
  });

  function outline(looks: string, subject: () => Element | undefined): void {
    // Outside the body, and of a tag of its own, so that it changes no element's path.
    const box = document.documentElement.appendChild(document.createElement("gymsmith-outline"));
    const follow = (): void => {
      const element = subject();
      const { left, top, width, height } = faceOf(element ?? box).getBoundingClientRect();
      const place = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
      const fixed = "all:initial;position:fixed;z-index:2147483647;pointer-events:none;border-radius:2px";
      box.style.cssText = isPicking && element?.isConnected ? `${fixed};${place};${looks}` : "display:none";
      nextFrame(follow);
    };
    follow();
  }

  function fit({ width, height }: SlideParts): void {
    const scale = Math.min(innerWidth / (width + 48), innerHeight / (height + 48));
    const centred = `position:fixed;left:50%;top:50%;translate:-50% -50%;width:${width}px`;
    document.body.style.cssText = `${centred};scale:${scale};box-shadow:0 2px 16px #0003`;
  }

  addEventListener("load", () => {
    outline("outline:2px dashed #6366f1;outline-offset:1px", () => (hovered === selected ? undefined : hovered));
    outline("box-shadow:0 0 0 2px #fff,0 0 0 4px #4f46e5;background:#6366f118", () => selected);
    if (slide) {
      document.documentElement.style.background = "#8b90a0";
      fit(slide);
      addEventListener("resize", () => fit(slide));
    }
    tell({ is: "ready" });
  });
}
