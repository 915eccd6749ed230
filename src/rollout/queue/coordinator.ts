import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { InputError, isInterruption, quote, StopError } from "../../core/errors.ts";
import { parseRollout } from "../../core/formats.ts";
import { shortHash } from "../../core/hash.ts";
import { tryJson } from "../../core/json.ts";
import type { Rollout } from "../../core/rollout.ts";
import { parseAt } from "../../core/schema.ts";
import { isCapped, type Ledger } from "../../models/budget.ts";
import type { Assignment } from "../runner.ts";
import { FILES } from "../stored-run.ts";
import { sharedLedger } from "./ledger.ts";
import { buildOf, type JobData, keysOf, type Lease, type Plan, QUEUE, type Reply, replySchema } from "./protocol.ts";
import { type RedisLink, resultsOf } from "./redis.ts";

const ROUND_SECONDS = 0.5;
const LEASE_SECONDS = 30;
const PATIENCE_MS = 5000;

interface Awaited extends Assignment {
  /** Redis has confirmed its job. */
  isQueued?: boolean;
  /** Played by a worker, and not yet in the folder. */
  unsaved?: Rollout;
  resolve(rollout: Rollout): void;
  reject(error: unknown): void;
}

/** A resumed run has the id that it had. Another folder, or one that was removed and begun again, has not. */
function idOf(folder: string, { caps: _, spent: __, ...asked }: Plan): string {
  const [tasks, rollouts] = [FILES.tasks, FILES.rollouts].map((file) => statSync(join(folder, file)));
  return shortHash([resolve(folder), tasks.mtimeMs, rollouts.ino, rollouts.birthtimeMs, asked, buildOf()], 20);
}

/** Has workers play a run's rollouts. A job may be played twice, and only its first reply counts. */
export class Coordinator {
  readonly #run: string;
  readonly #keys: ReturnType<typeof keysOf>;
  readonly #lease: Lease;
  readonly #queue: Queue<JobData>;
  readonly #listener: Redis;
  readonly #ledger: Ledger | undefined;
  readonly #awaited = new Map<string, Awaited>();
  /** Replies that came after an earlier start had ended. */
  readonly #inherited = new Map<string, Reply>();
  readonly #begun: Promise<void>;
  #stop: unknown;
  /** When to see whether there is any worker. */
  #inquiry = performance.now() + PATIENCE_MS;

