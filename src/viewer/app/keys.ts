/** A key works the control that names it in `data-key`, and j and k move among the links that have `data-row`. */

export const KEYS = {
  "j k": "The next and the previous row; Enter opens it",
  "n p": "The next and the previous page, or rollout",
  u: "Up, to the list",
  "/": "Search; Escape leaves the field",
  "1 to 5": "The views of a run",
  h: "All runs",
  t: "Light or dark",
  "Ctrl Enter": "Sends a turn",
  "p r": "In play: takes a turn back, and starts again",
  "?": "These keys",
};

function moveBy(step: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  const at = rows.indexOf(document.activeElement as HTMLElement);
  rows[Math.max(0, Math.min(rows.length - 1, at + step))]?.focus();
}

export function followKeys(): void {
  addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const field = target instanceof HTMLElement && target.matches("input, textarea, select") ? target : undefined;
    if (field && key === "Escape") {
      event.preventDefault();
      field.blur();
    }
    if (field || ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) return;
    if (key === "j" || key === "k") return moveBy(key === "j" ? 1 : -1);
    const control = document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
    if (!control) return;
    event.preventDefault();
    if (control instanceof HTMLInputElement) control.focus();
    else control.click();
  });
}
