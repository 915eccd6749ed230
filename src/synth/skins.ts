/** A mechanism's skin from a passage of text. */

import { readdirSync, statSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { InputError } from "../core/errors.ts";
import { fileError, readText } from "../core/jsonl.ts";
import { Rng } from "../core/rng.ts";
import { slugOf } from "../core/slug.ts";
import { FORMAT, type Task } from "../core/task.ts";
import { drawTask } from "../envs/draw.ts";
import type { Family } from "../envs/mechanism/family.ts";
import type { Secret } from "../envs/mechanism/instance.ts";
import { dressSchema, type SkinFile } from "../envs/mechanism/written/file.ts";
import { skinEnvironment } from "../envs/mechanism/written/index.ts";
import { problemFor, SETTING } from "../envs/mechanism/written/request.ts";
import { asking, type Commission, type Desk, parseDraft } from "./desk.ts";

export { familyNamed } from "../envs/mechanism/written/index.ts";

const PASSAGE_CHARS = 3000;
const SHORTEST_TEXT = 100;
/** Two at each level. */
const TRIED_INSTANCES = 8;

export interface Passage {
  name: string;
  text: string;
}

function textFiles(corpus: string): string[] {
  try {
    if (statSync(corpus).isFile()) return [corpus];
    const names = readdirSync(corpus, { recursive: true }) as string[];
    const paths = names
      .filter((name) => /\.(?:txt|md)$/i.test(name) && !/(?:^|[/\\])\./.test(name))
      .sort()
      .map((name) => join(corpus, name));
    return paths.filter((path) => statSync(path).isFile());
  } catch (error) {
    throw fileError(corpus, error);
  }
}

/** One from each file in turn, so that a longer batch begins with the shorter one. */
export async function passagesIn(
  corpus: string,
  seed: number,
  count?: number,
  onWarning?: (warning: string) => void,
): Promise<Passage[]> {
  const texts: Passage[] = [];
  for (const path of new Rng("corpus", seed).shuffle(textFiles(corpus))) {
    if (texts.length === count) break;
    const text = (await readText(path)).replaceAll("\r\n", "\n").trim();
    if (text.length >= SHORTEST_TEXT) texts.push({ name: slugOf(basename(path, extname(path))), text });
    else onWarning?.(`${path} has under ${SHORTEST_TEXT} characters, and is left out`);
  }
  if (texts.length === 0) throw new InputError(`${corpus} holds no passage; give a folder of .txt or .md files`);
  return Array.from({ length: count ?? texts.length }, (_, at) => {
    const { name, text } = texts[at % texts.length];
    const starts = [
      0,
      ...[...text.matchAll(/\n\s*\n/g)]
        .map(({ index }) => index)
        .filter((index) => index < text.length - PASSAGE_CHARS / 2),
    ];
    // Not by its place in the batch, which moves when a file is added.
    const from = new Rng("passage", seed, name, Math.floor(at / texts.length)).pick(starts);
    return {
      name,
      text: text
        .slice(from, from + PASSAGE_CHARS)
        .trim()
        .toWellFormed(),
    };
  });
}

export const skinCommission = (name: string, family: Family, passage: string, desk: Desk): Commission => ({
  name,
  brief: async () => asking(SETTING, { passage, problem: await problemFor(family) }),
  async admit(draft) {
    const file: SkinFile = {
      format: FORMAT,
      kind: "skin",
      name,
      family: family.name,
      writtenBy: desk.author,
      ...parseDraft(dressSchema, draft),
    };
    const env = skinEnvironment(file);
    const tasks: Task<Secret>[] = [];
    for (let index = 0; index < TRIED_INSTANCES; index++)
      tasks.push(await drawTask(env, { seed: 1, level: (index % env.levels) + 1, split: "train", index, options: {} }));
    const failures: string[] = [];
    for (const [check, run] of Object.entries(env.checks ?? {})) {
      const { passed, detail } = await run(tasks);
      if (!passed && !failures.some((failure) => failure.endsWith(detail))) failures.push(`${check}: ${detail}`);
    }
    if (failures.length > 0) throw new Error(failures.join("\n"));
    return { file, domain: file.domain.toLowerCase() };
  },
});
