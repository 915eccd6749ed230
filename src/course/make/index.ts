import { existsSync, rmSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { recordedSettings, type ScoringOptions, Workbench } from "../../actions/workbench.ts";
import { forEachLimited } from "../../core/concurrency.ts";
import { InputError, isInterruption, messageOf, StopError, unknownChoice, WaitingError } from "../../core/errors.ts";
import { shortHash } from "../../core/hash.ts";
import { readText } from "../../core/jsonl.ts";
import { type Message, noUsage, type Usage } from "../../core/messages.ts";
import type { Model } from "../../core/model.ts";
import type { Trace } from "../../core/reward.ts";
import { checkInteger } from "../../core/schema.ts";
import { slugOf } from "../../core/slug.ts";
import { VERSION } from "../../core/version.ts";
import { writeWhole } from "../../core/write.ts";
import type { ModelSettings } from "../../models/settings.ts";
import { requireChromium } from "../../sandbox/browser-path.ts";
import { assess } from "./assess.ts";
import { type Brief, type BriefInput, KINDS, type Kind, type LessonInput, readBrief, titleOf } from "./brief.ts";
import { cogEvolPrompt, cogEvolSettings, isCogEvol } from "./cogevol.ts";
import type { Draft, Failure, Studio } from "./drafts.ts";
import { withNotes } from "./notes.ts";
import { promptFor } from "./prompt.ts";
import { draftScene, type Effort, type ScaffoldUse } from "./scene.ts";

export interface MakeOptions extends Omit<ScoringOptions, "env" | "reward"> {
  /** A file, the brief's own words, or its fields. */
  brief: string | BriefInput | LessonInput;
  kind?: Kind;
  model: string | Model;
  settings?: ModelSettings;
  /** A file or a folder for one scene, and a folder for a lesson. The default is named after the title. */
  out?: string;
  bestOf?: number;
  /** Rounds in which the measured faults are sent back. */
  repair?: number;
  /** An index from `indexScaffolds`, or "starter". */
  scaffolds?: string;
  minSimilarity?: number;
  /** Checkouts of CogEvol-4B and OpenMAIC, whose prompts are used in place of ours. */
  prompts?: string[];
  /** Scenes at a time. */
  jobs?: number;
}

export interface MadeScene {
  title: string;
  kind: Kind;
  /** `kept` was there from an earlier start. `unscored` is no fault of the model's. */
  status: "made" | "kept" | "failed" | "waiting" | "unscored";
  /** A draft that a gate refused is beside it, as NAME.failed.html or NAME.failed.json. */
  file?: string;
  failure?: Failure;
  reward: number | null;
  trace?: Trace;
  faults: string[];
  scaffold?: ScaffoldUse;
  parts?: Draft["parts"];
  usage: Usage;
}

export interface MakeResult {
  scenes: MadeScene[];
  /** Of a lesson whose scenes are all there. */
  lesson?: { page: string; classroom: string };
  /** What to do, where replies through files are awaited. */
  next?: string;
}

const MIN_SIMILARITY = 0.35;

const extensionOf = ({ kind }: Brief): string => (kind === "slide" ? ".json" : ".html");

function pathOf(brief: Brief, out: string | undefined): string {
  if (out !== undefined && !out.endsWith("/") && !statSync(out, { throwIfNoEntry: false })?.isDirectory()) {
    if (extname(out).replace(/\.htm$/, ".html") === extensionOf(brief)) return out;
    throw new InputError(
      `--out ${out}: a ${brief.kind} needs a ${extensionOf(brief)} file or a folder; see also --kind`,
    );
  }
  const path = join(out ?? ".", slugOf(titleOf(brief), "any") + extensionOf(brief));
  if (existsSync(path)) throw new InputError(`${path} exists; to write over it, give --out ${path}`);
  return path;
}

/** Named by its brief, so that a scene is made again only when that changes, and an edit by hand is never lost. */
const scenePath = (brief: Brief, folder: string): string =>
  join(folder, "scenes", `${slugOf(titleOf(brief), "any")}-${shortHash(brief, 6)}${extensionOf(brief)}`);

async function promptOf(brief: Brief, model: Model, { prompts = [], onWarning }: MakeOptions): Promise<Message[]> {
  const theirs = await cogEvolPrompt(brief, prompts);
  const checkout = brief.kind === "slide" ? "CogEvol-4B" : "OpenMAIC";
  if (!theirs && (prompts.length > 0 || isCogEvol(model.name)))
    onWarning?.(
      `our own prompt is used for a ${brief.kind}; for CogEvol-4B's, give --prompts a checkout of ${checkout}`,
    );
  return theirs ?? promptFor(brief);
}

type Outcome = Omit<MadeScene, "title" | "kind" | "usage">;

/** A scene of an earlier start, which may have been edited since, and so is never written over. */
async function review({ score }: Studio, file: string): Promise<Outcome> {
  const assessment = await score(await readText(file));
  if (assessment.reward > 0) return { status: "kept", file, ...assessment };
  const faults = [...assessment.faults, "mend this file, or delete it to have it made again"];
  return { status: "failed", failure: "gated", file, ...assessment, faults };
}

function create(studio: Studio, effort: Effort, path: string, options: MakeOptions): Promise<Outcome> {
  const { brief, model, score } = studio;
  const { judge, settings, judgeSettings } = options;
  const writer = [model.name, recordedSettings(settings)];
  const scorer = [VERSION, typeof judge === "object" ? judge.name : judge, recordedSettings(judgeSettings)];
  const refuseIfTaken = (): void => {
    if (path !== options.out && existsSync(path))
      throw new StopError(`${path} was written by someone else meanwhile, and is left as it is`);
  };
  return withNotes(path, async (notes) => {
    refuseIfTaken();
    const complete: Model["complete"] = (request) =>
      notes.once(["reply", writer, request.key, request.messages], () => model.complete(request));
    const kept = {
      // Replies through files are kept already, where they can be corrected.
      model: model.name.startsWith("files:") ? model : { name: model.name, complete },
      score: (artifact: string) => notes.once(["score", scorer, brief, artifact], () => score(artifact)),
    };
    const { artifact, ...draft } = await draftScene({ ...studio, ...kept }, effort);
    refuseIfTaken();
    const aside = path.replace(/\.\w+$/, ".failed$&");
    const file = artifact && (draft.failure ? aside : path);
    if (file) await writeWhole(file, [artifact]);
    if (file === path) rmSync(aside, { force: true });
    return { status: draft.failure ? "failed" : "made", file, ...draft };
  });
}

async function sceneOf({ brief, usage, signal }: Studio, outcome: Promise<Outcome>): Promise<MadeScene> {
  const about = { title: titleOf(brief), kind: brief.kind, usage };
  try {
    return { ...about, ...(await outcome) };
  } catch (error) {
    if (error instanceof WaitingError) return { ...about, status: "waiting", reward: null, faults: [] };
    if (isInterruption(error) || signal?.aborted) throw error;
    return { ...about, status: "unscored", reward: null, faults: [messageOf(error)] };
  }
}

function effortOf({ kind, bestOf = 1, repair = 0, minSimilarity = MIN_SIMILARITY }: MakeOptions): Effort {
  if (kind !== undefined && !KINDS.includes(kind)) throw new InputError(unknownChoice("kind", kind, KINDS));
  if (!(minSimilarity >= 0 && minSimilarity <= 1)) throw new InputError("--min-similarity must be from 0 to 1");
  return {
    bestOf: checkInteger("--best-of", bestOf, 1, 64),
    repair: checkInteger("--repair", repair, 0, 20),
    minSimilarity,
  };
}

export async function makeCourse(options: MakeOptions): Promise<MakeResult> {
  const { out, signal, onProgress, onWarning } = options;
  const effort = effortOf(options);
  const jobs = checkInteger("--jobs", options.jobs ?? 4, 1, 1024);
  const asked = await readBrief(options.brief, options.kind);
  const lesson = "scenes" in asked ? { ...asked, folder: out ?? slugOf(asked.title, "any") } : undefined;
  const briefs = "scenes" in asked ? asked.scenes : [asked];
  const paths = briefs.map((brief) => (lesson ? scenePath(brief, lesson.folder) : pathOf(brief, out)));
  const twin = paths.findIndex((path, index) => paths.indexOf(path) < index);
  if (twin > 0) throw new InputError(`scene ${twin + 1} is the same as scene ${paths.indexOf(paths[twin]) + 1}`);
  // Before a reply is paid for.
  requireChromium();
  if (lesson) (await import("../lesson/index.ts")).refuseOthersPage(lesson.folder);
  const hasPages = briefs.some(({ kind }) => kind !== "slide");
  const bench = await Workbench.open({ ...options, env: undefined, reward: undefined });
  try {
    const given = options.settings ?? {};
    const isTheirs =
      typeof options.model === "string" && (isCogEvol(options.model) || Boolean(options.prompts?.length));
    const model = await bench.model(options.model, isTheirs ? cogEvolSettings(given, hasPages, effort.bestOf) : given);
    if (options.scaffolds !== undefined && !hasPages) onWarning?.("--scaffolds is for pages; give a --kind of page");
    else if (options.scaffolds !== undefined)
      effort.scaffolds = await (await import("../scaffold/indexing.ts")).openScaffolds(options.scaffolds, signal);
    const prompts = await Promise.all(briefs.map((brief) => promptOf(brief, model, options)));
    const scenes: MadeScene[] = [];
    let done = 0;
    await forEachLimited(briefs.entries(), jobs, async ([index, brief]) => {
      const score = (artifact: string) => assess(brief, artifact, { judge: bench.judge, usage: noUsage(), signal });
      const studio = { brief, prompt: prompts[index], model, usage: noUsage(), score, signal };
      const path = paths[index];
      const outcome = lesson && existsSync(path) ? review(studio, path) : create(studio, effort, path, options);
      scenes[index] = await sceneOf(studio, outcome);
      onProgress?.(++done, briefs.length);
    });
    const next = await bench.close();
    if (!lesson || scenes.some(({ status }) => status !== "made" && status !== "kept")) return { scenes, next };
    const { exportLesson } = await import("../lesson/index.ts");
    return { scenes, lesson: await exportLesson(lesson, paths, options) };
  } finally {
    effort.scaffolds?.close();
    await bench.close();
  }
}
