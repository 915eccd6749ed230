import { quote } from "../../../core/errors.ts";
import { LARGEST_PAGE, PageEvidence } from "../../../envs/courseware/page/evidence.ts";
import type { ControlReport, Operation } from "../../../envs/courseware/page/probe.ts";
import type { Picked, Selection } from "../medium.ts";
import { Refusal } from "../reply.ts";
import { Markup, type Tag } from "./markup.ts";

/** What an edit may not do to a page. Only what is new counts, so a page that has faults can still be repaired. */

const ASKS_FOR_REMOVAL =
  /\b(?:remove|delete|erase|hide|disable|get rid of|take\b.{0,40}\b(?:out|away))\b|删|去掉|去除|移除|隐藏|禁用/i;

/** Surveys are remembered, and the page after one edit is the page before the next. */
const surveyOf = (html: string, signal: AbortSignal): Promise<Operation> => new PageEvidence(html, signal).survey();

/** Those of `after` that `before` does not have as often. */
function freshIn(after: string[], before: string[]): string[] {
  const known = [...before];
  return after.filter((each) => !known.includes(each) || !known.splice(known.indexOf(each), 1));
}

function refuseLookAlike(before: Markup, after: Markup, selected: Tag): void {
  const [old, now] = [before, after].map((markup) => markup.named(selected.name).map((tag) => markup.textOf(tag)));
  const own = before.named(selected.name).indexOf(selected);
  if (old.length !== now.length || old[own] !== now[own]) return;
  const withoutId = (text: string): string => text.replace(/\sid\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)/, "");
  const isChangedTwin = (text: string, at: number): boolean =>
    !now.includes(text) || (text === old[own] && text !== now[at]);
  const isMove = freshIn(now, old).length === 0;
  if (!isMove && old.some((text, at) => isChangedTwin(text, at) && withoutId(text) === withoutId(old[own])))
    throw new Refusal("look-alike", "it changes an element that looks like the selected one, and not that one");
}

const hasOwnId = ({ id }: ControlReport): boolean => !id.includes(" >");

/** A control with no id is known by its path, which an edit may shift. So the surest signs are used up first. */
const SIGNS: ((a: ControlReport, b: ControlReport) => boolean)[] = [
  (a, b) => hasOwnId(a) && a.id === b.id,
  (a, b) => a.kind === b.kind && a.label === b.label,
  (a, b) => a.id === b.id,
  (a, b) => a.kind === b.kind && !hasOwnId(a),
];

function killsOf(before: Operation, after: Operation, { selector, inner }: Picked, mayRemove: boolean): string[] {
  const isSelected = ({ id }: ControlReport): boolean =>
    [selector, ...inner].some((root) => id === root || id.startsWith(`${root} >`));
  const old = before.controls.toSorted((a, b) => Number(isSelected(a)) - Number(isSelected(b)));
  const unclaimed = new Set(after.controls);
  const heirs = new Map<ControlReport, ControlReport>();
  // The selected control may have become one of another kind.
  for (const isSame of [...SIGNS, isSelected]) {
    for (const control of old.filter((each) => !heirs.has(each))) {
      const alike = [...unclaimed].filter((other) => isSame(control, other));
      const heir = alike.find(({ verdict }) => verdict === control.verdict) ?? alike[0];
      if (heir && unclaimed.delete(heir)) heirs.set(control, heir);
    }
  }
  return old.flatMap((control) => {
    const heir = heirs.get(control);
    const name = `${control.id}${control.label ? ` (${quote(control.label)})` : ""}`;
    if (control.verdict === "dead" || heir?.verdict === "live") return [];
    if (heir && !/hidden or disabled/.test(heir.evidence)) return `${name} worked, and now ${heir.evidence}`;
    if (!isSelected(control)) return `${name} worked, and now ${heir?.evidence ?? "it is gone"}`;
    return mayRemove ? [] : `${name} worked, and now ${heir?.evidence ?? 'it is gone, though nobody said "remove"'}`;
  });
}

export function guardOf(markup: Markup, picked: Picked, selected: Tag | undefined): Selection["guard"] {
  return (say, signal) => {
    // While the model writes.
    const baseline = surveyOf(markup.source, signal);
    baseline.catch(() => {});
    return async (edited) => {
      if (Buffer.byteLength(edited) > LARGEST_PAGE) throw new Refusal("broken", "the page becomes too large");
      const result = new Markup(edited);
      const flaws = freshIn(result.flaws(), markup.flaws());
      if (flaws.length > 0) throw new Refusal("broken", [...new Set(flaws)].join("; "));
      if (selected) refuseLookAlike(markup, result, selected);
      const [before, after] = await Promise.all([baseline, surveyOf(edited, signal)]);
      const errors = after.errors.filter((error) => !before.errors.includes(error));
      const isRunning = ({ hardFail }: Operation): boolean => hardFail === null || hardFail === "unresponsive";
      // The repair of one error may lay the next one bare.
      if (errors.length > 0 && (before.errors.length === 0 || after.errors.length > before.errors.length))
        throw new Refusal("broken", `the page fails as it loads: ${errors.join("; ")}`);
      if (isRunning(before) && !isRunning(after))
        throw new Refusal("broken", `the page fails the probe (${after.hardFail}): ${after.reason}`);
      const kills = killsOf(before, after, picked, ASKS_FOR_REMOVAL.test(say));
      if (kills.length > 0) throw new Refusal("kills-control", kills.slice(0, 5).join("; "));
      return { warning: after.hardFail ? `the page fails the probe (${after.hardFail}): ${after.reason}` : undefined };
    };
  };
}
