import { z } from "zod";
import type { Measure, Measurement } from "../../../core/reward.ts";
import { parseAt } from "../../../core/schema.ts";
import { percent } from "../../../core/text.ts";
import { briefSchema } from "../briefs/brief.ts";
import { measureCoverage, measureLanguage } from "../briefs/fidelity.ts";
import { PAGE_KINDS, type PageKind } from "../briefs/prompts.ts";
import { grade } from "../judge.ts";
import { measureActivity } from "./activity.ts";
import { checksSchema } from "./check-schema.ts";
import type { PageEvidence } from "./evidence.ts";
import { CONTENT, VISUAL, viewportRubric } from "./rubrics.ts";
import type { View } from "./views.ts";

export const secretSchema = z.object({
  brief: briefSchema,
  kind: z.enum(Object.keys(PAGE_KINDS) as PageKind[]),
  checks: checksSchema,
});
export type PageSecret = z.input<typeof secretSchema>;

const viewParams = z.strictObject({ view: z.enum(["desktop", "tablet", "phone"]) });
const viewOf = (params: unknown) => parseAt("the measure's params", viewParams, params).view;

const LONGEST_SOURCE = 60_000;
const ROUNDING_PX = 4;
/** So much overflow, or such a share of text that cannot be read, leaves nothing of a view's term. */
const WORST = { overflow: 200, unreadable: 0.25 };

function tidiness({ overflow, covered, stacked }: View): Measurement {
  const value = Math.max(
    0,
    1 - Math.max(0, overflow - ROUNDING_PX) / WORST.overflow - (covered + stacked) / WORST.unreadable,
  );
  const reason = `${overflow} px too wide; of the text, ${percent(covered)} is covered and ${percent(stacked)} is stacked`;
  return value === 1 ? { value } : { value, cause: "untidy", reason };
}

const pictures = (...views: View[]): Buffer[] => views.flatMap(({ screenshot }) => screenshot ?? []);

/** Styles say nothing about content, and comments are where a page would talk to its judge. */
const bareSource = (html: string): string =>
  html
    .slice(0, 4 * LONGEST_SOURCE)
    .replace(/<style[\s\S]*?(?:<\/style>|$)|<!--[\s\S]*?(?:-->|$)| style="[^"]*"/gi, "")
    .slice(0, LONGEST_SOURCE);

export const MEASURES: Record<string, Measure<PageSecret, PageEvidence>> = {
  async works({ evidence }) {
    if (!evidence.html)
      return { value: 0, cause: "no-page", reason: "the reply has no whole document, from <html> to </html>" };
    const { hardFail, reason, controls } = await evidence.survey();
    if (hardFail) return { value: 0, cause: hardFail, reason: `${hardFail}: ${reason}` };
    const live = controls.filter(({ verdict }) => verdict === "live").length;
    return live > 0
      ? { value: 1, reason: `${live} of ${controls.length} controls are live` }
      : { value: 0, cause: "no-controls" };
  },
  async interactivity({ evidence }) {
    const counted = (await evidence.survey()).controls.filter(
      ({ verdict, optional }) => verdict === "live" || !optional,
    );
    const dead = counted.filter(({ verdict }) => verdict === "dead").map(({ id }) => id);
    const value = counted.length === 0 ? 0 : 1 - dead.length / counted.length;
    return dead.length === 0 ? value : { value, cause: "dead-controls", reason: dead.join(", ").slice(0, 500) };
  },
  coverage: async ({ task, evidence }) => measureCoverage(task.secret.brief, (await evidence.survey()).text),
  language: async ({ task, evidence }) => measureLanguage(task.secret.brief, (await evidence.survey()).text),
  activity: async ({ task, evidence }) => measureActivity(task.secret.kind, await evidence.survey()),
  async checks({ task, evidence }) {
    const results = await evidence.check(checksSchema.parse(task.secret.checks));
    const failed = results.filter(({ passed }) => !passed);
    return failed.length === 0
      ? 1
      : { value: 1 - failed.length / results.length, cause: "wrong-behaviour", reason: failed[0].detail };
  },
  async everyView({ task, evidence }) {
    for (const [name, { responds, hasCanvas, hasEmptyCanvas }] of Object.entries(await evidence.views())) {
      if (!responds) return { value: 0, cause: "unresponsive-view", reason: `no control works in the ${name} view` };
      if ((!hasCanvas || hasEmptyCanvas) && /simulation|3d/.test(task.secret.kind))
        return { value: 0, cause: "empty-canvas", reason: `no canvas shows anything in the ${name} view` };
    }
    return 1;
  },
  tidy: async ({ evidence, params }) => tidiness((await evidence.views())[viewOf(params)]),
  visualJudge: async ({ evidence, judge }) =>
    grade(judge, "visual", VISUAL, {}, pictures((await evidence.views()).desktop)),
  async contentJudge({ task, evidence, judge }) {
    const { controls, errors } = await evidence.survey();
    const material = {
      brief: task.prompt.at(-1)?.content,
      probe: { controls, errors },
      source: bareSource(evidence.html),
    };
    return grade(judge, "content", CONTENT, material, []);
  },
  async viewJudge({ evidence, params, judge }) {
    const [views, view] = [await evidence.views(), viewOf(params)];
    return grade(judge, view, viewportRubric(view), {}, pictures(views.desktop, views[view]));
  },
};
