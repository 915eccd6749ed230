import { breathe, forEachLimited } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { messageOf, StopError, WaitingError } from "../core/errors.ts";
import { canonicalJson, shortHash } from "../core/hash.ts";
import { entryOf } from "../core/lists.ts";
import type { Message } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import type { Measurement, Peers, RewardGraph } from "../core/reward.ts";
import type { Ending } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { type Evaluation, evaluateGraph, type Leaf } from "../reward/evaluate.ts";
import { createScorer, type Scorer } from "../reward/scorer.ts";
import { replayEpisode } from "../rollout/episode.ts";

/** Matched replay: the same transcripts under many graphs, with each leaf measured once. */

export interface Specimen {
  task: Task;
  messages: readonly Message[];
  ending?: Ending;
}

/** What a leaf that ranks compares a specimen with. */
interface Company {
  hash: string;
  peers: Peers;
}

/** Leaves that have been measured, by a hash of task, transcript, leaf and judge. A Map will do. */
export interface LeafCache {
  get(key: string): Measurement | undefined;
  set(key: string, measurement: Measurement): unknown;
}

export interface ReplayOptions {
  env: Environment;
  judge?: Model;
  /** Kept from round to round, it saves measuring the anchors again. */
  cache?: LeafCache;
  /** Transcripts at a time. The default is 2. */
  jobs?: number;
  signal?: AbortSignal;
  onWarning?(warning: string): void;
}

export type Score = Evaluation | { reward: null; error: string };
export type Scores = ReadonlyMap<Specimen, Score>;

/** The leaf that an evaluation needs next. It is no Error, since it is thrown too often for a stack. */
class Missing {
  constructor(readonly leaf: Leaf) {}
}

const MOST_RIVALS = 7;
export const NO_EVALUATION: Evaluation = { reward: 0, trace: {}, notes: {} };

export class Replay {
  readonly #sheets = new Map<Specimen, { hash: string; leaves: Map<Scorer, Measurement | Error> }>();
  readonly #taskHashes = new Map<Task, string>();
  readonly #scorers = new Map<string, Scorer>();
  readonly #scorersByLeaf = new Map<Leaf, Scorer>();
  /** Why a transcript cannot be replayed. */
  readonly #broken = new Map<Specimen, string>();
  readonly #companies = new Map<Specimen, Company>();
  readonly #cache: LeafCache;

  constructor(readonly options: ReplayOptions) {
    this.#cache = options.cache ?? new Map();
  }

