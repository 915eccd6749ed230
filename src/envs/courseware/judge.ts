import type { AskJudge, Measurement } from "../../core/reward.ts";
import { gradeWork, type Rubric } from "../../reward/judge.ts";
import { dataUrl } from "./data-url.ts";

export type { Rubric };

export const LAYOUT = [
  "nothing usable is shown",
  "parts overlap or are cut off so that the content is lost",
  "several overlaps, cut edges or large dead areas",
  "everything is visible, but alignment or spacing is plainly uneven",
  "aligned and balanced, with one small flaw",
  "no flaw, and the arrangement itself leads the eye through the lesson",
];

export const FIDELITY = [
  "another topic, or no content",
  "the topic is named, but what was asked for is absent",
  "less than half of what was asked for is there",
  "most of it is there, with one clear omission or invention",
  "all of it is there, with one small slip",
  "all of it is there, exact, and explained and not merely listed",
];

const WHITE_SQUARE = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQAAAACCEkxzAAAAEklEQVR42mP4DwUMo4xRBukMAOPT/hAC2mzjAAAAAElFTkSuQmCC",
  "base64",
);

/** The mean of the grades, from 0 to 1. Each grade goes into the trace under `name`. */
export function grade(
  judge: AskJudge,
  name: string,
  rubric: Rubric,
  material: object,
  pictures: Buffer[],
  harmless = async (): Promise<Buffer[]> => pictures.map(() => WHITE_SQUARE),
): Promise<Measurement> {
  return gradeWork(
    judge,
    rubric,
    { material, images: pictures.map(dataUrl) },
    {
      name,
      harmless: async () => ({
        material: { brief: "A lesson on any topic." },
        images: (await harmless()).map(dataUrl),
      }),
    },
  );
}
