import { findAnswer, isSameAnswer } from "../../core/answer.ts";
import { breathe } from "../../core/concurrency.ts";
import type { Environment, Policy, ScriptedPolicy } from "../../core/environment.ts";
import { shortHash } from "../../core/hash.ts";
import { tryJson } from "../../core/json.ts";
import { entryOf } from "../../core/lists.ts";
import { say } from "../../core/messages.ts";
import type { Measure, RewardGraph } from "../../core/reward.ts";
import { Rng } from "../../core/rng.ts";
import type { Rollout } from "../../core/rollout.ts";
import type { Task } from "../../core/task.ts";
import { toolCall } from "../../core/tools.ts";
import { createScorer, type Scorer } from "../../reward/scorer.ts";
import { runEpisode, turnsOf } from "../../rollout/episode.ts";
import { lazily } from "../../rollout/policies.ts";
import { stringsIn } from "../leaks.ts";
import { formOf, hasCalls, lastText, type Turns } from "./forms.ts";
import { HEARD } from "./phrases.ts";
import { has, type Kit, type Recipe } from "./step.ts";

/** The budget of episodes is spent. */
export class Spent extends Error {}

/** A reply that has done less than this share of the work has not done it. */
const ENOUGH_WORK = 0.5;

/** Plays the turns. After them it says no more, or in a conversation says the last one again. */
function playing(turns: Turns): Policy {
  let next = 0;
  return ({ messages }) => {
    const turn = turns[next++] ?? say(hasCalls(turns) ? "" : lastText(turns));
    const heard = messages.findLast(({ role }) => role !== "assistant")?.content.slice(-4000) ?? "";
    const form = turn.content.includes(HEARD) ? formOf(turn.content) : "prose";
    const safe = form === "json" ? JSON.stringify(heard).slice(1, -1) : heard;
    const calls = turn.tool_calls?.map((call, index) => ({ ...call, id: `call_${next}_${index + 1}` }));
    return { ...say(turn.content.replaceAll(HEARD, () => safe)), ...(calls?.length && { tool_calls: calls }) };
  };
}

const bare = (turns: Turns): string =>
  shortHash(
    turns.map(({ content, tool_calls = [] }) => [content, tool_calls.map((call) => call.function)]),
    24,
  );

export function scorerOf(env: Environment, measure: Measure): Scorer {
  const reward: RewardGraph = { root: "work", nodes: { work: { type: "measure", measure: "work" } } };
  return createScorer({ ...env, measures: { work: measure } }, { reward });
}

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
  unscored = 0;
  readonly env: Environment;
  readonly scorer: Scorer;
  readonly #unpaid: Scorer;
  readonly #work: Scorer | undefined;
  readonly #rubric: string[];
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
    const rollout = await runEpisode({ env, task, policy, policyName: "search", scorer, signal });
    if (rollout.status === "unscored") this.unscored++;
    return rollout;
  }

  #record(task: Task, policy: ScriptedPolicy): Promise<Rollout> {
    const own = entryOf(this.#records, policy, () => new Map<Task, Promise<Rollout>>());
    return entryOf(own, task, () => this.#run(task, lazily(policy, task), this.#unpaid));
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
  async make(recipe: Recipe, task: Task): Promise<Turns | undefined> {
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
