import type { Measurement } from "../../../core/reward.ts";
import type { PageKind } from "../briefs/prompts.ts";
import type { ControlKind } from "./inside/controls.ts";
import type { Survey } from "./probe.ts";

/** What each kind of page must offer beyond its sliders, as its brief says. Whether that is any good is for a judge. */

type Need = [what: string, isMet: (survey: Survey) => boolean];

const live = (what: string, ...kinds: ControlKind[]): Need => [
  what,
  ({ controls }) => controls.some(({ kind, verdict }) => verdict === "live" && kinds.includes(kind)),
];
const BUTTON = live("a live button", "button", "item");

const NEEDS: Record<PageKind, Need[]> = {
  simulation: [BUTTON],
  learning: [BUTTON],
  diagram: [live("a node that answers a click", "button", "item", "surface")],
  game: [BUTTON],
  "3d": [live("a view that answers a drag", "surface"), ["WebGL", ({ usesWebGl }) => usesWebGl]],
  // What an editor must hold to make a difference cannot always be guessed.
  code: [BUTTON, ["an editor", ({ controls }) => controls.some(({ kind }) => kind === "text")]],
};

export function measureActivity(kind: PageKind, survey: Survey): Measurement {
  const lacking = NEEDS[kind].filter(([, isMet]) => !isMet(survey)).map(([what]) => what);
  return lacking.length === 0
    ? { value: 1 }
    : { value: 0, cause: "no-activity", reason: `it lacks ${lacking.join(" and ")}` };
}