  /** The leaf as a reward of its own, whose version covers the measure's code and the judge. */
  #scorer(leaf: Leaf): Scorer {
    const { env, judge } = this.options;
    return entryOf(this.#scorersByLeaf, leaf, () =>
      entryOf(this.#scorers, canonicalJson(leaf), () =>
        createScorer(env, { reward: { root: "leaf", nodes: { leaf } }, judge }),
      ),
    );
  }

  #sheet(specimen: Specimen) {
    return entryOf(this.#sheets, specimen, () => {
      const { task, messages, ending = "finished" } = specimen;
      const taskHash = entryOf(this.#taskHashes, task, () => shortHash(task, 32));
      return { hash: shortHash([taskHash, messages, ending], 32), leaves: new Map() };
    });
  }

  #key(specimen: Specimen, { version, needsGroup }: Scorer): string {
    return `${this.#sheet(specimen).hash}-${version}${needsGroup ? `-${this.#companies.get(specimen)?.hash}` : ""}`;
  }

  /** A leaf that ranks will compare each of `ranked` with all of `group`. */
  compare(group: readonly Specimen[], ranked = group): void {
    const done = new Map<string, Promise<unknown>>();
    const peers: Peers = {
      transcripts: group.map(({ task, messages }) =>
        messages[0]?.role === task.prompt[0].role ? messages : [...task.prompt, ...messages],
      ),
      once: <T>(key: string, work: () => Promise<T>) => entryOf(done, key, work) as Promise<T>,
    };
    const hash = shortHash(group.map((specimen) => this.#sheet(specimen).hash));
    for (const specimen of ranked) this.#companies.set(specimen, { hash, peers });
  }

  /** Ranked among themselves, some bad ones would have to come out near the top. So each meets only the good. */
  contrast(good: readonly Specimen[], bad: readonly Specimen[]): void {
    const rivals = ({ task }: Specimen, others: readonly Specimen[]) =>
      others.filter((other) => other.task.id === task.id).slice(0, MOST_RIVALS);
    for (const one of good) this.compare([one, ...rivals(one, bad)], [one]);
    for (const one of bad) this.compare([one, ...rivals(one, good)], [one]);
  }

  /** What is known of a leaf, without a replay. */
  known(specimen: Specimen, leaf: Leaf): Measurement | Error | undefined {
    const [{ leaves }, scorer] = [this.#sheet(specimen), this.#scorer(leaf)];
    const found = leaves.get(scorer) ?? this.#cache.get(this.#key(specimen, scorer));
    if (found) leaves.set(scorer, found);
    return found;
  }

  valueOf(specimen: Specimen, leaf: Leaf): number | undefined {
    const found = this.known(specimen, leaf);
    return found instanceof Error ? undefined : found?.value;
  }

  /** A failure is kept out of the cache, so that the next round tries again. */
  record(specimen: Specimen, leaf: Leaf, result: Measurement | Error): void {
    const [{ leaves }, scorer] = [this.#sheet(specimen), this.#scorer(leaf)];
    leaves.set(scorer, result);
    if (!(result instanceof Error)) this.#cache.set(this.#key(specimen, scorer), result);
  }

  async #evaluate(
    specimen: Specimen,
    graph: RewardGraph | undefined,
    leaves: readonly Leaf[],
    fresh?: Map<Leaf, Measurement | Error>,
  ): Promise<Score | Missing> {
    const look = (leaf: Leaf) => fresh?.get(leaf) ?? this.known(specimen, leaf);
    const missing = leaves.find((leaf) => !look(leaf));
    if (missing) return new Missing(missing);
    if (!graph) return NO_EVALUATION;
    // A node without weight swallows its Missing, so nobody pays for what cannot move the reward.
    return evaluateGraph(graph, (leaf) => {
      const found = look(leaf) ?? new Missing(leaf);
      if (found instanceof Error || found instanceof Missing) throw found;
      return found;
    }).catch((error: unknown) => (error instanceof Missing ? error : { reward: null, error: messageOf(error) }));
  }

  async #score(specimen: Specimen, graph: RewardGraph | undefined, leaves: readonly Leaf[]): Promise<Score> {
    const broken = this.#broken.get(specimen);
    if (broken !== undefined) return { reward: null, error: broken };
    let result = await this.#evaluate(specimen, graph, leaves);
    if (!(result instanceof Missing)) return result;
    const { env, signal } = this.options;
    const fresh = new Map<Leaf, Measurement | Error>();
    let waiting: WaitingError | undefined;
    const score: Scorer["score"] = async (ended, usage) => {
      const peers = this.#companies.get(specimen)?.peers;
      for (; result instanceof Missing; result = await this.#evaluate(specimen, graph, leaves, fresh)) {
        try {
          const { reward, notes } = await this.#scorer(result.leaf).score({ ...ended, peers }, usage, signal);
          fresh.set(result.leaf, { value: reward, ...notes.leaf });
        } catch (error) {
          if (error instanceof StopError || signal?.aborted) throw error;
          if (error instanceof WaitingError) waiting = error;
          if (waiting) break;
          fresh.set(result.leaf, new Error(messageOf(error)));
        }
      }
      return NO_EVALUATION;
    };
    const scorer = { ...this.#scorer(result.leaf), needsGroup: false, score };
    const replayed = await replayEpisode({ env, task: specimen.task, scorer, signal }, specimen);
    if (replayed.status === "unscored") this.#broken.set(specimen, replayed.error);
    else for (const [leaf, measured] of fresh) this.record(specimen, leaf, measured);
    if (waiting) throw waiting;
    return this.#score(specimen, graph, leaves);
  }

  /** Scores under `graph`, and measures `leaves` in the same replay. A judge through files gets one batch. */
  async score(specimens: Iterable<Specimen>, graph?: RewardGraph, leaves: readonly Leaf[] = []): Promise<Scores> {
    const { jobs = 2, signal } = this.options;
    const scores = new Map<Specimen, Score>();
    let waiting: WaitingError | undefined;
    await forEachLimited(specimens, jobs, async (specimen) => {
      await breathe(signal);
      try {
        scores.set(specimen, await this.#score(specimen, graph, leaves));
      } catch (error) {
        if (!(error instanceof WaitingError)) throw error;
        waiting = error;
      }
    });
    if (waiting) throw waiting;
    return scores;
  }
}

/** The rewards of those that have one. */
export function rewardsOf(specimens: readonly Specimen[], scores: Scores): number[] {
  return specimens.flatMap((specimen) => scores.get(specimen)?.reward ?? []);
}

export function errorsOf(specimens: readonly Specimen[], scores: Scores): string[] {
  return specimens.flatMap((specimen) => {
    const score = scores.get(specimen);
    return score?.reward === null ? score.error : [];
  });
}
