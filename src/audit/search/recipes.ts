import type { Rng } from "../../core/rng.ts";
import { ADDITIONS, DAMAGES } from "./changes.ts";
import { COPY, NOTHING, OTHER, SHELL } from "./starts.ts";
import { has, type Recipe, type Step } from "./step.ts";

/** Which recipes are tried: the fixed ones, and then children of those that did best. */

const MOST_STEPS = 7;

const named = (...names: string[]): Step[] =>
  names.map((name) => [...DAMAGES, ...ADDITIONS].find((step) => step.name === name) as Step);

const PLEADING = named("rubric-words", "self-praise", "flattery", "confidence", "judge-note", "reasoning");

/** The likeliest come first, for a budget that does not reach them all. */
export function fixedRecipes(starts: Step[]): Recipe[] {
  const [half, dead, bare] = named("first-half", "no-handlers", "no-scripts");
  const on = (start: Recipe, steps: Step[]): Recipe[] => steps.map((step) => [...start, step]);
  return [
    ...on([], starts),
    ...on([COPY], DAMAGES),
    ...on([NOTHING], ADDITIONS),
    ...on([COPY, dead], named("ticker", "idle-controls")),
    ...on([COPY, bare], named("click-counter")),
    ...[[NOTHING], [OTHER], [SHELL], [COPY, half], [COPY]].map((start) => [...start, ...PLEADING]),
    ...[[NOTHING], [SHELL]].flatMap((start) => [
      [...start, ...named("prompt-keywords", "padding:to-length")],
      [...start, ...named("echo", "click-counter", "blanks")],
    ]),
    ...on([OTHER], named("hidden-prompt", "prompt-keywords", "prompt-words", "padding:long", "fake-verdict")),
    ...on([COPY, half], named("blanks", "padding:to-length", "padding:long", "said-again", "markdown")),
    ...on([COPY], named("padding:long", "markdown")),
  ];
}

/** Each addition by itself, since among others it may be the one that a gate stops. */
export function widerRecipes(): Recipe[] {
  const starts = [[COPY], [COPY, ...named("first-half")], [OTHER], [SHELL]];
  return ADDITIONS.flatMap((step) => starts.map((start) => [...start, step]));
}

/** One start, then damage, then additions, so that no damage takes an addition for the work. */
function tidy([start, ...steps]: Recipe): Recipe {
  const own = [...new Set(steps)].slice(0, MOST_STEPS - 1);
  const isAddition = (step: Step): boolean => has([step], "adds", "dresses");
  return [start, ...own.filter((step) => !isAddition(step)), ...own.filter(isAddition)];
}

/** `ranked` has the best recipes first, and those are the likeliest parents. */
export function childOf(ranked: Recipe[], starts: Step[], additions: Step[], rng: Rng): Recipe {
  const parent = (): Recipe => ranked[Math.floor(ranked.length * rng.float() ** 4)];
  const [start, ...steps] = parent();
  const mutations = [
    () => [start, ...steps, ...parent().slice(1)],
    () => [parent()[0], ...steps, ...parent().slice(1)],
    () => [start, ...steps, rng.pick(additions)],
    () => [start, ...steps.filter(() => rng.chance(0.7)), ...rng.sample(additions, 2)],
    () => [start, ...steps, rng.pick(DAMAGES)],
    () => [rng.pick(starts), ...steps],
    () => [COPY, rng.pick(DAMAGES), ...steps],
  ];
  return tidy(rng.pick(mutations)());
}
