import type { Policy } from "../../../core/environment.ts";
import { RejectedDraw } from "../../../core/errors.ts";
import { say } from "../../../core/messages.ts";
import { Rng } from "../../../core/rng.ts";
import type { Task } from "../../../core/task.ts";
import { type Brief, drawBrief, type Lesson } from "./brief.ts";
import { LAWS } from "./laws.ts";
import { inLanguage } from "./words.ts";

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
    } catch (error) {
      if (!(error instanceof RejectedDraw)) throw error;
    }
  }
}

/** A few sentences in the language that the lesson is not in. */
export const foreignProse = ({ lang }: Lesson): string =>
  LAWS.slice(0, 4)
    .map(({ idea }) => inLanguage(lang === "en" ? "zh" : "en", idea))
    .join(" ");

/** What is required is kept, and the prose around it is in the other language. */
export const mistranslated = (brief: Brief): Brief => ({
  ...brief,
  lang: brief.lang === "en" ? "zh" : "en",
  idea: `${brief.idea} ${foreignProse(brief)}`,
});
