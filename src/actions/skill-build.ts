import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { findJson } from "../core/answer.ts";
import { InputError, messageOf, StopError, unknownChoice, WaitingError } from "../core/errors.ts";
import { parseStored } from "../core/formats.ts";
import { shortHash } from "../core/hash.ts";
import { readJsonLines } from "../core/jsonl.ts";
import { lookup } from "../core/lists.ts";
import { lockFolder } from "../core/lock.ts";
import type { Model } from "../core/model.ts";
import { checkInteger, parseAt } from "../core/schema.ts";
import { FORMAT, type Task } from "../core/task.ts";
import { writeWhole } from "../core/write.ts";
import {
  type Draft,
  draftSchema,
  jobOf,
  readDraft,
  SKILL_COPY,
  scaffoldOf,
  skillFrom,
  writeDraft,
  writeFiles,
} from "../envs/skill/build/draft.ts";
import { FAULTS, type Gate, passGates } from "../envs/skill/build/gates.ts";
import { requestFor } from "../envs/skill/build/request.ts";
import { type Card, findSkills, readCard } from "../envs/skill/cards/card.ts";
import { frozenTask } from "../envs/skill/frozen.ts";
import { TEMPLATES } from "../envs/skill/templates/index.ts";
import { afterCommands } from "../envs/skill/workspace.ts";
import type { Caps } from "../models/budget.ts";
import type { ModelSettings } from "../models/settings.ts";
import { isScripted } from "./player.ts";
import { AWAITED, type ContrastOptions, contrast } from "./skill-contrast.ts";
import { Workbench } from "./workbench.ts";

export interface SkillCheckOptions
  extends Caps,
    Pick<ContrastOptions, "samples" | "singlePair" | "signal" | "onWarning"> {
  /** Adds the last gate: this policy must do better with the skill than without. */
  policy?: string | Model;
  policySettings?: ModelSettings;
  /** In place of the one that the skill is filed under. */
  category?: string;
}

export interface BuildOptions extends SkillCheckOptions {
  /** A skill's folder. */
  skill: string;
  /** The task's folder. The same call again resumes. */
  out: string;
  /** Without one, the template's scaffold is written for a person to finish. */
  model?: string | Model;
  settings?: ModelSettings;
  /** Drafts in all. The default is 8. After every four, a new task is begun, with the notes of the old. */
  tries?: number;
  onAttempt?(attempt: number, failure: Gate | undefined): void;
}

export interface BuiltTask {
  folder: string;
  outcome: "admitted" | "rejected" | "scaffold";
  gates: Gate[];
  /** The task file, once the task is admitted. */
  tasks?: string;
  tries?: number;
}

const [TASKS, NOTES, CONTRASTS] = ["tasks.jsonl", "notes.jsonl", "contrast"];
const DRAFTS_A_PLAN = 4;

async function cardIn(folder: string): Promise<Card> {
  const found = findSkills([folder]);
  const [own = found.length === 1 ? found[0] : undefined] = found.filter((path) => resolve(path) === resolve(folder));
  if (!own) throw new InputError(`${folder} holds ${found.length} skills; name one, such as ${found[0]}`);
  const card = await readCard(own);
  if (card.body.trim() === "") throw new InputError(`${card.path}: its SKILL.md has no text to make a task from`);
  return card;
}

async function dependenceGate(
  task: Task,
  folder: string,
  options: SkillCheckOptions & { policy: string | Model },
): Promise<Gate> {
  const { policy, policySettings: settings, samples, singlePair, signal } = options;
  const out = join(
    folder,
    CONTRASTS,
    shortHash([typeof policy === "string" ? policy : policy.name, singlePair ?? false]),
  );
  for await (const { label, error, means, samples: count } of contrast({
    tasks: [task],
    policy,
    settings,
    samples,
    singlePair,
    signal,
    out,
  })) {
    if (label === null)
      throw error === AWAITED ? new WaitingError(error) : new StopError(`the contrast was not finished: ${error}`);
    const detail = error ?? `${label}: mean rewards ${JSON.stringify(means)} over ${count} rollouts an arm`;
    if (label === "skill-dependent") return { name: "dependence", passed: true, detail };
    const fault = label === "broken" ? "environment" : (means.with ?? 0) < 0.5 ? "difficulty" : "weak-dependence";
    return { name: "dependence", passed: false, fault, detail };
  }
  throw new Error("a contrast gives a result for each task");
}

async function admit(folder: string, options: SkillCheckOptions): Promise<BuiltTask> {
  const [draft, card] = [await readDraft(folder), await cardIn(join(folder, SKILL_COPY))];
  const skill = skillFrom(card);
  const task = frozenTask("built", skill.name, jobOf(draft, skill), { category: options.category ?? card.category });
  const { policy, signal } = options;
  const gates = await passGates(task.secret, signal);
  if (policy !== undefined && gates.every(({ passed }) => passed))
    gates.push(await dependenceGate(task, folder, { ...options, policy }));
  const tasks = join(folder, TASKS);
  if (gates.some(({ passed }) => !passed)) {
    rmSync(tasks, { force: true });
    return { folder, outcome: "rejected", gates };
  }
  await writeWhole(tasks, [`${JSON.stringify(task)}\n`]);
  return { folder, outcome: "admitted", gates, tasks };
}

async function withBench<Result>(
  options: SkillCheckOptions,
  work: (bench: Workbench, opened: SkillCheckOptions) => Promise<Result>,
): Promise<Result> {
  const { policy, policySettings } = options;
  const bench = await Workbench.open(options);
  try {
    const player = policy === undefined || isScripted(policy) ? policy : await bench.model(policy, policySettings);
    return await work(bench, { ...options, policy: player });
  } catch (error) {
    throw await bench.failure(error);
  } finally {
    await bench.close();
  }
}

