import { sum } from "../../core/lists.ts";
import type { Rng } from "../../core/rng.ts";
import type { State } from "./declaration.ts";
import { type EventType, type Field, type Opening, openState, perform, type Values, type World } from "./world.ts";

export interface Happening {
  type: EventType;
  values: Values;
}

/** The share of events that are drawn without asking the guard, so that some are refused. */
const CARELESS_SHARE = 0.25;
const TRIES = 12;

/** A value for `field` that is not in `taken`. */
function drawValue(field: Field, opening: Opening, taken: readonly number[], rng: Rng): number | undefined {
  const min = field.range[0];
  const max = field.kind ? opening.cast[field.kind.index].length - 1 : field.range[1];
  if (max - min + 1 <= taken.length) return undefined;
  for (;;) {
    const value = rng.int(min, max);
    if (!taken.includes(value)) return value;
  }
}

/** Entities that the event's other fields already name. */
function namedBeside(field: Field, { type, values }: Happening): number[] {
  const named: number[] = [];
  if (!field.kind) return named;
  for (const other of type.fields) {
    if (other !== field && other.kind === field.kind && other.id in values) named.push(values[other.id]);
  }
  return named;
}

/** Another value that `field` could have had, if there is one. */
export function drawOtherValue(field: Field, event: Happening, opening: Opening, rng: Rng): number | undefined {
  return drawValue(field, opening, [event.values[field.id], ...namedBeside(field, event)], rng);
}

/** Runs a world forward, one plausible event at a time. */
export class Simulation {
  readonly #state: State;
  readonly #totalWeight: number;

  constructor(
    readonly world: World,
    readonly opening: Opening,
    readonly rng: Rng,
  ) {
    this.#state = openState(world, opening);
    this.#totalWeight = sum(world.events.map((event) => event.weight));
  }

  /** An event that the guards would accept now, if one can be found. It does not happen. */
  imagine(): Happening {
    let event = this.#draw(this.#drawType());
    for (let tries = 1; tries < TRIES && !event.type.allowed(this.#state, event.values); tries++) {
      event = this.#draw(tries % 4 === 0 ? this.#drawType() : event.type);
    }
    return event;
  }

  advance(): Happening {
    const event = this.rng.chance(CARELESS_SHARE) ? this.#draw(this.#drawType()) : this.imagine();
    perform(this.world, this.#state, event.type, event.values);
    return event;
  }

  #drawType(): EventType {
    let left = this.rng.float() * this.#totalWeight;
    for (const type of this.world.events) {
      left -= type.weight;
      if (left < 0) return type;
    }
    return this.world.events[0];
  }

  #draw(type: EventType): Happening {
    const event: Happening = { type, values: {} };
    for (const field of type.fields) {
      const value = drawValue(field, this.opening, namedBeside(field, event), this.rng);
      if (value === undefined) throw new Error(`world ${this.world.name}: too few entities for ${type.name.en}`);
      event.values[field.id] = value;
    }
    return event;
  }
}
