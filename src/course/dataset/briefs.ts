import { digest } from "../../core/hash.ts";
import type { Task } from "../../core/task.ts";
import { corpusOf } from "../../envs/corpus.ts";
import type { SlideBrief } from "../../envs/courseware/briefs/slide-brief.ts";
import { slideEnvironment } from "../../envs/courseware/slide/environment.ts";
import type { Source } from "./sources.ts";

/** Slide briefs for the teachers. All are of the train split, which has no topic of the evaluation. */

/** Other lessons of the genre, level and language on which the faults were made. */
export async function* variantsOf(source: Source, count: number, seed: number): AsyncGenerator<Source> {
  const { genre, lang, level } = (source.task as Task<{ brief: SlideBrief }>).secret.brief;
  const taskAt = corpusOf([slideEnvironment], {
    seed: digest([seed, source.task.id]).readUIntLE(0, 6),
    level: Math.min(level, slideEnvironment.levels),
    set: { genre, lang },
  });
  for (let index = 0; index < count; index++) yield { ...source, task: await taskAt(index) };
}

export async function* freshBriefs(count: number, seed: number): AsyncGenerator<Source> {
  const taskAt = corpusOf([slideEnvironment], { seed, level: "all" });
  for (let index = 0; index < count; index++)
    yield { pipeline: "slides", task: await taskAt(index), faults: [], shortfall: 0 };
}
