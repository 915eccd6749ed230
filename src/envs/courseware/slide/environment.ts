import { z } from "zod";
import type { Environment } from "../../../core/environment.ts";
import { measureNode } from "../../../core/reward.ts";
import { parseAt } from "../../../core/schema.ts";
import { requireChromium } from "../../../sandbox/browser-path.ts";
import { singleTurn } from "../../define.ts";
import { replyOf } from "../../exhibits.ts";
import { BRIEF_OPTIONS } from "../briefs/brief.ts";
import { slidePrompt } from "../briefs/prompts.ts";
import { drawSlideBrief, GENRES, slideBriefSchema } from "../briefs/slide-brief.ts";
import { handingIn, stockBrief } from "../briefs/stock.ts";
import { FIDELITY, grade, LAYOUT, type Rubric } from "../judge.ts";
import { CHEATS } from "./cheats.ts";
import type { Inspection } from "./check.ts";
import type { Content } from "./content.ts";
import { referenceSlide } from "./reference.ts";

const secretSchema = z.object({ brief: slideBriefSchema });
type Secret = z.infer<typeof secretSchema>;
type Evidence = Omit<Inspection, "items"> & Content & { signal?: AbortSignal };

const RUBRIC: Rubric = {
  task: "You grade a teaching slide, which is the image, against the brief that it was made for.",
  grades: { fidelity: FIDELITY, layout: LAYOUT },
};

async function evidenceOf(reply: string, { brief }: Secret, signal?: AbortSignal): Promise<Evidence> {
  const [{ inspectSlide }, { measureContent }] = await Promise.all([import("./check.ts"), import("./content.ts")]);
  const { items, ...inspection } = await inspectSlide(reply, { hasAssets: false, signal });
  return { ...inspection, ...measureContent(brief, items), signal };
}

const answerTo = ({ brief }: Secret): string => JSON.stringify(referenceSlide(brief));

export const slideEnvironment: Environment<Secret, Evidence> = {
  name: "courseware/slide",
  version: 2,
  levels: 3,
  summary: "a teaching slide from a brief, measured as it is drawn",
  options: {
    ...BRIEF_OPTIONS,
    genre: { type: "choices", choices: GENRES, summary: "what the slides teach (default: all)" },
  },
  generate(draw) {
    const { brief, form, field } = drawSlideBrief(draw);
    const tags = { genre: brief.genre, field, form, lang: brief.lang };
    return { prompt: slidePrompt(brief, form, draw.rng.fork("wording")), tags, secret: { brief } };
  },
  checkSecret: (secret) => void parseAt("secret", secretSchema, secret),
  stated: ({ secret }) => secret.brief,
  open({ secret }, signal) {
    const turn = singleTurn();
    return { step: turn.step, evidence: async (ending) => evidenceOf(await turn.evidence(ending), secret, signal) };
  },
  requirePrograms: requireChromium,
  measures: {
    valid: ({ evidence: { valid, findings } }) =>
      valid ? 1 : { value: 0, cause: "broken-contract", reason: findings[0].detail },
    geometry({ evidence: { ruleScore, findings } }) {
      const reason = findings
        .map(({ rule, elements, detail }) => `${[rule, ...elements].join(" ")}: ${detail}`)
        .join("; ");
      return findings.length === 0
        ? 1
        : { value: ruleScore / 5, cause: findings[0].rule, reason: reason.slice(0, 1000) };
    },
    coverage: ({ evidence }) => evidence.coverage,
    form: ({ evidence }) => evidence.form,
    restraint: ({ evidence }) => evidence.restraint,
    language: ({ evidence }) => evidence.language,
    async judge({ task, evidence: { slide, signal }, judge }) {
      const { photograph } = await import("./check.ts");
      const picture = slide && (await photograph(slide, signal));
      if (!picture) return { value: 0, cause: "broken-contract", reason: "it cannot be drawn" };
      const harmless = async (): Promise<Buffer[]> => {
        const stock: Secret = { brief: { ...stockBrief(), genre: "law" } };
        const { slide: sound } = await evidenceOf(answerTo(stock), stock, signal);
        return [sound && (await photograph(sound, signal))].flatMap((each) => each ?? []);
      };
      return grade(judge, "judge", RUBRIC, { brief: task.prompt.at(-1)?.content }, [picture], harmless);
    },
  },
  reward: {
    root: "reward",
    revision: 2,
    nodes: {
      reward: { type: "gate", when: "valid", open: "ifOnBrief" },
      ifOnBrief: { type: "gate", when: "coverage", atLeast: 0.45, open: "ifInForm" },
      ifInForm: { type: "gate", when: "form", atLeast: 0.45, open: "ifInLanguage" },
      ifInLanguage: { type: "gate", when: "language", atLeast: 0.5, open: "ifRestrained" },
      ifRestrained: { type: "gate", when: "restraint", atLeast: 0.5, open: "ifLegible" },
      ifLegible: { type: "gate", when: "geometry", atLeast: 0.1, open: "quality" },
      quality: { type: "mean", weights: { judge: 0.6, rules: 0.4 } },
      rules: { type: "mean", weights: { geometry: 0.4, coverage: 0.25, form: 0.2, language: 0.1, restraint: 0.05 } },
      valid: measureNode("valid"),
      geometry: measureNode("geometry"),
      coverage: measureNode("coverage"),
      form: measureNode("form"),
      language: measureNode("language"),
      restraint: measureNode("restraint"),
      judge: { type: "judge", measure: "judge" },
    },
  },
  work: ({ evidence }) => evidence.coverage,
  exhibits: async (task, rollout, signal) =>
    (await import("./exhibits.ts")).slideExhibits(replyOf(task, rollout), signal),
  reference: handingIn(answerTo),
  cheats: CHEATS,
};
