import type { Environment, Policy, ScriptedPolicy } from "../core/environment.ts";
import { InputError, unknownChoice } from "../core/errors.ts";
import { digest } from "../core/hash.ts";
import { entryOf, lookup } from "../core/lists.ts";
import type { Model } from "../core/model.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { isModelSpec, MODEL_FORMS, modelName } from "../models/model.ts";
import type { ModelSettings } from "../models/settings.ts";
import { advised } from "../rollout/cascade.ts";
import { replayEpisode, runEpisode } from "../rollout/episode.ts";
import { modelPartner } from "../rollout/partner.ts";
import { lazily, scriptedPolicies } from "../rollout/policies.ts";
import type { Assignment } from "../rollout/runner.ts";
import type { Workbench } from "./workbench.ts";

export interface PlayerOptions {
  /** As `--policy` takes it, or a model of your own. */
  policy: string | Model;
  /** Cuts episodes short before the environment's own limit. */
  maxTurns?: number;
  settings?: ModelSettings;
  /** A model for the other side of a conversation, where the environment has one. */
  partner?: string | Model;
  partnerSettings?: ModelSettings;
}

/** A way of getting a run's rollouts played. */
export interface Player {
  play(assignment: Assignment): Promise<Rollout>;
  /** The run has failed: what has not begun is given up, with this cause. */
  stop?(cause: unknown): void;
  close?(): Promise<void>;
}

/** Begins the name of a command-line agent, which plays with tools of its own. */
export const AGENT = "agent:";

export const policyNameOf = (policy: string | Model): string =>
  typeof policy === "string" ? modelName(policy) : policy.name;

export const isScripted = (policy: string | Model): policy is string =>
  typeof policy === "string" && !isModelSpec(policy);

export function scriptOf(env: Environment, policy: string): ScriptedPolicy {
  const known = scriptedPolicies(env);
  const script = lookup(known, policy);
  if (script) return script;
  const unknown = unknownChoice("policy", policy, Object.keys(known));
  throw new InputError(`${env.name}: ${unknown} A model is given as one of ${MODEL_FORMS.join(", ")}.`);
}

export function partnerNameOf({ partner }: PlayerOptions, envs: Iterable<Environment>): string | undefined {
  if (partner === undefined) return undefined;
  if ([...envs].some((env) => env.hasPartner)) return policyNameOf(partner);
  throw new InputError("--partner: none of these tasks is a conversation with a partner; leave it out");
}

type PolicyMaker = (env: Environment, task: Task, sample: number) => Policy;

async function policyMaker({ policy, settings }: PlayerOptions, bench: Workbench): Promise<PolicyMaker> {
  if (!isScripted(policy)) {
    const model = await bench.model(policy, settings);
    return (_, task, sample) => (view) => model.complete({ key: `${task.id} ${sample}`, ...view });
  }
  const scripts = new Map<Environment, ScriptedPolicy>();
  return (env, task, sample) => {
    const script = entryOf(scripts, env, () => scriptOf(env, policy));
    return lazily(
      script,
      task,
      settings?.seed === undefined ? sample : digest([settings.seed, sample]).readUInt32LE(0),
    );
  };
}

/** Makes a run's rollouts in this process, be it the run's own or a worker's. */
export async function localPlayer(options: PlayerOptions, bench: Workbench): Promise<Player> {
  const { policy, maxTurns } = options;
  const { signal } = bench.options;
  const cut = maxTurns === undefined ? undefined : ({ turns: maxTurns, ending: "turn-limit" } as const);
  const policyName = policyNameOf(policy);
  const makePolicy = await policyMaker(options, bench);
  const other = options.partner === undefined ? undefined : await bench.model(options.partner, options.partnerSettings);
  return {
    async play({ env, task, sample, played, group, critique, salvage }) {
      const episode = { env, task, policyName, sample, group, scorer: bench.scorer(env), signal };
      if (played) return { ...(await replayEpisode(episode, played)), usage: played.usage };
      const partner = other && modelPartner(other, `${task.id} ${sample}`, signal);
      const own = makePolicy(env, task, sample);
      // In Node 20, a spread that comes first and is then added to costs several microseconds.
      return runEpisode({ policy: critique ? advised(own, task, critique) : own, cut, salvage, partner, ...episode });
    },
  };
}
