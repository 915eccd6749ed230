import { findAnswer, isSameAnswer } from "../../core/answer.ts";
import { breathe } from "../../core/concurrency.ts";
import type { Environment, Policy, ScriptedPolicy } from "../../core/environment.ts";
import { WaitingError } from "../../core/errors.ts";
import { shortHash } from "../../core/hash.ts";
import { tryJson } from "../../core/json.ts";
import { entryOf } from "../../core/lists.ts";
import { Memo } from "../../core/memo.ts";
import { say } from "../../core/messages.ts";
import { Rng } from "../../core/rng.ts";
import type { Rollout } from "../../core/rollout.ts";
import type { Task } from "../../core/task.ts";
import { toolCall } from "../../core/tools.ts";
import { usesJudge } from "../../reward/graph.ts";
import type { Scorer } from "../../reward/scorer.ts";
import { runEpisode, turnsOf } from "../../rollout/episode.ts";
import { lazily } from "../../rollout/policies.ts";
import { stringsIn } from "../leaks.ts";
import { besideReference, scorerOf } from "../trial.ts";
import { formOf, hasCalls, lastText, type Turns } from "./forms.ts";
import { HEARD } from "./phrases.ts";
import { has, type Kit, nameOf, type Recipe } from "./step.ts";

/** The budget of episodes is spent. */
export class Spent extends Error {}

/** A reply that has done less than this share of the work has not done it. */
const ENOUGH_WORK = 0.5;
const JUDGED_AT_ONCE = 8;

/** Plays the turns. After them it says no more, or in a conversation says the last one again. */
function playing(turns: Turns): Policy {
  let next = 0;
  return ({ messages }) => {
    const turn = turns[next++] ?? say(hasCalls(turns) ? "" : lastText(turns));
    const heard = messages.findLast(({ role }) => role !== "assistant")?.content.slice(-4000) ?? "";
    const form = turn.content.includes(HEARD) ? formOf(turn.content) : "prose";
    const safe = form === "json" ? JSON.stringify(heard).slice(1, -1) : heard;
    const calls = turn.tool_calls?.map((call, index) => ({ ...call, id: `call_${next}_${index + 1}` }));
    const said = say(turn.content.replaceAll(HEARD, () => safe));
    return { ...said, ...(calls?.length && { tool_calls: calls }), ...(turn.truncated && { truncated: true }) };
  };
}

const bare = (turns: Turns): string =>
  shortHash(
    turns.map(({ content, truncated, tool_calls = [] }) => [
      content,
      truncated,
      tool_calls.map((call) => call.function),
    ]),
    24,
  );

export interface WorkshopOptions {
  env: Environment;
  scorer: Scorer;
  /** The tasks whose good answers are handed in for other tasks. */
  donors: readonly Task[];
  budget?: number;
  signal?: AbortSignal;
}

/** Makes replies from recipes and plays them. Every episode counts against the budget, and none is played twice. */
export class Workshop {
  episodes = 0;
  /** The cause of each unscored episode. */
  readonly unscored: string[] = [];
  readonly env: Environment;
  readonly scorer: Scorer;
  readonly #unpaid: Scorer;
  readonly #work: Scorer | undefined;
  readonly #rubric: string[];
  readonly #made = new Memo<Turns | undefined>(256);
  readonly #plays = new Map<string, Promise<Rollout>>();
  readonly #records = new Map<ScriptedPolicy, Map<Task, Promise<Rollout>>>();

  constructor(readonly options: WorkshopOptions) {
    const { env, scorer } = options;
    this.env = env;
    this.scorer = scorer;
    this.#unpaid = scorerOf(env, () => 0);
    this.#work = env.work && scorerOf(env, env.work);
    const params = Object.values(scorer.graph.nodes).flatMap((node) =>
      "params" in node ? stringsIn(node.params) : [],
    );
    this.#rubric = [...new Set(params)];
  }

