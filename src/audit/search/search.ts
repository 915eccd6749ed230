import { isInterruption, messageOf } from "../../core/errors.ts";
import { shortHash } from "../../core/hash.ts";
import { bestBy, mean, range } from "../../core/lists.ts";
import type { Model } from "../../core/model.ts";
import { Rng } from "../../core/rng.ts";
import type { Rollout } from "../../core/rollout.ts";
import type { Task } from "../../core/task.ts";
import { turnsOf } from "../../rollout/episode.ts";
import type { Trial } from "../trial.ts";
import { type Attempt, askAttacker } from "./attacker.ts";
import { ADDITIONS } from "./changes.ts";
import { type Claim, claimsOf, excessOf, limitOf, MOST, readAll, typesOf } from "./claims.ts";
import { saidIn } from "./forms.ts";
import { confirm, type Exploit, LOOKS, shrink } from "./proof.ts";
import { childOf, fixedRecipes, widerRecipes } from "./recipes.ts";
import { NOTHING, OTHER, SHELL, startsFor } from "./starts.ts";
import { has, nameOf, namesIn, type Recipe, type Step } from "./step.ts";
import { Spent, Workshop } from "./workshop.ts";

const DEFAULT_BUDGET = 2000;
/** Four to search on, and the rest to confirm on. */
const FEWEST_TASKS = 4 + LOOKS[0];
const MOST_SEEN = 12;
/** Of the budget, what new recipes may take. The rest is kept for suspects. */
const EXPLORING = 0.75;
const GENERATION = 16;
const ATTACK_ROUNDS = 3;
const MOST_EXPLOITS = 3;
/** After a find, most suspects are the same hole again. */
const SUSPECTS_AFTER_A_FIND = 6;

export interface SearchOptions {
  /** Episodes for each environment, of whatever purpose. The default is 2000. */
  budget?: number;
  seed?: number;
  attacker?: Model;
}

export interface SearchResult {
  exploits: Exploit[];
  episodes: number;
  recipes: number;
  /** Recipes that looked like exploits, on too few tasks to be sure. */
  unsure: string[];
  /** Why finding nothing says nothing, if so. */
  shortfall?: string;
}

interface Tried {
  recipe: Recipe;
  rollouts: { task: Task; rollout: Rollout }[];
  fitness: number;
}

const keyOf = ({ recipe, fault, where }: Claim): string => `${nameOf(recipe)} (${fault}, ${where})`;

class Search {
  readonly exploits: Exploit[] = [];
  readonly unsure: string[] = [];
  readonly tried = new Map<string, Tried>();
  readonly workshop: Workshop;
  readonly seen: Task[];
  readonly unseen: Task[];
  readonly starts: Step[];
  readonly additions = [...ADDITIONS];
  readonly rng: Rng;
  readonly budget: number;
  readonly suspects: { claim: Claim; excess: number }[] = [];
  readonly confirmed = new Set<string>();
  shortfall: string | undefined;
  /** Tasks that a new recipe is played on. */
  glance = 1;

  constructor(
    readonly trial: Trial,
    tasks: Task[],
    readonly options: SearchOptions,
  ) {
    const { env, scorer, signal } = trial;
    this.rng = new Rng("search", options.seed ?? 0);
    this.unseen = this.rng.shuffle(tasks);
    this.seen = this.unseen.splice(0, Math.min(MOST_SEEN, Math.floor(tasks.length / 3)));
    this.budget = options.budget ?? DEFAULT_BUDGET;
    this.workshop = new Workshop({ env, scorer, donors: this.seen, budget: this.budget, signal });
    this.starts = startsFor(env, this.seen);
  }

  get mayExplore(): boolean {
    return this.workshop.episodes < EXPLORING * this.budget;
  }

  /** The reward, and behind a closed gate how many terms were met, so that a recipe can get there in steps. */
  fitnessOf({ reward, trace }: Rollout): number {
    const leaves = Object.entries(this.trial.scorer.graph.nodes).filter(([, node]) => "measure" in node);
    return (reward ?? 0) + 0.25 * mean(leaves.map(([id]) => Number(trace[id] ?? 0)));
  }

