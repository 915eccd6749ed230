import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readCases } from "../audit/search/index.ts";
import type { Environment } from "../core/environment.ts";
import { InputError, unknownChoice, WaitingError } from "../core/errors.ts";
import { parseStored } from "../core/formats.ts";
import { parseJson, readText } from "../core/jsonl.ts";
import { groupedBy, lookup } from "../core/lists.ts";
import { lockFolder } from "../core/lock.ts";
import type { Model } from "../core/model.ts";
import type { Measurement, RewardGraph } from "../core/reward.ts";
import { checkInteger } from "../core/schema.ts";
import { FORMAT } from "../core/task.ts";
import { writeError, writeWhole } from "../core/write.ts";
import { environmentsFrom } from "../envs/registry.ts";
import { checkAnchors } from "../evolve/anchors.ts";
import { checkMeasureNames } from "../evolve/checks.ts";
import {
  type Anchor,
  defaultAnchors,
  evolveRound,
  type LeafCache,
  type RoundOptions,
  type RoundRecord,
} from "../evolve/index.ts";
import type { ModelSettings } from "../models/settings.ts";
import { checkGraph, paysJudge } from "../reward/graph.ts";
import { measureNames } from "../reward/library/index.ts";
import { Journal } from "../rollout/journal.ts";
import { readManifest } from "../rollout/stored-run.ts";
import type { Source } from "../rollout/task-set.ts";
import { type LabelledResponse, readAnchors } from "./anchors.ts";
import { historiesIn, RewardHistory, type RewardVersion } from "./reward-history.ts";
import { firstGroups, type LoadedGroups, loadGroups, type RunGroups, readRunGroups } from "./run-groups.ts";
import { type ScoringOptions, Workbench } from "./workbench.ts";

export interface RewardVersionsOptions {
  run: string;
  /** One of the run's environments. */
  only?: string;
}

export interface EvolveOptions
  extends RewardVersionsOptions,
    ScoringOptions,
    Pick<RoundOptions, "holdOut" | "trust" | "tasks" | "seed" | "jobs"> {
  /** Without one, the designer is a search. */
  designer?: string | Model;
  designerSettings?: ModelSettings;
  /** In place of the reference and the cheats. */
  anchors?: Source<LabelledResponse>;
  /** A file with the anchors' tasks, where the run lacks them. */
  anchorTasks?: string;
  /** A file of the exploit search's finds, which join the bad anchors. */
  cases?: string;
  /** How many of each environment's latest rollouts are replayed. The default is 256. */
  rollouts?: number;
}

export interface Evolution extends RoundRecord {
  env: string;
  /** The version that now stands, and its file. */
  number: number;
  file: string;
}

const measuredSchema = z.object({
  key: z.string(),
  value: z.number().min(0).max(1),
  ...z.object({ reason: z.string(), cause: z.string(), answer: z.string() }).partial().shape,
});

/** On disk, since a designer through files must be shown the same grades when the command is run again. */
async function openCache(path: string): Promise<LeafCache & { close(): void }> {
  const known = new Map<string, Measurement>();
  const journal = new Journal(path);
  await journal.recover((entry) => {
    const { key, ...measurement } = parseStored(entry, measuredSchema);
    known.set(key, measurement);
  });
  return {
    get: (key) => known.get(key),
    set(key, measurement) {
      if (!known.has(key)) journal.append(`${JSON.stringify({ format: FORMAT, key, ...measurement })}\n`);
      known.set(key, measurement);
    },
    close: () => journal.close(),
  };
}

/** Where a command that waits for replies takes up again: how much of a live run it had read, and what it had done. */
const waitingSchema = z.object({ roles: z.string(), end: z.int(), done: z.array(z.string()) });

async function readWaiting(place: string, roles: string) {
  if (!existsSync(place)) return undefined;
  const waiting = parseStored({ place, value: parseJson(place, await readText(place)) }, waitingSchema);
  return waiting.roles === roles ? waiting : undefined;
}

async function lockHistories(run: string): Promise<() => void> {
  await readManifest(run);
  const folder = historiesIn(run);
  try {
    mkdirSync(folder, { recursive: true });
    return await lockFolder(folder);
  } catch (error) {
    throw writeError(folder, error);
  }
}

function chosen<T>(byEnv: Map<string, T>, only?: string): T[] {
  if (only === undefined) return [...byEnv.values()];
  const found = byEnv.get(only);
  if (!found) throw new InputError(`--only: ${unknownChoice("environment", only, byEnv.keys())}`);
  return [found];
}

function startingGraph(bench: Workbench, run: RunGroups, { env, groups }: LoadedGroups, history: RewardHistory) {
  const first = lookup(run.manifest.rewards, env.name);
  const last = groups[groups.length - 1].stored.version;
  const kept = history.standing?.graph ?? (first?.version === last ? first.graph : undefined);
  const graph: RewardGraph | undefined =
    bench.givenReward(env) ?? (kept ? checkGraph(kept, env, run.folder) : undefined);
  if (!graph)
    throw new InputError(`${run.folder} does not hold the graph of its last reward, ${last}; give --reward FILE`);
  if (paysJudge(graph) && !bench.judge)
    throw new InputError(
      `the reward of ${env.name} pays a judge; give --judge ${run.manifest.judge?.model ?? "MODEL"}`,
    );
  return graph;
}

