/** ECHO's cascade on served models. The run's rollouts are the retries; attempts and critiques are kept beside them. */

import { join } from "node:path";
import { z } from "zod";
import { ContextLimitError } from "../core/errors.ts";
import { parseRollout, parseStored } from "../core/formats.ts";
import { shortHash } from "../core/hash.ts";
import { entryOf } from "../core/lists.ts";
import { addUsage, noUsage, say, type Usage } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import type { Rollout } from "../core/rollout.ts";
import { FORMAT, type Task } from "../core/task.ts";
import { writeWhole } from "../core/write.ts";
import { readGroups } from "../export/groups.ts";
import { criticView, gainOf, withCritique } from "../rollout/cascade.ts";
import { Journal } from "../rollout/journal.ts";
import type { Assignment } from "../rollout/runner.ts";
import { standardised } from "../rollout/statistics.ts";
import { MOST_SAMPLES } from "../rollout/store.ts";
import type { Manifest } from "../rollout/stored-run.ts";
import type { Player } from "./player.ts";

export const GROUPS_FILE = "groups.jsonl";

type Attempt = Rollout & { status: "scored" };

/** An attempt, or with `sample` a critique. */
const lineSchema = z.object({
  /** A run with no rollout yet can be begun anew with other settings, and must not find these then. */
  run: z.string(),
  task: z.string(),
  sample: z.int().optional(),
  attempt: z.unknown().optional(),
  critique: z.string().optional(),
  usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }),
});
type Line = z.infer<typeof lineSchema>;

const keyOf = (task: string, sample?: number): string => `${sample ?? "attempt"} ${task}`;

export class Cascade {
  /** By earlier starts. */
  readonly spent: Usage = noUsage();
  readonly #places = new Map<string, [offset: number, length: number]>();
  readonly #attempts = new Map<string, Promise<Attempt>>();

  private constructor(
    readonly folder: string,
    readonly run: string,
    readonly journal: Journal,
    readonly critic: Model,
    readonly player: Player,
    readonly signal?: AbortSignal,
  ) {}

  static async open(folder: string, manifest: Manifest, critic: Model, player: Player, signal?: AbortSignal) {
    const run = shortHash({ ...manifest, samples: undefined, gymsmith: undefined });
    const cascade = new Cascade(folder, run, new Journal(join(folder, "cascade.jsonl")), critic, player, signal);
    await cascade.journal.recover((entry) => {
      const line = parseStored(entry, lineSchema);
      if (line.run !== run) return;
      cascade.#places.set(keyOf(line.task, line.sample), [entry.line.offset, entry.line.bytes.length]);
      addUsage(cascade.spent, line.usage);
    });
    return cascade;
  }

  #keep(line: Omit<Line, "run">): void {
    const [offset, bytes] = [
      this.journal.size,
      Buffer.from(`${JSON.stringify({ format: FORMAT, run: this.run, ...line })}\n`),
    ];
    this.journal.append(bytes);
    this.#places.set(keyOf(line.task, line.sample), [offset, bytes.length]);
  }

  #kept(task: string, sample?: number): Line | undefined {
    const place = this.#places.get(keyOf(task, sample));
    return place && parseStored(this.journal.read(...place), lineSchema);
  }

  #keptAttempt(task: string): Rollout | undefined {
    const value = this.#kept(task)?.attempt;
    return value === undefined ? undefined : parseRollout({ place: this.journal.path, value });
  }

  async #makeAttempt({ env, task }: Assignment): Promise<Attempt> {
    const before = this.#keptAttempt(task.id);
    if (before?.status === "scored") return before;
    const played = before?.ending === "fault" ? undefined : before;
    const keep = (attempt: Rollout): void =>
      this.#keep({ task: task.id, attempt, usage: played ? noUsage() : attempt.usage });
    // A number that no retry has, so that the two never share a seed.
    const attempt = await this.player.play({
      env,
      task: structuredClone(task),
      sample: MOST_SAMPLES,
      played,
      salvage: keep,
    });
    keep(attempt);
    if (attempt.status === "unscored") throw new Error(`the first attempt is unscored: ${attempt.error}`);
    return attempt;
  }

  async #critique(assignment: Assignment): Promise<string> {
    const { task, sample } = assignment;
    const known = this.#kept(task.id, sample)?.critique;
    if (known !== undefined) return known;
    const attempt = await entryOf(this.#attempts, task.id, () => this.#makeAttempt(assignment));
    // It is on disk now. One that failed stays, so that its other samples do not try it again.
    this.#attempts.delete(task.id);
    const request = { ...criticView(task, attempt), key: `critic ${task.id} ${sample}`, signal: this.signal };
    const { content, usage = noUsage() } = await this.critic.complete(request).catch((error) => {
      throw error instanceof ContextLimitError
        ? new Error(`the critic's window is too small: ${error.message}`)
        : error;
    });
    this.#keep({ task: task.id, sample, critique: content, usage });
    return content;
  }

  play(assignment: Assignment): Promise<Rollout> {
    let critique: Promise<string> | undefined;
    return this.player.play({ ...assignment, critique: () => (critique ??= this.#critique(assignment)) });
  }

  #groupsOf(task: Omit<Task, "secret">, attempt: Attempt, retries: Rollout[]): object {
    const critiques = retries.map(({ sample }) => this.#kept(task.id, sample)?.critique ?? "");
    const group = (rewards: number[], messagesOf: (index: number) => unknown): object[] =>
      standardised(rewards).map((advantage, index) => ({
        sample: retries[index].sample,
        reward: rewards[index],
        advantage,
        messages: messagesOf(index),
      }));
    const rewards = retries.map(({ reward }) => reward as number);
    const gains = rewards.map((reward) => gainOf(attempt.reward, reward));
    return {
      format: FORMAT,
      task: task.id,
      rewardVersion: attempt.rewardVersion,
      tools: task.tools,
      attempt: { reward: attempt.reward, messages: attempt.messages },
      policy: group(rewards, (index) => withCritique(task, retries[index].messages, critiques[index])),
      critic: group(gains, (index) => [...criticView(task, attempt).messages, say(critiques[index])]),
    };
  }

  async *#lines(): AsyncGenerator<string> {
    for await (const { task, rollouts } of readGroups([this.folder], this.signal)) {
      const attempt = this.#keptAttempt(task.id);
      const retries = rollouts.filter(({ status }) => status === "scored");
      if (attempt?.status === "scored" && retries.length > 0)
        yield `${JSON.stringify(this.#groupsOf(task, attempt, retries))}\n`;
    }
  }

  /** A line a task, with the policy's group and the critic's. An unscored retry is in neither. */
  exportGroups(): Promise<void> {
    return writeWhole(join(this.folder, GROUPS_FILE), this.#lines());
  }

  close(): void {
    this.journal.close();
  }
}
