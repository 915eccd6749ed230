import { breathe, forEachLimited, type OnProgress } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { StopError, WaitingError } from "../core/errors.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { GroupJobs, type Membership } from "./group.ts";
import type { RunStore } from "./store.ts";

/** One rollout to make: the task's index, and the sample. */
export interface Slot {
  index: number;
  sample: number;
  /** It is only being copied, so its fault says nothing about now. */
  isKnownFault?: boolean;
}

/** A slot, with all that it takes to fill it. */
export interface Assignment {
  env: Environment;
  task: Task;
  sample: number;
  /** An episode that needs only its score. */
  played?: Rollout;
  group?: Membership;
  /** For a retry: the critique that it begins from. */
  critique?(): Promise<string>;
  /** Gets an episode that an interruption has left without its score. */
  salvage(rollout: Rollout): void;
}

export interface Tally {
  total: number;
  scored: number;
  unscored: number;
  /** For replies through files. */
  waiting: number;
  /** The cause of the last unscored rollout. */
  error?: string;
}

/** So many faults in a row mean that something is down, and the rest of the run would only be wasted. */
export const MOST_FAULTS_IN_A_ROW = 50;

/** The slots of each task, which follow each other. */
function* byTask<S extends Slot>(slots: Iterable<S>): Generator<S[]> {
  let own: S[] = [];
  for (const slot of slots) {
    if (own.length > 0 && own[0].index !== slot.index) {
      yield own;
      own = [];
    }
    own.push(slot);
  }
  if (own.length > 0) yield own;
}

/** Makes and stores every rollout that the store has no score for. */
export async function fillStore<S extends Slot>(
  store: RunStore,
  work: {
    slots: Iterable<S>;
    total: number;
    jobs: number;
    /** The samples of a task are made together, each with their group. Their slots must follow each other. */
    inGroups?: boolean;
    signal?: AbortSignal;
    onProgress?: OnProgress;
    /** Hears of a failure at once, while the rollouts in flight are still awaited. */
    onFailure?(error: unknown): void;
  },
  make: (slot: S, group?: Membership) => Promise<Rollout>,
): Promise<Tally> {
  const { slots, total, jobs, signal, onProgress } = work;
  const tally: Tally = { total, scored: 0, unscored: 0, waiting: 0 };
  let faultsInARow = 0;
  onProgress?.(store.scored, total);
  const fill = async (slot: S, group?: Membership): Promise<void> => {
    if (store.isScored(slot.index, slot.sample)) return;
    await breathe(signal);
    try {
      const rollout = await make(slot, group);
      store.append(rollout);
      faultsInARow = rollout.status === "scored" ? 0 : faultsInARow + (slot.isKnownFault ? 0 : 1);
      if (rollout.status === "unscored") Object.assign(tally, { unscored: tally.unscored + 1, error: rollout.error });
    } catch (error) {
      if (!(error instanceof WaitingError)) throw error;
      group?.leave(slot.sample, error);
      tally.waiting++;
    }
    onProgress?.(store.scored + tally.unscored + tally.waiting, total);
    if (faultsInARow >= MOST_FAULTS_IN_A_ROW)
      throw new StopError(`${faultsInARow} rollouts in a row were unscored: ${tally.error}`);
  };
  const groupJobs = new GroupJobs(jobs);
  const failures: unknown[] = [];
  const fillUnlessFailed = async (slot: S, group: Membership): Promise<void> => {
    if (failures.length > 0) throw failures[0];
    await fill(slot, group).catch((error) => {
      failures.push(error);
      throw error;
    });
  };
  const fillGroup = async (own: S[]): Promise<void> => {
    const missing = own.filter(({ index, sample }) => !store.isScored(index, sample));
    const scored = missing.length > 0 ? store.scoredEarlier(own[0].index).map(({ messages }) => messages) : [];
    await Promise.allSettled(groupJobs.start(missing, fillUnlessFailed, scored));
    if (failures.length > 0) throw failures[0];
  };
  if (work.inGroups) await forEachLimited(byTask(slots), jobs, fillGroup, work.onFailure);
  else await forEachLimited(slots, jobs, fill, work.onFailure);
  return { ...tally, scored: store.scored };
}
