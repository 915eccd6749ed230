/** What every world must be, beyond passing the audit. Each check gives what is wrong, if anything. */

import { answerKey } from "../../core/answer.ts";
import { quote } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import { Rng } from "../../core/rng.ts";
import { composeLog } from "./compose.ts";
import { LANGUAGES, type Language, NONE } from "./declaration.ts";
import type { LogRecord } from "./log.ts";
import { FAULTS } from "./readers.ts";
import { Reading, WHOLE_LOG } from "./reading.ts";
import { replay } from "./replay.ts";
import { lexiconOf } from "./text/lexicon.ts";
import { readPrompt } from "./text/read.ts";
import { writePrompt } from "./text/write.ts";
import type { World } from "./world.ts";

const LEVELS = [1, 2, 3, 4, 5];
const languagesOf = (world: World): readonly Language[] => world.languages ?? LANGUAGES;

function words(world: World): string | undefined {
  if (world.events.length < 4) return "it needs at least 4 events";
  for (const language of languagesOf(world)) {
    const lists = [world.voids, world.noise, ...world.events.map(({ say }) => say)].map((list) => list[language]);
    const short = lists.find(({ length }) => length < 3);
    if (short) return `${quote(short[0])} needs at least two more phrasings beside it`;
    const closed = lists.flat().find((phrasing) => /[.。?？!！]$|\n/.test(phrasing));
    if (closed) return `${quote(closed)} must be one line with no closing mark`;
    const bare = world.voids[language].find((phrasing) => !phrasing.includes("{event}"));
    if (bare) return `${quote(bare)} needs {event}`;
    const cast = world.kinds.flatMap(({ names }) => names[language]);
    const unreadable = cast.find((name) => answerKey(name, "list") !== JSON.stringify([name.toLowerCase()]));
    const garbling = [...cast, ...world.variables.map(({ label }) => label[language])].find((word) =>
      /^(none|无)$|[:;=]/i.test(word),
    );
    if ((unreadable ?? garbling) !== undefined)
      return `${quote(`${unreadable ?? garbling}`)} would garble a record or an answer; choose a plain name`;
  }
  const english = [world.setting, ...world.events.map(({ rule }) => rule)].find(({ zh }) => !/\p{sc=Han}/u.test(zh));
  return english && languagesOf(world).includes("zh") ? `${quote(english.en)} has no Chinese text` : undefined;
}

const meaningOf = (record: LogRecord | undefined): string =>
  JSON.stringify(
    Object.entries(record ?? {}).sort(),
    (_, value) => value?.name?.en ?? (value?.label ? value.id : value),
  );

function readBack(world: World): string | undefined {
  for (const [language, level] of languagesOf(world).flatMap((each) => LEVELS.map((at) => [each, at] as const))) {
    const rng = new Rng(world.name, level);
    const log = composeLog(world, level, 400, rng);
    const prompt = writePrompt(log, "?\n", lexiconOf(world, language), rng);
    const read = readPrompt(world, prompt).log;
    if (JSON.stringify(read.opening) !== JSON.stringify(log.opening))
      return `the opening position reads back otherwise in ${language}`;
    const at = log.records.findIndex((record, index) => meaningOf(record) !== meaningOf(read.records[index]));
    const line = prompt.flatMap(({ content }) => content.split("\n")).find((text) => text.startsWith(`#${at + 1} `));
    if (at >= 0) return `${quote(`${line}`, 200)} can be read as another record: ${meaningOf(read.records[at])}`;
  }
  return undefined;
}

/** A broken invariant throws. Misreadings offer events in states that the log never had. */
function replays(world: World): string | undefined {
  for (const seed of range(40)) {
    const log = composeLog(world, LEVELS[seed % LEVELS.length], 120, new Rng(world.name, seed));
    for (const habits of Object.values(FAULTS)) {
      const [first, second] = [replay(log, habits), replay(log, habits)].map(({ events, changes }) =>
        [events, ...changes].join(";"),
      );
      if (first !== second) return "two replays of one log differ";
    }
    const reading = new Reading(log);
    for (const variable of world.variables) {
      const values = [
        ...log.opening.values[variable.index],
        ...reading.changes(variable, WHOLE_LOG).map(({ after }) => after),
      ];
      const count = variable.holds ? log.opening.cast[variable.holds.index].length : undefined;
      const stray = values.find((value) => count !== undefined && (value < NONE || value >= count));
      if (stray !== undefined) return `${variable.id} took the value ${stray}, where only ${count} entities take part`;
    }
  }
  return undefined;
}

function longLife(world: World, records = 4000): string | undefined {
  for (const level of [2, 5]) {
    const reading = new Reading(composeLog(world, level, records, new Rng(world.name, "long")));
    const late = reading.events(WHOLE_LOG).slice(-1500);
    const accepted = late.filter((event) => event.accepted);
    const where = `late in a log of ${records} records at level ${level}`;
    const share = Math.round((100 * accepted.length) / late.length);
    if (share < 60 || share > 96) return `${share}% of the events are accepted ${where}, and it should be 60% to 96%`;
    const dead = world.events.find((type) => accepted.every((event) => event.type !== type));
    if (dead) return `no ${dead.name.en} is accepted ${where}`;
    for (const variable of world.variables.filter(({ constant }) => !constant)) {
      const changes = reading.changes(variable, WHOLE_LOG);
      if ((changes.at(-1)?.time ?? 0) < late[0].time) return `${variable.id} no longer changes ${where}`;
      // The longest log, of 100,000 records, must still fit 32 bits.
      if (changes.some(({ after }) => Math.abs(after) * (200_000 / records) >= 2 ** 31))
        return `${variable.id} grows too large`;
    }
  }
  return undefined;
}

export const FITNESS: Record<string, (world: World) => string | undefined> = {
  words,
  replays,
  "read-back": readBack,
  "long-life": longLife,
};
