import type { Message } from "../../core/messages.ts";
import { PAGE_CONTRACT, SLIDE_CONTRACT } from "../../envs/courseware/briefs/prompts.ts";
import { type Brief, type Kind, requiredTexts, type Theme } from "./brief.ts";

/** The contracts are those of the environments, so a model that was trained on them is asked as it was taught. */

/** Each names the activity that the reward looks for. */
const THINGS: Record<Kind, string> = {
  slide: "one teaching slide",
  simulation: "a simulation, drawn on a canvas, that can be started and paused with buttons",
  learning: "a learning page that leads through the idea step by step, with a button for the next step",
  diagram: "a diagram whose nodes explain themselves when clicked",
  game: "a game that the learner plays with buttons, and that keeps a score",
  "3d": "a 3D view, in WebGL, that turns when it is dragged",
  code: "a code playground with an editor and a button that runs it",
};

const EDITABLE =
  'The page will be edited later, so keep its data in <script type="application/json" id="widget-config">, and its script in short, named functions.';

const LANGUAGES = { en: /^(?:en(?:-\w+)?|english)$/i, zh: /^(?:zh(?:-\w+)?|chinese|中文|简体中文)$/i };

/** The languages that the reward can tell apart. */
export const measuredLanguage = ({ language = "" }: Brief): "en" | "zh" | undefined =>
  (["en", "zh"] as const).find((code) => LANGUAGES[code].test(language));

export function languageRule(brief: Brief): string {
  const code = measuredLanguage(brief);
  return `Write it in ${code ? { en: "English", zh: "Chinese" }[code] : (brief.language ?? "the language of this brief")}.`;
}

export const themeRule = ({ background, text, accent }: Theme): string =>
  `Keep to the lesson's theme, with these exact colours: background ${background}, text ${text}, accent ${accent}.`;

export function checksRule({ checks = [] }: Brief): string | undefined {
  const variables = new Set(checks.flatMap(({ at }) => at.flatMap(Object.keys)));
  const quantities = new Set(checks.flatMap((check) => ("read" in check ? check.read : check.sum)));
  const ids = [...[...variables].map((name) => `${name}-slider`), ...[...quantities].map((name) => `${name}-display`)];
  return ids.length > 0 ? `Use the ids ${ids.join(", ")}.` : undefined;
}

export const showRule = (brief: Brief): string | undefined =>
  requiredTexts(brief).length > 0
    ? `Show word for word: ${requiredTexts(brief)
        .map((text) => `"${text}"`)
        .join(", ")}.`
    : undefined;

export function describeBrief(brief: Brief): string {
  const { kind, topic, audience, intent, points, variables, spec, theme } = brief;
  return [
    `Make ${THINGS[kind]}.${topic ? ` Its title is "${topic}".` : ""}`,
    audience && `Audience: ${audience}`,
    intent && `Intent: ${intent}`,
    points.length > 0 && ["Key points:", ...points].join("\n- "),
    variables.length > 0 && `The learner sets: ${variables.join("; ")}`,
    spec,
    brief.show.length > 0 && showRule(brief),
    checksRule(brief),
    theme && themeRule(theme),
    languageRule(brief),
  ]
    .filter(Boolean)
    .join("\n");
}

export const promptFor = (brief: Brief): Message[] => [
  { role: "system", content: brief.kind === "slide" ? SLIDE_CONTRACT : PAGE_CONTRACT },
  { role: "user", content: brief.kind === "slide" ? describeBrief(brief) : `${describeBrief(brief)}\n${EDITABLE}` },
];

export const describeFaults = (faults: string[]): string => ["These faults were measured:", ...faults].join("\n- ");
