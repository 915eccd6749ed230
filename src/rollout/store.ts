import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../core/errors.ts";
import { parseRollout } from "../core/formats.ts";
import { canonicalJson } from "../core/hash.ts";
import { entryOf } from "../core/lists.ts";
import { lockFolder } from "../core/lock.ts";
import { addUsage, noUsage, type Usage } from "../core/messages.ts";
import type { Rollout } from "../core/rollout.ts";
import { encodeTranscript } from "../core/transcript-json.ts";
import { writeError, writeWhole } from "../core/write.ts";
import { Journal } from "./journal.ts";
import { FILES, isRun, type Manifest, readManifest, readTasks } from "./stored-run.ts";
import type { TaskSet } from "./task-set.ts";

export const MOST_SAMPLES = 10_000;

/** What must stay the same for rollouts to belong to one run. More samples may be asked for later. */
function identityOf({ policy, settings, judge, tasks, responses, rewards }: Manifest): Record<string, unknown> {
  const byEnv = Object.entries(rewards).map(([env, { version }]) => [`the reward version of ${env}`, version]);
  const hashes = { "the hash of the tasks": tasks.hash, "the hash of the responses": responses?.hash };
  return { policy, ...settings, judge, ...hashes, ...Object.fromEntries(byEnv) };
}

function checkUnchanged(folder: string, stored: Manifest, asked: Manifest): void {
  const [was, now] = [stored, asked].map(identityOf);
  if (asked.samples < stored.samples) [was.samples, now.samples] = [stored.samples, asked.samples];
  const show = (value: unknown): string => canonicalJson(value) ?? "not set";
  const field = Object.keys({ ...was, ...now }).find((key) => show(was[key]) !== show(now[key]));
  if (field === undefined) return;
  throw new InputError(
    `${folder} holds another run: ${field} was ${show(was[field])} and is now ${show(now[field])}. ` +
      "Repeat the first command to resume it, or choose another --out.",
  );
}

/** A folder without a manifest may hold the user's own files, or the tasks of a start that was cut off. */
async function placeTasks(folder: string, tasks?: TaskSet): Promise<void> {
  const path = join(folder, FILES.tasks);
  if (!existsSync(path)) return writeWhole(path, tasks?.spool.chunks() ?? []);
  const spool = tasks?.spool ?? [];
  let count = 0;
  let isSame = true;
  for await (const task of readTasks(path))
    isSame &&= count < spool.length && canonicalJson(task) === canonicalJson(spool.at(count++));
  if (!isSame || count < spool.length) throw new InputError(`${path} holds other tasks; choose another --out`);
}

/** Without `tasks`, the run starts with none. */
async function prepare(folder: string, manifest: Manifest, tasks?: TaskSet): Promise<void> {
  const rollouts = join(folder, FILES.rollouts);
  const hasRollouts = (statSync(rollouts, { throwIfNoEntry: false })?.size ?? 0) > 0;
  const stored = isRun(folder) ? await readManifest(folder) : undefined;
  if (!stored && hasRollouts)
    throw new InputError(`${rollouts} has no ${FILES.manifest} beside it; choose another --out`);
  // With no rollout yet there is nothing to mix up, so a mistake in the settings can be put right in place.
  if (stored && hasRollouts) checkUnchanged(folder, stored, manifest);
  for (const name of readdirSync(folder))
    if (/^(?:tasks\.jsonl|run\.json)\.\d+\.part$/.test(name)) rmSync(join(folder, name));
  if (stored?.tasks.hash !== manifest.tasks.hash || !existsSync(join(folder, FILES.tasks)))
    await placeTasks(folder, tasks);
  if (stored && hasRollouts && stored.samples === manifest.samples) return;
  await writeWhole(join(folder, FILES.manifest), [`${JSON.stringify(manifest, null, 2)}\n`]);
}

