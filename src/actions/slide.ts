import { InputError, unknownChoice } from "../core/errors.ts";
import type { SlideVerdict } from "../envs/courseware/slide/check.ts";
import type { SlideFormat } from "../envs/courseware/slide/easel.ts";
import { type Artifact, type ArtifactOptions, contentOf, nameOf, reportOnEach, type Unscored } from "./artifacts.ts";

export type { SlideFormat };

export type SlideReport = (SlideVerdict & { file: string }) | Unscored;

/** Measures slides as they are drawn. */
export async function* checkSlides(options: ArtifactOptions): AsyncGenerator<SlideReport> {
  const { inspectSlide } = await import("../envs/courseware/slide/check.ts");
  yield* reportOnEach(options, async (text) => {
    const { valid, ruleScore, findings, repairs } = await inspectSlide(text, { signal: options.signal });
    return { valid, ruleScore, findings, repairs };
  });
}

/** The bytes of a slide as a picture, a page that stands alone, or a PDF. */
export async function renderSlide({ file, format = "png" }: { file: Artifact; format?: SlideFormat }): Promise<Buffer> {
  const { parseSlide } = await import("../envs/courseware/slide/parse.ts");
  const { drawSlide, SLIDE_FORMATS } = await import("../envs/courseware/slide/easel.ts");
  if (!SLIDE_FORMATS.includes(format)) throw new InputError(unknownChoice("format", format, SLIDE_FORMATS));
  const parsed = parseSlide(await contentOf(file));
  if (!parsed.slide) throw new InputError(`${nameOf(file)}: ${parsed.problem}`);
  return drawSlide(parsed.slide, format);
}
