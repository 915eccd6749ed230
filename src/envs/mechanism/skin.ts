import { z } from "zod";
import { entryOf, range } from "../../core/lists.ts";
import { DOMAINS, type Domain } from "./domains.ts";
import { type Family, keyOf } from "./family.ts";

export interface Words extends Domain {
  item: string;
  items: string;
  goods: string;
  periods: string;
}

const plural = (noun: string): string => `${noun.replace(/([^aeiou])y$/, "$1ie").replace(/(sh|ch|s|x)$/, "$1e")}s`;
const snake = (text: string): string => text.replaceAll(" ", "_");

export function wordsOf(family: Family, domain: string | Domain): Words {
  const words = typeof domain === "string" ? DOMAINS[domain] : domain;
  const item = words[family.role];
  return { ...words, item, items: plural(item), goods: plural(words.good), periods: plural(words.period) };
}

export function toolNames({ verb }: Family, words: Words) {
  const [item, items, firm] = [words.item, words.items, words.firm].map(snake);
  return {
    terms: `read_${firm}_terms`,
    list: `list_${items}`,
    figures: `list_${item}_figures`,
    read: `read_${item}`,
    rank: `rank_${items}`,
    status: `read_${firm}_status`,
    log: `read_${firm}_log`,
    preview: `preview_${verb}_${item}`,
    probe: `${words.probe}_${item}`,
    decide: `${verb}_${item}`,
    pass: `pass_at_${firm}`,
    finish: `close_${firm}_books`,
  };
}

function idCodecs(names: string[]) {
  const id = z.enum(names, `expected an id from ${names[0]} to ${names.at(-1)}`);
  const one = z.codec(id, z.int(), { decode: (name) => names.indexOf(name), encode: (index) => names[index] });
  return {
    names,
    one,
    many: z.array(one).refine((list) => new Set(list).size === list.length, "an id appears twice"),
    /** An amount for each entity. One that is left out is 0. */
    amounts: (amount: z.ZodNumber) =>
      z.codec(z.strictObject(Object.fromEntries(names.map((name) => [name, amount.optional()]))), z.array(z.number()), {
        decode: (given) => names.map((name) => given[name] ?? 0),
        encode: (list) => Object.fromEntries(list.flatMap((value, index) => (value ? [[names[index], value]] : []))),
      }),
  };
}
export type Ids = ReturnType<typeof idCodecs>;

const renamed = (value: unknown, from: string, to: string): object =>
  Object.fromEntries(Object.entries(value as object).map(([key, entry]) => [key === from ? to : key, entry]));

function dress(family: Family, domain: string | Domain, count: number) {
  const words = wordsOf(family, domain);
  const ids = idCodecs(range(count).map((index) => `${words.item.replaceAll(" ", "-")}-${index + 1}`));
  const decision = family.decision(ids);
  const state = family.state(ids);
  return {
    words,
    ids,
    tools: toolNames(family, words),
    decision,
    lookup: z.strictObject({ id: ids.one }),
    showDecision: (made: object | null): unknown => made && z.encode(decision, made),
    showState: (current: object): object => renamed(z.encode(state, current), "period", words.period),
    readState: (shown: unknown): object => state.parse(renamed(shown, words.period, "period")),
  };
}

/** A family with `count` entities, in a domain's words. */
export type Skin = ReturnType<typeof dress>;

const skins = new Map<string, Skin>();

/** Kept, since building the schemas takes longer than playing an episode. */
export const skinOf = (family: Family, domain: string | Domain, count: number): Skin =>
  entryOf(skins, `${keyOf(family)} ${JSON.stringify(domain)} ${count}`, () => dress(family, domain, count));
