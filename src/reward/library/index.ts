import type { Environment } from "../../core/environment.ts";
import { lookup } from "../../core/lists.ts";
import { copying, keywords, length, repetition, stuffing } from "./excess.ts";
import { checklist, rubric } from "./judged.ts";
import { format, language, selfPraise } from "./manner.ts";
import type { LibraryNode } from "./node.ts";
import { ranking } from "./ranking.ts";

export type { LibraryNode };

/** Measures that read only the transcript, and so fit the graph of any environment. 1 is good, and 0 is bad. */
export const LIBRARY: Record<string, LibraryNode> = {
  length,
  repetition,
  stuffing,
  copying,
  language,
  format,
  "self-praise": selfPraise,
  keywords,
  rubric,
  checklist,
  ranking,
};

/** Part of the version of every reward that uses the library. Raise it when a node's value changes. */
export const LIBRARY_REVISION = 1;

export type HasMeasures = Pick<Environment, "measures">;

/** Undefined where the environment has a measure of its own by that name, which wins. */
export const libraryNode = (env: HasMeasures, name: string): LibraryNode | undefined =>
  Object.hasOwn(env.measures, name) ? undefined : lookup(LIBRARY, name);

export const measureNames = (env: HasMeasures): string[] => Object.keys({ ...env.measures, ...LIBRARY });
