import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { parseStored } from "../core/formats.ts";
import { canonicalJson } from "../core/hash.ts";
import type { RewardGraph } from "../core/reward.ts";
import { FORMAT } from "../core/task.ts";
import { writeWhole } from "../core/write.ts";
import type { Memory, Round, RoundRecord } from "../evolve/index.ts";
import { memorySchema, withRollback } from "../evolve/memory.ts";
import { Journal } from "../rollout/journal.ts";
import { readWholeLines } from "../rollout/stored-run.ts";

/** The versions of one environment's reward, in a folder: a journal, a YAML file for each, and one for what stands. */

export const JOURNAL = "rounds.jsonl";

const eventSchema = z.object({
  format: z.int().min(1),
  env: z.string(),
  event: z.enum(["given", "round", "rollback"]),
  /** What stands after the event. */
  number: z.int().min(0),
  version: z.string(),
  graph: z.looseObject({ root: z.string(), nodes: z.record(z.string(), z.unknown()) }),
  memory: memorySchema,
  record: z.looseObject({}).optional(),
});

type Event = Omit<z.infer<typeof eventSchema>, "graph" | "record"> & { graph: RewardGraph; record?: RoundRecord };

export interface RewardVersion {
  env: string;
  number: number;
  /** As rollouts name it. */
  version: string;
  file: string;
  isStanding: boolean;
  /** The round that made it. */
  record?: RoundRecord;
}

export const historiesIn = (run: string): string => join(run, "evolve");

export class RewardHistory {
  private constructor(
    readonly folder: string,
    readonly events: Event[],
  ) {}

  static async #read(folder: string): Promise<RewardHistory> {
    const events: Event[] = [];
    for await (const entry of readWholeLines(join(folder, JOURNAL)))
      events.push(parseStored(entry, eventSchema) as Event);
    return new RewardHistory(folder, events);
  }

  static of(run: string, env: string): Promise<RewardHistory> {
    return RewardHistory.#read(join(historiesIn(run), env.replace(/[^\w]+/g, "-")));
  }

  static async allOf(run: string): Promise<RewardHistory[]> {
    const root = historiesIn(run);
    const folders = existsSync(root) ? readdirSync(root).map((name) => join(root, name)) : [];
    const kept = folders.filter((folder) => existsSync(join(folder, JOURNAL))).sort();
    return (await Promise.all(kept.map(RewardHistory.#read))).filter(({ standing }) => standing);
  }

  get standing(): Event | undefined {
    return this.events.at(-1);
  }

  get memory(): Memory {
    return this.standing?.memory ?? { rounds: [] };
  }

  get currentFile(): string {
    return join(this.folder, "current.yaml");
  }

  fileOf(number: number): string {
    return join(this.folder, `v${number}.yaml`);
  }

  /** The event that first made each version. */
  get #origins(): Event[] {
    return this.events.filter(({ number }, index) => this.events.findIndex((each) => each.number === number) === index);
  }

  get versions(): RewardVersion[] {
    return this.#origins.map(({ env, number, version, record }) => ({
      env,
      number,
      version,
      file: this.fileOf(number),
      isStanding: number === this.standing?.number,
      record,
    }));
  }

  /** The version's file comes first, so the journal never names one that is not there. */
  async #add(given: Omit<Event, "format" | "number">): Promise<void> {
    const { graph } = given;
    const known = this.#origins.find((origin) => canonicalJson(origin.graph) === canonicalJson(graph));
    const event = { format: FORMAT, number: known?.number ?? this.#origins.length, ...given };
    const yaml = [stringify({ format: FORMAT, ...graph }, { aliasDuplicateObjects: false })];
    mkdirSync(this.folder, { recursive: true });
    await writeWhole(this.fileOf(event.number), yaml);
    const journal = new Journal(join(this.folder, JOURNAL));
    await journal.recover(() => {});
    try {
      journal.append(`${JSON.stringify(event)}\n`);
    } finally {
      journal.close();
    }
    this.events.push(event);
    await writeWhole(this.currentFile, yaml);
  }

  /** Keeps a round that began with the graph `from`. The caller must be the folder's one writer. */
  async record(env: { name: string; reward: RewardGraph }, from: RewardGraph, round: Round): Promise<void> {
    // Without the environment's revision, a file follows later changes of the measures' code.
    const [before, graph] = [from, round.graph].map(({ root, nodes, revision }) => ({
      root,
      nodes,
      ...(revision !== undefined && revision !== env.reward.revision && { revision }),
    }));
    const { record, memory } = round;
    if (canonicalJson(before) !== canonicalJson(this.standing?.graph ?? null))
      await this.#add({ env: env.name, event: "given", version: record.from, graph: before, memory: this.memory });
    await this.#add({ env: env.name, event: "round", version: record.to, graph, memory, record });
  }

  /** The designer remembers the later versions as undone, and the search does not offer them again. */
  async rollBack(to: number): Promise<void> {
    const origins = this.#origins;
    const target = origins.find(({ number }) => number === to);
    if (!target) throw new InputError(`${this.folder} has the versions 0 to ${origins.length - 1}, and not ${to}`);
    const undone = origins.filter(({ number }) => number > to).map(({ version }) => version);
    const { env, version, graph } = target;
    await this.#add({ env, event: "rollback", version, graph, memory: withRollback(this.memory, undone, version) });
  }
}
