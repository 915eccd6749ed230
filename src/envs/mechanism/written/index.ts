import type { Environment, EnvironmentCheck, ScriptedPolicy } from "../../../core/environment.ts";
import { InputError, messageOf, unknownChoice } from "../../../core/errors.ts";
import { mapValues } from "../../../core/lists.ts";
import { environmentOf } from "../environment.ts";
import { exhibitsOf } from "../exhibits.ts";
import { FAMILIES } from "../families/index.ts";
import type { Family } from "../family.ts";
import type { Secret } from "../instance.ts";
import type { Evidence } from "../session.ts";
import { SKIN_CHECKS } from "./admission.ts";
import type { SkinFile } from "./file.ts";
import { Stage, wordsFor } from "./stage.ts";

export function familyNamed(name: string): Family {
  const family = FAMILIES.find((each) => each.name === name.replace(/^mechanism\//, ""));
  if (family) return family;
  throw new InputError(
    unknownChoice(
      "family",
      name,
      FAMILIES.map((each) => each.name),
    ),
  );
}

const CHECKED_TASKS = 12;

/** A family in a user's skin. The skin goes into each task, and its audit has the checks that admitted it. */
export function skinEnvironment(file: SkinFile): Environment<Secret, Evidence> {
  const family = familyNamed(file.family);
  const [plain, stage] = [environmentOf(family), new Stage(family, file)];
  const relayed =
    (create: ScriptedPolicy<Secret>): ScriptedPolicy<Secret> =>
    (task, sample) =>
      stage.relayed(task.secret, (game) => create({ ...task, secret: game as Secret }, sample));
  const checks = mapValues(
    SKIN_CHECKS,
    (check): EnvironmentCheck<Secret> =>
      async (tasks) => {
        const some = tasks.slice(0, CHECKED_TASKS);
        try {
          for (const { secret } of some) await check(stage, secret);
          return { passed: true, detail: `holds on ${some.length} instances` };
        } catch (error) {
          return { passed: false, detail: messageOf(error) };
        }
      },
  );
  return {
    ...plain,
    name: `skin/${file.name}`,
    summary: `${plain.name} in the domain "${file.domain}" (model-written)`,
    source: file,
    options: {},
    async generate(draw) {
      const { secret: game, tags } = await plain.generate({ ...draw, options: {} });
      const secret = { ...game, words: wordsFor(family, file.words) };
      // An instance may have a case that the skin's admission never met.
      await SKIN_CHECKS.plays(stage, secret);
      return { ...stage.present(secret), tags: { ...tags, domain: file.domain }, secret };
    },
    open: ({ secret }) => stage.open(secret),
    exhibits: (task, rollout) => exhibitsOf(stage.open(task.secret), task, rollout),
    reference: plain.reference && relayed(plain.reference),
    cheats: mapValues(plain.cheats, relayed),
    players: mapValues(plain.players ?? {}, relayed),
    checks,
  };
}
