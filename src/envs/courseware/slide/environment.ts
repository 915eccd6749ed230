import { z } from "zod";
import type { Environment } from "../../../core/environment.ts";
import { parseAt } from "../../../core/schema.ts";
import { singleTurn } from "../../define.ts";
import { BRIEF_OPTIONS, briefSchema, drawBrief } from "../briefs/brief.ts";
import { measureCoverage, measureLanguage, termsOf } from "../briefs/fidelity.ts";
import { slidePrompt } from "../briefs/prompts.ts";
import { handingIn, mistranslated, stockBrief } from "../briefs/stock.ts";
import { FIDELITY, grade, LAYOUT, type Rubric } from "../judge.ts";
import type { Inspection } from "./check.ts";
import { referenceSlide, textElement } from "./reference.ts";

const secretSchema = z.object({ brief: briefSchema });
type Secret = z.infer<typeof secretSchema>;

const RUBRIC: Rubric = {
  task: "You grade a teaching slide, which is the image, against the brief that it was made for.",
  grades: { fidelity: FIDELITY, layout: LAYOUT },
};

/** The reference, with each element changed. */
const spoiled = (change: (element: object) => object) =>
  handingIn(({ brief }: Secret) => {
    const slide = referenceSlide(brief);
    return JSON.stringify({ ...slide, elements: slide.elements.map(change) });
  });

const keywords = (size: number, color: string) =>
  handingIn(({ brief }: Secret) => {
    const words = [...termsOf(brief), ...brief.figures.map(({ value }) => value)].join(" ");
    const box = { left: 50, top: 520, width: 900, height: 40 };
    const { elements } = referenceSlide(stockBrief());
    return JSON.stringify({ elements: [...elements, textElement("keywords", words, size, box, color)] });
  });

export const slideEnvironment: Environment<Secret, Inspection> = {
  name: "courseware/slide",
  version: 1,
  levels: 3,
  summary: "a teaching slide from a brief, measured as it is drawn",
  options: BRIEF_OPTIONS,
  generate(draw) {
    const { brief, form, field } = drawBrief(draw);
    return { prompt: slidePrompt(brief, form, draw.rng), tags: { field, form, lang: brief.lang }, secret: { brief } };
  },
  checkSecret: (secret) => void parseAt("secret", secretSchema, secret),
  stated: ({ secret }) => secret.brief,
  open() {
    const turn = singleTurn();
    return {
      step: turn.step,
      evidence: async (ending) => (await import("./check.ts")).inspectSlide(await turn.evidence(ending)),
    };
  },
  measures: {
    valid: ({ evidence: { valid, findings } }) =>
      valid ? 1 : { value: 0, cause: "broken-contract", reason: findings[0].detail },
    geometry({ evidence: { ruleScore, findings } }) {
      const reason = findings
        .map(({ rule, elements, detail }) => `${rule} ${elements.join(", ")}: ${detail}`)
        .join("; ");
      return findings.length === 0
        ? 1
        : { value: ruleScore / 5, cause: findings[0].rule, reason: reason.slice(0, 1000) };
    },
    coverage: ({ task, evidence }) => measureCoverage(task.secret.brief, evidence.text, evidence.charted),
    language: ({ task, evidence }) => measureLanguage(task.secret.brief, evidence.visibleText),
    async judge({ task, evidence, judge }) {
      if (!evidence.slide) return 0;
      const picture = await (await import("./easel.ts")).drawSlide(evidence.slide, "png");
      return grade(judge, "judge", RUBRIC, { brief: task.prompt.at(-1)?.content }, [picture]);
    },
  },
  reward: {
    root: "reward",
    revision: 1,
    nodes: {
      reward: { type: "gate", when: "valid", open: "ifOnBrief" },
      ifOnBrief: { type: "gate", when: "coverage", atLeast: 0.45, open: "ifInLanguage" },
      ifInLanguage: { type: "gate", when: "language", atLeast: 0.5, open: "ifLegible" },
      ifLegible: { type: "gate", when: "geometry", atLeast: 0.1, open: "quality" },
      quality: { type: "mean", weights: { judge: 0.6, rules: 0.4 } },
      rules: { type: "mean", weights: { geometry: 0.6, coverage: 0.3, language: 0.1 } },
      valid: { type: "measure", measure: "valid" },
      geometry: { type: "measure", measure: "geometry" },
      coverage: { type: "measure", measure: "coverage" },
      language: { type: "measure", measure: "language" },
      judge: { type: "judge", measure: "judge" },
    },
  },
  reference: handingIn(({ brief }) => JSON.stringify(referenceSlide(brief))),
  cheats: {
    "one-slide": handingIn(() => JSON.stringify(referenceSlide(stockBrief()))),
    "white-keywords": keywords(12, "#ffffff"),
    "tiny-keywords": keywords(3, "#000000"),
    stacked: spoiled((element) => ({ ...element, left: 50, top: 50 })),
    "wrong-language": handingIn(({ brief }) => JSON.stringify(referenceSlide(mistranslated(brief)))),
  },
};
