import { breathe, forEachLimited, type OnProgress } from "../../core/concurrency.ts";
import { StopError } from "../../core/errors.ts";
import { shortHash } from "../../core/hash.ts";
import { range } from "../../core/lists.ts";
import { PAGE_CONTRACT } from "../../envs/courseware/briefs/prompts.ts";
import { MOST_FAULTS_IN_A_ROW } from "../../rollout/runner.ts";
import { Spool } from "../../rollout/spool.ts";
import { freshBriefs, variantsOf } from "./briefs.ts";
import type { Funnel, Stop, Subject } from "./funnel.ts";
import type { Answer, Gates } from "./gates.ts";
import type { Rows } from "./rows.ts";
import { requestOf, type Source } from "./sources.ts";
import type { Teacher } from "./teacher.ts";
import { headingsOf } from "./topics.ts";

export interface Works {
  gates: Gates;
  funnel: Funnel;
  findTopic(text: string): string | undefined;
  jobs: number;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

const subjectOf = ({ pipeline, task }: Source): Subject => ({ pipeline, task: task.id, request: requestOf(task) });

/** Works on many at once, and then gives the results in order: a slow one delays no other, and changes no byte. */
async function* inOrder<Result>(
  items: Spool<Source>,
  { jobs, signal, onProgress }: Works,
  work: (item: Source) => Promise<Result>,
  stopsOf: (result: Result) => (Stop | undefined)[],
): AsyncGenerator<[Source, Result]> {
  const [results, places] = [new Spool<Result>(), [] as number[]];
  let faultsInARow = 0;
  try {
    await forEachLimited(range(items.length), jobs, async (at) => {
      await breathe(signal);
      const result = await work(items.at(at));
      places[at] = results.length;
      results.push(result);
      onProgress?.(results.length, items.length);
      const [error] = stopsOf(result).flatMap((stop) => (stop && "isHeld" in stop && stop.error) || []);
      faultsInARow = error ? faultsInARow + 1 : 0;
      if (faultsInARow >= MOST_FAULTS_IN_A_ROW)
        throw new StopError(`${faultsInARow} in a row got no verdict; the same command resumes. The cause: ${error}`);
    });
    for (const [at, place] of places.entries()) {
      await breathe(signal);
      yield [items.at(at), results.at(place)];
    }
  } finally {
    results.close();
  }
}

/** What is wrong with a source's slide or page, or why the source is of no use. */
async function mine(source: Source, { gates, findTopic }: Works): Promise<{ faults?: string[]; stop?: Stop }> {
  const { pipeline, task, shortfall, ownPage } = source;
  const said = ownPage === undefined ? [] : [task.prompt[0].content.replace(PAGE_CONTRACT, ""), headingsOf(ownPage)];
  const topic = [requestOf(task), ...said].map(findTopic).find(Boolean);
  if (topic) return { stop: { gate: "topics", reason: "evaluation-topic", detail: topic } };
  if (shortfall === null) return { stop: { gate: "faults", isHeld: true, isGap: true } };
  const faults = ownPage === undefined ? source.faults : await gates.mine(ownPage);
  if (!Array.isArray(faults)) return { stop: faults };
  if (faults.length > 0) return { faults };
  return { stop: { gate: "faults", reason: pipeline === "slides" ? "no-fault" : "no-hard-failure" } };
}

/** What the teachers are to answer, each once. */
export async function* briefsFrom(
  sources: Spool<Source>,
  { variants, count, seed }: { variants: number; count: number; seed: number },
  works: Works,
): AsyncGenerator<Source> {
  const { funnel, findTopic } = works;
  async function* all(): AsyncGenerator<Source> {
    const mined = inOrder(
      sources,
      works,
      (source) => mine(source, works),
      ({ stop }) => [stop],
    );
    for await (const [source, { faults, stop }] of mined) {
      funnel.record("sources", subjectOf(source), stop);
      if (!faults) continue;
      if (source.pipeline === "slides") yield* variantsOf(source, variants, seed);
      else yield { ...source, faults };
    }
    yield* freshBriefs(count, seed);
  }
  const seen = new Map<string, string>();
  for await (const brief of all()) {
    await breathe(works.signal);
    const key = shortHash(
      brief.task.prompt.map(({ content }) => content.toLowerCase().replace(/\s+/g, " ")),
      24,
    );
    const [twin, topic] = [seen.get(key), findTopic(requestOf(brief.task))];
    let stop: Stop | undefined;
    if (topic) stop = { gate: "briefs", reason: "evaluation-topic", detail: topic };
    else if (twin !== undefined) stop = { gate: "briefs", reason: "duplicate", detail: `the same as ${twin}` };
    funnel.record("briefs", subjectOf(brief), stop);
    if (stop) continue;
    seen.set(key, brief.task.id);
    yield brief;
  }
}

/** A request that leaves the topic open lets a teacher choose one of the evaluation's. */
function screened(answer: Answer, { findTopic }: Works): Answer {
  const topic = !answer.stop && findTopic(headingsOf(answer.passed.text));
  return topic ? { ...answer, stop: { gate: "topics", reason: "evaluation-topic", detail: topic } } : answer;
}

/** Every teacher answers a slide's brief, and the first a page's. */
export async function teach(briefs: Spool<Source>, teachers: Teacher[], rows: Rows, works: Works): Promise<void> {
  const ask = async (brief: Source): Promise<Answer[]> => {
    const answers: Answer[] = [];
    for (const teacher of brief.pipeline === "slides" ? teachers : teachers.slice(0, 1))
      answers.push(await works.gates.examine(brief, teacher));
    return brief.pipeline === "pages" ? answers.map((answer) => screened(answer, works)) : answers;
  };
  for await (const [brief, answers] of inOrder(briefs, works, ask, (all) => all.map(({ stop }) => stop)))
    rows.add(brief, answers);
}
