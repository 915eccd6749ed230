import { range } from "../../core/lists.ts";
import type { Rng } from "../../core/rng.ts";
import type { CorrectionRecord, EventRecord, Log, LogRecord, RetractionRecord } from "./log.ts";
import { drawOtherValue, type Happening, Simulation } from "./simulate.ts";
import { drawOpening, type Field, type Opening, type World } from "./world.ts";

/**
 * Writes a log backwards from the truth: the real events are simulated first, then some are written down wrongly,
 * late, or beside events that never happened, with the later records that put this right.
 */

/** What happens to an event on its way into the log. */
type Fate =
  | "plain"
  | "void"
  | "retracted"
  | "corrected"
  | "late"
  | "corrected twice"
  | "correction retracted"
  | "restored"
  | "late and corrected";

/** How many records each fate adds after the event's own. */
const AMENDMENTS: Record<Fate, number> = {
  plain: 0,
  void: 0,
  late: 0,
  retracted: 1,
  corrected: 1,
  "late and corrected": 1,
  "corrected twice": 2,
  "correction retracted": 2,
  restored: 2,
};

const INVALID_SHARE = 0.12;
/** Of the invalid events, those that are retracted later. The rest are void on their face. */
const RETRACTED_SHARE = 0.6;
const NOISE_SHARE = 0.07;
const SHARES: [Fate, number][] = [
  ["corrected", 0.07],
  ["late", 0.08],
  ["corrected twice", 0.014],
  ["restored", 0.014],
  ["correction retracted", 0.008],
  ["late and corrected", 0.008],
];

export interface Counts {
  records: number;
  /** Events that are void or stay retracted. */
  invalid: number;
}

export function countsFor(records: number): Counts {
  return { records, invalid: Math.max(1, Math.round(records * INVALID_SHARE)) };
}

/** One entry for each event or remark, such that the log has exactly `size` records. */
function planFates(size: number, rng: Rng): (Fate | "noise")[] {
  const plan: (Fate | "noise")[] = [];
  let left = size;
  const add = (fate: Fate | "noise", count: number): void => {
    const cost = 1 + (fate === "noise" ? 0 : AMENDMENTS[fate]);
    for (let added = 0; added < count && cost <= left; added++, left -= cost) plan.push(fate);
  };
  const about = (count: number): number => Math.floor(count + rng.float());
  const { invalid } = countsFor(size);
  const retracted = about(invalid * RETRACTED_SHARE);
  add("retracted", retracted);
  add("void", invalid - retracted);
  for (const [fate, share] of SHARES) add(fate, about(size * share));
  add("noise", about(size * NOISE_SHARE));
  add("plain", left);
  return rng.shuffle(plan);
}

/** A record waiting for its place. `follows` is the record that it amends. */
interface Draft {
  record: LogRecord;
  follows?: Draft;
  index: number;
}

class Composer {
  readonly #records: LogRecord[] = [];
  /** Drafts by the step of the plan after which they are written. */
  readonly #due: (Draft[] | undefined)[];
  readonly #simulation: Simulation;
  #clock: number;

  constructor(
    readonly world: World,
    readonly opening: Opening,
    readonly plan: (Fate | "noise")[],
    readonly rng: Rng,
  ) {
    this.#due = new Array(plan.length);
    this.#simulation = new Simulation(world, opening, rng);
    this.#clock = world.timeUnit ? 0 : 8 * 60;
  }

  compose(): LogRecord[] {
    for (const step of range(this.plan.length)) {
      const fate = this.plan[step];
      if (fate === "noise") this.#write({ record: { kind: "noise", time: 0 }, index: 0 });
      else this.#tell(fate, step);
      for (const draft of this.#due[step] ?? []) this.#write(draft);
    }
    return this.#records;
  }

  #tell(fate: Fate, step: number): void {
    const isReal = fate !== "void" && fate !== "retracted";
    const truth = isReal ? this.#simulation.advance() : this.#simulation.imagine();
    const { type, values } = truth;
    const record: EventRecord = { kind: "event", time: 0, happenedAt: -1, type, values, isVoid: fate === "void" };
    let last: Draft = { record, index: 0 };
    let lastStep = step;
    const later = (draft: Draft): void => {
      lastStep = this.#stepAfter(lastStep);
      this.#due[lastStep] ??= [];
      this.#due[lastStep]?.push(draft);
      last = draft;
    };
    const amend = (amendment: CorrectionRecord | RetractionRecord): void =>
      later({ record: amendment, follows: last, index: 0 });
    const retract = (): void => amend({ kind: "retraction", time: 0, target: 0 });
    const correct = (field: Field, was: number, value: number): void =>
      amend({ kind: "correction", time: 0, target: 0, field, was, value });

    if (fate === "late" || fate === "late and corrected") {
      record.happenedAt = this.#tick();
      later(last);
    } else this.#write(last);

    if (fate === "retracted" || fate === "restored") retract();
    if (fate === "restored") retract();
    if (fate === "retracted" || fate === "restored" || AMENDMENTS[fate] === 0) return;

    const [field, wrong] = this.#drawMistake(truth);
    const right = values[field.id];
    if (fate === "correction retracted") {
      correct(field, right, wrong);
      retract();
      return;
    }
    record.values = { ...values, [field.id]: wrong };
    if (fate === "corrected twice") {
      // In a field with only two values, the second correction undoes the first.
      const middle = drawOtherValue(field, truth, this.opening, this.rng) ?? wrong;
      const first = middle === wrong ? right : wrong;
      record.values[field.id] = first;
      correct(field, first, middle);
      correct(field, middle, right);
    } else correct(field, wrong, right);
  }

  #drawMistake(event: Happening): [Field, number] {
    for (const field of this.rng.shuffle(event.type.fields)) {
      const wrong = drawOtherValue(field, event, this.opening, this.rng);
      if (wrong !== undefined) return [field, wrong];
    }
    throw new Error(`world ${this.world.name}: no field of ${event.type.name.en} can take another value`);
  }

  /** Most mistakes are noticed soon, and some only much later. */
  #stepAfter(step: number): number {
    const steps = this.plan.length;
    const reach = Math.max(8, this.rng.chance(0.3) ? Math.floor(steps / 3) : 0);
    const room = steps - 1 - step;
    return room === 0 ? step : step + this.rng.int(1, Math.min(reach, room));
  }

  #tick(): number {
    this.#clock += this.world.timeUnit ? 1 : this.rng.int(3, 70);
    return this.#clock;
  }

  #write(draft: Draft): void {
    const { record, follows } = draft;
    record.time = this.#tick();
    if (record.kind === "event" && record.happenedAt < 0) record.happenedAt = record.time;
    if (follows && "target" in record) record.target = follows.index;
    draft.index = this.#records.push(record) - 1;
  }
}

export function composeLog(world: World, level: number, size: number, rng: Rng): Log {
  const opening = drawOpening(world, level, rng);
  return { world, opening, records: new Composer(world, opening, planFates(size, rng), rng).compose() };
}
