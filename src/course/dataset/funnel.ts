import { lookup } from "../../core/lists.ts";
import { FORMAT } from "../../core/task.ts";
import { Spool } from "../../rollout/spool.ts";

export type Pipeline = "slides" | "pages";

/** In order, by what passes through them: what was read, the briefs that came of it, and the teachers' answers. */
const GATES = {
  slides: {
    sources: ["topics", "faults"],
    briefs: ["briefs"],
    answers: ["teacher", "parse", "schema", "canonical", "length", "render", "judge", "better", "duplicates"],
  },
  pages: {
    sources: ["topics", "faults"],
    briefs: ["briefs"],
    answers: ["teacher", "parse", "length", "probe", "topics", "duplicates"],
  },
} as const;

type Unit = keyof (typeof GATES)[Pipeline];
export type Gate = (typeof GATES)[Pipeline][Unit][number];

export interface Rejection {
  gate: Gate;
  /** From a small set. */
  reason: string;
  detail?: string;
}

/** No verdict yet: a reply through files is awaited, or there was a fault of ours, which `error` names. */
export interface Hold {
  gate: Gate;
  isHeld: true;
  error?: string;
  /** The task has no scored rollout, which only its run can mend. */
  isGap?: true;
}

export type Stop = Rejection | Hold;

export interface Stage {
  gate: Gate;
  unit: Unit;
  entered: number;
  passed: number;
  held: number;
  /** By reason. */
  rejected: Record<string, number>;
}

/** What a reject is stored with. */
export interface Subject {
  pipeline: Pipeline;
  task: string;
  teacher?: string;
  request?: string;
  reply?: string;
}

/** Counts what enters and leaves each gate, and keeps every reject. */
export class Funnel {
  readonly rejects = new Spool<object>();
  readonly stages: Record<Pipeline, Stage[]>;
  /** The last fault of ours. */
  error?: string;
  gaps = 0;

  constructor(hasJudge: boolean) {
    const stagesOf = (pipeline: Pipeline): Stage[] =>
      (["sources", "briefs", "answers"] as const).flatMap((unit) =>
        GATES[pipeline][unit]
          .filter((gate) => hasJudge || gate !== "judge")
          .map((gate) => ({ gate, unit, entered: 0, passed: 0, held: 0, rejected: {} })),
      );
    this.stages = { slides: stagesOf("slides"), pages: stagesOf("pages") };
  }

  /** One item has passed the gates of its unit, up to `stop`. */
  record(unit: Unit, subject: Subject, stop?: Stop): void {
    for (const stage of this.stages[subject.pipeline].filter((each) => each.unit === unit)) {
      stage.entered++;
      if (stage.gate !== stop?.gate) stage.passed++;
      else if ("isHeld" in stop) {
        stage.held++;
        if (stop.isGap) this.gaps++;
        this.error = stop.error ?? this.error;
        return;
      } else {
        stage.rejected[stop.reason] = (lookup(stage.rejected, stop.reason) ?? 0) + 1;
        this.rejects.push({ format: FORMAT, ...stop, ...subject });
        return;
      }
    }
  }
}
