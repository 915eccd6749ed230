/** A training run's folder. Whenever the process ends, it holds a whole checkpoint and can be cut back to it. */

import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
} from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { z } from "zod";
import { InputError, messageOf, StopError } from "../core/errors.ts";
import { parseStored } from "../core/formats.ts";
import { canonicalJson } from "../core/hash.ts";
import { parseJson, readText } from "../core/jsonl.ts";
import { lockFolder } from "../core/lock.ts";
import { FORMAT } from "../core/task.ts";
import { VERSION } from "../core/version.ts";
import { writeError, writeWhole } from "../core/write.ts";
import {
  CHECKPOINTS,
  type Checkpoint,
  checkpointsOf,
  PROGRESS_FILE,
  type Progress,
} from "../models/learner/checkpoint.ts";
import { Journal } from "../rollout/journal.ts";
import type { Metrics } from "./figures.ts";
import { eventsHeader, scalarEvent } from "./tensorboard.ts";

export const TRAINING = { manifest: "train.json", metrics: "metrics.jsonl", runs: "runs", base: "base" } as const;
const EVENTS = join("tensorboard", "events.out.tfevents.gymsmith");
const OURS = [TRAINING.metrics, TRAINING.runs, TRAINING.base, CHECKPOINTS, "tensorboard"];

/** What must stay the same for a run to be resumed. */
export type Identity = Record<string, unknown>;

const manifestSchema = z.looseObject({ format: z.int(), identity: z.record(z.string(), z.unknown()) });

function firstDifference(was: unknown, now: unknown, path: string[] = []): string | undefined {
  const show = (value: unknown): string => canonicalJson(value) ?? "not set";
  if (show(was) === show(now)) return undefined;
  if (![was, now].every((value) => typeof value === "object" && value !== null))
    return `${path.join(".")} was ${show(was)} and is now ${show(now)}`;
  const keys = Object.keys({ ...Object(was), ...Object(now) });
  return keys.map((key) => firstDifference(Object(was)[key], Object(now)[key], [...path, key])).find(Boolean);
}

function filesIn(folder: string): string[] {
  const names = existsSync(folder) ? (readdirSync(folder, { recursive: true }) as string[]) : [];
  return names.map((name) => join(folder, name)).filter((path) => statSync(path).isFile());
}

function flush(path: string): void {
  const file = openSync(path, "r");
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

const remove = (path: string): void => rmSync(path, { recursive: true, force: true });

/** Fills a folder under another name, so that under its own it is whole or absent. */
export async function writeFolder(folder: string, fill: (draft: string) => Promise<unknown>): Promise<void> {
  const draft = join(folder, "..", `.${basename(folder)}.part`);
  try {
    remove(draft);
    mkdirSync(draft, { recursive: true });
    await fill(draft);
    filesIn(draft).forEach(flush);
    renameSync(draft, folder);
    flush(join(folder, ".."));
  } catch (error) {
    remove(draft);
    const isFull = /No space left|quota exceeded|File too large/i.test(messageOf(error));
    throw isFull ? new StopError(`${folder}: the disk is full, or a quota is spent`) : writeError(folder, error);
  }
}

export class TrainingFolder {
  last: Metrics | undefined;
  #metrics: Journal | undefined;
  #events: Journal | undefined;

  private constructor(
    readonly path: string,
    readonly unlock: () => void,
  ) {}

  static async open(out: string, identity: Identity, recipe: object): Promise<TrainingFolder> {
    let folder: TrainingFolder | undefined;
    try {
      mkdirSync(out, { recursive: true });
      folder = new TrainingFolder(resolve(out), await lockFolder(out));
      await folder.#claim(out, identity, recipe);
      await folder.#rewind();
      return folder;
    } catch (error) {
      folder?.close();
      throw writeError(out, error);
    }
  }

  get checkpoints(): Checkpoint[] {
    return checkpointsOf(this.path);
  }

  async #claim(out: string, identity: Identity, recipe: object): Promise<void> {
    const place = join(out, TRAINING.manifest);
    const inTheWay = OURS.find((name) => existsSync(join(out, name)));
    if (!existsSync(place) && inTheWay)
      throw new InputError(`${out} holds ${inTheWay}, but is no training run; choose another --out`);
    if (this.checkpoints.length > 0) {
      const stored = parseStored({ place, value: parseJson(place, await readText(place)) }, manifestSchema);
      const difference = firstDifference(stored.identity, identity);
      if (difference === undefined) return;
      throw new InputError(
        `${out} holds another training run: ${difference}. Repeat the first command to resume it, or choose another --out.`,
      );
    }
    // With no checkpoint there is nothing to mix up, so a mistake in the recipe can be put right in place.
    remove(join(out, TRAINING.base));
    const manifest = { format: FORMAT, gymsmith: VERSION, recipe, identity };
    await writeWhole(place, [`${JSON.stringify(manifest, null, 2)}\n`]);
  }

  #records(): string[] {
    const kept = filesIn(join(this.path, TRAINING.runs)).filter((path) => /(?:tasks|rollouts)\.jsonl$/.test(path));
    return [join(this.path, TRAINING.metrics), ...kept].filter((path) => existsSync(path));
  }

  /** Steps after the last checkpoint are taken again, so what they recorded goes. */
  async #rewind(): Promise<void> {
    this.#prune();
    const sizes = this.checkpoints.at(-1)?.progress.sizes ?? {};
    for (const path of this.#records()) {
      const size = sizes[relative(this.path, path)] ?? 0;
      if (statSync(path).size > size) truncateSync(path, size);
    }
    await writeWhole(join(this.path, EVENTS), [eventsHeader()]);
    this.#events = new Journal(join(this.path, EVENTS));
    const metrics = new Journal(join(this.path, TRAINING.metrics));
    await metrics.recover(({ value }) => this.#show(value as Metrics));
    this.#metrics = metrics;
  }

  /** Each stage's end is kept, and the newest checkpoint. */
  #prune(): void {
    const home = join(this.path, CHECKPOINTS);
    for (const { folder, progress } of this.checkpoints.slice(0, -1))
      if (!progress.isStageDone) renameSync(folder, join(home, `.${basename(folder)}.part`));
    for (const name of existsSync(home) ? readdirSync(home) : [])
      if (/^\..*\.part$/.test(name)) remove(join(home, name));
  }

  #show(metrics: Metrics): void {
    const { format: _format, step, stageStep: _stageStep, ...figures } = metrics;
    this.#events?.append(scalarEvent(step, figures));
    this.last = metrics;
  }

  log(metrics: Metrics): void {
    this.#metrics?.append(`${JSON.stringify(metrics)}\n`);
    this.#show(metrics);
  }

  async save(
    made: Omit<Progress, "format" | "sizes">,
    writeWeights: (folder: string) => Promise<unknown>,
  ): Promise<void> {
    const records = this.#records();
    const sizes = Object.fromEntries(records.map((path) => [relative(this.path, path), statSync(path).size]));
    const name = made.isStageDone ? `${made.stage}` : `${made.stage}.${made.stageStep}`;
    await writeFolder(join(this.path, CHECKPOINTS, name), async (draft) => {
      records.forEach(flush);
      await writeWeights(draft);
      await writeWhole(join(draft, PROGRESS_FILE), [JSON.stringify({ format: FORMAT, ...made, sizes })]);
    });
    this.#prune();
  }

  close(): void {
    this.#metrics?.close();
    this.#events?.close();
    this.unlock();
  }
}