  constructor(
    readonly link: RedisLink,
    folder: string,
    readonly plan: Plan,
    readonly options: { signal?: AbortSignal; onWarning?(warning: string): void },
  ) {
    this.#run = idOf(folder, plan);
    this.#keys = keysOf(this.#run);
    this.#lease = { build: buildOf(), start: randomUUID(), state: "running", plan };
    this.#queue = new Queue<JobData>(QUEUE, {
      connection: link.redis,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    this.#listener = link.redis.duplicate();
    // The link tells of an outage, and a command that fails says so itself.
    this.#queue.on("error", () => {});
    this.#listener.on("error", () => {});
    if (isCapped(plan.caps)) this.#ledger = sharedLedger(link.redis, this.#keys.spent(this.#lease.start), plan.spent);
    options.signal?.addEventListener("abort", this.#interrupt);
    this.#begun = this.#review();
    this.#begun.then(() => this.#listen()).catch(this.#fail);
  }

  play(assignment: Assignment): Promise<Rollout> {
    return new Promise((resolve, reject) => {
      if (this.#lease.state !== "running") throw this.#stop;
      const id = `${this.#run}-${shortHash(assignment.task.id, 20)}-${assignment.sample}`;
      const awaited: Awaited = { ...assignment, resolve, reject };
      this.#awaited.set(id, awaited);
      const begin = async (): Promise<void> => {
        if (this.#lease.state === "ended") return;
        const inherited = this.#inherited.get(id);
        this.#inherited.delete(id);
        if (inherited) this.#settle(awaited, inherited);
        if (this.#awaited.has(id)) await this.#submit(id, awaited);
      };
      this.#begun.then(begin).catch(this.#fail);
    });
  }

  /** What is waiting is withdrawn, and what is in flight may end. */
  stop(cause: unknown): void {
    if (this.#lease.state !== "running") return;
    this.#stop = cause;
    this.#lease.state = "stopping";
    this.#renew().catch(this.#fail);
  }

  async close(): Promise<void> {
    this.options.signal?.removeEventListener("abort", this.#interrupt);
    this.#lease.state = "ended";
    this.#listener.disconnect();
    const withdrawn = [...this.#awaited.keys()].map((id) => this.#queue.remove(id));
    await this.link.close(this.#renew(), this.link.redis.del(this.#keys.spent(this.#lease.start)), ...withdrawn);
  }

  readonly #interrupt = (): void => this.#abandon(this.options.signal?.reason);
  readonly #fail = (error: unknown): void => this.#abandon(isInterruption(error) ? error : this.link.failure(error));

  #abandon(cause: unknown): void {
    this.#stop ??= cause;
    this.#lease.state = "ended";
    for (const awaited of this.#awaited.values()) this.#giveUp(awaited);
  }

  #giveUp(awaited: Awaited): void {
    const { unsaved, salvage, reject } = awaited;
    awaited.unsaved = undefined;
    try {
      if (unsaved) salvage(unsaved);
      reject(this.#stop);
    } catch (error) {
      reject(error);
    }
  }

  #renew(): Promise<unknown> {
    return this.link.redis.set(this.#keys.lease, JSON.stringify(this.#lease), "EX", LEASE_SECONDS);
  }

  async #submit(id: string, awaited: Awaited): Promise<void> {
    const { task, sample, unsaved, played = unsaved } = awaited;
    awaited.isQueued = false;
    await this.#queue.add("rollout", { run: this.#run, task, sample, played }, { jobId: id });
    awaited.isQueued = true;
  }

  async #listen(): Promise<void> {
    for (let due = 0; this.#lease.state !== "ended"; ) {
      const first = await this.#listener.blpop(this.#keys.replies, ROUND_SECONDS);
      if (first) this.#receive(first[1]);
      if (performance.now() >= due) {
        await this.#review();
        due = performance.now() + 1000 * ROUND_SECONDS;
      } else if (first) await this.#collect([]);
    }
  }

  /** Takes the replies that have come, and gives those of `ids` that had no job at that very moment. */
  async #collect(ids: string[]): Promise<string[]> {
    const batch = this.link.redis.multi().lrange(this.#keys.replies, 0, -1).del(this.#keys.replies);
    for (const id of ids) batch.exists(this.#queue.toKey(id));
    const [replies, , ...exist] = await resultsOf(batch);
    for (const reply of replies as string[]) this.#receive(reply);
    return ids.filter((_, index) => !exist[index]);
  }

  /** A worker replies before its job ends. So with neither a job nor a reply, a rollout was lost or handed back. */
  async #review(): Promise<void> {
    await Promise.all([this.#renew(), this.#ledger?.()]);
    const queued = [...this.#awaited].filter(([, { isQueued }]) => isQueued).map(([id]) => id);
    // A job that a worker holds cannot be removed.
    if (this.#lease.state === "stopping") await Promise.all(queued.map((id) => this.#queue.remove(id)));
    const replace = async (id: string): Promise<void> => {
      const awaited = this.#awaited.get(id);
      if (awaited && this.#lease.state === "running") return this.#submit(id, awaited);
      this.#awaited.delete(id);
      if (awaited) this.#giveUp(awaited);
    };
    await Promise.all((await this.#collect(queued)).map(replace));
    if (performance.now() < this.#inquiry) return;
    // Some hosted services do not list their clients.
    const isAlone = (await this.#queue.getWorkersCount().catch(() => 1)) === 0;
    this.#inquiry = performance.now() + PATIENCE_MS * (isAlone ? 12 : 1);
    if (isAlone) this.options.onWarning?.(`no worker is on ${this.link.address}; start one with "gymsmith worker"`);
  }

  #receive(text: string): void {
    if (this.#lease.state === "ended") return;
    const reply = parseAt(`a reply in Redis at ${this.link.address}`, replySchema, tryJson(text));
    const awaited = this.#awaited.get(reply.job);
    if (awaited) this.#settle(awaited, reply);
    else if (reply.start !== this.#lease.start) this.#inherited.set(reply.job, reply);
  }

  #settle(awaited: Awaited, { job, start, worker, rollout, played, stop }: Reply): void {
    const given = rollout ?? played;
    const checked = given === undefined ? undefined : this.#check(awaited, given, worker);
    // What went wrong for an earlier start may have been put right since.
    const isOurs = start === this.#lease.start;
    if (checked && !isOurs)
      for (const usage of [awaited.played ? undefined : checked.usage, checked.judgeUsage])
        this.#ledger?.(usage).catch(this.#fail);
    if (checked && (checked.status === "scored" || (isOurs && rollout))) {
      this.#awaited.delete(job);
      awaited.resolve(checked);
    } else if (checked && checked.ending !== "fault" && !awaited.played) awaited.unsaved ??= checked;
    if (stop && isOurs) this.stop(new (stop.isInput ? InputError : StopError)(`worker ${worker}: ${stop.message}`));
  }

  /** The rollout as the worker wrote it, so that its line is that of a local run. */
  #check({ task, sample }: Awaited, value: unknown, worker: string): Rollout {
    const place = `a rollout from worker ${worker}`;
    const rollout = parseRollout({ place, value });
    const asked = { task: task.id, sample, rewardVersion: this.plan.rewards[task.env].version };
    for (const [field, wanted] of Object.entries(asked)) {
      const found = rollout[field as keyof typeof asked];
      if (found !== wanted) throw new StopError(`${place} has the ${field} ${quote(`${found}`)}, not "${wanted}"`);
    }
    return value as Rollout;
  }
}
