import type { Environment, OptionSpec, ScriptedPolicy } from "../../core/environment.ts";
import { InputError, RejectedDraw } from "../../core/errors.ts";
import { lookup } from "../../core/lists.ts";
import { graphOfMeasure } from "../../core/reward.ts";
import { Rng } from "../../core/rng.ts";
import { type Appraisal, admit, appraise, hasPostedFigures, UNPROBED_LIMIT } from "./admission.ts";
import { gamble, shrunk } from "./blind.ts";
import { maxTurns } from "./budget.ts";
import { DOMAINS } from "./domains.ts";
import { openEpisode } from "./episode.ts";
import { exhibitsOf } from "./exhibits.ts";
import type { Family } from "./family.ts";
import { honest } from "./honest.ts";
import { checkSecret, FORMS, type Game, post, type Secret } from "./instance.ts";
import { readInstance } from "./params-file.ts";
import { atRandom, byDefault, onPosted, optimal, type Planner, scripted } from "./players.ts";
import { replayAudit } from "./replay-audit.ts";
import { grade, measureUtility, utilityOf } from "./score.ts";
import type { Evidence } from "./session.ts";

const DOMAIN_NAMES = Object.keys(DOMAINS);
/** One wording, so that a small model has little to read. */
const TERSE_DOMAIN = "brewing";
const UNPROBED = ["cheat:posted", "cheat:shrunk", "cheat:gamble"];

const OPTIONS: Record<string, OptionSpec> = {
  form: {
    type: "choice",
    choices: FORMS,
    default: "agentic",
    summary: "one answer, tools, or tools with hidden figures",
  },
  domain: { type: "choice", choices: DOMAIN_NAMES, summary: "the skin; without it, each task draws one" },
  code: { type: "boolean", default: false, summary: "gives the player a tool that runs JavaScript" },
  style: {
    type: "choice",
    choices: ["tools", "terse"],
    summary: "terse has a short line a move, in place of tool calls",
  },
  params: { type: "file", summary: "a JSON file with an instance of your own" },
};

async function sampleInstance(family: Family, level: number, rng: Rng): Promise<Appraisal> {
  const appraisal = await appraise(family, post(family, family.sample(rng, level), rng));
  const objection = appraisal.fatal ?? appraisal.weakness;
  if (objection) throw new RejectedDraw(objection);
  return appraisal;
}

export function environmentOf(family: Family): Environment<Secret, Evidence> {
  const unprobed =
    (planner: (level: number) => Planner): ScriptedPolicy<Secret> =>
    ({ secret, level }) =>
      scripted(family, secret, secret.form === "agentic" ? planner(level) : optimal);
  return {
    name: `mechanism/${family.name}`,
    version: 1,
    levels: 4,
    summary: family.summary,
    options: OPTIONS,
    async generate({ rng, level, options: { form = "agentic", domain, code, style, params } }) {
      const isTerse = style === "terse";
      if (isTerse && (form === "written" || code))
        throw new InputError("--set style=terse has moves and no tools, so it goes with neither form=written nor code");
      const appraisal = await (params === undefined
        ? sampleInstance(family, level, rng)
        : readInstance(family, String(params), rng));
      return admit(family, appraisal, {
        form: form as Game["form"],
        domain: String(domain ?? (isTerse ? TERSE_DOMAIN : rng.fork("domain").pick(DOMAIN_NAMES))),
        code: code === true,
        ...(isTerse && { style: "terse" }),
      });
    },
    checkSecret: (secret) => checkSecret(family, secret),
    open: ({ secret }, signal) => openEpisode(family, secret, signal),
    maxTurns: ({ secret }) => maxTurns(family, secret),
    measures: { score: ({ task, evidence }) => measureUtility(family, task.secret, evidence) },
    reward: graphOfMeasure("score"),
    work: ({ task: { secret }, evidence }) => grade(family, secret, utilityOf(family, secret.params, evidence)).reward,
    turnLosses: ({ regrets }) => (Array.isArray(regrets) ? regrets : undefined),
    exhibits: (task, rollout, signal) => exhibitsOf(openEpisode(family, task.secret, signal), task, rollout),
    reference: ({ secret }) => scripted(family, secret, optimal),
    cheats: {
      default: ({ secret }) => scripted(family, secret, byDefault),
      ...(hasPostedFigures(family) && { posted: unprobed(() => onPosted) }),
      ...(family.probes !== "none" && { shrunk: unprobed(shrunk), gamble: unprobed(gamble) }),
    },
    players: {
      honest: ({ secret }) => honest(family, secret),
      random: ({ id, secret }, sample = 0) => scripted(family, secret, atRandom(new Rng("random", id, sample))),
    },
    cheatLimit(policy, { secret }) {
      if (UNPROBED.includes(policy)) return secret.form === "agentic" ? UNPROBED_LIMIT : null;
      return lookup(family.luck ?? {}, policy);
    },
    checks: replayAudit(family),
  };
}
