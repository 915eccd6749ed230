import type { Environment, Policy, ScriptedPolicy } from "../core/environment.ts";
import { type AssistantMessage, say, type Tool } from "../core/messages.ts";
import { Rng } from "../core/rng.ts";
import type { Task } from "../core/task.ts";
import { toolCall } from "../core/tools.ts";

function guessArguments({ function: { parameters } }: Tool, rng: Rng): Record<string, unknown> {
  const properties = (parameters?.properties ?? {}) as Record<string, { type?: string; enum?: unknown[] }>;
  const guess = ({ type, enum: choices }: (typeof properties)[string]): unknown => {
    if (choices?.length) return rng.pick(choices);
    if (type === "boolean") return rng.chance(0.5);
    return type === "string" ? `${rng.int(0, 99)}` : rng.int(0, 9);
  };
  return Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, guess(schema)]));
}

const random: ScriptedPolicy = (task, sample = 0) => {
  const rng = new Rng("random", task.id, sample);
  return ({ messages, tools }): AssistantMessage => {
    if (tools.length === 0 || rng.chance(0.1)) return say(`Answer: ${rng.int(0, 99)}`);
    const tool = rng.pick(tools);
    return {
      ...say(""),
      tool_calls: [toolCall(`call_${messages.length}`, tool.function.name, guessArguments(tool, rng))],
    };
  };
};

/** Every policy that needs no model, by the name that `--policy` takes. */
export function scriptedPolicies(env: Environment): Record<string, ScriptedPolicy> {
  return {
    ...(env.reference && { reference: env.reference }),
    idle: () => () => say(""),
    random,
    ...env.players,
    ...Object.fromEntries(Object.entries(env.cheats).map(([name, cheat]) => [`cheat:${name}`, cheat])),
  };
}

/** Made inside the episode, where a throw leaves the rollout unscored and does not end the work. */
export function lazily(create: ScriptedPolicy, task: Task, sample = 0): Policy {
  let policy: Policy | undefined;
  return (view) => {
    policy ??= create(task, sample);
    return policy(view);
  };
}