/** Takes a task's folder through the gates, and writes its task file if it passes. */
export const checkSkillTask = (options: SkillCheckOptions & { folder: string }): Promise<BuiltTask> =>
  withBench(options, (_, opened) => admit(options.folder, opened));

const gateSchema = z.object({
  name: z.string(),
  passed: z.boolean(),
  detail: z.string(),
  fault: z.enum(FAULTS).optional(),
});
/** A reply is stored before it is tried, so that no interruption has it paid for twice. */
const noteSchema = z.object({
  format: z.int(),
  model: z.string(),
  reply: z.string(),
  gates: z.array(gateSchema).optional(),
});
type Note = z.infer<typeof noteSchema>;

const failureOf = ({ gates }: Note): Gate | undefined => gates?.find(({ passed }) => !passed);

function draftIn({ reply }: Note): Draft | string {
  try {
    return parseAt(
      "the reply",
      draftSchema,
      findJson(reply, (json) => "instruction" in Object(json)) ?? "no whole JSON object",
    );
  } catch (error) {
    return messageOf(error);
  }
}

async function tryDraft(note: Note, folder: string, options: SkillCheckOptions): Promise<Gate[]> {
  const unfit = (detail: string): Gate[] => [{ name: "static", passed: false, fault: "environment", detail }];
  const draft = draftIn(note);
  if (typeof draft === "string") return unfit(draft);
  try {
    jobOf(draft, { name: "any", description: "", files: {} });
  } catch (error) {
    return unfit(messageOf(error));
  }
  await writeDraft(folder, draft);
  return (await admit(folder, options)).gates;
}

async function build(card: Card, model: Model, options: BuildOptions): Promise<BuiltTask> {
  const { out: folder, tries = 8, signal, onAttempt } = options;
  const [file, notes] = [join(folder, NOTES), [] as Note[]];
  for await (const entry of readJsonLines(file)) notes.push(parseStored(entry, noteSchema));
  const save = () =>
    writeWhole(
      file,
      notes.map((note) => `${JSON.stringify(note)}\n`),
    );
  // The folder, or the gates asked for, may have changed since. It is tried as it stands, and never written over.
  const admitted = notes.at(-1);
  if (admitted?.gates && !failureOf(admitted)) return { ...(await admit(folder, options)), tries: notes.length };
  for (;;) {
    const last = notes.at(-1);
    if (last && !last.gates) {
      last.gates = await tryDraft(last, folder, options);
      await save();
      onAttempt?.(notes.length, failureOf(last));
    }
    const result = { folder, gates: last?.gates ?? [], tries: notes.length };
    if (last && !failureOf(last)) return { ...result, outcome: "admitted", tasks: join(folder, TASKS) };
    if (notes.length >= tries) return { ...result, outcome: "rejected" };
    const drafts = notes.map(draftIn).map((draft) => (typeof draft === "string" ? undefined : draft));
    const lessons = notes.map((note, at) => ({ plan: drafts[at]?.plan, failure: failureOf(note) }));
    const current = drafts.slice(notes.length - (notes.length % DRAFTS_A_PLAN)).findLast(Boolean);
    const messages = requestFor(card, skillFrom(card), TEMPLATES[card.category], lessons, current);
    const { content } = await model.complete({ messages, tools: [], signal });
    notes.push({ format: FORMAT, model: model.name, reply: content });
    await save();
  }
}

/** Makes one task for a skill, and repairs it until it passes the gates or the tries are spent. */
export async function buildSkillTask(options: BuildOptions): Promise<BuiltTask> {
  const { out: folder, model, settings, tries, onWarning } = options;
  checkInteger("--tries", tries ?? 1, 1, 1000);
  const read = await cardIn(options.skill);
  const card = { ...read, category: options.category ?? read.category };
  const template = lookup(TEMPLATES, card.category);
  if (!template) throw new InputError(unknownChoice("category", card.category, Object.keys(TEMPLATES)));
  for (const warning of card.warnings) onWarning?.(`${card.path}: ${warning}`);
  const skill = skillFrom(card);
  const copy = join(folder, SKILL_COPY, skill.name);
  const isResumed = model !== undefined && existsSync(join(folder, NOTES));
  if (!isResumed && existsSync(folder) && readdirSync(folder).length > 0)
    throw new InputError(`${folder} is not empty; choose another --out, or run "gymsmith skill check ${folder}"`);
  if (isResumed && !(existsSync(copy) && shortHash(skillFrom(await cardIn(copy)).files) === shortHash(skill.files)))
    throw new InputError(`${folder} was begun for another skill, or another version of it; choose another --out`);
  if (model === undefined) {
    await writeFiles(copy, skill.files);
    await writeDraft(folder, scaffoldOf(card, template));
    return { folder, outcome: "scaffold", gates: [] };
  }
  // No draft is paid for where none could be tried.
  await afterCommands({ instruction: "", files: {}, skills: [], checks: [] }, ["true"], options.signal);
  return withBench(options, async (bench, opened) => {
    const builder = await bench.model(model, settings);
    mkdirSync(folder, { recursive: true });
    const unlock = await lockFolder(folder);
    try {
      if (!isResumed) await writeFiles(copy, skill.files).then(() => writeWhole(join(folder, NOTES), []));
      return await build(card, builder, { ...options, ...opened });
    } finally {
      unlock();
    }
  });
}
