import type { Dom } from "../../../envs/courseware/page/inside/dom.ts";
import type { Picked } from "../medium.ts";

/** Everything in this folder is sent to the browser as text, so each function uses nothing from outside itself. */

export type Describer = ReturnType<typeof describer>;

/** `mark` is the attribute that leads to an element's source, and `selectors` are those of the page's style rules. */
export function describer(dom: Dom, mark: string, selectors: string[]) {
  const cut = (text: string, length: number): string => text.slice(0, length).toWellFormed();

  function closeness(element: Element, selector: string): number {
    try {
      if (element.matches(selector)) return 2;
      return element.parentElement?.matches(selector) || element.querySelector(selector) ? 1 : 0;
    } catch {
      return 0;
    }
  }

  function describe(element: Element): Picked {
    const line = dom.lineOf(element);
    const depth = line.findIndex((each) => each.hasAttribute(mark));
    const names = line
      .slice(0, depth < 0 ? undefined : depth + 1)
      .flatMap((each) => [each.getAttribute("id") ?? "", each.getAttribute("data-var") ?? "", ...each.classList]);
    return {
      at: depth < 0 ? undefined : Number(line[depth].getAttribute(mark)),
      selector: cut(dom.selectorOf(element), 2000),
      isMade: depth !== 0,
      html: cut(element.outerHTML.replace(new RegExp(` ${mark}="\\d+"`, "g"), ""), 500),
      text: element.childElementCount > 0 ? "" : cut((element.textContent ?? "").replace(/\s+/g, " ").trim(), 200),
      names: [...new Set(names)].filter((name) => name !== "" && name.length < 200).slice(0, 100),
      inner: dom
        .everything(element.shadowRoot ?? element)
        .filter((each) => each.hasAttribute("id"))
        .slice(0, 200)
        .map((each) => cut(dom.selectorOf(each), 2000)),
      matches: selectors.map((selector) => closeness(element, selector)),
    };
  }

  /** The one element that matches, or what is wrong. As in the probe's reports, " >> " enters a shadow root. */
  function search(selector: string): Picked | string {
    let roots: ParentNode[] = [document];
    let found: Element[] = [];
    try {
      for (const part of selector.split(" >> ")) {
        found = roots.flatMap((root) => [...root.querySelectorAll(part)]);
        roots = found.flatMap((each) => each.shadowRoot ?? []);
      }
    } catch {
      return "is no CSS selector";
    }
    if (found.length === 1) return describe(found[0]);
    if (found.length === 0) return "matches nothing in the page once it has loaded";
    const examples = found.slice(0, 3).map((each) => JSON.stringify(dom.selectorOf(each)));
    return `matches ${found.length} elements; name one, such as ${examples.join(" or ")}`;
  }

  return { describe, search };
}
