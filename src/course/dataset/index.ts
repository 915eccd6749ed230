import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isScripted, policyNameOf, scriptOf } from "../../actions/player.ts";
import { type ScoringOptions, Workbench } from "../../actions/workbench.ts";
import { counted, InputError } from "../../core/errors.ts";
import { sum } from "../../core/lists.ts";
import { addUsage } from "../../core/messages.ts";
import type { Model } from "../../core/model.ts";
import { checkInteger } from "../../core/schema.ts";
import { FORMAT } from "../../core/task.ts";
import { writeWhole } from "../../core/write.ts";
import type { ModelSettings } from "../../models/settings.ts";
import { Notebook } from "../../rollout/notebook.ts";
import { Spool } from "../../rollout/spool.ts";
import { requireChromium } from "../../sandbox/browser-path.ts";
import { Funnel, type Pipeline, type Stage } from "./funnel.ts";
import { Gates } from "./gates.ts";
import { briefsFrom, teach } from "./pipelines.ts";
import { type RowCounts, Rows } from "./rows.ts";
import { ENVIRONMENTS, readSources, type Source } from "./sources.ts";
import { hire } from "./teacher.ts";
import { topicFinder } from "./topics.ts";

export interface DatasetOptions extends Omit<ScoringOptions, "env" | "reward"> {
  /** Runs' folders, and JSON Lines files of `{request, page}`. */
  from?: readonly string[];
  /** The same call again resumes. */
  out: string;
  /** A model, or a scripted policy such as "reference". */
  teacher: string | Model;
  settings?: ModelSettings;
  /** For slides. */
  secondTeacher?: string | Model;
  secondTeacherSettings?: ModelSettings;
  /** Briefs for each slide task with a fault. The default is 6. */
  variants?: number;
  /** Further slide briefs, aimed at nothing. */
  count?: number;
  seed?: number;
  /** Topics to drop besides those of the evaluation suite. */
  dropTopics?: readonly string[];
  /** The least for each measured term. The default is 0.9. */
  minMeasure?: number;
  /** The least for each of the judge's grades. The default is 4, of 5. */
  minGrade?: number;
  /** The share of the slides that are written three times. The default is 0.2. */
  hardShare?: number;
  /** The most in a row. The defaults are 8,192 and 16,384. */
  slideTokens?: number;
  pageTokens?: number;
  /** Briefs at a time. The default is 8. */
  jobs?: number;
}

export interface Dataset extends Record<Pipeline, RowCounts & { funnel: Stage[] }> {
  format: number;
  /** The paths of the rows and of the rejects. */
  sft: string;
  rejects: string;
  /** Null where the measured terms stand alone. */
  judge: string | null;
  /** Sources and answers that have no verdict yet. With any, the dataset is not complete. */
  held: number;
  /** The last fault of ours. */
  error?: string;
  /** What to do next, where replies through files are awaited. */
  next?: string;
}

const FILES = { sft: "sft.jsonl", rejects: "rejects.jsonl", funnel: "funnel.json", journal: "dataset.jsonl" };

function checked(options: DatasetOptions) {
  const { from = [], count = 0, variants = 6, seed = 0, jobs = 8, minMeasure = 0.9, minGrade = 4 } = options;
  const { hardShare = 0.2, slideTokens = 8192, pageTokens = 16_384 } = options;
  for (const [flag, share] of Object.entries({ "--min-measure": minMeasure, "--hard-share": hardShare }))
    if (!(share >= 0 && share <= 1)) throw new InputError(`${flag} must be from 0 to 1`);
  if (checkInteger("--count", count, 0) === 0 && from.length === 0)
    throw new InputError("give a run or a file of requests and pages, or ask for fresh slide briefs with --count");
  return {
    from,
    hardShare,
    jobs: checkInteger("--jobs", jobs, 1, 1000),
    drawing: { count, variants: checkInteger("--variants", variants, 1, 10_000), seed },
    standards: {
      minMeasure,
      minGrade: checkInteger("--min-grade", minGrade, 0, 5),
      tokens: {
        slides: checkInteger("--slide-tokens", slideTokens, 1),
        pages: checkInteger("--page-tokens", pageTokens, 1),
      },
    },
  };
}

