import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Environment } from "../core/environment.ts";
import { InputError } from "../core/errors.ts";
import { parseAt } from "../core/schema.ts";
import { readYaml } from "../core/yaml.ts";
import { agentEpisode, agentSchema } from "../envs/skill/agent.ts";
import { isWorkspace, type WorkspaceEnvironment } from "../envs/skill/environment.ts";
import { runEpisode } from "../rollout/episode.ts";
import { AGENT, type Player } from "./player.ts";
import type { RunOptions } from "./run.ts";
import type { Workbench } from "./workbench.ts";

/** The policy `agent:FILE`. */
export async function openAgent(policy: string, options: RunOptions) {
  const flag = (["redis", "critic", "maxTurns"] as const).find((name) => options[name] !== undefined);
  if (flag)
    throw new InputError(`an agent runs its own loop on this machine, so it takes no --${flag.replace("T", "-t")}`);
  const file = policy.slice(AGENT.length);
  const settings = parseAt(file, agentSchema, await readYaml(file));
  const agent = { ...settings, mounts: settings.mounts.map((path) => resolve(dirname(file), path)) };
  const [unset, missing] = [
    agent.passEnv.find((name) => !process.env[name]),
    agent.mounts.find((path) => !existsSync(path)),
  ];
  if (unset) throw new InputError(`${file}: passEnv names ${unset}, which is not set`);
  if (missing) throw new InputError(`${file}: mounts names ${missing}, which does not exist`);
  const policyName = agent.model === undefined ? policy : `${policy} (${agent.model})`;
  return {
    settings,
    checkEnvironments(envs: Iterable<Environment>): void {
      const other = [...envs].find((env) => !isWorkspace(env));
      if (other)
        throw new InputError(`${other.name} has no workspace for an agent to work in; "gymsmith mcp" serves any task`);
    },
    player: (bench: Workbench): Player => ({
      play: ({ env, task, sample, group, salvage }) =>
        runEpisode({
          ...agentEpisode(agent, env as WorkspaceEnvironment),
          ...{ task, sample, group, salvage, policyName, scorer: bench.scorer(env), signal: options.signal },
        }),
    }),
  };
}
