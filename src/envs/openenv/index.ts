import type { Environment } from "../../core/environment.ts";
import { StopError } from "../../core/errors.ts";
import { entryOf } from "../../core/lists.ts";
import { graphOfMeasure } from "../../core/reward.ts";
import { parseAt } from "../../core/schema.ts";
import type { Task } from "../../core/task.ts";
import { CHEATS, cheatLimit, random } from "./cheats.ts";
import { checkRange, checkSplits } from "./checks.ts";
import { callingEpisode, diverges, messagingEpisode } from "./episode.ts";
import { measureReturn, type Outcome } from "./reward.ts";
import { OPTIONS, type Secret, secretSchema } from "./rules.ts";
import { Server, urlOf } from "./server.ts";
import { makeTask } from "./tasks.ts";

/**
 * Any OpenEnv server as an environment. It is named as the server names itself, and the URL stands where a module's
 * path would, so that `--env` can move it.
 */

function environmentOn(
  name: string,
  summary: string,
  home: Server,
  serverOf: (task: Task) => Server = () => home,
): Environment<Secret, Outcome> {
  const env: Environment<Secret, Outcome> = {
    name,
    summary,
    module: `openenv:${home.url}`,
    version: 1,
    levels: 1,
    options: OPTIONS,
    generate: (draw) => makeTask(home, draw),
    checkSecret: (secret) => void parseAt("secret", secretSchema, secret),
    async open(task, signal) {
      const { form, seed, rules } = task.secret;
      const server = serverOf(task);
      const found = (await server.describe()).name;
      if (found !== name)
        throw new StopError(`${server.url} now serves ${found}; give the server of ${name} with --env openenv:URL`);
      return (form === "messages" ? messagingEpisode : callingEpisode)(await server.begin(rules, seed, signal), task);
    },
    // A refused call is a turn and no step.
    maxTurns: ({ secret: { form, rules } }) => (form === "messages" ? 1 : 2) * rules.steps,
    diverges,
    measures: { reward: measureReturn },
    reward: { ...graphOfMeasure("reward"), revision: 1 },
    cheats: CHEATS,
    players: { random },
    cheatLimit,
    // Whoever sees the seed can rebuild what the server hides. A short one turns up by chance.
    secrets: ({ secret: { seed } }) => (seed < 1e7 ? [] : [`${seed}`]),
    stated: ({ secret }) => secret.rules,
    checks: {
      secrets: () => ({ passed: null, detail: "the seed does not show, but only the server knows its own secrets" }),
      splits: (tasks) => checkSplits(tasks, serverOf),
      range: (tasks) => checkRange(env, tasks),
    },
  };
  return env;
}

/** A server that the user has named. */
export async function connect(spec: string): Promise<Environment> {
  const server = new Server(urlOf(spec), process.env.OPENENV_TOKEN?.trim());
  const { name, summary } = await server.describe();
  return environmentOn(name, summary, server);
}

/** The servers that a task file names. They get no token, and one that is down leaves its rollouts unscored. */
export function environmentOfTask(first: Task): Environment {
  const servers = new Map<string | undefined, Server>();
  const serverOf = ({ module }: Task): Server => entryOf(servers, module, () => new Server(urlOf(module ?? "")));
  return environmentOn(first.env, first.env, serverOf(first), serverOf);
}
