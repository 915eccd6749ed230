import { statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Environment } from "../../core/environment.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { shortHash } from "../../core/hash.ts";
import { readJsonLines } from "../../core/jsonl.ts";
import { mean } from "../../core/lists.ts";
import type { Message } from "../../core/messages.ts";
import { parseAt } from "../../core/schema.ts";
import { FORMAT, type Task } from "../../core/task.ts";
import { PAGE_CONTRACT } from "../../envs/courseware/briefs/prompts.ts";
import { pageEnvironment } from "../../envs/courseware/page/environment.ts";
import { slideEnvironment } from "../../envs/courseware/slide/environment.ts";
import { type Group, readResults, rewardsOf } from "../../rollout/report/results.ts";
import { causesOf } from "../../rollout/report/summary.ts";
import { FILES, readTasks } from "../../rollout/stored-run.ts";
import type { Pipeline } from "./funnel.ts";

export const ENVIRONMENTS: Record<Pipeline, Environment> = { slides: slideEnvironment, pages: pageEnvironment };

/** A task, and how an earlier model did on it. */
export interface Source {
  pipeline: Pipeline;
  task: Task;
  /** In words that a teacher can act on. */
  faults: string[];
  /** How far the mean reward was from 1. Null if no rollout was scored. */
  shortfall: number | null;
  /** Of a user's own request, which has no brief to measure by: the page that was made for it, not yet probed. */
  ownPage?: string;
}

export const requestOf = ({ prompt }: Task): string => prompt.findLast(({ role }) => role === "user")?.content ?? "";

export const faultOf = (cause: string, reason?: string): string =>
  reason?.startsWith(cause) ? reason.slice(0, 400) : `${cause}${reason ? `: ${reason.slice(0, 400)}` : ""}`;

/** The measures at which a page fails outright, whatever it says. */
const HARD_FAILURES = ["works", "everyView"];

function faultsOf(pipeline: Pipeline, group: Group, minGrade: number): string[] {
  // By sample, since the order in which rollouts ended must not change what a teacher is asked.
  const results = new Map([...group.results].sort(([a], [b]) => a - b));
  const measured = causesOf([{ ...group, results }])
    .filter(({ node }) => pipeline === "slides" || HARD_FAILURES.includes(node))
    .map(({ cause, example }) => faultOf(cause, example.reason));
  const graded = [...results.values()].flatMap(({ trace }) =>
    lowGrades(trace, minGrade).map(([name]) => `a low grade for ${name}`),
  );
  return [...new Set([...measured, ...graded])];
}

/** Of a slide's judge. */
export const lowGrades = (trace: Record<string, unknown>, least: number): [name: string, grade: number][] =>
  Object.entries(trace).flatMap(([key, grade]) =>
    key.startsWith("judge.") && typeof grade === "number" && grade < least ? [[key.slice("judge.".length), grade]] : [],
  );

async function* readRun(folder: string, minGrade: number, signal?: AbortSignal): AsyncGenerator<Source> {
  const { groups, manifest } = await readResults(folder, signal);
  for await (const task of readTasks(join(folder, FILES.tasks), manifest.growing)) {
    const pipeline = (["slides", "pages"] as const).find((name) => ENVIRONMENTS[name].name === task.env);
    const group = groups.get(task.id);
    if (!pipeline || !group) continue;
    try {
      ENVIRONMENTS[pipeline].checkSecret?.(task.secret);
    } catch (error) {
      throw new InputError(`${folder}, task ${task.id}: ${messageOf(error)}`);
    }
    const rewards = rewardsOf(group);
    const shortfall = rewards.length > 0 ? 1 - mean(rewards) : null;
    yield { pipeline, task, faults: faultsOf(pipeline, group, minGrade), shortfall };
  }
}

const ownSchema = z.preprocess(
  (given) => ({ request: Object(given).prompt, page: Object(given).html, ...Object(given) }),
  z.object({
    request: z.string('give the text of the request as "request"').trim().min(1),
    page: z.string('give the HTML that was made for the request as "page"'),
    system: z.string().nullish(),
    id: z.union([z.string(), z.number()]).nullish(),
  }),
);

async function* readOwn(path: string): AsyncGenerator<Source> {
  for await (const { place, value } of readJsonLines(path)) {
    const { request, page, system, id } = parseAt(place, ownSchema, value);
    const prompt: Message[] = [
      { role: "system", content: system || PAGE_CONTRACT },
      { role: "user", content: request },
    ];
    const { name: env, version: envVersion } = pageEnvironment;
    const origin = { id: `${id ?? `request-${shortHash(prompt)}`}`, env, envVersion, seed: 0, level: 1 };
    const task: Task = { format: FORMAT, ...origin, split: "train", prompt, tools: [], secret: {} };
    yield { pipeline: "pages", task, faults: [], shortfall: 1, ownPage: page };
  }
}

/** `path` is a run's folder, or a file of requests and pages. */
export async function* readSources(path: string, minGrade: number, signal?: AbortSignal): AsyncGenerator<Source> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  let isEmpty = true;
  for await (const source of isFolder ? readRun(path, minGrade, signal) : readOwn(path)) {
    isEmpty = false;
    yield source;
  }
  if (isEmpty) throw new InputError(`${path} holds no ${isFolder ? "task of a slide or a page" : "request"}`);
}
