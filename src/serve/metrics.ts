import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Environment } from "../core/environment.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Sessions } from "./sessions.ts";

/** What `/metrics` shows. No label comes from a client. */
export class Metrics {
  readonly registry = new Registry();
  /** Since the last scrape. A plain number, since it is on the path of every frame. */
  frames = 0;
  readonly #registers = [this.registry];
  readonly #rollouts = new Counter({
    name: "gymsmith_rollouts_total",
    help: "Episodes and responses that have ended.",
    labelNames: ["env", "status", "ending"],
    registers: this.#registers,
  });
  readonly #rewards = new Histogram({
    name: "gymsmith_reward",
    help: "The rewards of scored rollouts.",
    labelNames: ["env"],
    buckets: [0, 0.25, 0.5, 0.75, 0.999, 1],
    registers: this.#registers,
  });
  readonly #refusals = new Counter({
    name: "gymsmith_refusals_total",
    help: "Frames and requests that got an error.",
    labelNames: ["code"],
    registers: this.#registers,
  });
  readonly scoreSeconds = new Histogram({
    name: "gymsmith_score_request_seconds",
    help: "The time to answer POST /score.",
    buckets: [0.001, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100],
    registers: this.#registers,
  });

  watch(sessions: Sessions): void {
    const registers = this.#registers;
    collectDefaultMetrics({ register: this.registry });
    const frames: Counter = new Counter({
      name: "gymsmith_frames_total",
      help: "WebSocket frames received.",
      registers,
      collect: () => {
        frames.inc(this.frames);
        this.frames = 0;
      },
    });
    const open: Gauge = new Gauge({
      name: "gymsmith_sessions",
      help: "Open sessions.",
      registers,
      collect: () => open.set(sessions.all.size),
    });
    const queued: Gauge<"env"> = new Gauge({
      name: "gymsmith_scoring_queue",
      help: "Rollouts that are being scored or wait for it.",
      labelNames: ["env"],
      registers,
      collect() {
        for (const [{ name }, queue] of sessions.service.queues) queued.set({ env: name }, queue.length);
      },
    });
  }

  ended({ status, ending, reward }: Rollout, { name: env }: Environment): void {
    this.#rollouts.inc({ env, status, ending });
    if (reward !== null) this.#rewards.observe({ env }, reward);
  }

  refused(code: string): void {
    this.#refusals.inc({ code });
  }
}
