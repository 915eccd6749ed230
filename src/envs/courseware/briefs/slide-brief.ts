import { z } from "zod";
import type { Draw } from "../../../core/environment.ts";
import { InputError } from "../../../core/errors.ts";
import { range } from "../../../core/lists.ts";
import { briefSchema, drawBrief, drawManner, type Form, factCount, inFields, lessonSchema } from "./brief.ts";
import { HELD_OUT } from "./held-out.ts";
import { LAWS } from "./laws.ts";
import { GLOSSARIES, PROCESSES, TIMELINES, type Topic } from "./topics.ts";
import { inLanguage } from "./words.ts";

export const GENRES = ["law", "timeline", "process", "glossary"] as const;
type Genre = (typeof GENRES)[number];

const factsSchema = lessonSchema.extend({
  genre: z.enum(GENRES).exclude(["law"]),
  /** In their true order. */
  facts: z.array(z.object({ key: z.string().min(1), value: z.string().min(1) })).min(2),
});

export const slideBriefSchema = z.discriminatedUnion("genre", [
  briefSchema.extend({ genre: z.literal("law") }),
  factsSchema,
]);

export type SlideBrief = z.infer<typeof slideBriefSchema>;
export type FactsBrief = z.infer<typeof factsSchema>;

/** From the second level on, a law's figures go in a table as well as a chart. */
export const needsTable = ({ level }: SlideBrief): boolean => level >= 2;

const TRAINING = { law: LAWS, timeline: TIMELINES, process: PROCESSES, glossary: GLOSSARIES };

/** Laws have far more variants than the rest, so they get half of the tasks. */
const DEAL: Genre[] = ["law", "timeline", "law", "process", "law", "glossary"];

export function drawSlideBrief(draw: Draw): { brief: SlideBrief; form: Form; field: string } {
  const { rng, level, split, options, turn } = draw;
  const count = factCount(level);
  const topics = split === "eval" ? HELD_OUT : TRAINING;
  const all = { ...topics, process: topics.process.filter(({ facts }) => facts.length === count) };
  const asked = (options.genre as Genre[] | undefined) ?? GENRES;
  const genres = DEAL.filter(
    (genre) => asked.includes(genre) && inFields<{ field: string }>(draw, all[genre]).length > 0,
  );
  if (genres.length === 0)
    throw new InputError(
      `there is no ${asked.join(" or ")} in ${options.field} at level ${level} of the ${split} split; widen field or genre`,
    );
  // Each round starts one further on, so that no genre keeps to one level when levels take turns too.
  const genre = genres[(turn + Math.floor(turn / genres.length)) % genres.length];
  if (genre === "law") {
    const drawn = drawBrief(draw);
    return { ...drawn, brief: { ...drawn.brief, genre } };
  }
  const { lang, form } = drawManner(draw);
  const topic = rng.pick(inFields<Topic>(draw, all[genre]));
  const chosen = rng.sample(range(topic.facts.length), count).sort((a, b) => a - b);
  const [title, idea] = [topic.title, topic.idea].map((words) => inLanguage(lang, words));
  const facts = chosen.map((index) => {
    const [key, value] = topic.facts[index].map((words) => inLanguage(lang, words));
    return { key, value };
  });
  return { brief: { genre, lang, level, title, idea, facts }, form, field: topic.field };
}
