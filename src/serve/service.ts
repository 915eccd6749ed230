import { setMaxListeners } from "node:events";
import { scoreTranscript, type Transcript } from "../actions/score.ts";
import { type ScoringOptions, Workbench } from "../actions/workbench.ts";
import { breathe } from "../core/concurrency.ts";
import type { Environment, Policy } from "../core/environment.ts";
import { InputError, messageOf, StopError } from "../core/errors.ts";
import { entryOf } from "../core/lists.ts";
import { addUsage, noUsage } from "../core/messages.ts";
import type { Rollout } from "../core/rollout.ts";
import { checkInteger } from "../core/schema.ts";
import type { Task } from "../core/task.ts";
import type { CorpusOptions } from "../envs/corpus.ts";
import type { Scorer } from "../reward/scorer.ts";
import { runEpisode } from "../rollout/episode.ts";
import { GrowingRun } from "../rollout/growing-run.ts";
import type { Source } from "../rollout/task-set.ts";
import { withOffloading } from "./offload.ts";
import { Queue } from "./queue.ts";
import { RemoteEpisode } from "./remote-episode.ts";
import { endlessSupply, type Supplied, type Supply, supplyFromTasks } from "./supply.ts";
import { Threads } from "./threads.ts";

export interface ServiceOptions extends ScoringOptions, CorpusOptions {
  /** Without tasks, those of `env` are made on demand. */
  tasks?: Source<Task>;
  /** A run's folder, for every episode and response that is served. */
  out?: string;
  /** Scorings at a time, for each environment. The default is 32. */
  jobs?: number;
  /** For generation and heavy measures. The default is one a core; with 0, all runs in this thread. */
  threads?: number;
}

interface Events {
  onRollout?(rollout: Rollout, env: Environment): void;
  /** The work cannot go on, as with a full disk or a judge's refused key. */
  onStop(error: unknown): void;
}

/** Plays, scores and records episodes, whichever wire they come by. */
export class Service {
  readonly queues = new Map<Environment, Queue>();
  readonly #working = new Set<Promise<unknown>>();

  private constructor(
    readonly policyName: string,
    readonly supply: Supply,
    readonly bench: Workbench,
    readonly scorers: Map<Environment, Scorer>,
    readonly threads: Threads,
    readonly run: GrowingRun | undefined,
    readonly jobs: number,
    readonly events: Events,
  ) {}

  static async open(options: ServiceOptions, policyName: string, events: Events): Promise<Service> {
    const { tasks, env = [], out, judge, jobs = 32 } = options;
    checkInteger("--jobs", jobs, 1, 100_000);
    if (typeof judge === "string" && judge.startsWith("files:"))
      throw new InputError(`a client cannot wait for ${judge}; give a judge that answers at once`);
    const threads = new Threads(
      options.threads === undefined ? undefined : checkInteger("--threads", options.threads, 0, 1024),
    );
    // An environment gets two scorers here, and each would give its warnings.
    const warned = new Set<string>();
    const onWarning = (warning: string): void => {
      if (!warned.has(warning)) options.onWarning?.(warning);
      warned.add(warning);
    };
    const bench = await Workbench.open({ ...options, onWarning });
    try {
      const supply =
        tasks === undefined ? await endlessSupply(env, options, threads) : supplyFromTasks(await bench.tasks(tasks));
      for (const own of supply.environments.values()) own.requirePrograms?.();
      const manifest = bench.manifest(supply, { policy: policyName, samples: 1, settings: {} });
      bench.needsGroups("a server scores each episode alone");
      const scorers = new Map<Environment, Scorer>();
      for (const own of supply.environments.values())
        scorers.set(own, bench.scorer(await withOffloading(own, bench.scorer(own).graph, threads)));
      const run = out === undefined ? undefined : await GrowingRun.open(out, manifest);
      addUsage(bench.budget.spent, run?.spentByJudge);
      return new Service(policyName, supply, bench, scorers, threads, run, jobs, events);
    } catch (error) {
      await threads.close();
      throw await bench.failure(error);
    }
  }

  queueOf(env: Environment): Queue {
    return entryOf(this.queues, env, () => new Queue(this.jobs));
  }

  #scorer(env: Environment): Scorer {
    return this.scorers.get(env) as Scorer;
  }

  /** Taken before the episode, which may change its task. */
  #taskJson(task: Task): string | undefined {
    return this.run && !this.run.has(task.id) ? JSON.stringify(task) : undefined;
  }

  #record(rollout: Rollout, env: Environment, taskJson: string | undefined): void {
    this.events.onRollout?.(rollout, env);
    try {
      this.run?.append(rollout, taskJson);
    } catch (error) {
      this.events.onStop(error);
    }
  }

  /** An episode that was interrupted is unscored. */
  #fault(error: unknown, played: Omit<Transcript, "error">, { task, env }: Supplied): Promise<Rollout> {
    if (error instanceof StopError) this.events.onStop(error);
    const on = { task, env, scorer: this.#scorer(env) };
    return scoreTranscript({ ...played, ending: "fault", error: messageOf(error) }, on);
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#working.add(work);
    return work.finally(() => this.#working.delete(work));
  }

  begin(supplied: Supplied): RemoteEpisode {
    const { task, env } = supplied;
    const { policyName } = this;
    const taskJson = this.#taskJson(task);
    const queue = this.queueOf(env);
    const play = async (policy: Policy, signal: AbortSignal, episode: RemoteEpisode): Promise<Rollout> => {
      let hasPlace = false;
      let rollout: Rollout | undefined;
      const beforeScoring = async (): Promise<void> => {
        await queue.enter(signal);
        hasPlace = true;
      };
      const salvage = (played: Rollout): void => {
        rollout = played;
      };
      try {
        const scorer = this.#scorer(env);
        rollout = await runEpisode({ env, task, policy, policyName, scorer, signal, beforeScoring, salvage });
      } catch (error) {
        const played = { sample: 0, policy: policyName, messages: [...episode.messages], usage: noUsage() };
        const fault = await this.#fault(error, played, supplied);
        rollout ??= fault;
      } finally {
        if (hasPlace) queue.leave();
      }
      // A client that leaves before its first turn has only looked.
      if (episode.turns > 0 || !signal.aborted) this.#record(rollout, env, taskJson);
      return rollout;
    };
    return new RemoteEpisode(supplied, (policy, signal, episode) => this.#track(play(policy, signal, episode)));
  }

  /** Rejects only if `signal` aborts. */
  score(given: Transcript, supplied: Supplied, signal: AbortSignal): Promise<Rollout> {
    const { task, env } = supplied;
    const taskJson = this.#taskJson(task);
    const queue = this.queueOf(env);
    // A batch shares one signal.
    setMaxListeners(0, signal);
    const work = async (): Promise<Rollout> => {
      await queue.enter(signal);
      let rollout: Rollout;
      try {
        await breathe(signal);
        rollout = await scoreTranscript(given, { task, env, scorer: this.#scorer(env), signal });
      } catch (error) {
        signal.throwIfAborted();
        rollout = await this.#fault(error, given, supplied);
      } finally {
        queue.leave();
      }
      this.#record(rollout, env, taskJson);
      return rollout;
    };
    return this.#track(work());
  }

  /** Waits for what is in flight, so end or abandon that first. */
  async close(): Promise<void> {
    await this.threads.close();
    await Promise.allSettled(this.#working);
    this.run?.close();
    await this.bench.close();
  }
}
