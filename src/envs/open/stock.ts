import type { Draw } from "../../core/environment.ts";
import { RejectedDraw } from "../../core/errors.ts";
import { digest } from "../../core/hash.ts";
import type { Rng } from "../../core/rng.ts";

/** What the briefs of both environments are drawn from. */

export const listOf = (text: string): string[] => text.split(/,\s+/);

export const NAMES =
  listOf(`Mara, Tomas, Ingrid, Kofi, Leila, Anton, Priya, Mateo, Hana, Oskar, Zainab, Felix, Noor, Dmitri,
  Esme, Ravi, Yuki, Bruno, Amara, Callum, Sofia, Idris, Greta, Joaquin, Wen, Thea, Malik, Orla, Pavel, Nadia`);
export const TOWNS =
  listOf(`Ashford, Brayton, Corwick, Dunmere, Elmstead, Farley, Glenrock, Harlow, Kelby, Larkhill, Marden,
  Northam, Oakley, Penwith, Redcliff, Selby, Thornton, Upwell, Westmoor, Yarwood`);
export const DAYS = listOf("Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday");
export const MONTHS = listOf("January, February, April, June, July, August, September, October, November, December");
export const GOODS =
  listOf(`lantern, teapot, blanket, compass, notebook, basket, kettle, hammock, saddle, telescope, candle,
  ladder, mirror, barrel, drum, clock, rug, bell`);

/** Fills each {slot}, and takes one choice of each [this|that]. */
export function fill(template: string, slots: Record<string, string>, rng: Rng): string {
  return template
    .replace(/\[([^\]]*)\]/g, (_, choices: string) => rng.pick(choices.split("|")))
    .replace(/\{(\w+)\}/g, (_, slot: string) => slots[slot]);
}

/** Small task spaces repeat, so what a task is about decides its split. */
export function keepToSplit({ split }: Draw, subject: unknown): void {
  if ((digest(subject)[0] % 5 === 0) !== (split === "eval")) throw new RejectedDraw("it belongs to the other split");
}
