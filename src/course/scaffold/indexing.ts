import { readdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { cachePath } from "../../core/cache.ts";
import { mapInOrder, type OnProgress } from "../../core/concurrency.ts";
import { InputError, isInterruption, messageOf } from "../../core/errors.ts";
import { shortHash } from "../../core/hash.ts";
import { fileError, readText } from "../../core/jsonl.ts";
import { checkInteger } from "../../core/schema.ts";
import { VERSION } from "../../core/version.ts";
import type { PageKind } from "../../envs/courseware/briefs/prompts.ts";
import { LARGEST_PAGE } from "../../envs/courseware/page/evidence.ts";
import { type Survey, surveyPage } from "../../envs/courseware/page/probe.ts";
import { declaredKind } from "../kind.ts";
import { type Scaffold, ScaffoldIndex } from "./store.ts";

export interface IndexOptions {
  /** Folders of pages, or pages. */
  sources: string[];
  /** The index, which is made or added to. */
  out: string;
  jobs?: number;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

export interface IndexResult {
  /** Of the whole index. */
  pages: number;
  added: number;
  unchanged: number;
  /** Pages that do not pass the probe. */
  refused: { file: string; reason: string }[];
  /** Files that could not be read or probed. They are tried again the next time. */
  errors: { file: string; error: string }[];
}

function pagesIn(source: string): string[] {
  try {
    if (!statSync(source).isDirectory()) return [source];
    const names = readdirSync(source, { recursive: true, encoding: "utf8" });
    return names.flatMap((name) => (/\.html?$/i.test(name) ? join(source, name) : [])).sort();
  } catch (error) {
    throw fileError(source, error);
  }
}

/** For a page that does not say. */
function likelyKind({ usesWebGl, controls, text }: Survey, html: string): PageKind {
  const has = (kind: string): boolean => controls.some((control) => control.kind === kind);
  if (usesWebGl) return "3d";
  if (has("text") && /<textarea|codemirror|contenteditable/i.test(html)) return "code";
  if (/\b(?:score|lives)\b|得分|分数[:：]/i.test(text)) return "game";
  if (has("slider") && /<canvas|createCanvas/i.test(html)) return "simulation";
  return /<svg/i.test(html) && !/\bstep \d|第.{1,3}步/i.test(text) ? "diagram" : "learning";
}

async function examine(html: string, signal?: AbortSignal): Promise<Omit<Scaffold, "file"> | string> {
  if (html.length > LARGEST_PAGE) return `it is larger than ${LARGEST_PAGE / 2 ** 20} MiB`;
  const survey = await surveyPage({ html, signal }, { reads: true });
  const { hardFail, reason, controls, text } = survey;
  if (hardFail) return `${hardFail}: ${reason}`;
  if (!controls.some(({ verdict }) => verdict === "live")) return "it has no live control";
  return {
    title: (/<title>([^<]+)/i.exec(html)?.[1] ?? text).trim().split("\n")[0].slice(0, 200),
    kind: declaredKind(html) ?? likelyKind(survey, html),
    sliders: controls.filter(({ kind }) => kind === "slider").length,
    text,
    html,
  };
}

/** A page that is met again, unchanged, is not probed again. */
export async function indexScaffolds(options: IndexOptions): Promise<IndexResult> {
  const { sources, out, jobs = availableParallelism(), signal, onProgress } = options;
  checkInteger("--jobs", jobs, 1, 1024);
  const files = [...new Map(sources.flatMap(pagesIn).map((file) => [resolve(file), file])).values()];
  if (files.length === 0) throw new InputError(`${sources.join(", ")}: there is no .html file to index`);
  const index = ScaffoldIndex.open(out, { creates: true });
  const result: IndexResult = { pages: 0, added: 0, unchanged: 0, refused: [], errors: [] };
  const look = async (file: string) => {
    signal?.throwIfAborted();
    let html: string | undefined;
    try {
      html = await readText(file);
      const hash = shortHash(html, 32);
      const known = index.known(resolve(file), hash);
      return { file, hash, known, page: known ? undefined : await examine(html, signal) };
    } catch (error) {
      if (signal?.aborted || (html !== undefined && isInterruption(error))) throw error;
      return { file, error: messageOf(error) };
    }
  };
  try {
    let done = 0;
    for await (const { file, hash, known, page, error } of mapInOrder(files, jobs, look)) {
      if (page) index.put(resolve(file), hash, page);
      const reason = typeof page === "string" ? page : known?.refusal;
      if (error !== undefined) result.errors.push({ file, error });
      else if (reason) result.refused.push({ file, reason });
      else result[known ? "unchanged" : "added"]++;
      onProgress?.(++done, files.length);
    }
    return { ...result, pages: index.size };
  } finally {
    index.close();
  }
}

/** "starter" is the pages that come with gymsmith, indexed on first use. */
export async function openScaffolds(name: string, signal?: AbortSignal): Promise<ScaffoldIndex> {
  if (name !== "starter") return ScaffoldIndex.open(name);
  const folder = fileURLToPath(new URL("../../../starters/scaffolds", import.meta.url));
  const out = cachePath(`scaffolds-${shortHash([VERSION, folder], 8)}.db`);
  await indexScaffolds({ sources: [folder], out, signal });
  return ScaffoldIndex.open(out);
}
