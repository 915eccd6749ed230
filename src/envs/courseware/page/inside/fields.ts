import type { Dom } from "./dom.ts";

/** What the keyboard must do to finish a change. */
export type Stroke = { key: string } | { text: string } | undefined;

export type Fields = ReturnType<typeof fieldTools>;

/** Brings a field to one keystroke from a value, in silence, so that the page hears real input alone. */
export function fieldTools(dom: Dom) {
  // A game may listen to the arrow keys on the whole page, or cancel them. A person would have used the mouse.
  let isStepping = false;
  for (const type of ["keydown", "keyup"])
    addEventListener(type, (event) => isStepping && event.stopImmediatePropagation(), true);
  function step(isUp: boolean): Stroke {
    isStepping = true;
    return { key: isUp ? "ArrowUp" : "ArrowDown" };
  }

  function slide(slider: HTMLInputElement, value: number): Stroke {
    const [min, max] = [Number(slider.min || 0), Number(slider.max || 100)];
    const stride = Number(slider.step || 1) || (max - min) / 100;
    const isAtStart = value - stride < min - stride / 2;
    slider.value = String(isAtStart ? value + stride : value - stride);
    return step(!isAtStart);
  }

  function choose(select: HTMLSelectElement, index: number): Stroke {
    // The keys pass over a disabled option, such as a first one that only asks for a choice.
    const isFirst = [...select.options].slice(0, index).every(({ disabled }) => disabled);
    select.selectedIndex = isFirst && index + 1 < select.length ? index + 1 : index - 1;
    return step(isFirst && index + 1 < select.length);
  }

  function focus(selector: string): HTMLElement | undefined {
    const field = dom.find(selector) as HTMLElement | undefined;
    field?.focus({ preventScroll: true });
    return field;
  }

  function set(selector: string, value: string): Stroke {
    const field = focus(selector);
    if (field instanceof HTMLSelectElement) {
      const index = [...field.options].findIndex((option) => option.value === value || option.text === value);
      return index < 0 ? undefined : choose(field, index);
    }
    if (field instanceof HTMLInputElement && field.type === "range") return slide(field, Number(value));
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
    return field && { text: value };
  }

  return {
    set,
    focus: (selector: string): void => void focus(selector),
    /** Some value other than the present one. `variant` picks among several. */
    vary(selector: string, variant: number): Stroke {
      const field = focus(selector);
      if (field instanceof HTMLSelectElement) return choose(field, (field.selectedIndex + 1) % field.length);
      if (!(field instanceof HTMLInputElement)) return set(selector, variant === 0 ? "7" : "ab");
      const [min, max] = [Number(field.min || 0), Number(field.max || 100)];
      const isLow = Number(field.value) <= (min + max) / 2;
      if (field.type === "range") return slide(field, min + (max - min) * [0.15, 0.85, 0, 1][+isLow + 2 * variant]);
      if (field.type === "color") {
        // Its picker is a window of the system, which no input reaches.
        field.value = field.value === "#ff00aa" ? "#00aaff" : "#ff00aa";
        for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
        return undefined;
      }
      if (field.type === "number" && variant > 0) return set(selector, field.max || `${2 * Number(field.value) + 3}`);
      if (/number|date|time/.test(field.type)) return step(!(field.max && field.value === field.max));
      return set(selector, variant === 0 && field.value !== "7" ? "7" : "ab");
    },
    /** Focus and selection are the doing of the probe, not of the page. */
    release(): void {
      isStepping = false;
      let active = document.activeElement;
      while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
      if (active instanceof HTMLElement || active instanceof SVGElement) active.blur();
      getSelection()?.removeAllRanges();
    },
  };
}
