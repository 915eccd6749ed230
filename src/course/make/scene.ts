import { bestBy, range } from "../../core/lists.ts";
import type { Match, ScaffoldIndex } from "../scaffold/store.ts";
import type { Brief } from "./brief.ts";
import { type Draft, edit, type Studio, write } from "./drafts.ts";

/** The best draft of one scene. */

export interface Effort {
  bestOf: number;
  repair: number;
  scaffolds?: ScaffoldIndex;
  minSimilarity: number;
}

export interface ScaffoldUse extends Omit<Match, "html"> {
  /** False if it was too far, or no edit of it passed the gates. */
  used: boolean;
}

export function nearestTo(brief: Brief, index: ScaffoldIndex | undefined): Match | undefined {
  const { kind, topic, intent, points, variables, spec } = brief;
  if (kind === "slide") return undefined;
  const text = [topic, intent, ...variables, ...points, spec].join(" ");
  return index?.nearest({ kind, text, sliders: variables.length || undefined });
}

/** Of equal rewards, one that can be mended is better, and then the one with fewer faults. */
const best = (drafts: Draft[]): Draft =>
  bestBy(drafts, ({ reward, artifact, faults }) => reward + (artifact ? 1e-6 / (1 + faults.length) : 0));

async function bestOf(count: number, draw: (index: number) => Promise<Draft>): Promise<Draft> {
  // Every request is made before one that waits or fails is thrown.
  const settled = await Promise.allSettled(range(count).map(draw));
  return best(
    settled.map((each) => {
      if (each.status === "rejected") throw each.reason;
      return each.value;
    }),
  );
}

async function repaired(first: Draft, rounds: number, mend: (draft: Draft, key: string) => Promise<Draft>) {
  let draft = first;
  for (let round = 0; round < rounds && draft.faults.length > 0; round++)
    draft = best([draft, await mend(draft, `repair ${round}`)]);
  return draft;
}

export async function draftScene(studio: Studio, effort: Effort): Promise<Draft & { scaffold?: ScaffoldUse }> {
  const match = nearestTo(studio.brief, effort.scaffolds);
  const use = (used: boolean) => match && { file: match.file, title: match.title, similarity: match.similarity, used };
  if (match && match.similarity >= effort.minSimilarity) {
    const first = await bestOf(effort.bestOf, (index) => edit(studio, `edit ${index}`, match.html));
    const draft = await repaired(first, first.artifact ? effort.repair : 0, (earlier, key) =>
      edit(studio, key, earlier.artifact ?? "", earlier),
    );
    if (!draft.failure) return { ...draft, scaffold: use(true) };
  }
  const first = await bestOf(effort.bestOf, (index) => write(studio, `draft ${index}`));
  const draft = await repaired(first, effort.repair, (earlier, key) => write(studio, key, earlier));
  return { ...draft, scaffold: use(false) };
}
