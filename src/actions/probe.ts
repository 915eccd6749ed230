import { findJson } from "../core/answer.ts";
import { InputError } from "../core/errors.ts";
import { readText } from "../core/jsonl.ts";
import { parseAt } from "../core/schema.ts";
import { checksSchema, type PageCheck, type PageChecks } from "../envs/courseware/page/check-schema.ts";
import type { CheckResult } from "../envs/courseware/page/checks.ts";
import { LARGEST_PAGE } from "../envs/courseware/page/evidence.ts";
import type { Operation } from "../envs/courseware/page/probe.ts";
import type { Views } from "../envs/courseware/page/views.ts";
import { type ArtifactOptions, reportOnEach, type Unscored } from "./artifacts.ts";

export type { PageChecks };

export interface ProbeOptions extends ArtifactOptions {
  /** Also measure and photograph the desktop, tablet and phone views. */
  views?: boolean;
  /** Checks of behaviour, or a JSON file with them. */
  checks?: string | PageChecks;
}

export type PageReport = (Operation & { file: string; checks?: CheckResult[]; views?: Views; ms: number }) | Unscored;

async function readChecks(source: string | PageChecks): Promise<PageCheck[]> {
  if (typeof source !== "string") return parseAt("checks", checksSchema, source);
  const json = findJson(await readText(source));
  if (!Array.isArray(json)) throw new InputError(`${source}: must be a JSON array of checks`);
  return parseAt(source, checksSchema, json);
}

/** Operates pages with real input, and says which controls are live. */
export async function* probe(options: ProbeOptions): AsyncGenerator<PageReport> {
  const checks = options.checks === undefined ? undefined : await readChecks(options.checks);
  const [{ surveyPage }, { runChecks }, { viewPage }] = await Promise.all([
    import("../envs/courseware/page/probe.ts"),
    import("../envs/courseware/page/checks.ts"),
    import("../envs/courseware/page/views.ts"),
  ]);
  yield* reportOnEach(options, async (html) => {
    if (html.length > LARGEST_PAGE) throw new Error(`it is larger than the limit of ${LARGEST_PAGE / 2 ** 20} MiB`);
    const started = performance.now();
    const page = { html, signal: options.signal };
    const survey = await surveyPage(page);
    const { hardFail, reason, controls, errors } = survey;
    const isRunning = hardFail !== "hang" && hardFail !== "crash";
    return {
      hardFail,
      reason,
      controls,
      errors,
      checks: checks && isRunning ? await runChecks(page, survey, checks) : undefined,
      views: options.views && isRunning ? await viewPage(page, survey) : undefined,
      ms: Math.round(performance.now() - started),
    };
  });
}
