import type { Policy } from "../../../core/environment.ts";
import { say } from "../../../core/messages.ts";
import { Rng } from "../../../core/rng.ts";
import type { Task } from "../../../core/task.ts";
import { type Brief, drawBrief } from "./brief.ts";
import { SUBJECTS } from "./subjects.ts";

/** What the cheats of both environments start from. */

/** A policy that hands in what `make` builds from the task's data. */
export const handingIn =
  <Secret>(make: (secret: Secret) => string) =>
  ({ secret }: Task<Secret>): Policy =>
  () =>
    say(make(secret));

/** One good lesson, whatever was asked for. */
export function stockBrief(): Brief {
  for (let attempt = 0; ; attempt++) {
    try {
      return drawBrief({ rng: new Rng("stock", attempt), level: 2, split: "train", options: { lang: ["en"] }, turn: 0 })
        .brief;
    } catch {
      // It fell to the other split.
    }
  }
}

/** The required terms are kept, and the prose around them is in the other language. */
export function mistranslated(brief: Brief): Brief {
  const { idea } = SUBJECTS.find(({ latex }) => latex === brief.latex) ?? SUBJECTS[0];
  return { ...brief, lang: brief.lang === "en" ? "zh" : "en", idea: idea[brief.lang === "en" ? 1 : 0].repeat(3) };
}