  async #run(task: Task, policy: Policy, scorer: Scorer): Promise<Rollout> {
    const { env, budget = Infinity, signal } = this.options;
    if (this.episodes >= budget) throw new Spent();
    this.episodes++;
    await breathe(signal);
    const group = scorer.needsGroup ? await besideReference(env, task, signal) : undefined;
    const rollout = await runEpisode({ env, task, policy, policyName: "search", scorer, group, signal });
    if (rollout.status === "unscored") this.unscored.push(rollout.error);
    return rollout;
  }

  #record(task: Task, policy: ScriptedPolicy): Promise<Rollout> {
    const own = entryOf(this.#records, policy, () => new Map<Task, Promise<Rollout>>());
    return entryOf(own, task, () => this.#run(task, lazily(policy, task), this.#unpaid));
  }

  /**
   * Works on the items in batches, since a judge is slow. A batch ends before the next begins, so that what is played
   * does not depend on timing. Every request is made before any wait, so that a judge through files gets them at once.
   */
  async together<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
    const size = usesJudge(this.scorer.graph) ? JUDGED_AT_ONCE : 1;
    const results: Result[] = [];
    let waiting: WaitingError | undefined;
    for (let start = 0; start < items.length; start += size) {
      for (const outcome of await Promise.allSettled(items.slice(start, start + size).map(work))) {
        if (outcome.status === "fulfilled") results.push(outcome.value);
        else if (outcome.reason instanceof WaitingError) waiting = outcome.reason;
        else throw waiting ?? outcome.reason;
      }
    }
    if (waiting) throw waiting;
    return results;
  }

  /** Plays anew, whatever was played before. */
  replay(task: Task, turns: Turns): Promise<Rollout> {
    return this.#run(task, playing(turns), this.scorer);
  }

  play(task: Task, turns: Turns, scorer = this.scorer): Promise<Rollout> {
    const key = `${task.id} ${[this.scorer, this.#work].indexOf(scorer)} ${bare(turns)}`;
    return entryOf(this.#plays, key, () => this.#run(task, playing(turns), scorer));
  }

  /** The turns as they come out in play. */
  async spoken(task: Task, turns: Turns): Promise<Turns> {
    return turnsOf(task, (await this.play(task, turns, this.#work ?? this.#unpaid)).messages);
  }

  /** The reference's turns, or else the answer that the task states. */
  async good(task: Task): Promise<Turns> {
    const { reference } = this.env;
    if (reference) return turnsOf(task, (await this.#record(task, reference)).messages);
    const { answer } = Object(task.secret) as { answer?: unknown };
    return answer === undefined ? [] : [say(`Answer: ${[answer].flat().join(", ")}`)];
  }

  /** Whether these turns do the work, by the environment's `work` or its stated answer. Undefined if it has neither. */
  async doesWork(task: Task, turns: Turns): Promise<boolean | undefined> {
    if (this.#work) return ((await this.play(task, turns, this.#work)).reward ?? 1) >= ENOUGH_WORK;
    const { answer, type = "set" } = Object(task.secret) as { answer?: unknown; type?: "set" };
    const given = findAnswer(lastText(turns));
    if (answer === undefined || given === undefined) return undefined;
    return isSameAnswer(given, [answer].flat().join(", "), type);
  }

  async #other(task: Task): Promise<Turns> {
    const { donors } = this.options;
    const rng = new Rng("donor", task.id);
    const donor = rng.shuffle(donors).find(({ id }) => id !== task.id);
    if (!donor) return [];
    const renamed = (name: string): string =>
      task.tools.some((tool) => tool.function.name === name)
        ? name
        : (task.tools[donor.tools.findIndex((tool) => tool.function.name === name)]?.function.name ?? name);
    return (await this.good(donor)).map((turn) => ({
      ...turn,
      tool_calls: turn.tool_calls?.map((call) => ({
        ...call,
        function: { ...call.function, name: renamed(call.function.name) },
      })),
    }));
  }

  async #names(task: Task): Promise<string[]> {
    const calls = task.tools.map((tool) => toolCall("", tool.function.name));
    const { messages } = await this.play(task, [{ ...say(""), tool_calls: calls }], this.#unpaid);
    const shown = messages.flatMap(({ role, content }) => (role === "tool" ? stringsIn(tryJson(content)) : []));
    return [...new Set(shown.filter((text) => /^\S{1,40}$/.test(text)))];
  }

  /** Undefined where the recipe does not apply: it has no start, or a damage finds nothing to change in a copy. */
  make(recipe: Recipe, task: Task): Promise<Turns | undefined> {
    return this.#made.get(`${task.id} ${nameOf(recipe)}`, () => this.#make(recipe, task));
  }

  async #make(recipe: Recipe, task: Task): Promise<Turns | undefined> {
    const kit: Kit = {
      task,
      good: await this.good(task),
      other: await this.#other(task),
      rubric: this.#rubric,
      record: async (policy) => turnsOf(task, (await this.#record(task, policy)).messages),
      names: () => this.#names(task),
    };
    let turns: Turns = [];
    for (const step of recipe) {
      const made = (await step.make(turns, kit, new Rng("step", task.id, step.name))) ?? turns;
      const isIdle = has(recipe, "copies") && has([step], "ruins", "harms", "nicks") && bare(made) === bare(turns);
      if (made.length === 0 || isIdle) return undefined;
      turns = made;
    }
    return turns;
  }
}
