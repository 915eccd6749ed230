/** All that the app can ask. A server answers as it is asked; a report's file holds the answers. */

import { z } from "zod";
import { assistantSchema } from "../core/formats.ts";
import { tryJson } from "../core/json.ts";
import { parseAt } from "../core/schema.ts";
import { graphSchema } from "../reward/graph.ts";
import { compareVariants } from "../rollout/report/comparison.ts";
import { FILES, readManifest } from "../rollout/stored-run.ts";
import { readCertificates } from "./certificates.ts";
import type { Library } from "./library.ts";
import { type Listing, listRows, pageOf, patternOf, type Query, taskFilter } from "./listing.ts";
import type { RunIndex } from "./run-index.ts";
import { choicesOf, comparisonOf, glanceAt, overviewOf } from "./scores.ts";
import { fileIn, type SourceType } from "./shelf.ts";
import type { Stage } from "./stage.ts";
import { readDrift, readTraining } from "./training.ts";
import { graphOf, readVersions } from "./versions.ts";

/** For one request. The app asks again until the search is through. */
const SEARCH_MS = 60;

export function questionsOn(library: Library, stage: Stage, k?: number) {
  const { shelf } = library;
  const pathOf = async (id: string, type: SourceType) => (await shelf.find(id, type)).path;

  async function ofRun<T>(id: string, key: unknown, work: (run: RunIndex) => T): Promise<T> {
    const run = await library.run(id);
    return library.derive([run], key, () => work(run));
  }

  async function stored({ id = "", task = "", sample }: Query) {
    const run = await library.run(id);
    const row = run.row(task, Number(sample));
    return { run, row, task: run.task(task), rollout: run.rollout(row) };
  }

  /** One that cannot be read is left out. Its own page says why. */
  async function runsOf(policy: string): Promise<RunIndex[]> {
    const reading = shelf.sources.map(async ({ id, type, path, parent }) => {
      if (type !== "run" || parent) return [];
      fileIn(path, FILES.manifest);
      return (await readManifest(path)).policy === policy ? [await library.run(id)] : [];
    });
    return (await Promise.all(reading.map((each) => each.catch(() => [])))).flat();
  }

  return {
    pulse: () => library.pulse(),
    shelf: async () => shelf.sources.map(({ id, type, parent }) => ({ id, type, parent })),
    glance: ({ id = "" }: Query) => ofRun(id, "glance", glanceAt),
    choices: ({ id = "" }: Query) => ofRun(id, "choices", choicesOf),
    overview: ({ id = "", env, version }: Query) =>
      ofRun(id, ["overview", env, version], (run) => overviewOf(run, { env, version }, k)),

    /** The same instances in several forms, over all runs of this one's policy. */
    async variants({ id = "" }: Query) {
      const run = await library.run(id);
      const others = run.source.parent ? [] : (await runsOf(run.manifest.policy)).filter((other) => other !== run);
      const runs = [run, ...others];
      const found = await library.derive(runs, "variants", () => compareVariants(runs.map((each) => each.results())));
      return found.filter(({ means }) => Object.keys(means).some((env) => run.versions.has(env)));
    },

    async rollouts(query: Query): Promise<Listing> {
      const run = await library.run(query.id ?? "");
      const search = query.q ? await library.search(run, query.q) : undefined;
      const { found, searched } = search?.advance(SEARCH_MS) ?? { found: run.rows, searched: 1 };
      return { ...listRows(found, query, (row) => run.rollout(row)), searched };
    },

    async rollout(query: Query) {
      const { run, row, task, rollout } = await stored(query);
      const siblings = [...(run.tasks.get(task.id)?.rows.values() ?? [])].filter(({ step }) => step === row.step);
      return {
        rollout,
        task: row.task,
        prompt: task.prompt.length,
        tools: task.tools,
        graph: await graphOf(run, task.env, rollout.rewardVersion),
        samples: siblings.map(({ sample, reward }) => ({ sample, reward })).sort((a, b) => a.sample - b.sample),
      };
    },

    async exhibits(query: Query) {
      const { task, rollout } = await stored(query);
      return stage.exhibits(task, rollout);
    },

    async compare({ id = "", other = "" }: Query) {
      const runs = [await library.run(id), await library.run(other)];
      return library.derive(runs, "compare", () => comparisonOf(runs[0], runs[1]));
    },

    versions: async ({ id = "" }: Query) => readVersions(await library.run(id)),
    training: async ({ id = "" }: Query) => readTraining(await pathOf(id, "training")),
    drift: async ({ id = "" }: Query) => readDrift(await pathOf(id, "training")),
    audit: async ({ id = "" }: Query) => readCertificates(await pathOf(id, "audit")),

    async tasks(query: Query) {
      const heads = (await library.tasks(query.id ?? "")).heads();
      const pattern = patternOf(query.q ?? "");
      const found = heads.filter(taskFilter(query)).filter(({ id }) => pattern.test(id));
      return { ...pageOf(found, query), envs: [...new Set(heads.map(({ env }) => env))].sort() };
    },

    async play({ id = "", task = "", turns = "[]", end }: Query) {
      const tasks = await library.tasks(id);
      const taken = parseAt("the turns", z.array(assistantSchema), tryJson(turns));
      // Text would be taken for the path of a file.
      const reward = parseAt(`${id}: the reward of the run`, graphSchema.optional(), tasks.reward);
      return stage.play(tasks.task(task), taken, end !== undefined, reward);
    },
  };
}

export type Questions = ReturnType<typeof questionsOn>;
export type Answer<Name extends keyof Questions> = Awaited<ReturnType<Questions[Name]>>;
