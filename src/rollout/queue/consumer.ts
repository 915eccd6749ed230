import { once, setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { type Job, Worker } from "bullmq";
import { InputError, messageOf, StopError } from "../../core/errors.ts";
import { tryJson } from "../../core/json.ts";
import { entryOf } from "../../core/lists.ts";
import type { Rollout } from "../../core/rollout.ts";
import { parseAt } from "../../core/schema.ts";
import type { Ledger } from "../../models/budget.ts";
import { sharedLedger } from "./ledger.ts";
import {
  buildOf,
  type JobData,
  jobSchema,
  KEPT_SECONDS,
  keysOf,
  type Lease,
  leaseSchema,
  type Plan,
  planSchema,
  QUEUE,
  type Reply,
} from "./protocol.ts";
import { type RedisLink, resultsOf } from "./redis.ts";

/** A worker that is silent for so long is taken for dead, and its jobs go to others. */
const LOCK_MS = 10_000;
const WATCH_MS = 1000;

/** Plays the jobs of one start of one run. */
export interface Crew {
  /** `deaths` counts the workers that fell silent over this job. */
  play(job: JobData, deaths: number, salvage: (rollout: Rollout) => void): Promise<Rollout>;
  close(): Promise<unknown>;
}

export interface ConsumerOptions {
  jobs: number;
  signal: AbortSignal;
  hire(plan: Plan, ledger: Ledger, signal: AbortSignal): Promise<Crew>;
  onWarning?(warning: string): void;
}

interface Shift {
  run: string;
  crew: Promise<Crew>;
  end: AbortController;
  inFlight: number;
}

/** Takes jobs until `signal` aborts, and then hands back those in flight. */
export async function consume(link: RedisLink, { jobs, signal, hire, onWarning }: ConsumerOptions): Promise<void> {
  const { redis } = link;
  const worker = `${hostname()}:${process.pid}`;
  // Now, since the files may be replaced under a worker that goes on running the old ones.
  const build = buildOf();
  const shifts = new Map<string, Shift>();
  let lastWarning = "";
  const warn = (warning: string): void => {
    if (warning !== lastWarning) onWarning?.(warning);
    lastWarning = warning;
  };

  const leaseOf = async (run: string): Promise<Lease | undefined> =>
    leaseSchema.safeParse(tryJson((await redis.get(keysOf(run).lease)) ?? "")).data;

  function begin(run: string, lease: Lease): Shift {
    const end = new AbortController();
    setMaxListeners(0, end.signal);
    const open = async (): Promise<Crew> => {
      if (lease.build !== build)
        throw new StopError(`it runs gymsmith ${build}, and the run needs ${lease.build}; install the same on both`);
      const plan = parseAt("the run's plan", planSchema, lease.plan);
      return hire(plan, sharedLedger(redis, keysOf(run).spent(lease.start), plan.spent), end.signal);
    };
    return { run, end, crew: open(), inFlight: 0 };
  }

  async function dismiss(start: string, { end, crew }: Shift): Promise<void> {
    shifts.delete(start);
    end.abort(new StopError("the episode was called off"));
    await crew.then((hired) => hired.close()).catch(() => {});
  }

  /** Without a lease, what is in flight goes on: Redis may be empty for a moment, or the run may be resumed. */
  async function watch(start: string, shift: Shift): Promise<void> {
    const lease = await leaseOf(shift.run);
    if (lease?.state === "ended" || (lease?.start !== start && shift.inFlight === 0)) await dismiss(start, shift);
  }

  /** A job that ends with no reply is queued again by its run, if the run still wants it. */
  async function take({ id = "", data, stalledCounter }: Job): Promise<void> {
    const job = parseAt("a job", jobSchema, data);
    const lease = await leaseOf(job.run);
    if (lease?.state !== "running" || signal.aborted) return;
    const shift = entryOf(shifts, lease.start, () => begin(job.run, lease));
    const reply: Reply = { job: id, start: lease.start, worker };
    shift.inFlight++;
    try {
      reply.rollout = await (await shift.crew).play(job, stalledCounter, (played) => Object.assign(reply, { played }));
    } catch (error) {
      if (!shift.end.signal.aborted) reply.stop = { message: messageOf(error), isInput: error instanceof InputError };
    } finally {
      shift.inFlight--;
    }
    if (reply.stop) warn(`a run must stop: ${reply.stop.message}`);
    if (!(reply.rollout ?? reply.played ?? reply.stop)) return;
    const { replies } = keysOf(job.run);
    await resultsOf(redis.multi().rpush(replies, JSON.stringify(reply)).expire(replies, KEPT_SECONDS));
  }

  const taker = new Worker(QUEUE, take, {
    connection: redis,
    concurrency: jobs,
    lockDuration: LOCK_MS,
    stalledInterval: WATCH_MS,
    runRetryDelay: WATCH_MS,
    // The crew decides when to give up on a job, so that the run hears of it.
    maxStalledCount: Number.MAX_SAFE_INTEGER,
  });
  // Lost locks and connections are put right by the run.
  taker.on("error", () => {});
  taker.on("failed", (_, error) => warn(link.failure(error).message));
  const watching = setInterval(() => {
    for (const [start, shift] of shifts) watch(start, shift).catch(() => {});
  }, WATCH_MS);

  if (!signal.aborted) await once(signal, "abort");
  clearInterval(watching);
  await link.close(taker.close(), ...[...shifts].map(([start, shift]) => dismiss(start, shift)));
}
