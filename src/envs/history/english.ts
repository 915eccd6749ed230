/** Lets a world be written in English alone, with plain strings in place of pairs. */

import { mapValues } from "../../core/lists.ts";
import type {
  EventDeclaration,
  FieldDeclaration,
  KindDeclaration,
  Language,
  State,
  VariableDeclaration,
  WorldDeclaration,
} from "./declaration.ts";

/** `T`, with each of these keys in English alone. */
type Plain<T, Keys extends keyof T> = Omit<T, Keys> & {
  [Key in keyof Pick<T, Keys>]: NonNullable<T[Key]> extends { en: infer Text } ? Text : never;
};

export type EnglishEvent<S = State, Kind extends string = string, Field extends string = string> = Omit<
  Plain<EventDeclaration<S, Kind, Field>, "name" | "rule" | "say">,
  "fields"
> & { fields: Record<Field, Plain<FieldDeclaration<Kind>, "label">> };

export type EnglishWorld<Kind extends string = string, Variable extends string = string, Memory = unknown> = Omit<
  Plain<WorldDeclaration<Kind, Variable, Memory>, "setting" | "timeUnit" | "voids" | "noise">,
  "entities" | "variables" | "events" | "languages"
> & {
  entities: Record<
    Kind,
    Omit<Plain<KindDeclaration, "names">, "noun"> & { noun: readonly [singular: string, plural: string] }
  >;
  variables: Record<Variable, Plain<VariableDeclaration<NoInfer<Kind>>, "label">>;
  events(
    event: <Field extends string>(
      declaration: EnglishEvent<NoInfer<State<Variable, Memory>>, NoInfer<Kind>, Field>,
    ) => EnglishEvent,
  ): EnglishEvent[];
};

/** English stands in for Chinese, which is then never offered. */
export const twice = <Text>(text: Text): Record<Language, Text> => ({ en: text, zh: text });

export function inEnglish<Kind extends string, Variable extends string, Memory = undefined>(
  declaration: EnglishWorld<Kind, Variable, Memory>,
): WorldDeclaration {
  const world = declaration as unknown as EnglishWorld;
  const labelled = <T extends { label: string }>(item: T) => ({ ...item, label: twice(item.label) });
  return {
    ...world,
    languages: ["en"],
    setting: twice(world.setting),
    timeUnit: world.timeUnit === undefined ? undefined : twice(world.timeUnit),
    voids: twice(world.voids),
    noise: twice(world.noise),
    entities: mapValues(world.entities, ({ noun, names, count }) => ({
      noun: [...noun, noun[0]] as const,
      names: twice(names),
      count,
    })),
    variables: mapValues(world.variables, labelled),
    events: () =>
      world
        .events((event) => event as EnglishEvent)
        .map((event) => ({
          ...event,
          name: twice(event.name),
          rule: twice(event.rule),
          say: twice(event.say),
          fields: mapValues(event.fields, labelled),
        })),
  };
}
