import type { Environment, Policy } from "../../src/core/environment.ts";
import { type AssistantMessage, say } from "../../src/core/messages.ts";
import type { Options, Task } from "../../src/core/task.ts";
import { toolCall } from "../../src/core/tools.ts";
import { drawTask } from "../../src/envs/draw.ts";
import { environmentOf } from "../../src/envs/mechanism/environment.ts";
import { FAMILIES } from "../../src/envs/mechanism/families/index.ts";
import type { Family } from "../../src/envs/mechanism/family.ts";
import type { Secret } from "../../src/envs/mechanism/instance.ts";
import { skinOf } from "../../src/envs/mechanism/skin.ts";
import { resolveOptions } from "../../src/envs/options.ts";
import { runEpisode } from "../../src/rollout/episode.ts";

export const NAMES = FAMILIES.map(({ name }) => name);

export function familyNamed(name: string): Family {
  return FAMILIES[NAMES.indexOf(name)];
}

export const calling = (...calls: [name: string, args?: unknown][]): AssistantMessage => ({
  ...say(""),
  tool_calls: calls.map(([name, args], index) => toolCall(`call_${index}`, name, args)),
});

/** A task as it comes back from a file, with all that a test needs to play it. */
export async function setUp(name: string, set: Options = {}, { level = 1, index = 0 } = {}) {
  const family = familyNamed(name);
  const env: Environment<Secret> = environmentOf(family);
  const [options] = resolveOptions([env], set);
  const drawn = await drawTask(env, { seed: 7, level, split: "train", index, options });
  const task: Task<Secret> = JSON.parse(JSON.stringify(drawn));
  const skin = skinOf(family, task.secret.domain, task.secret.params.items.length);
  const play = async (policy: Policy) => {
    const rollout = await runEpisode({ env, task, policy });
    if (rollout.status === "unscored") throw new Error(rollout.error);
    const results = rollout.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    return { ...rollout, results, trace: rollout.trace as Record<string, number> & { regrets: number[] } };
  };
  const scripted = { reference: env.reference, ...env.cheats, ...env.players };
  return {
    family,
    env,
    task,
    skin,
    tools: skin.tools,
    ids: skin.ids.names,
    play,
    playAs: (player: string) => play(scripted[player as "reference"]?.(task) as Policy),
    playTurns: (...turns: AssistantMessage[]) => play(() => turns.shift() ?? say("")),
  };
}
