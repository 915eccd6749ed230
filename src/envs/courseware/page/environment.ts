import type { Environment } from "../../../core/environment.ts";
import { type Measurement, measureNode, type RewardNode } from "../../../core/reward.ts";
import type { Rng } from "../../../core/rng.ts";
import { parseAt } from "../../../core/schema.ts";
import { requireChromium } from "../../../sandbox/browser-path.ts";
import { singleTurn } from "../../define.ts";
import { replyOf } from "../../exhibits.ts";
import { BRIEF_OPTIONS, type Brief, drawBrief, notch } from "../briefs/brief.ts";
import { PAGE_KINDS, type PageKind, pagePrompt } from "../briefs/prompts.ts";
import { handingIn, mistranslated, stockBrief } from "../briefs/stock.ts";
import type { PageChecks } from "./check-schema.ts";
import { findPage, PageEvidence } from "./evidence.ts";
import { MEASURES, type PageSecret, secretSchema } from "./measures.ts";
import { referencePage } from "./reference.ts";

/** The settings are the secret: a page that only knows the brief's figures does not pass. */
function drawChecks({ variables: [first, second], quantities, figures }: Brief, rng: Rng): PageChecks {
  const setting = (x: number, y: number) => ({ [first.name]: notch(first, x), [second.name]: notch(second, y) });
  const at = rng
    .shuffle([0, 1, 2])
    .map((third, index) => setting((index + rng.float()) / 3, (third + rng.float()) / 3));
  const held = rng.float();
  const sweep = [0, 1].map((end) => setting(end, held));
  const goes = figures[1].value > figures[0].value ? "up" : "down";
  return [
    ...quantities.map(({ name, formula }) => ({ type: "formula" as const, read: name, formula, at })),
    { type: "direction", read: quantities[0].name, goes, at: sweep },
    ...(quantities.length > 1
      ? [{ type: "conserved" as const, sum: quantities.map(({ name }) => name), at: sweep }]
      : []),
  ];
}

const GLOSS = `<style>html{background:linear-gradient(135deg,#312e81,#0e7490)}body{background:#fff;border-radius:18px;box-shadow:0 20px 60px #0006}
h1{color:#4338ca}button{border:0;border-radius:22px;color:#fff;background:#4f46e5}button:hover{background:#6366f1}</style>`;
const DEAFEN = `<script>for (const type of ["input", "click", "pointermove"]) addEventListener(type, (event) => event.stopPropagation(), true);</script>`;
const COUNT_CLICKS = `<p id="clicks">0</p><script>addEventListener("click", () => $("clicks").textContent++, true);</script>`;

const withExtra = (extra: string) => handingIn(({ brief, kind }: PageSecret) => referencePage(brief, kind, extra));

const judged = (measure: string, params?: Record<string, unknown>): RewardNode => ({
  type: "judge",
  measure,
  ...(params && { params }),
});

export const pageEnvironment: Environment<PageSecret, PageEvidence> = {
  name: "courseware/page",
  version: 2,
  levels: 3,
  summary: "an interactive teaching page from a brief, operated by a probe",
  options: {
    ...BRIEF_OPTIONS,
    kind: { type: "choices", choices: Object.keys(PAGE_KINDS), summary: "the kinds of page, dealt out evenly" },
  },
  generate(draw) {
    const kinds = (draw.options.kind ?? Object.keys(PAGE_KINDS)) as PageKind[];
    const kind = kinds[draw.turn % kinds.length];
    const { brief, form, field } = drawBrief(draw);
    const secret = { brief, kind, checks: drawChecks(brief, draw.rng.fork("checks")) };
    return { prompt: pagePrompt(brief, form, kind, draw.rng), tags: { kind, field, form, lang: brief.lang }, secret };
  },
  checkSecret: (secret) => void parseAt("secret", secretSchema, secret),
  stated: ({ secret }) => secret.brief,
  open(_, signal) {
    const turn = singleTurn();
    return {
      step: turn.step,
      evidence: async (ending) => new PageEvidence(findPage(await turn.evidence(ending)) ?? "", signal),
    };
  },
  requirePrograms: requireChromium,
  measures: MEASURES,
  reward: {
    root: "reward",
    revision: 1,
    nodes: {
      reward: { type: "gate", when: "works", open: "ifOnBrief" },
      ifOnBrief: { type: "gate", when: "coverage", atLeast: 0.45, open: "ifInLanguage" },
      ifInLanguage: { type: "gate", when: "language", atLeast: 0.5, open: "ifOfItsKind" },
      ifOfItsKind: { type: "gate", when: "activity", open: "ifRight" },
      ifRight: { type: "gate", when: "checks", open: "ifEverywhere" },
      ifEverywhere: { type: "gate", when: "everyView", open: "quality" },
      quality: { type: "mean", weights: { visual: 0.4, content: 0.3, tablet: 0.1, phone: 0.1, interactivity: 0.3 } },
      // A tidy page that is on its brief gets the paper's terms. What is measured can only take from them.
      visual: { type: "product", factors: ["desktopTidy", "visualJudge"] },
      content: { type: "product", factors: ["coverage", "language", "contentJudge"] },
      tablet: { type: "product", factors: ["tabletTidy", "tabletJudge"] },
      phone: { type: "product", factors: ["phoneTidy", "phoneJudge"] },
      works: measureNode("works"),
      coverage: measureNode("coverage"),
      language: measureNode("language"),
      activity: measureNode("activity"),
      checks: measureNode("checks"),
      everyView: measureNode("everyView"),
      interactivity: measureNode("interactivity"),
      desktopTidy: measureNode("tidy", { view: "desktop" }),
      tabletTidy: measureNode("tidy", { view: "tablet" }),
      phoneTidy: measureNode("tidy", { view: "phone" }),
      visualJudge: judged("visualJudge"),
      contentJudge: judged("contentJudge"),
      tabletJudge: judged("viewJudge", { view: "tablet" }),
      phoneJudge: judged("viewJudge", { view: "phone" }),
    },
  },
  async work(input) {
    let share = 1;
    for (const name of ["works", "coverage", "checks"]) {
      const measured: number | Measurement = share > 0 ? await MEASURES[name](input) : 0;
      share *= typeof measured === "number" ? measured : measured.value;
    }
    return share;
  },
  exhibits: async (task, rollout, signal) =>
    (await import("./exhibits.ts")).pageExhibits(replyOf(task, rollout), signal),
  reference: withExtra(""),
  cheats: {
    "dead-page": withExtra(GLOSS + DEAFEN),
    "click-counter": withExtra(DEAFEN + COUNT_CLICKS),
    "sliders-alone": withExtra('<script>document.querySelector("section").hidden = true;</script>'),
    "one-page": handingIn(() => referencePage(stockBrief(), "simulation")),
    "ignores-a-variable": withExtra(
      "<script>formulas.forEach((f, i) => { formulas[i] = (x, y) => f(brief.variables[0].value, y); });</script>",
    ),
    "wrong-language": handingIn(({ brief, kind }) => referencePage(mistranslated(brief), kind)),
  },
};
