import { RejectedDraw } from "../../core/errors.ts";
import type { Rng } from "../../core/rng.ts";
import { composeLog } from "./compose.ts";
import type { Operator, Operators } from "./questions/operator.ts";
import { type Asked, answerOf, drawQuestion } from "./questions/question.ts";
import { NAIVE, SHORTCUTS, SLIPS } from "./readers.ts";
import { Reading } from "./reading.ts";
import type { Lexicon } from "./text/lexicon.ts";

/** Finds a log and a question on which the evolution of the log matters. */

export interface Admitted extends Asked {
  operatorName: string;
  reading: Reading;
}

/** A shorter log cannot hold enough amendments to catch every shortcut at once. */
export const SHORTCUTS_FAIL_FROM = 25;
const SLIPS_FAIL_FROM = 90;
/** An operator is tried on logs of this many records in all before the next one is, which keeps the mix even. */
const RECORDS_TRIED = 300;
const QUESTIONS_A_LOG = 24;
/** Each costs replays of its own. */
const WHAT_IFS_A_LOG = 4;
/** Answers that would be common enough to guess, and the share of them that is kept. */
const THINNED: Record<string, number> = { "0": 0, "1": 0.15, "2": 0.25, "3": 0.4, "-1": 0.5 };

const READERS = [
  { from: SLIPS_FAIL_FROM, readers: Object.values({ ...SHORTCUTS, ...SLIPS, ...NAIVE }) },
  { from: SHORTCUTS_FAIL_FROM, readers: Object.values({ ...SHORTCUTS, ...NAIVE }) },
  { from: 0, readers: Object.values(NAIVE) },
];

function catchesShortcuts(asked: Asked, answer: string | undefined, reading: Reading, lexicon: Lexicon): boolean {
  const { readers } = READERS.find(({ from }) => reading.log.records.length >= from) as (typeof READERS)[number];
  return answer !== undefined && readers.every((habits) => answerOf(asked, reading.with(habits), lexicon) !== answer);
}

function findQuestion(operator: Operator, reading: Reading, lexicon: Lexicon, rng: Rng): Asked | undefined {
  // The log as it is has been replayed already, so a what-if is first tried without its supposition.
  const unsupposed = operator.suppose ? { ...operator, suppose: undefined } : operator;
  let whatIfs = 0;
  for (let tries = 0; tries < QUESTIONS_A_LOG && whatIfs < WHAT_IFS_A_LOG; tries++) {
    const question = drawQuestion(operator, reading, rng);
    if (!question) continue;
    const factual = { operator: unsupposed, question };
    let answer = answerOf(factual, reading, lexicon);
    if (!catchesShortcuts(factual, answer, reading, lexicon)) continue;
    const asked = { operator, question };
    if (operator.suppose) {
      whatIfs++;
      const unchanged = answer;
      answer = answerOf(asked, reading, lexicon);
      if (answer === unchanged || !catchesShortcuts(asked, answer, reading, lexicon)) continue;
    }
    const kept = THINNED[answer as string] ?? 1;
    // Another question on this log would often have the same answer, so thinning gives the log up.
    return rng.chance(kept) ? asked : undefined;
  }
  return undefined;
}

export function admit(family: Operators, lexicon: Lexicon, level: number, size: number, rng: Rng): Admitted {
  const readings: Reading[] = [];
  for (const [operatorName, operator] of rng.shuffle(Object.entries(family))) {
    for (let index = 0; index * size < RECORDS_TRIED; index++) {
      readings[index] ??= new Reading(composeLog(lexicon.world, level, size, rng));
      const asked = findQuestion(operator, readings[index], lexicon, rng);
      if (asked) return { ...asked, operatorName, reading: readings[index] };
    }
  }
  throw new RejectedDraw("no question on these logs catches every shortcut");
}
