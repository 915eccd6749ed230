import { click, type Move, stroke } from "./gestures.ts";
import type { Control } from "./inside/controls.ts";
import type { Step } from "./player.ts";

/** What a control is likely to be for, by its label. It orders the search, and proves nothing. */

const STARTS = /start|begin|play|launch|enter|\brun\b|\bgo\b|开始|启动|进入|运行|播放/i;
const STEPS = /next|step|continue|下一|继续/i;
const UNDOES = /reset|restart|clear|again|^\W*(?:pause|stop)|重置|重新|清|暂停|停止/i;
const MOST_FOLLOW_UPS = { buttons: 12, strokes: 2 };

export const starts = ({ kind, id, label }: Control): boolean =>
  kind === "button" && STARTS.test(`${label} ${id.includes(" ") ? "" : id}`) && !UNDOES.test(`${label} ${id}`);
export const stepsOn = ({ kind, label }: Control): boolean => kind === "button" && STEPS.test(label);
export const leadsOn = ({ kind, label }: Control): boolean => /button|toggle|item/.test(kind) && !UNDOES.test(label);

/** The order of a walk: what undoes or restores comes after what it could undo. */
export function rank(control: Control): number {
  if (starts(control)) return 0;
  if (!control.isWired) return 5;
  if (control.kind === "surface") return 4;
  return UNDOES.test(control.label) ? 3 : control.isChosen ? 2 : 1;
}

const followUp = (name: string, steps: Step[], ms = 450): Move => ({
  name: `its use and ${name}`,
  steps: [...steps, { do: "wait", ms, frames: 5 }],
  isShared: true,
});

/** The uses of live controls by which another control may show its effect. */
export function followUpsAmong(live: Control[]): Record<"buttons" | "strokes", Move[]> {
  return {
    buttons: live
      .filter(({ kind }) => kind === "button" || kind === "item")
      .sort((a, b) => +UNDOES.test(a.label) - +UNDOES.test(b.label))
      .slice(0, MOST_FOLLOW_UPS.buttons)
      .map((button) => followUp(`a click on ${button.id}`, click(button.id).steps, starts(button) ? 2450 : undefined)),
    strokes: live
      .filter(({ kind, id }) => kind === "surface" && id !== "body")
      .slice(0, MOST_FOLLOW_UPS.strokes)
      .map(({ id }) => followUp(`a stroke on ${id}`, stroke(id))),
  };
}