/** Reads the user's files, and gives the anchors of an environment. */
async function anchorSource(bench: Workbench, run: RunGroups, options: EvolveOptions) {
  const { anchors, anchorTasks, tasks: count, seed, signal } = options;
  if (anchorTasks !== undefined && anchors === undefined) throw new InputError("--anchor-tasks needs --anchors");
  const labelled = anchors === undefined ? undefined : await readAnchors(bench, run, anchors, anchorTasks);
  const cases = options.cases === undefined ? [] : await readCases(options.cases);
  // A reply that only gained from an addition may still do the work.
  const found = cases.flatMap(({ task, messages, plain }): Anchor[] =>
    plain ? [] : [{ task, messages, label: "bad" }],
  );
  return async (env: Environment, like: Anchor["task"][]): Promise<Anchor[]> => {
    const all = [...(labelled ?? (await defaultAnchors({ env, like, count, seed, signal }))), ...found];
    const own = all.filter(({ task }) => task.env === env.name);
    checkAnchors(own, `${typeof anchors === "string" ? anchors : "the anchors"}, for ${env.name}`);
    return own;
  };
}

/** One round for each of the run's environments. Every version is kept in the run's folder, under `evolve`. */
export async function* evolve(options: EvolveOptions): AsyncGenerator<Evolution> {
  const { run: folder, rollouts = 256, tasks = 1, signal } = options;
  checkInteger("--rollouts", rollouts, 1);
  checkInteger("--tasks", tasks, 1, 1000);
  const unlock = await lockHistories(folder);
  let bench: Workbench | undefined;
  let cache: Awaited<ReturnType<typeof openCache>> | undefined;
  try {
    bench = await Workbench.open(options);
    const { judge } = bench;
    const designer =
      options.designer === undefined ? undefined : await bench.model(options.designer, options.designerSettings);
    const roles = `${designer?.name} ${judge?.name}`;
    const waitingFile = join(historiesIn(folder), "waiting.json");
    const { end, done = [] } = (await readWaiting(waitingFile, roles)) ?? {};
    const run = await readRunGroups(folder, signal, end);
    if (run.groups.length === 0) throw new InputError(`${folder} holds no rollout yet`);
    const byEnv = groupedBy(run.groups, ({ task }) => task.env);
    const latest = chosen(byEnv, options.only).flatMap((groups) => firstGroups(groups.reverse(), rollouts).reverse());
    const anchorsOf = await anchorSource(bench, run, options);
    cache = await openCache(join(historiesIn(folder), "measured.jsonl"));
    let waiting: WaitingError | undefined;
    const all = await loadGroups(bench, run, latest);
    // Training names all of its environments, since a rare one may have no rollout yet.
    checkMeasureNames([...all.map(({ env }) => env), ...(await environmentsFrom(options.env ?? []))], options);
    for (const loaded of all) {
      const { env, groups } = loaded;
      if (done.includes(env.name)) continue;
      const history = await RewardHistory.of(folder, env.name);
      const graph = startingGraph(bench, run, loaded, history);
      const anchors = await anchorsOf(
        env,
        groups.map(({ task }) => task),
      );
      const { memory } = history;
      const [holdOut, trust] = [options.holdOut, options.trust].map((names) =>
        names?.filter((name) => measureNames(env).includes(name)),
      );
      try {
        const round = await evolveRound({
          ...options,
          holdOut,
          trust,
          env,
          graph,
          groups,
          anchors,
          judge,
          designer,
          memory,
          cache,
        });
        await history.record(env, graph, round);
        done.push(env.name);
        const number = history.standing?.number ?? 0;
        yield { env: env.name, number, file: history.fileOf(number), ...round.record };
      } catch (error) {
        if (!(error instanceof WaitingError)) throw error;
        waiting = error;
      }
    }
    if (!waiting) return rmSync(waitingFile, { force: true });
    await writeWhole(waitingFile, [`${JSON.stringify({ format: FORMAT, roles, end: run.end, done })}\n`]);
    throw waiting;
  } catch (error) {
    throw (await bench?.failure(error)) ?? error;
  } finally {
    cache?.close();
    await bench?.close();
    unlock();
  }
}

async function historiesOf({ run, only }: RewardVersionsOptions): Promise<RewardHistory[]> {
  await readManifest(run);
  const histories = await RewardHistory.allOf(run);
  if (histories.length === 0) throw new InputError(`${run} has no versions yet; run "gymsmith evolve ${run}" first`);
  return chosen(new Map(histories.map((history) => [history.events[0].env, history])), only);
}

export async function rewardVersions(options: RewardVersionsOptions): Promise<RewardVersion[]> {
  return (await historiesOf(options)).flatMap(({ versions }) => versions);
}

/** Makes version `to` the one that stands. No version is deleted. */
export async function rollBack(options: RewardVersionsOptions & { to: number }): Promise<RewardVersion[]> {
  const unlock = await lockHistories(options.run);
  try {
    const [history, ...others] = await historiesOf(options);
    if (others.length > 0)
      throw new InputError(`${options.run} has the rewards of several environments; name one with --only`);
    await history.rollBack(options.to);
    return history.versions;
  } finally {
    unlock();
  }
}
