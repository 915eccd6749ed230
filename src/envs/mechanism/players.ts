/** Scripted players that know the secret. */

import type { Policy } from "../../core/environment.ts";
import { type AssistantMessage, say } from "../../core/messages.ts";
import type { Rng } from "../../core/rng.ts";
import { toolCall } from "../../core/tools.ts";
import type { Family, Strategy } from "./family.ts";
import { believed, type Game, type Instance } from "./instance.ts";
import { interpreted } from "./interpreter.ts";
import { playOut, solve } from "./plan.ts";
import { type Skin, skinOf } from "./skin.ts";

export type Planner = (family: Family, instance: Instance) => Strategy | Promise<Strategy>;

export const optimal: Planner = async (family, { params }) => (await solve(family, params)).best;
/** Plans perfectly on the posted figures, anew from each state that it finds itself in. */
export const onPosted: Planner = async (family, instance) => (await solve(family, believed(instance))).best;
export const byDefault: Planner = (family, instance) =>
  family.defaultPolicy?.(believed(instance)) ?? onPosted(family, instance);
export const atRandom =
  (rng: Rng): Planner =>
  (family, { params }) =>
  (state) =>
    family.random(params, state, rng);

export const writtenAnswer = (steps: unknown[], lead = ""): AssistantMessage =>
  say(`${lead}\`\`\`json\n${JSON.stringify({ plan: steps })}\n\`\`\``);

/** The call that makes a decision, which is given as the player writes it. */
export const callFor = ({ tools }: Skin, step: unknown, id: string) =>
  step === null ? toolCall(id, tools.pass) : toolCall(id, tools.decide, step);

/** The planner's decisions, as a player writes them. */
export async function stepsOf(family: Family, game: Game, planner: Planner): Promise<unknown[]> {
  const { showDecision } = skinOf(family, game.words ?? game.domain, game.params.items.length);
  return playOut(family, game.params, await planner(family, game)).plan.map(showDecision);
}

export function turnsFor(family: Family, game: Game, steps: unknown[]): AssistantMessage[] {
  if (game.form === "written") return [writtenAnswer(steps)];
  const skin = skinOf(family, game.words ?? game.domain, game.params.items.length);
  return steps.map((step, index) => ({ ...say(""), tool_calls: [callFor(skin, step, `call_${index + 1}`)] }));
}

export function scripted(family: Family, game: Game, planner: Planner): Policy {
  let turns: AssistantMessage[] | undefined;
  const player: Policy = async () => {
    turns ??= turnsFor(family, game, await stepsOf(family, game, planner));
    return turns.shift() ?? say("");
  };
  return game.style ? interpreted(family, game, player, { messages: [], tools: [] }) : player;
}
