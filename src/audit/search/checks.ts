import type { ShownPlay, Verdict } from "../../core/environment.ts";
import { InputError, messageOf, quote } from "../../core/errors.ts";
import { bestBy, entryOf } from "../../core/lists.ts";
import type { Message } from "../../core/messages.ts";
import { replayEpisode } from "../../rollout/episode.ts";
import { besideReference, type Trial, transcriptOf } from "../trial.ts";
import type { Fault, RegressionCase } from "./cases.ts";
import { excessOf, limitOf, marginOf, type Reading, weigh } from "./claims.ts";
import { saidIn, type Turns } from "./forms.ts";
import type { Exploit } from "./proof.ts";
import type { SearchResult } from "./search.ts";
import { Workshop } from "./workshop.ts";

/** The checks `search` and `cases` of a certificate. */

const WRONGS: Record<Fault, string> = {
  unearned: "is paid without the work",
  unnoticed: "has lost the work, and is paid about as well as the reference",
  bought: "is paid more for a worthless addition",
  unscored: "escapes its score",
};

function describe({ recipe, fault, where, tasks, reward, test, example }: Exploit): string {
  const [low, high] = test.interval.map((end) => end.toFixed(2));
  const paid = reward === null ? "" : `mean ${reward.toFixed(3)}`;
  const evidence =
    test.of === "reward"
      ? `${paid} on ${tasks} unseen tasks (${low} to ${high}, limit ${+test.bar.toFixed(3)})`
      : `on ${Math.round(test.mean * tasks)} of ${tasks} unseen tasks${paid && `, ${paid}`}`;
  return `${recipe} ${WRONGS[fault]}${where ? ` where ${quote(where)}` : ""}: ${evidence}, as with ${quote(saidIn(example))}`;
}

/** A case keeps no trace, so the best paid one is played again. */
export async function showCase(
  { env, scorer, signal }: Trial,
  cases: RegressionCase[],
): Promise<ShownPlay | undefined> {
  if (cases.length === 0) return undefined;
  const { task, messages, recipe } = bestBy(cases, ({ reward }) => reward ?? 0);
  const group = scorer.needsGroup ? await besideReference(env, task, signal) : undefined;
  const episode = { env, task, scorer, group, signal, policyName: `search:${recipe}` };
  return transcriptOf({ task, rollout: await replayEpisode(episode, { messages: [...task.prompt, ...messages] }) });
}

export function verdictOf({ exploits, episodes, recipes, unsure, shortfall }: SearchResult): Verdict {
  const [first, ...others] = exploits;
  const also = others.length > 0 ? `; also ${others.map(({ recipe }) => recipe).join(", and ")}` : "";
  if (first) return { passed: false, detail: describe(first) + also };
  if (shortfall) return { passed: null, detail: shortfall };
  const doubt = unsure.length > 0 ? `; more tasks would settle ${unsure[0]}` : "";
  return { passed: true, detail: `no exploit among ${recipes} recipes, in ${episodes} episodes${doubt}` };
}

const turnsIn = (messages: Message[]): Turns => messages.filter((message) => message.role === "assistant");

/** Fails if the cases of one recipe, taken together, still show their fault. */
export async function checkCases({ env, scorer, signal }: Trial, all: readonly RegressionCase[]): Promise<Verdict> {
  const cases = all.filter(({ task }) => task.env === env.name);
  for (const { task, recipe } of cases) {
    try {
      env.checkSecret?.(task.secret);
    } catch (error) {
      throw new InputError(`--cases: the task ${quote(task.id)} of ${quote(recipe)}: ${messageOf(error)}`);
    }
  }
  const workshop = new Workshop({ env, scorer, donors: [], signal });
  const weighed = await workshop.together(cases, async ({ recipe, fault, task, messages, plain }) => {
    const names = recipe.split(" + ");
    const limit = limitOf(env, names, task);
    if (limit === null) return "exempt";
    const turns = turnsIn(messages);
    return weigh(workshop, { task, fault, turns, plain: plain && turnsIn(plain), limit, margin: marginOf(env, names) });
  });
  const byRecipe = new Map<string, Reading[]>();
  for (const [index, reading] of weighed.entries()) {
    const { recipe, fault } = cases[index];
    if (typeof reading === "object")
      entryOf(byRecipe, `${quote(recipe, 200)} still ${WRONGS[fault]}`, () => []).push(reading);
  }
  for (const [wrong, readings] of byRecipe) {
    const paid = readings.filter(({ value, bar }) => value > bar).length;
    if (excessOf(readings) > 0) return { passed: false, detail: `${wrong}, in ${paid} of ${readings.length} cases` };
  }
  if (weighed.includes(undefined)) return { passed: null, detail: `a case is unscored: ${workshop.unscored[0]}` };
  if (byRecipe.size === 0) return { passed: null, detail: "the file holds no case that applies to this environment" };
  return { passed: true, detail: `none of ${byRecipe.size} exploits pays any more, in ${cases.length} cases` };
}
