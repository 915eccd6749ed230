/** A family with no way of playing it attached: papers go in, and a written plan is scored. */

import type { Draw, Environment } from "../../core/environment.ts";
import { say } from "../../core/messages.ts";
import type { Measurement } from "../../core/reward.ts";
import { describeTools } from "../../core/tools.ts";
import { openEpisode } from "./episode.ts";
import type { Family } from "./family.ts";
import { checkSecret, type Secret } from "./instance.ts";
import { byDefault, optimal, stepsOf } from "./players.ts";
import { measureUtility } from "./score.ts";
import { Session } from "./session.ts";

export function problemOf(family: Family, env: Environment) {
  return {
    name: family.name,
    summary: family.summary,
    levels: env.levels,
    async draw(draw: Draw) {
      const { secret, tags } = await env.generate({ ...draw, options: { form: "written" } });
      const game = secret as Secret;
      const { skin, text, data } = new Session(family, game);
      const [{ function: step }] = describeTools({ step: { description: "", parameters: skin.decision } });
      const plans = { best: await stepsOf(family, game, optimal), byDefault: await stepsOf(family, game, byDefault) };
      return { secret, tags, words: skin.words, text, data, step: step.parameters, plans };
    },
    checkSecret: (secret: unknown): void => checkSecret(family, secret),
    async score(secret: unknown, plan: unknown[]): Promise<Measurement> {
      const episode = openEpisode(family, secret as Secret);
      await episode.step(say(JSON.stringify({ plan })));
      return measureUtility(family, secret as Secret, episode.evidence());
    },
  };
}

export type Problem = ReturnType<typeof problemOf>;
