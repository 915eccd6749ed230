import { randomUUID } from "node:crypto";
import { quote } from "../core/errors.ts";
import type { Reset } from "./protocol.ts";
import { badField, Refusal } from "./refusal.ts";
import type { Service } from "./service.ts";
import { Session } from "./session.ts";
import { positionOfId, positionOfIndex, rowOf, type Supplied } from "./supply.ts";

export interface SessionOptions {
  maxSessions: number;
  /** Seconds. */
  idle: number;
  turnRewards: boolean;
}

/** The open sessions, within their limits. */
export class Sessions {
  readonly all = new Set<Session>();
  isDraining = false;
  readonly #named = new Map<string, Session>();
  readonly #sweeper: NodeJS.Timeout;
  #dealt = 0;

  constructor(
    readonly service: Service,
    readonly options: SessionOptions,
  ) {
    this.#sweeper = setInterval(() => this.#closeIdle(), Math.min(10_000, 250 * options.idle)).unref();
  }

  #closeIdle(): void {
    const { idle } = this.options;
    const since = performance.now() - 1000 * idle;
    for (const session of this.all)
      if (session.pending === 0 && session.lastActive < since)
        this.close(session, `the session was idle for ${idle} s`);
  }

  checkNotDraining(): void {
    if (this.isDraining) throw new Refusal("CAPACITY_REACHED", "the server is shutting down");
  }

  /** A session that is named can be reached by its id. */
  open({ isNamed = false } = {}): Session {
    this.checkNotDraining();
    const { maxSessions } = this.options;
    if (this.all.size >= maxSessions)
      throw new Refusal("CAPACITY_REACHED", `the server has its ${maxSessions} sessions (--max-sessions)`);
    const session = new Session(this, isNamed ? randomUUID() : undefined);
    this.all.add(session);
    if (session.id) this.#named.set(session.id, session);
    return session;
  }

  named(id: string): Session {
    const session = this.#named.get(id);
    if (session) return session;
    throw new Refusal("SESSION_ERROR", `unknown session_id ${quote(id)}; it may have been idle for too long`);
  }

  close(session: Session, why: string): void {
    this.all.delete(session);
    if (session.id) this.#named.delete(session.id);
    session.close(why);
  }

  closeAll(why: string): void {
    clearInterval(this.#sweeper);
    for (const session of this.all) this.close(session, why);
  }

  /** With nothing to go by, tasks are dealt out in order. */
  choose({ task, split, index, seed }: Reset): Supplied | Promise<Supplied> {
    this.checkNotDraining();
    const { supply } = this.service;
    if (typeof task === "string") {
      if (typeof index === "number") throw badField("index", 'give either "task" or "index"');
      return supply.at(positionOfId(supply, task));
    }
    const row = rowOf(supply, split);
    return supply.at(positionOfIndex(row, index ?? (seed ?? this.#dealt++) % row.length));
  }
}
