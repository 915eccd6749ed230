import { type Certificate, certify } from "../audit/certificate.ts";
import { Trial } from "../audit/trial.ts";
import { breathe } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { parseTask } from "../core/formats.ts";
import { entryOf } from "../core/lists.ts";
import { checkInteger } from "../core/schema.ts";
import type { Task } from "../core/task.ts";
import { type CorpusOptions, corpusOf } from "../envs/corpus.ts";
import { resolveOptions } from "../envs/options.ts";
import { environmentsFrom } from "../envs/registry.ts";
import { paysJudge, withoutJudges } from "../reward/graph.ts";
import { createScorer, type Scorer } from "../reward/scorer.ts";
import type { Source } from "../rollout/task-set.ts";
import { type ScoringOptions, Workbench } from "./workbench.ts";

export interface AuditOptions extends ScoringOptions, CorpusOptions {
  /** The tasks to audit. Without them, tasks of `env` are generated, at every level unless `level` says otherwise. */
  tasks?: Source<Task>;
  /** Tasks of each environment, when they are generated. The default is 100. */
  count?: number;
}

/** The measured terms get every check. A judge that is paid gets one of its own. */
function examine(env: Environment, tasks: Task[], scorer: Scorer, signal?: AbortSignal): Promise<Certificate> {
  const reward = withoutJudges(scorer.graph);
  const measured = reward ? createScorer(env, { reward }) : scorer;
  return certify(new Trial(env, tasks, measured, signal), paysJudge(scorer.graph) ? scorer : undefined);
}

async function* auditEnvironments(options: AuditOptions, bench: Workbench): AsyncGenerator<Certificate> {
  const { count = 100, level = "all", signal, onProgress } = options;
  checkInteger("--count", count, 1, 100_000);
  const envs = await environmentsFrom(options.env ?? []);
  if (envs.length === 0) throw new InputError("an audit needs an environment or tasks");
  const sets = resolveOptions(envs, options.set ?? {});
  const corpora = envs.map((env, index) => corpusOf([env], { ...options, level, set: sets[index] }));
  for (const [index, env] of envs.entries()) {
    const scorer = bench.scorer(env);
    const tasks: Task[] = [];
    try {
      while (tasks.length < count) {
        await breathe(signal);
        // Through JSON, as every task that is trained on has been.
        tasks.push(
          parseTask({
            place: `a task of ${env.name}`,
            value: JSON.parse(JSON.stringify(await corpora[index](tasks.length))),
          }),
        );
      }
    } catch (error) {
      if (signal?.aborted || error instanceof InputError) throw error;
      const checks = [{ name: "generate", passed: false, detail: messageOf(error) }];
      yield { env: env.name, passed: false, tasks: tasks.length, rewardVersion: scorer.version, checks };
      continue;
    }
    yield await examine(env, tasks, scorer, signal);
    onProgress?.(index + 1, envs.length);
  }
}

async function* auditTasks(
  source: Source<Task>,
  { signal, onProgress }: AuditOptions,
  bench: Workbench,
): AsyncGenerator<Certificate> {
  const tasks = await bench.tasks(source);
  const indexes = new Map<Environment, number[]>();
  for (let index = 0; index < tasks.spool.length; index++) entryOf(indexes, tasks.at(index).env, () => []).push(index);
  let done = 0;
  for (const [env, own] of indexes) {
    const held = own.map((index) => tasks.at(index).task);
    yield await examine(env, held, bench.scorer(env), signal);
    done += own.length;
    onProgress?.(done, tasks.spool.length);
  }
}

/** A certificate for each environment. */
export async function* audit(options: AuditOptions): AsyncGenerator<Certificate> {
  const bench = await Workbench.open(options);
  try {
    yield* options.tasks === undefined ? auditEnvironments(options, bench) : auditTasks(options.tasks, options, bench);
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    await bench.close();
  }
}