function checkFolder({ out, teacher, secondTeacher, judge }: DatasetOptions): void {
  for (const name of [teacher, secondTeacher, judge].flatMap((role) => (role ? policyNameOf(role) : [])))
    if (name.startsWith("files:") && resolve(name.slice("files:".length)) === resolve(out))
      throw new InputError(`${name} and --out need a folder each`);
  const taken = Object.values(FILES).find((name) => existsSync(join(out, name)));
  if (taken && !existsSync(join(out, FILES.journal)))
    throw new InputError(`${join(out, taken)} exists, and is not from this command; choose another --out`);
}

function checkScripts({ teacher, secondTeacher }: DatasetOptions, { pipeline, ownPage }: Omit<Source, "task">): void {
  for (const role of pipeline === "slides" ? [teacher, secondTeacher] : [teacher]) {
    if (role === undefined || !isScripted(role)) continue;
    scriptOf(ENVIRONMENTS[pipeline], role);
    if (ownPage !== undefined) throw new InputError(`${role} answers only our own briefs; give a model as --teacher`);
  }
}

/** Runs the pipelines of slides and of pages, and writes their SFT rows, their rejects and the funnel. */
export async function courseDataset(options: DatasetOptions): Promise<Dataset> {
  const { out, teacher, secondTeacher, signal, onProgress, onWarning } = options;
  const { from, hardShare, jobs, drawing, standards } = checked(options);
  checkFolder(options);
  const bench = await Workbench.open(options);
  const funnel = new Funnel(bench.judge !== undefined);
  const [sources, briefs, rows] = [new Spool<Source>(), new Spool<Source>(), new Rows(funnel, hardShare)];
  let notebook: Notebook | undefined;
  try {
    // All of the input is checked before anything is paid for.
    if (drawing.count > 0) checkScripts(options, { pipeline: "slides", faults: [], shortfall: 0 });
    for (const path of from)
      for await (const source of readSources(path, standards.minGrade, signal)) {
        checkScripts(options, source);
        sources.push(source);
      }
    requireChromium();
    notebook = await Notebook.open(out, FILES.journal, (kept) => addUsage(bench.budget.spent, Object(kept).usage));
    const teachers = [await hire(teacher, { bench, notebook, settings: options.settings, seat: 0 })];
    if (secondTeacher !== undefined) {
      const seat = Number(policyNameOf(secondTeacher) === teachers[0].name);
      teachers.push(await hire(secondTeacher, { bench, notebook, settings: options.secondTeacherSettings, seat }));
    }
    const gates = new Gates(notebook, standards, bench.judge, signal);
    const works = { gates, funnel, findTopic: topicFinder(options.dropTopics), jobs, signal, onProgress };
    for await (const brief of briefsFrom(sources, drawing, works)) briefs.push(brief);
    if (funnel.gaps > 0)
      onWarning?.(`no rollout is scored for ${counted(funnel.gaps, "task")}; finish the run to use them`);
    if (!bench.judge && funnel.stages.slides.some(({ unit, passed }) => unit === "briefs" && passed > 0))
      onWarning?.("with no --judge, slides are gated and compared by the measured terms alone");
    await teach(briefs, teachers, rows, works);

    const [sft, rejects] = [FILES.sft, FILES.rejects].map((name) => join(out, name));
    const summary = {
      format: FORMAT,
      judge: bench.judge?.name ?? null,
      held: sum(Object.values(funnel.stages).flatMap((stages) => stages.map(({ held }) => held))),
      slides: { ...rows.countsOf("slides"), funnel: funnel.stages.slides },
      pages: { ...rows.countsOf("pages"), funnel: funnel.stages.pages },
    };
    await writeWhole(sft, rows.lines());
    await writeWhole(rejects, funnel.rejects.chunks());
    await writeWhole(join(out, FILES.funnel), [`${JSON.stringify(summary, null, 2)}\n`]);
    return { ...summary, sft, rejects, error: funnel.error, next: await bench.close() };
  } finally {
    for (const open of [sources, briefs, rows.spool, funnel.rejects, notebook]) open?.close();
    await bench.close();
  }
}
