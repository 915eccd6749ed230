import type { OnProgress } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { InputError, WaitingError } from "../core/errors.ts";
import { assistantSchema } from "../core/formats.ts";
import { entryOf } from "../core/lists.ts";
import type { Model } from "../core/model.ts";
import type { RewardGraph } from "../core/reward.ts";
import { parseAt } from "../core/schema.ts";
import { FORMAT, type Task } from "../core/task.ts";
import { VERSION } from "../core/version.ts";
import { readYaml } from "../core/yaml.ts";
import { type EnvironmentSource, environmentOf, environmentsFrom } from "../envs/registry.ts";
import { Budget, type Caps, type Ledger } from "../models/budget.ts";
import { createModel, modelName } from "../models/model.ts";
import { withCache, withHedging } from "../models/repeats.ts";
import type { ModelSettings } from "../models/settings.ts";
import { checkGraph, usesJudge } from "../reward/graph.ts";
import { createScorer, type Scorer } from "../reward/scorer.ts";
import { refuseLone } from "../rollout/group.ts";
import type { Manifest } from "../rollout/stored-run.ts";
import { type Source, TaskSet } from "../rollout/task-set.ts";

export interface ScoringOptions extends Caps {
  /** For tasks whose environment is not built in, and not at the path that they name. */
  env?: EnvironmentSource;
  /** A graph, or a YAML or JSON file with one, in place of the environment's own. */
  reward?: string | RewardGraph;
  judge?: string | Model;
  judgeSettings?: ModelSettings;
  signal?: AbortSignal;
  onProgress?: OnProgress;
  onWarning?(warning: string): void;
}

/** The settings that a run records. A field that looks like a key is left out. */
export function recordedSettings({
  temperature,
  topP,
  maxTokens,
  seed,
  tools,
  extra,
}: ModelSettings = {}): Record<string, unknown> {
  const isKey = /api.?key|secret|password|authori[sz]ation|^(?:access|auth|api|bearer)?.?token$/i;
  const settings = { temperature, topP, maxTokens, seed, tools: tools === "text" ? tools : undefined, extra };
  return JSON.parse(JSON.stringify(settings, (key, value: unknown) => (isKey.test(key) ? undefined : value)));
}

/** A caller's own model may give any reply that a server could, such as one with null for its content. */
function checked(model: Model): Model {
  return {
    name: model.name,
    async complete(request) {
      const reply = await model.complete(request);
      return { usage: reply?.usage, ...parseAt(`the reply of ${model.name}`, assistantSchema, reply) };
    },
  };
}

/** What a manifest says of its tasks. */
export type TaskOrigin = Pick<TaskSet, "environments"> & { spool: { length: number; hash: string } };

/** What every action on tasks needs, opened once and closed together: tasks, models, a budget and scorers. */
export class Workbench {
  readonly budget: Budget;
  readonly #models: Model[] = [];
  readonly #taskSets: TaskSet[] = [];
  readonly #scorers = new Map<Environment, Scorer>();
  #given: readonly Environment[] = [];
  #reward: unknown;
  #judge: Model | undefined;

  private constructor(
    readonly options: ScoringOptions,
    ledger?: Ledger,
  ) {
    this.budget = new Budget(options, ledger);
  }

  static async open(options: ScoringOptions, ledger?: Ledger): Promise<Workbench> {
    const bench = new Workbench(options, ledger);
    const { env = [], reward, judge, judgeSettings } = options;
    bench.#given = await environmentsFrom(env);
    bench.#reward = typeof reward === "string" ? await readYaml(reward) : reward;
    if (judge !== undefined) bench.#judge = withCache(withHedging(await bench.model(judge, judgeSettings)));
    return bench;
  }

  /** A model that counts against the budget. One that is made here is closed here. */
  async model(source: string | Model, settings: ModelSettings = {}): Promise<Model> {
    if (typeof source !== "string") return this.budget.meter(checked(source));
    if (source.startsWith("files:") && this.#models.some(({ name }) => name === modelName(source))) {
      throw new InputError(`${source} is given for two roles; give each its own folder`);
    }
    const model = await createModel(source, { onWarning: this.options.onWarning, ...settings });
    this.#models.push(model);
    return this.budget.meter(model);
  }

  async tasks(source: Source<Task>): Promise<TaskSet> {
    const tasks = await TaskSet.load(source, (task) => this.environmentOf(task), this.options.signal);
    this.#taskSets.push(tasks);
    for (const env of tasks.environments.values()) this.scorer(env);
    return tasks;
  }

  get judge(): Model | undefined {
    return this.#judge;
  }

  environmentOf(task: Task): Promise<Environment> {
    return environmentOf(task, this.#given);
  }

  /** The graph that was given in place of the environment's, if any. */
  givenReward(env: Environment): RewardGraph | undefined {
    const { reward: source } = this.options;
    return source === undefined
      ? undefined
      : checkGraph(this.#reward, env, typeof source === "string" ? source : "reward");
  }

  scorer(env: Environment): Scorer {
    return entryOf(this.#scorers, env, () => {
      const { onWarning } = this.options;
      const scorer = createScorer(env, { reward: this.givenReward(env), judge: this.#judge });
      if (scorer.lacksJudge)
        onWarning?.(`${env.name}: with no --judge, the reward is made of the measured terms alone`);
      if (this.#judge && !usesJudge(scorer.graph))
        onWarning?.(`${env.name}: its reward has no judge node, so --judge does nothing`);
      return scorer;
    });
  }

  /** Whether a reward in use compares the samples of a task. If so, a `hindrance` to that is refused. */
  needsGroups(hindrance?: string): boolean {
    const [env] = [...this.#scorers].find(([, scorer]) => scorer.needsGroup) ?? [];
    if (env && hindrance) refuseLone(env, hindrance);
    return env !== undefined;
  }

  manifest(tasks: TaskOrigin, asked: Pick<Manifest, "policy" | "samples" | "settings" | "responses">): Manifest {
    const rewards = [...tasks.environments].map(([name, env]) => {
      const { version, graph } = this.scorer(env);
      return [name, { envVersion: env.version, version, graph }];
    });
    return {
      format: FORMAT,
      gymsmith: VERSION,
      ...asked,
      judge: this.#judge && { model: this.#judge.name, settings: recordedSettings(this.options.judgeSettings) },
      reward: this.#reward,
      tasks: { count: tasks.spool.length, hash: tasks.spool.hash },
      rewards: Object.fromEntries(rewards),
    };
  }

  /** Returns what the user must do next, where replies through files are awaited. */
  async close(): Promise<string | undefined> {
    for (const tasks of this.#taskSets.splice(0)) tasks.close();
    const next = await Promise.all(this.#models.splice(0).map((model) => model.close?.()));
    return next.filter(Boolean).join("\n") || undefined;
  }

  /** Closes the workbench after `error`, and gives the error to throw: one that says what to do, if replies are awaited. */
  async failure(error: unknown): Promise<unknown> {
    const next = await this.close();
    return next && error instanceof WaitingError ? new WaitingError(next) : error;
  }
}
