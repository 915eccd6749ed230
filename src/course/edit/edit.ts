import { Workbench } from "../../actions/workbench.ts";
import { InputError, WaitingError } from "../../core/errors.ts";
import { addUsage, noUsage, type Usage } from "../../core/messages.ts";
import type { Model } from "../../core/model.ts";
import { checkInteger } from "../../core/schema.ts";
import { spliced } from "../../core/text.ts";
import type { Caps } from "../../models/budget.ts";
import type { ModelSettings } from "../../models/settings.ts";
import { requireChromium } from "../../sandbox/browser-path.ts";
import { FileChanged, SourceFile } from "./file.ts";
import { linesOf } from "./lines.ts";
import type { Medium, Picked } from "./medium.ts";
import { Patcher } from "./patch.ts";
import { Prompt } from "./prompt.ts";
import { Refusal, type RefusalKind, readHunks } from "./reply.ts";

export interface EditingOptions extends Caps {
  /** A page, or a slide in JSON. It is changed in place. */
  file: string;
  model: string | Model;
  settings?: ModelSettings;
  /** Replies to ask for. The default is 3. */
  tries?: number;
  signal?: AbortSignal;
  onWarning?(warning: string): void;
}

export interface EditOptions extends EditingOptions {
  /** A CSS selector that matches one element of a page, or the id of a slide's element. */
  select: string;
  /** What to change. */
  say: string;
}

export interface EditResult {
  file: string;
  /** Only with "edited" has the file changed. */
  status: "edited" | "failed" | "waiting";
  selector: string;
  /** What was removed and added. */
  diff?: string;
  /** The replies that were read. */
  tries: number;
  refusals: { kind: RefusalKind; reason: string }[];
  /** Of all tries, as the model's server counts. */
  usage: Usage;
  /** What to do next, where a reply through files is awaited. */
  next?: string;
}

export interface Opened {
  file: SourceFile;
  medium: Medium;
}

export async function openArtifact(path: string): Promise<Opened> {
  const file = new SourceFile(path);
  const isSlide = /\.json$/i.test(path) || /^\s*(?:```\w*\s*)?\{\s*"/.test(file.source);
  const { medium } = await (isSlide ? import("./slide.ts") : import("./page/index.ts"));
  try {
    medium.vet(file.source);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
  // Each edit is checked in a browser, so this is told before a reply is paid for.
  requireChromium();
  return { file, medium };
}

export function checkEditing({ tries = 3 }: EditingOptions): number {
  return checkInteger("--tries", tries, 1, 100);
}

/** Asks for a diff until one applies and does no harm. The model is opened anew, so that `files:` reads new replies. */
export async function editPicked(
  { file, medium }: Opened,
  picked: Picked,
  bench: Workbench,
  options: EditingOptions & { say: string },
): Promise<EditResult> {
  const { source } = file;
  const { say, onWarning } = options;
  const { selector } = picked;
  const selection = medium.select(source, picked, say);
  const lines = linesOf(source, selection.cuts, selection.seams);
  const prompt = new Prompt(source, lines, selection, { medium: medium.name, say });
  const patcher = new Patcher(lines, selection.target, prompt.shown);
  const result: EditResult = { file: file.path, status: "failed", selector, tries: 0, refusals: [], usage: noUsage() };
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, ...(options.signal ? [options.signal] : [])]);
  try {
    const model = await bench.model(options.model, options.settings);
    const check = selection.guard(say, signal);
    while (result.status === "failed" && result.tries < checkEditing(options)) {
      const reply = await model.complete({ messages: [...prompt.messages], tools: [], signal });
      result.tries++;
      addUsage(result.usage, reply.usage);
      try {
        const { splices, diff } = patcher.apply(readHunks(reply));
        const edited = spliced(source, splices);
        if (edited === source) throw new Refusal("no-change", "the diff puts back what it removes");
        const { warning } = await check(edited);
        signal.throwIfAborted();
        await file.edit(splices, { say, selector, diff });
        [result.status, result.diff] = ["edited", diff];
        if (warning) onWarning?.(warning);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        result.refusals.push({ kind: error.kind, reason: error.message });
        prompt.answer(reply.content, error);
      }
    }
  } catch (error) {
    if (error instanceof WaitingError) result.status = "waiting";
    else if (error instanceof FileChanged) result.refusals.push({ kind: "file-changed", reason: error.message });
    else throw error;
  } finally {
    ended.abort();
    result.next = await bench.close();
  }
  return result;
}

export async function editArtifact(options: EditOptions): Promise<EditResult> {
  checkEditing(options);
  if (!options.say?.trim()) throw new InputError("--say is empty; say what to change");
  const opened = await openArtifact(options.file);
  const bench = await Workbench.open(options);
  const picked = await opened.medium.find(opened.file.source, options.select, options.signal);
  return editPicked(opened, picked, bench, options);
}

export interface Undone {
  file: string;
  status: "undone";
  say: string;
  selector: string;
}

export async function undoEdit({ file }: { file: string }): Promise<Undone> {
  const { say, selector } = await new SourceFile(file).undo();
  return { file, status: "undone", say, selector };
}
