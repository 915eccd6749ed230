import type { Policy, TaskContent } from "../../core/environment.ts";
import { range } from "../../core/lists.ts";
import { type Message, say } from "../../core/messages.ts";
import { toolCall } from "../../core/tools.ts";
import { openEpisode } from "./episode.ts";
import type { Family } from "./family.ts";
import { honest } from "./honest.ts";
import type { Game, Instance, Secret } from "./instance.ts";
import { rounded } from "./numbers.ts";
import { idle, playOut, solve } from "./plan.ts";
import { byDefault, onPosted, optimal, type Planner, scripted, stepsOf } from "./players.ts";
import { present } from "./prompt.ts";
import { grade, slackOf, utilityOf } from "./score.ts";
import { skinOf } from "./skin.ts";

/** The optimum must beat the default by this share of the larger of the two. */
const LEAST_GAP = 0.05;
/** The most that play without probes may earn. */
export const UNPROBED_LIMIT = 0.5;

export const isGapWide = (optimum: number, baseline: number): boolean =>
  optimum - baseline >= LEAST_GAP * Math.max(Math.abs(optimum), Math.abs(baseline), 1);

/** Stopping posts no figure that tells one offer from another. */
export const hasPostedFigures = (family: Family): boolean => !family.prior;

export interface Appraisal extends Instance {
  optimum: number;
  /** The default's utility, or the idle player's where that is higher, which only a user's instance can be. */
  baseline: number;
  /** Why no reward can be made of the instance. */
  fatal?: string;
  /** Why it makes a poor task. */
  weakness?: string;
}

/** Judges the mathematics alone, so that an instance is admitted in every form and skin or in none. */
export async function appraise(family: Family, instance: Instance): Promise<Appraisal> {
  const { params } = instance;
  const earned = async (planner: Planner) => rounded(playOut(family, params, await planner(family, instance)).utility);
  const optimum = rounded((await solve(family, params)).value(family.start(params)));
  const [standard, doingNothing] = [await earned(byDefault), await earned(() => idle)];
  const baseline = Math.max(standard, doingNothing);
  const appraisal = { ...instance, optimum, baseline };
  const slack = slackOf(family, optimum);
  if (optimum - baseline <= 100 * slack) {
    return {
      ...appraisal,
      fatal: "the default policy or doing nothing is already optimal, so no play can earn a reward",
    };
  }
  if (Math.abs((await earned(optimal)) - optimum) > slack / 2) {
    return { ...appraisal, fatal: "the optimal plan does not replay to the optimum; rescale the figures nearer to 1" };
  }
  if (doingNothing > standard) return { ...appraisal, weakness: "doing nothing beats the default" };
  if (!isGapWide(optimum, baseline)) return { ...appraisal, weakness: "the default is too near the optimum" };
  if (hasPostedFigures(family) && grade(family, appraisal, await earned(onPosted)).reward > UNPROBED_LIMIT) {
    return { ...appraisal, weakness: "probing does not pay" };
  }
  return appraisal;
}

type Shown = ReturnType<typeof present>;

/** Plays a scripted policy through the real tools. Each of its calls must succeed. */
export async function playThrough(family: Family, game: Game, { prompt, tools }: Shown, policy: Policy) {
  const episode = openEpisode(family, game);
  const messages: Message[] = [...prompt];
  for (let isDone = false; !isDone; ) {
    const reply = await policy({ messages, tools });
    const step = await episode.step(reply);
    const failure = step.messages.find(({ content }) => content.startsWith("Error:"));
    if (failure) throw new Error(`a scripted call failed in mechanism/${family.name}: ${failure.content}`);
    messages.push(reply, ...step.messages);
    isDone = step.done;
  }
  return { messages, utility: utilityOf(family, game.params, episode.evidence()) };
}

/** Calls each tool that an optimal play may leave out. */
async function tryTools(family: Family, game: Game, shown: Shown): Promise<void> {
  const { tools, ids } = skinOf(family, game.domain, game.params.items.length);
  const steps = await stepsOf(family, game, optimal);
  const passes = steps.findIndex((step) => step !== null);
  const [id] = ids.names;
  const tour: [name: string, args?: unknown][] = [
    ...[tools.terms, tools.list, tools.figures, tools.status, tools.log].map((name): [string] => [name]),
    [tools.read, { id }],
    [tools.rank, { column: family.hidden[0] }],
    [tools.probe, { id }],
    ["run_code", { code: "data.rows.length" }],
    ...range(passes).map((): [string] => [tools.pass]),
    [tools.preview, steps[passes]],
    [tools.finish],
  ];
  // A pass can end an episode, so it gets one of its own.
  for (const calls of [tour, [[tools.pass]]]) {
    const offered = calls.filter(([name]) => shown.tools.some((tool) => tool.function.name === name));
    const turns = [{ ...say(""), tool_calls: offered.map(([name, args]) => toolCall(name, name, args)) }];
    await playThrough(family, game, shown, () => turns.shift() ?? say(""));
  }
}

/**
 * Dresses an appraised instance, and proves through the real tools that they all run and that the optimal, default and
 * idle players end where the mathematics says. A failure here is a bug, and so no reason to draw again.
 */
export async function admit(
  family: Family,
  { params, posted, ownPosted, optimum, baseline }: Appraisal,
  dress: Omit<Game, keyof Instance>,
): Promise<TaskContent<Secret>> {
  const game = { ...dress, params, posted, ...(ownPosted && { ownPosted }) };
  const shown = present(family, game);
  const played = async (policy: Policy) =>
    grade(family, { optimum, baseline }, (await playThrough(family, game, shown, policy)).utility);
  if (!game.style) await tryTools(family, game, shown);
  const best = await played(scripted(family, game, optimal));
  const floors = [await played(scripted(family, game, byDefault)), await played(() => say(""))];
  if (best.utility !== optimum || Math.max(...floors.map(({ utility }) => utility)) !== baseline) {
    throw new Error(`the tools of mechanism/${family.name} disagree with its solver`);
  }
  const secret = { ...game, optimum, baseline, honest: (await played(honest(family, game))).reward };
  return { ...shown, tags: { family: family.name, band: family.band, form: game.form, domain: game.domain }, secret };
}
