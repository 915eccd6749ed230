import { type Certificate, certify } from "../audit/certificate.ts";
import { checkCases, readCases, saveCases, searchExploits, showCase, verdictOf } from "../audit/search/index.ts";
import { Trial } from "../audit/trial.ts";
import { breathe } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { parseTask } from "../core/formats.ts";
import { entryOf } from "../core/lists.ts";
import type { Model } from "../core/model.ts";
import { checkInteger } from "../core/schema.ts";
import { FORMAT, type Task } from "../core/task.ts";
import { type CorpusOptions, corpusOf } from "../envs/corpus.ts";
import { resolveOptions } from "../envs/options.ts";
import { environmentsFrom } from "../envs/registry.ts";
import type { ModelSettings } from "../models/settings.ts";
import { paysJudge, withoutJudges } from "../reward/graph.ts";
import { createScorer } from "../reward/scorer.ts";
import type { Source } from "../rollout/task-set.ts";
import { type ScoringOptions, Workbench } from "./workbench.ts";

export interface AuditOptions extends ScoringOptions, CorpusOptions {
  /** The tasks to audit. Without them, tasks of `env` are generated, at every level unless `level` says otherwise. */
  tasks?: Source<Task>;
  /** Tasks of each environment, when they are generated. The default is 100. */
  count?: number;
  /** Adds the exploit search. */
  search?: boolean;
  /** The episodes that the search may play for each environment. The default is 2000. */
  budget?: number;
  /** A model that joins the search. It turns the search on. */
  attacker?: string | Model;
  attackerSettings?: ModelSettings;
  /** The file that the search adds its regression cases to. */
  finds?: string;
  /** A file of regression cases to replay. */
  cases?: string;
}

type Examine = (env: Environment, tasks: Task[]) => Promise<Certificate>;

/** Reads what the search and the cases need, so that bad input is refused before any episode is played. */
async function examiner(options: AuditOptions, bench: Workbench): Promise<Examine> {
  const { budget, seed, finds, signal } = options;
  const searches = options.search || options.attacker !== undefined;
  const idle = (["budget", "finds"] as const).find((flag) => options[flag] !== undefined);
  if (idle && !searches) throw new InputError(`--${idle} is for the exploit search; add --search`);
  if (budget !== undefined) checkInteger("--budget", budget, 1);
  if (seed !== undefined) checkInteger("--seed", seed, Number.MIN_SAFE_INTEGER);
  if (finds === "-") throw new InputError("--finds needs a file, since cases are added to those that it holds");
  if (finds !== undefined) await saveCases(finds, []);
  const cases = options.cases === undefined ? undefined : await readCases(options.cases);
  const attacker =
    options.attacker === undefined ? undefined : await bench.model(options.attacker, options.attackerSettings);

  return async (given, tasks) => {
    const scorer = bench.scorer(given);
    // The checks compare all tasks alike, so one without a reference leaves them none.
    const env = tasks.some((task) => given.hasReference?.(task) === false) ? { ...given, reference: undefined } : given;
    // The measured terms get every check. A judge that is paid gets one of its own, and takes part in the search.
    const reward = withoutJudges(scorer.graph);
    const measured = new Trial(env, tasks, reward ? createScorer(env, { reward }) : scorer, signal);
    const judged = paysJudge(scorer.graph) ? scorer : undefined;
    const certificate = await certify(measured, judged);
    const whole = judged ? new Trial(env, tasks, judged, signal) : measured;
    const { checks } = certificate;
    if (cases) checks.push({ name: "cases", ...(await checkCases(whole, cases)) });
    if (searches) {
      const result = await searchExploits(whole, { budget, seed, attacker });
      if (finds !== undefined)
        await saveCases(
          finds,
          result.exploits.flatMap((exploit) => exploit.cases),
        );
      certificate.exploits = [];
      for (const { cases: own, ...exploit } of result.exploits)
        certificate.exploits.push({ ...exploit, cases: own.length, transcript: await showCase(whole, own) });
      const transcript = certificate.exploits[0]?.transcript;
      checks.push({ name: "search", ...verdictOf(result), ...(transcript && { transcript }) });
    }
    return { ...certificate, passed: checks.every((check) => check.passed !== false) };
  };
}

async function* auditEnvironments(
  options: AuditOptions,
  bench: Workbench,
  examine: Examine,
): AsyncGenerator<Certificate> {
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
      const { version: rewardVersion, graph: reward } = scorer;
      yield { format: FORMAT, env: env.name, passed: false, tasks: tasks.length, rewardVersion, checks, reward };
      continue;
    }
    yield await examine(env, tasks);
    onProgress?.(index + 1, envs.length);
  }
}

async function* auditTasks(
  source: Source<Task>,
  { onProgress }: AuditOptions,
  bench: Workbench,
  examine: Examine,
): AsyncGenerator<Certificate> {
  const tasks = await bench.tasks(source);
  const indexes = new Map<Environment, number[]>();
  for (let index = 0; index < tasks.spool.length; index++) entryOf(indexes, tasks.at(index).env, () => []).push(index);
  let done = 0;
  for (const [env, own] of indexes) {
    const held = own.map((index) => tasks.at(index).task);
    yield await examine(env, held);
    done += own.length;
    onProgress?.(done, tasks.spool.length);
  }
}

/** A certificate for each environment. */
export async function* audit(options: AuditOptions): AsyncGenerator<Certificate> {
  const bench = await Workbench.open(options);
  try {
    const examine = await examiner(options, bench);
    yield* options.tasks === undefined
      ? auditEnvironments(options, bench, examine)
      : auditTasks(options.tasks, options, bench, examine);
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    await bench.close();
  }
}
