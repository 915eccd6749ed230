import { InputError, unknownChoice } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import type { Rng } from "../../core/rng.ts";
import {
  type EventDeclaration,
  type KindDeclaration,
  LANGUAGES,
  type Language,
  type Range,
  type State,
  type Words,
  type WorldDeclaration,
} from "./declaration.ts";

/** A declaration with its names resolved, and the opening position of one history. */

export interface Kind {
  id: string;
  index: number;
  noun: Words;
  plural: Words;
  names: Record<Language, string[]>;
  count: NonNullable<KindDeclaration["count"]>;
}

export interface Variable {
  id: string;
  index: number;
  of: Kind;
  holds: Kind | undefined;
  label: Words;
  start: Range;
  constant: boolean;
  ordinal: boolean;
}

export interface Field {
  id: string;
  label: Words;
  /** Undefined for a number. */
  kind: Kind | undefined;
  range: Range;
  ordinal: boolean;
}

export type Values = Record<string, number>;

export interface EventType extends Pick<EventDeclaration, "name" | "rule" | "say" | "apply"> {
  weight: number;
  fields: Field[];
  allowed(state: State, event: Values): boolean;
}

export interface World extends Omit<WorldDeclaration, "entities" | "variables" | "events"> {
  kinds: Kind[];
  variables: Variable[];
  events: EventType[];
}

export interface Opening {
  /** For each kind, which of its names take part, in the order that the prompt lists them. */
  cast: number[][];
  /** For each variable, the value of each entity. */
  values: number[][];
}

const CAST_BY_LEVEL = [3, 4, 5, 7, 9] as const;

export function compileWorld(declaration: WorldDeclaration): World {
  const fail = (problem: string): never => {
    throw new InputError(`world ${declaration.name}: ${problem}`);
  };
  const split = (names: string): string[] => names.split(/[,，]/).map((name) => name.trim());
  const kinds = Object.entries(declaration.entities).map(([id, { noun, names, count }], index): Kind => {
    const kind = {
      id,
      index,
      noun: { en: noun[0], zh: noun[2] },
      plural: { en: noun[1], zh: noun[2] },
      names: { en: split(names.en), zh: split(names.zh) },
      count: count ?? CAST_BY_LEVEL,
    };
    if (kind.names.en.length !== kind.names.zh.length) fail(`${id} needs as many Chinese names as English ones`);
    if (kind.count !== "all" && Math.max(...kind.count) > kind.names.en.length) fail(`${id} has too few names`);
    return kind;
  });
  const kindOf = (id: string): Kind =>
    kinds.find((kind) => kind.id === id) ?? fail(unknownChoice("kind", id, Object.keys(declaration.entities)));
  const variables = Object.entries(declaration.variables).map(
    ([id, { of, holds, label, start, constant = false, ordinal = false }], index): Variable => ({
      id,
      index,
      of: kindOf(of),
      holds: holds === undefined ? undefined : kindOf(holds),
      label,
      start: typeof start === "number" ? [start, start] : start,
      constant,
      ordinal,
    }),
  );
  const events = declaration
    .events((event) => event as EventDeclaration)
    .map(
      ({ name, rule, say, apply, allowed = () => true, weight = 1, fields }): EventType => ({
        name,
        rule,
        say,
        apply,
        allowed,
        weight,
        fields: Object.entries(fields).map(([id, { is, label, ordinal = false }]) =>
          typeof is === "string"
            ? { id, label, ordinal, kind: kindOf(is), range: [0, 0] }
            : { id, label, ordinal, kind: undefined, range: is },
        ),
      }),
    );

  // A word with two meanings would make a record or a question ambiguous.
  for (const language of LANGUAGES) {
    for (const words of [
      kinds.flatMap((kind) => kind.names[language]),
      variables.map((variable) => variable.label[language]),
      events.map((event) => event.name[language]),
      ...events.map((event) => event.fields.map((field) => field.label[language])),
    ]) {
      const folded = words.map((word) => word.toLowerCase());
      const twice = folded.find((word, index) => folded.indexOf(word) < index);
      if (twice !== undefined) fail(`"${twice}" has two meanings`);
    }
  }
  return { ...declaration, kinds, variables, events };
}

export function drawOpening(world: World, level: number, rng: Rng): Opening {
  const cast = world.kinds.map(({ names, count }) =>
    count === "all" ? range(names.en.length) : rng.sample(range(names.en.length), count[level - 1]),
  );
  const drawn = world.variables.map(({ of, start }) => cast[of.index].map(() => rng.int(start[0], start[1])));
  const tables = tablesOf(world, drawn);
  world.open?.(tables, rng);
  const state = settle(world, tables);
  return { cast, values: world.variables.map(({ id }) => Array.from(state[id])) };
}

function tablesOf(world: World, values: number[][]): Record<string, Int32Array> {
  const tables: Record<string, Int32Array> = {};
  for (const { id, index } of world.variables) tables[id] = new Int32Array(values[index]);
  return tables;
}

function settle(world: World, tables: Record<string, Int32Array>): State {
  const state = Object.assign(tables, { memory: world.memory?.(tables) });
  world.derive?.(state);
  return state;
}

export function openState(world: World, opening: Opening): State {
  return settle(world, tablesOf(world, opening.values));
}

/** Plays one event, and says whether its guard accepted it. */
export function perform(world: World, state: State, type: EventType, values: Values): boolean {
  if (!type.allowed(state, values)) return false;
  type.apply(state, values);
  world.derive?.(state);
  if (!world.invariant(state)) {
    throw new Error(`world ${world.name}: ${type.name.en} ${JSON.stringify(values)} broke the invariant`);
  }
  return true;
}
