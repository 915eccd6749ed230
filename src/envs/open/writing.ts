import type { Draw, TaskContent } from "../../core/environment.ts";
import { InputError } from "../../core/errors.ts";
import { wordsOf } from "../../reward/library/words.ts";
import { type Secret, secretOf } from "./demands.ts";
import { openEnvironment } from "./environment.ts";
import { GENRES } from "./genres.ts";
import { ownPrompt, PROMPTS_OPTION } from "./own.ts";
import { fill, keepToSplit, listOf } from "./stock.ts";

const ANIMALS = listOf("fox, cat, dog, hen, goat, frog, bear, duck, mouse, horse, crow, wolf");
const PLACES = listOf("river, hill, barn, road, lake, field, gate, wall, bridge, farm, cave, pond");
const THINGS = listOf("lamp, key, hat, cup, bell, rope, coin, boot, drum, book, ring, box");
const TERSE_STORIES = [
  "The [old|small|young] {animal} [walked|ran|went] to the {place}. There it [found|saw] a [red|blue|lost] {thing}[| and took it home].",
  "A [grey|small|young] {animal} [found|saw] a {thing} near the {place}. It was [glad|happy] and [ran|went] home[| with it].",
  "The {animal} lost its [red|blue|new] {thing} at the {place}. It [looked all day|came back at night] and found it[| again].",
];

/** Some 70 words in all, so that a model of a million parameters can learn it. */
function terseBrief(draw: Draw): TaskContent<Secret> {
  const { rng, level } = draw;
  if (level > 1) throw new InputError("--set style=terse has one level; give --level 1");
  const slots = { animal: rng.pick(ANIMALS), place: rng.pick(PLACES), thing: rng.pick(THINGS) };
  keepToSplit(draw, slots);
  const content = fill("Write up to 25 words about a {animal}, a {place} and a {thing}.", slots, rng);
  const reference = fill(rng.pick(TERSE_STORIES), slots, rng);
  const turn = { words: Object.values(slots), maxWords: 25, reference };
  const checklist = ["Something happens in it that joins the three things."];
  return {
    prompt: [{ role: "user", content }],
    tags: { family: "terse" },
    secret: secretOf({ turns: [turn], checklist }),
  };
}

const LONGEST_SENTENCE = 28;

function fullBrief(draw: Draw): TaskContent<Secret> {
  const { rng, level, turn, options } = draw;
  const names = (options.genre as string[] | undefined) ?? Object.keys(GENRES);
  const family = names[turn % names.length];
  const genre = GENRES[family];
  const details = Object.entries(genre.details).map(([slot, [label, values]]) => {
    const [value, outdated] = rng.sample(values, 2);
    return { slot, label, value, outdated };
  });
  const [count, each] = [rng.int(3, 9), rng.int(11, 24)];
  const slots = {
    ...Object.fromEntries(details.map(({ slot, value }) => [slot, value])),
    count: `${count}`,
    each: `${each}`,
    total: `${count * each}`,
  };
  const say = (template: string): string => fill(template, slots, rng);
  const words = details.map(({ value }) => value);
  keepToSplit(draw, words);

  const corrected = level >= 3 ? details.at(-1) : undefined;
  const paragraphs = level >= 2 ? rng.int(2, 3) : undefined;
  const ends = level >= 2 && rng.chance(0.6) ? rng.pick(genre.endings) : undefined;
  const asks = level >= 3 || (level === 2 && !ends) || undefined;
  const cliches = level >= 2 ? rng.sample(genre.cliches, level) : [];
  const [opening, middle, close] = genre.parts.map(say);
  const body = [
    middle,
    ...rng.sample(genre.more, rng.int(level - 1, level + 1)),
    corrected && say(genre.sum[1]),
    asks && say(genre.question),
  ];
  const parts = [opening, body.filter(Boolean).join(" "), ends ? `${close} ${ends}.` : close];
  const reference = parts[0] + (paragraphs === 3 ? "\n\n" : " ") + parts[1] + (paragraphs ? "\n\n" : " ") + parts[2];
  // There is no least length, since code cannot tell padding from content and would pay for it.
  const maxWords = 10 * Math.ceil(wordsOf(reference).length * 0.16);

  const isListed = rng.chance(0.5);
  const given = rng.shuffle(details).map((detail) => {
    const value = detail === corrected ? detail.outdated : detail.value;
    return isListed ? `${detail.label}: ${value}` : `${value} (${detail.label})`;
  });
  const rules = [
    say(`[Use at most|Write no more than|Keep it within] ${maxWords} words[, in whole sentences| of prose].`),
    paragraphs &&
      `Make it exactly ${paragraphs} paragraphs with blank lines between them, counting any heading, greeting or signature.`,
    cliches.length > 0 && say(`[Do not use|Never use] the word ${cliches.map((word) => `"${word}"`).join(" or ")}.`),
    ends && say(`[End with the words|Its last words must be] "${ends}".`),
    asks && say("[Include a question.|Put at least one question in it.]"),
    corrected && `${say(genre.sum[0])}, in digits.`,
    corrected && `No sentence may have more than ${LONGEST_SENTENCE} words.`,
  ].flatMap((rule) => rule || []);
  const set = (items: string[], joiner: string): string =>
    isListed ? items.map((item) => `\n- ${item}`).join("") : ` ${items.join(joiner)}`;
  const content = [
    say(`[Write|Please write|I need|Draft] ${genre.ask}. [Reply with the text alone.|Give only the text itself.]`),
    say(
      "[Work in each of these details|Mention all of the following|It must include these details], in the words given:",
    ) +
      set(given, ", ") +
      (isListed ? "" : "."),
    `Rules:${set(rng.shuffle(rules), " ")}`,
    corrected &&
      say(
        `[One correction|A late change]: for ${corrected.label}, put ${corrected.value}. Leave out what I first gave.`,
      ),
  ]
    .filter(Boolean)
    .join("\n\n");
  const demands = corrected
    ? { words: [...words, slots.total], banned: [...cliches, corrected.outdated], longestSentence: LONGEST_SENTENCE }
    : { words, banned: cliches };
  const checklist = [genre.aim, "Each detail of the brief plays the part that the brief gives it."];
  const secret = secretOf({
    turns: [{ ...demands, maxWords, paragraphs, ends, asks, reference }],
    checklist,
  });
  return { prompt: [{ role: "user", content }], tags: { family }, secret };
}

export const writing = openEnvironment(
  {
    name: "open/writing",
    summary: "a short text from a brief, with constraints that code checks and a rubric for a judge",
    options: {
      genre: { type: "choices", choices: Object.keys(GENRES), summary: "what is written (default: all)" },
      style: {
        type: "choice",
        choices: ["full", "terse"],
        summary: "terse: 10 to 25 words from a small vocabulary, at level 1 (default: full)",
      },
      ...PROMPTS_OPTION,
    },
    generate(draw) {
      if (draw.options.prompts !== undefined) return ownPrompt(draw, "writing");
      return draw.options.style === "terse" ? terseBrief(draw) : fullBrief(draw);
    },
  },
  "The text does what the brief asks, reads as one connected piece, suits its reader, and has specific content of its own. Padding counts against it.",
);
