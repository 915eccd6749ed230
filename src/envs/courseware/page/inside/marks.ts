import type { Dom } from "./dom.ts";

/** Outlines controls, and says why under the pointer. It looks again and again, since a page may make them anew. */
export function markControls(dom: Dom, marks: { id: string; colour: string; why: string }[]): void {
  const mark = (): void => {
    for (const { id, colour, why } of marks) {
      const element = dom.find(id) as HTMLElement | undefined;
      if (!element || element.title === why) continue;
      element.style.setProperty("outline", `3px dashed ${colour}`, "important");
      element.title = why;
    }
  };
  addEventListener("DOMContentLoaded", mark);
  setInterval(mark, 250);
}