/** Locks and prepares a run's folder, and lets `open` read what is there. */
export async function openFolder<T>(
  { folder, manifest, tasks }: { folder: string; manifest: Manifest; tasks?: TaskSet },
  open: (unlock: () => void) => Promise<T>,
): Promise<T> {
  let unlock = (): void => {};
  try {
    mkdirSync(folder, { recursive: true });
    unlock = await lockFolder(folder);
    await prepare(folder, manifest, tasks);
    return await open(unlock);
  } catch (error) {
    unlock();
    throw writeError(folder, error);
  }
}

interface Span {
  offset: number;
  length: number;
}

/** The one writer of a run's folder. A rollout is on disk, whole, before `append` returns. */
export class RunStore {
  /** Tokens spent by earlier starts. */
  readonly spentByPolicy: Usage = noUsage();
  readonly spentByJudge: Usage = noUsage();
  scored = 0;
  readonly #rollouts: Journal;
  readonly #isScored: Uint8Array;
  /** Where the lines are whose episode was played out, but could not be scored. */
  readonly #played = new Map<number, Span>();
  /** Where the scored lines are of each task that still lacks some, by sample. */
  readonly #begun = new Map<number, Map<number, Span>>();

  private constructor(
    readonly folder: string,
    readonly tasks: TaskSet,
    readonly samples: number,
    readonly unlock: () => void,
  ) {
    this.#rollouts = new Journal(join(folder, FILES.rollouts));
    this.#isScored = new Uint8Array(tasks.spool.length * samples);
  }

  static open(folder: string, manifest: Manifest, tasks: TaskSet): Promise<RunStore> {
    return openFolder({ folder, manifest, tasks }, async (unlock) => {
      const store = new RunStore(folder, tasks, manifest.samples, unlock);
      await store.#recover();
      return store;
    });
  }

  #recover(): Promise<void> {
    return this.#rollouts.recover((entry) => {
      const [rollout, line] = [parseRollout(entry), entry.line];
      if (rollout.sample >= this.samples)
        throw new InputError(`${line.place}: the run has no sample ${rollout.sample}`);
      const index = this.tasks.indexOf(rollout.task, line.place);
      const slot = index * this.samples + rollout.sample;
      // A rescored line repeats the usage of the one before it.
      if (!this.#played.delete(slot)) addUsage(this.spentByPolicy, rollout.usage);
      addUsage(this.spentByJudge, rollout.judgeUsage);
      const isScored = Number(rollout.status === "scored");
      this.scored += isScored - this.#isScored[slot];
      this.#isScored[slot] = isScored;
      const span = { offset: line.offset, length: line.bytes.length };
      if (!isScored && rollout.ending !== "fault") this.#played.set(slot, span);
      if (!isScored) this.#begun.get(index)?.delete(rollout.sample);
      else if (entryOf(this.#begun, index, () => new Map()).set(rollout.sample, span).size === this.samples)
        this.#begun.delete(index);
    });
  }

  isScored(index: number, sample: number): boolean {
    return this.#isScored[index * this.samples + sample] === 1;
  }

  /** An episode that needs only its score. To play it again would give a policy a second chance at the judge's cost. */
  played(index: number, sample: number): Rollout | undefined {
    const at = this.#played.get(index * this.samples + sample);
    return at && this.#read(at);
  }

  /** What earlier starts have scored of a task that they left unfinished. */
  scoredEarlier(index: number): Rollout[] {
    return [...(this.#begun.get(index)?.values() ?? [])].map((at) => this.#read(at));
  }

  #read({ offset, length }: Span): Rollout {
    return parseRollout(this.#rollouts.read(offset, length));
  }

  append(rollout: Rollout): void {
    this.#rollouts.append(encodeTranscript(rollout, "\n"));
    if (rollout.status === "scored") this.scored++;
  }

  close(): void {
    try {
      this.#rollouts.close();
    } finally {
      this.unlock();
    }
  }
}
