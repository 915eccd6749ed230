import type { Environment } from "../core/environment.ts";
import { quote, StopError } from "../core/errors.ts";
import { parseRollout, parseTask } from "../core/formats.ts";
import { lookup } from "../core/lists.ts";
import type { RewardGraph } from "../core/reward.ts";
import { checkInteger } from "../core/schema.ts";
import type { Task } from "../core/task.ts";
import { type EnvironmentSource, environmentOf, environmentsFrom, isBuiltIn } from "../envs/registry.ts";
import type { Ledger } from "../models/budget.ts";
import { type Connection, judgeConnection } from "../models/settings.ts";
import type { Crew } from "../rollout/queue/consumer.ts";
import type { Plan } from "../rollout/queue/protocol.ts";
import { localPlayer } from "./player.ts";
import { checkRoles } from "./remote.ts";
import { Workbench } from "./workbench.ts";

export interface WorkerOptions extends Connection {
  redis: string;
  /** Episodes at a time. The default is 8. */
  jobs?: number;
  /** The environments that are not built in. A worker plays no others. */
  env?: EnvironmentSource;
  judgeBaseUrl?: string;
  /** Ends the worker, which hands back the episodes in flight. */
  signal?: AbortSignal;
  /** Gets the address of Redis, without its password. */
  onReady?(address: string): void;
}

/** An episode that has outlived so many workers may be what kills them. */
const MOST_DEATHS = 5;

/** Never the module or the server that a task names: whoever can write to the queue could name any. */
async function permittedEnvironment(task: Task, given: readonly Environment[]): Promise<Environment> {
  const isGiven = given.some(({ name }) => name === task.env);
  if (isGiven || task.source || (task.module === undefined && (await isBuiltIn(task.env))))
    return environmentOf(task, given);
  throw new StopError(`${quote(task.env)} is not built in; start every worker with an --env that gives it`);
}

async function hire(
  plan: Plan,
  ledger: Ledger,
  options: Omit<WorkerOptions, "env"> & { env: readonly Environment[] },
): Promise<Crew> {
  const { policy, judge, caps } = plan;
  const { env: given, signal, baseUrl, apiKey, timeout, retries, maxWait, onWarning } = options;
  checkRoles(policy, judge?.model);
  const judgeSettings = { ...judge?.settings, ...judgeConnection({ ...options, policy, judge: judge?.model }) };
  // The run names the providers, so it could otherwise send the key for this worker's own server to a hosted one.
  if (judge && baseUrl && !judgeSettings.baseUrl)
    throw new StopError(
      `the judge ${quote(judge.model)} cannot share the policy's --base-url; start the worker with --judge-base-url too`,
    );
  // The workbench checks the graph.
  const reward = plan.reward as RewardGraph | undefined;
  const bench = await Workbench.open(
    { ...caps, reward, judge: judge?.model, judgeSettings, signal, onWarning },
    ledger,
  );
  const settings = { ...plan.settings, baseUrl, apiKey, timeout, retries, maxWait };
  const { play } = await localPlayer({ policy, settings, maxTurns: settings.maxTurns }, bench).catch(async (error) => {
    throw await bench.failure(error);
  });

  const checkVersions = (env: Environment): void => {
    const own = { envVersion: env.version, version: bench.scorer(env).version };
    const asked = lookup(plan.rewards, env.name);
    if (own.envVersion === asked?.envVersion && own.version === asked.version) return;
    throw new StopError(
      `it has version ${own.envVersion} of ${env.name} with the reward version ${own.version}, and the run needs ` +
        `version ${asked?.envVersion} with ${asked?.version}; give both the same module`,
    );
  };
  return {
    async play(job, deaths, salvage) {
      const task = parseTask({ place: "a job's task", value: job.task });
      const played = job.played === undefined ? undefined : parseRollout({ place: "a job", value: job.played });
      const env = await permittedEnvironment(task, given);
      checkVersions(env);
      if (deaths < MOST_DEATHS) return play({ env, task, sample: job.sample, played, salvage });
      const error = `${deaths} workers died or hung during this episode`;
      if (played) return { ...played, status: "unscored", reward: null, error };
      return play({ env: { ...env, open: () => Promise.reject(new Error(error)) }, task, sample: job.sample, salvage });
    },
    close: () => bench.close(),
  };
}

/** Plays the rollouts that runs put on the queue, until `signal` aborts. */
export async function worker(options: WorkerOptions): Promise<void> {
  const { jobs = 8, signal = new AbortController().signal, onWarning } = options;
  checkInteger("--jobs", jobs, 1, 100_000);
  const [{ RedisLink }, { consume }, { endpointOf }] = await Promise.all([
    import("../rollout/queue/redis.ts"),
    import("../rollout/queue/consumer.ts"),
    import("../models/http.ts"),
  ]);
  // Refused here, a bad address stops nobody's run.
  for (const url of [options.baseUrl, options.judgeBaseUrl]) if (url) endpointOf(url, "");
  const env = await environmentsFrom(options.env ?? []);
  const link = await RedisLink.open(options.redis, onWarning);
  options.onReady?.(link.address);
  await consume(link, {
    jobs,
    signal,
    onWarning,
    hire: (plan, ledger, ending) => hire(plan, ledger, { ...options, env, signal: ending }),
  });
}
