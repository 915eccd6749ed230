import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { canonicalJson } from "../../core/hash.ts";
import { entryOf, lookup, sum } from "../../core/lists.ts";
import type { Options, Task } from "../../core/task.ts";
import { corpusOf } from "../../envs/corpus.ts";
import type { PageKind } from "../../envs/courseware/briefs/prompts.ts";
import { pageEnvironment } from "../../envs/courseware/page/environment.ts";
import { slideEnvironment } from "../../envs/courseware/slide/environment.ts";
import { type Group, readResults } from "../../rollout/report/results.ts";
import { causesOf, type Summary, summarise } from "../../rollout/report/summary.ts";
import { FILES, readTasks } from "../../rollout/stored-run.ts";

/** The paper's mix. */
const MIX: Record<"slide" | PageKind, number> = {
  slide: 120,
  simulation: 197,
  learning: 133,
  diagram: 72,
  game: 60,
  "3d": 20,
  code: 18,
};

/** The fixed evaluation suite: 120 slide briefs and 500 page briefs, on topics that no training task has. */
export async function* courseSuite(): AsyncGenerator<Task> {
  for (const [place, [kind, count]] of Object.entries(MIX).entries()) {
    const [env, set]: [typeof slideEnvironment | typeof pageEnvironment, Options] =
      kind === "slide" ? [slideEnvironment, {}] : [pageEnvironment, { kind }];
    // A seed for each kind, or all kinds would teach the same lessons.
    const taskAt = corpusOf([env], { seed: 620 + place, level: "all", split: "eval", set });
    for (let index = 0; index < count; index++) yield await taskAt(index);
  }
}

export interface KindSummary extends Omit<Summary, "trace"> {
  /** Pages that crash, hang, are blank, or have no live control. */
  dead: number;
  /** Replies that hold no whole page or valid slide, such as those that were cut off. */
  malformed: number;
}

export interface CourseReport {
  run: string;
  policy: string;
  /** Its tasks are exactly those of the suite. */
  isSuite: boolean;
  /** "slides", "pages", and each kind of page. */
  kinds: Record<string, KindSummary>;
}

const DEAD = ["crash", "hang", "blank", "unresponsive", "no-controls"];
const MALFORMED = ["no-page", "broken-contract", "token-limit", "context-limit"];

function summaryOf(groups: Group[], k: number): KindSummary {
  const { trace: _, ...summary } = summarise(groups, k);
  // The first gate of each reward, so that a rollout counts once.
  const causes = causesOf(groups).filter(({ node }) => node === "works" || node === "valid");
  const count = (names: string[]): number => sum(causes.map((each) => (names.includes(each.cause) ? each.count : 0)));
  return { ...summary, dead: count(DEAD), malformed: count(MALFORMED) };
}

async function holdsSuite(folder: string, isGrowing?: boolean): Promise<boolean> {
  const lacking = new Set<string>();
  for await (const task of courseSuite()) lacking.add(canonicalJson(task));
  for await (const task of readTasks(join(folder, FILES.tasks), isGrowing))
    if (!lacking.delete(canonicalJson(task))) return false;
  return lacking.size === 0;
}

/** The slides and pages of a run, by kind. The two are never averaged together, since their rewards differ. */
export async function courseReport(folder: string, signal?: AbortSignal): Promise<CourseReport> {
  const { manifest, groups } = await readResults(folder, signal);
  const parts = new Map<string, Group[]>(["slides", "pages", ...Object.keys(MIX)].map((name) => [name, []]));
  for (const group of groups.values()) {
    const { env, tags = {} } = group.task;
    const names = { [slideEnvironment.name]: ["slides"], [pageEnvironment.name]: ["pages", tags.kind ?? "other"] };
    for (const name of lookup(names, env) ?? []) entryOf(parts, name, () => []).push(group);
  }
  const kinds = [...parts].flatMap(([name, own]) => (own.length > 0 ? [[name, summaryOf(own, manifest.samples)]] : []));
  if (kinds.length === 0) throw new InputError(`${folder} holds no slide or page; "gymsmith report" reads any run`);
  const isSuite = await holdsSuite(folder, manifest.growing);
  return { run: folder, policy: manifest.policy, isSuite, kinds: Object.fromEntries(kinds) };
}
