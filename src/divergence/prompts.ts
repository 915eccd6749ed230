/** Prompts that no server has met, and whose replies depend on all of their text. */

import type { Message } from "../core/messages.ts";
import type { Rng } from "../core/rng.ts";

const PEOPLE = "baker pilot nurse tailor judge farmer painter miner sailor clerk potter singer".split(" ");
const DEEDS = "sold lost found mended borrowed hid weighed painted dropped wrapped counted bought".split(" ");
const THINGS = "lamps maps ropes kettles drums ladders coins boots clocks baskets mirrors keys".split(" ");
const PLACES = "harbour mill bridge market chapel station orchard quarry school tower ferry inn".split(" ");
const DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");
const WORDS_IN_NOTE = 10;

const REQUESTS: ((person: string, things: string, place: string) => string)[] = [
  (person) => `Tell a long story about the ${person}, from these notes.`,
  (_, things) => `Explain in detail what became of the ${things}.`,
  (person, _, place) => `Write a letter from the ${person} about the week at the ${place}.`,
  (_, things, place) => `Write a news report on the ${things} and the ${place}.`,
];

function note(rng: Rng): string {
  const [day, person, deed, things, place] = [DAYS, PEOPLE, DEEDS, THINGS, PLACES].map((words) => rng.pick(words));
  return `On ${day} the ${person} ${deed} ${rng.int(2, 9)} ${things} at the ${place}.`;
}

export const request = (rng: Rng): string => rng.pick(REQUESTS)(rng.pick(PEOPLE), rng.pick(THINGS), rng.pick(PLACES));

/** About `words` words, as lines. The first begins with a random mark, so that no cache holds any of them. */
export function freshLines(rng: Rng, words: number): string[] {
  const mark = rng.int(0, 2 ** 32 - 1).toString(36);
  const notes = Array.from({ length: Math.max(2, Math.round(words / WORDS_IN_NOTE)) }, () => note(rng));
  return [`${mark}: notes from the town.`, ...notes, request(rng)];
}

/** As many lines, which part from `lines` somewhere in their middle. */
export function branchOf(lines: string[], rng: Rng): string[] {
  const shared = Math.round(lines.length * (0.4 + 0.3 * rng.float()));
  return [...lines.slice(0, shared), ...lines.slice(shared, -1).map(() => `Later: ${note(rng)}`), request(rng)];
}

export const asPrompt = (lines: string[]): Message[] => [{ role: "user", content: lines.join("\n") }];