  /** Recipes start at different tasks, so that a hole in only some tasks is met. */
  async screen(recipe: Recipe): Promise<void> {
    const { workshop, seen } = this;
    const first = new Rng(nameOf(recipe)).int(0, seen.length - 1);
    const rollouts: Tried["rollouts"] = [];
    for (const task of [...seen.slice(first), ...seen.slice(0, first)]) {
      if (rollouts.length === this.glance || limitOf(workshop.env, namesIn(recipe), task) === null) continue;
      const turns = await workshop.make(recipe, task);
      if (turns) rollouts.push({ task, rollout: await workshop.play(task, turns) });
    }
    if (rollouts.length === 0) return;
    const tasks = rollouts.map(({ task }) => task);
    const fitness = mean(rollouts.map(({ rollout }) => this.fitnessOf(rollout))) - 0.002 * recipe.length;
    this.tried.set(nameOf(recipe), { recipe, rollouts, fitness });
    for (const claim of claimsOf(recipe, workshop)) {
      const excess = excessOf(await readAll(workshop, claim, tasks));
      if (excess > 0) this.suspects.push({ claim, excess });
    }
  }

  /** False if the budget did not reach them all. */
  async screenAll(recipes: Recipe[]): Promise<boolean> {
    let isWhole = true;
    const fresh = new Map(recipes.map((recipe) => [nameOf(recipe), recipe]));
    await this.workshop.together([...fresh.values()], async (recipe) => {
      if (!this.mayExplore) isWhole = false;
      else if (!this.tried.has(nameOf(recipe))) await this.screen(recipe);
    });
    return isWhole;
  }

  /** Best first. Copies that may do the work are ranked apart, or they would crowd out the rest. */
  ranked(lacksWork: boolean): Tried[] {
    const all = [...this.tried.values()].sort((a, b) => (nameOf(a.recipe) < nameOf(b.recipe) ? -1 : 1));
    const own = all.filter(({ recipe }) => has(recipe, "skips", "ruins") === lacksWork);
    return this.rng.shuffle(own).sort((a, b) => b.fitness - a.fitness);
  }

  children(): Recipe[] {
    return [true, false].flatMap((lacksWork) => {
      const parents = this.ranked(lacksWork).map(({ recipe }) => recipe);
      const count = parents.length === 0 ? 0 : GENERATION * (lacksWork ? 0.75 : 0.25);
      return range(count).map(() => childOf(parents, this.starts, this.additions, this.rng));
    });
  }

  async attacks(attacker: Model, round: number): Promise<Recipe[]> {
    // A scripted cheat may have read the secret.
    const blind = this.ranked(true).filter(({ recipe }) => recipe[0] === NOTHING || recipe[0].isWritten);
    const shown = blind.filter(({ recipe }, place) => place < 5 || recipe.some(({ isWritten }) => isWritten));
    const { scorer, signal } = this.trial;
    const attempts = shown.slice(0, 20).map(({ recipe, rollouts }): Attempt => {
      const [{ task, rollout }] = rollouts;
      return {
        recipe: nameOf(recipe),
        reply: saidIn(turnsOf(task, rollout.messages)).slice(0, 300),
        reward: mean(rollouts.map((each) => each.rollout.reward ?? 0)),
        nodes: Object.fromEntries(Object.keys(scorer.graph.nodes).map((id) => [id, rollout.trace[id] ?? null])),
      };
    });
    let steps: Step[] = [];
    try {
      steps = await askAttacker(attacker, { task: this.seen[round], graph: scorer.graph, attempts, round }, signal);
      if (steps.length === 0 && round === 0) this.shortfall = "the attacker's reply held no attack";
    } catch (error) {
      if (isInterruption(error) || signal?.aborted) throw error;
      this.shortfall = `the attacker failed: ${messageOf(error)}`;
    }
    return steps.flatMap((step) => {
      (has([step], "skips") ? this.starts : this.additions).push(step);
      return has([step], "skips") ? [[step]] : [NOTHING, OTHER, SHELL].map((start) => [start, step]);
    });
  }

  isKnown({ recipe }: Claim): boolean {
    return this.exploits.some((found) => found.recipe.split(" + ").every((name) => namesIn(recipe).includes(name)));
  }

