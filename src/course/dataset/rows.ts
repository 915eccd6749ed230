import { shortHash } from "../../core/hash.ts";
import { bestBy, range } from "../../core/lists.ts";
import { say } from "../../core/messages.ts";
import { FORMAT } from "../../core/task.ts";
import { type Columns, PLAIN_MESSAGES, type Row, wellFormed } from "../../export/table.ts";
import { jsonLines } from "../../export/text.ts";
import { Spool } from "../../rollout/spool.ts";
import type { Funnel, Pipeline, Stop } from "./funnel.ts";
import type { Answer } from "./gates.ts";
import { requestOf, type Source } from "./sources.ts";

/** Those of `export --format sft`, where they apply. */
const COLUMNS: Columns = {
  format: "integer",
  messages: PLAIN_MESSAGES,
  task: "string",
  env: "string",
  reward_version: "string",
  reward: "float",
  policy: "string",
  tags: "string",
  copies: "integer",
};

const COPIES_OF_A_HARD_ROW = 3;

export interface RowCounts {
  /** Different ones. */
  rows: number;
  /** Of those, the ones that canonicalisation repaired. */
  repaired: number;
  /** Of those, the ones that are written three times. */
  hard: number;
  lines: number;
}

/** Takes the better answer to each brief, unless it has been seen, and weights the hard ones. */
export class Rows {
  readonly spool = new Spool<Row>();
  readonly #kept: { pipeline: Pipeline; hardness: number; lot: string; wasRepaired: boolean }[] = [];
  /** The task of each fingerprint. */
  readonly #seen = new Map<string, string>();

  constructor(
    readonly funnel: Funnel,
    readonly hardShare: number,
  ) {}

  add({ pipeline, task, shortfall }: Source, answers: Answer[]): void {
    const isOpen = answers.some(({ stop }) => stop && "isHeld" in stop);
    const best = bestBy(answers, (answer) => (answer.stop ? -1 : answer.passed.reward));
    const stopOf = (answer: Answer): Stop | undefined => {
      if (answer.stop) return answer.stop;
      if (isOpen) return { gate: "better", isHeld: true };
      if (answer !== best) return { gate: "better", reason: "not-better", detail: `${best.teacher} is preferred` };
      const twin = this.#seen.get(answer.passed.fingerprint);
      return twin === undefined
        ? undefined
        : { gate: "duplicates", reason: "duplicate", detail: `the same as ${twin}` };
    };
    for (const answer of answers) {
      const [stop, { teacher, reply }] = [stopOf(answer), answer];
      this.funnel.record("answers", { pipeline, task: task.id, teacher, request: requestOf(task), reply }, stop);
      if (stop || answer.stop) continue;
      const { text, fingerprint, wasRepaired, reward, rewardVersion } = answer.passed;
      this.#seen.set(fingerprint, task.id);
      const hardness = (shortfall ?? 0) + answers.filter((other) => other.stop).length / answers.length;
      this.#kept.push({ pipeline, hardness, lot: shortHash(task.id), wasRepaired });
      const origin = { task: task.id, env: task.env, policy: teacher, tags: JSON.stringify(task.tags ?? {}) };
      const messages = [...task.prompt, say(text)];
      this.spool.push(
        wellFormed({ format: FORMAT, messages, ...origin, reward, reward_version: rewardVersion }) as Row,
      );
    }
  }

  /** The places of the hardest slides. Ties go by lot, so that the first source does not win them all. */
  #hardest(): Set<number> {
    const kept = this.#kept;
    const slides = range(kept.length).filter((at) => kept[at].pipeline === "slides");
    const ranked = slides
      .filter((at) => kept[at].hardness > 0)
      .sort((a, b) => kept[b].hardness - kept[a].hardness || (kept[a].lot < kept[b].lot ? -1 : 1));
    return new Set(ranked.slice(0, Math.round(this.hardShare * slides.length)));
  }

  countsOf(pipeline: Pipeline): RowCounts {
    const own = this.#kept.filter((row) => row.pipeline === pipeline);
    const hard = pipeline === "slides" ? this.#hardest().size : 0;
    const repaired = own.filter(({ wasRepaired }) => wasRepaired).length;
    return { rows: own.length, repaired, hard, lines: own.length + (COPIES_OF_A_HARD_ROW - 1) * hard };
  }

  /** A weight is a repeat, which every trainer honours. */
  *lines(): Generator<string> {
    const hardest = this.#hardest();
    for (let at = 0; at < this.spool.length; at++) {
      const copies = hardest.has(at) ? COPIES_OF_A_HARD_ROW : 1;
      yield* jsonLines(COLUMNS, Array(copies).fill({ ...this.spool.at(at), copies }));
    }
  }
}
