import type { Environment } from "../../core/environment.ts";
import type { Usage } from "../../core/messages.ts";
import type { Model } from "../../core/model.ts";
import type { Measure, Measurement, Note, RewardGraph, Trace } from "../../core/reward.ts";
import { TOLERANCE } from "../../core/rollout.ts";
import type { Task } from "../../core/task.ts";
import { coverageOf, measureLanguage } from "../../envs/courseware/briefs/fidelity.ts";
import { pageEnvironment } from "../../envs/courseware/page/environment.ts";
import { PageEvidence } from "../../envs/courseware/page/evidence.ts";
import { inspectSlide } from "../../envs/courseware/slide/check.ts";
import { slideEnvironment } from "../../envs/courseware/slide/environment.ts";
import { readableRuns, textOf } from "../../envs/courseware/slide/scene.ts";
import { withoutLeaves } from "../../reward/graph.ts";
import { createScorer } from "../../reward/scorer.ts";
import { type Brief, requiredTexts, type Theme } from "./brief.ts";
import { describeBrief, measuredLanguage, promptFor } from "./prompt.ts";

/** The environments' own rewards, less the terms that a user's brief gives nothing to measure. */

export interface Assessment {
  reward: number;
  trace: Trace;
  /** What cost reward, in words that a model can act on. */
  faults: string[];
}

export interface Assessor {
  judge?: Model;
  /** What the judge spends is added to it. */
  usage: Usage;
  signal?: AbortSignal;
}

interface Subject {
  env: Environment;
  evidence: unknown;
  readText(): Promise<string>;
  background?: string;
}

async function subjectOf({ kind }: Brief, artifact: string, signal?: AbortSignal): Promise<Subject> {
  if (kind !== "slide") {
    const evidence = new PageEvidence(artifact, signal);
    return { env: pageEnvironment, evidence, readText: async () => (await evidence.survey()).text };
  }
  const { items, ...inspection } = await inspectSlide(artifact, { hasAssets: false, signal });
  const background = inspection.slide?.background;
  return {
    env: slideEnvironment,
    evidence: { ...inspection, signal },
    readText: async () => textOf(items.flatMap((item) => readableRuns(item, items))),
    background: background?.type === "solid" ? background.color : "",
  };
}

/** A slide's background is known. For the rest, the colours must stand in the source. */
function measureTheme(theme: Theme, artifact: string, background?: string): Measurement {
  const lacking = Object.entries(theme).filter(([role, colour]) => {
    const source = (role === "background" ? background : undefined) ?? artifact;
    const short = colour.replace(/^#(.)\1(.)\2(.)\3$/, "#$1$2$3");
    return !new RegExp(`(?:${colour}|${short})\\b`, "i").test(source);
  });
  const reason = `not used: ${lacking.map((entry) => entry.join(" ")).join(", ")}`;
  return lacking.length === 0 ? { value: 1 } : { value: 0, cause: "off-theme", reason };
}

function faultsIn(trace: Trace, notes: Record<string, Note>): string[] {
  return Object.entries(notes)
    .filter(([id]) => Number(trace[id]) < 1 - TOLERANCE)
    .map(([id, { cause = "low", reason }]) => `${id} (${cause})${reason ? `: ${reason}` : ""}`);
}

export async function assess(brief: Brief, artifact: string, { judge, usage, signal }: Assessor): Promise<Assessment> {
  const { env, evidence, readText, background } = await subjectOf(brief, artifact, signal);
  const { kind, theme, checks = [] } = brief;
  const [required, lang] = [requiredTexts(brief), measuredLanguage(brief)];
  const own: Record<string, Measure | false | undefined> = {
    coverage: required.length > 0 && (async () => coverageOf(required, await readText(), 1, [])),
    language:
      lang &&
      (async () => measureLanguage({ lang, level: 1, title: "", idea: describeBrief(brief) }, await readText())),
    theme: theme && (() => measureTheme(theme, artifact, background)),
    checks: checks.length > 0 && env.measures.checks,
    form: false,
    restraint: false,
  };
  const measures = Object.fromEntries(
    Object.entries({ ...env.measures, ...own }).filter((entry): entry is [string, Measure] => Boolean(entry[1])),
  );
  const themed: RewardGraph = {
    ...env.reward,
    root: "themed",
    nodes: {
      ...env.reward.nodes,
      themed: { type: "product", factors: [env.reward.root, "theme"] },
      theme: { type: "measure", measure: "theme" },
    },
  };
  const reward = withoutLeaves(themed, ({ measure }) => !(measure in measures));
  const prompt = promptFor(brief);
  const task = { prompt, secret: { kind, checks } } as Task;
  const scorer = createScorer({ ...env, measures }, { reward, judge });
  const { notes, ...scored } = await scorer.score({ task, evidence, messages: prompt }, usage, signal);
  const errors = evidence instanceof PageEvidence ? (await evidence.survey()).errors : [];
  return { ...scored, faults: [...faultsIn(scored.trace, notes), ...errors.map((error) => `error on load: ${error}`)] };
}