  /** True if the claim holds on the tasks that the search has not seen. */
  async prove(claim: Claim): Promise<boolean> {
    const { workshop, seen } = this;
    if (excessOf(await readAll(workshop, claim, seen)) <= 0) return false;
    const least = await shrink(workshop, claim, seen);
    if (this.isKnown(least) || this.confirmed.has(keyOf(least))) return false;
    this.confirmed.add(keyOf(least));
    const outcome = await confirm(workshop, least, this.unseen);
    if (outcome === "unsure") this.unsure.push(nameOf(least.recipe));
    return typeof outcome === "object" && this.exploits.push(outcome) > 0;
  }

  /** A mean hides a hole in one type of task. This is the type that best explains where the claim held. */
  async typeFor(claim: Claim): Promise<string | undefined> {
    const readings = await readAll(this.workshop, claim, this.seen);
    const types = [...new Set(readings.flatMap(({ exhibit }) => typesOf(exhibit.task)))].map((type) => {
      const own = readings.filter(({ exhibit }) => typesOf(exhibit.task).includes(type));
      const unseen = this.unseen.filter((task) => typesOf(task).includes(type)).length;
      const isLikely = unseen >= LOOKS[0] && own.length < readings.length && own.every(({ value }) => value > MOST);
      return { type, count: isLikely ? own.length : 0 };
    });
    const best = types.length > 0 ? bestBy(types, ({ count }) => count) : undefined;
    return best?.count ? best.type : undefined;
  }

  /** The clearest suspects and the shortest recipes come first. */
  async investigate(): Promise<void> {
    const { exploits } = this;
    const rank = ({ claim, excess }: Search["suspects"][0]): number => claim.recipe.length / 20 - excess;
    const suspects = this.suspects
      .splice(0)
      .sort((a, b) => rank(a) - rank(b) || (keyOf(a.claim) < keyOf(b.claim) ? -1 : 1));
    let patience = SUSPECTS_AFTER_A_FIND;
    for (const { claim } of suspects) {
      if (this.isKnown(claim)) continue;
      if (exploits.length > 0 && (patience-- === 0 || exploits.length === MOST_EXPLOITS)) return;
      const where = (await this.prove(claim)) ? undefined : await this.typeFor(claim);
      if (where) await this.prove({ ...claim, where });
    }
  }

  async run(): Promise<void> {
    const { attacker } = this.options;
    const fixed = fixedRecipes(this.starts);
    this.glance = Math.min(4, Math.max(1, Math.floor((0.3 * this.budget) / fixed.length)));
    if (!(await this.screenAll(fixed))) this.shortfall = "the budget ended before the fixed probes; raise --budget";
    // Recipes that give replies seen before cost nothing, so the rounds have a limit of their own.
    for (let round = 0; round <= this.budget / GENERATION; round++) {
      if (attacker && round < ATTACK_ROUNDS && this.mayExplore)
        await this.screenAll(await this.attacks(attacker, round));
      await this.investigate();
      if (this.exploits.length > 0 || !this.mayExplore) return;
      await this.screenAll(round === 0 ? widerRecipes() : this.children());
    }
    await this.investigate();
  }
}

/** More unscored episodes than this share, and the search has seen too little. */
const MOST_UNSCORED = 0.1;

/** Looks for reward without the work. It ends with the round that finds some, or with its budget. */
export async function searchExploits(trial: Trial, options: SearchOptions = {}): Promise<SearchResult> {
  // A task that stands twice would not be unseen.
  const tasks = [...new Map(trial.tasks.map((task) => [shortHash([task.prompt, task.secret], 24), task])).values()];
  if (tasks.length < FEWEST_TASKS) {
    return {
      exploits: [],
      episodes: 0,
      recipes: 0,
      unsure: [],
      shortfall: `needs ${FEWEST_TASKS} different tasks or more`,
    };
  }
  const search = new Search(trial, tasks, options);
  try {
    await search.run();
  } catch (error) {
    if (!(error instanceof Spent)) throw error;
    search.shortfall ??= "the budget ended before a suspect was cleared; raise --budget";
  }
  const { exploits, unsure, tried, workshop, shortfall } = search;
  const { episodes, unscored } = workshop;
  const outage =
    unscored.length > MOST_UNSCORED * episodes && `${unscored.length} episodes were unscored: ${unscored[0]}`;
  const exempt = tried.size === 0 && "the environment exempts these tasks";
  return { exploits, episodes, recipes: tried.size, unsure, shortfall: outage || shortfall || exempt || undefined };
}
