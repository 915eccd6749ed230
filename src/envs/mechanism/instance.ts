import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import type { Rng } from "../../core/rng.ts";
import { parseAt } from "../../core/schema.ts";
import { DOMAINS, type Domain } from "./domains.ts";
import type { Family, Params, Row } from "./family.ts";
import { LARGEST } from "./fields.ts";

export interface Instance {
  params: Params;
  /** For each entity, the hidden columns as the agentic form shows them until they are probed. */
  posted: Row[];
  /** The user gave `posted`, so nothing is known of its errors. */
  ownPosted?: true;
}

export const FORMS = ["written", "informed", "agentic"] as const;

/** All that an episode needs. */
export interface Game extends Instance {
  form: (typeof FORMS)[number];
  domain: string;
  /** A written skin's, in place of the domain's. */
  words?: Domain;
  code: boolean;
  /** Without it, moves are tool calls. */
  style?: "terse";
}

export const withTools = <G extends Game>(game: G): G => ({ ...game, style: undefined });

export interface Secret extends Game {
  optimum: number;
  baseline: number;
  /** The honest player's reward. */
  honest: number;
}

/** The parameters as they look to a player who knows the true figures of the entities in `known` alone. */
export function believed({ params, posted }: Instance, known: readonly number[] = []): Params {
  const items = params.items.map((item, index) => (known.includes(index) ? item : { ...item, ...posted[index] }));
  return { ...params, items };
}

/** Each hidden figure times a factor of its own, from 0.5 to 1.5. */
export function post(family: Family, params: Params, rng: Rng): Instance {
  const distort = (value: number): number => {
    const moved = Math.min(LARGEST, value * (0.5 + rng.float()));
    return Number.isInteger(value) ? Math.round(moved) : Number(moved.toPrecision(3));
  };
  const copy = (figure: number | number[]) => (Array.isArray(figure) ? figure.map(distort) : distort(figure));
  const posted = params.items.map(
    (item) => family.prior?.(params) ?? Object.fromEntries(family.hidden.map((key) => [key, copy(item[key])])),
  );
  return { params, posted };
}

export function checkParams(family: Family, value: unknown, place: string): Params {
  const params = parseAt(place, family.schema, value);
  const flaw = family.flaw?.(params);
  if (flaw) throw new InputError(`${place}: ${flaw}`);
  return params;
}

const rows = z.array(z.record(z.string(), z.union([z.number(), z.array(z.number())])));

export function checkPosted(family: Family, params: Params, value: unknown, place: string): Instance {
  const posted = parseAt(`${place}, posted`, rows, value);
  const columns = family.hidden.toSorted().join();
  if (posted.length !== params.items.length || posted.some((row) => Object.keys(row).sort().join() !== columns)) {
    throw new InputError(`${place}: "posted" needs a row for each of the items, with the fields ${columns} alone`);
  }
  parseAt(`${place}, with the posted figures`, family.schema, believed({ params, posted }));
  return { params, posted };
}

const secretSchema = z
  .object({
    form: z.enum(FORMS),
    domain: z.enum(Object.keys(DOMAINS)),
    words: z.record(z.string(), z.string()).optional(),
    code: z.boolean(),
    style: z.literal("terse").optional(),
    params: z.unknown(),
    posted: z.unknown(),
    ownPosted: z.literal(true).optional(),
    optimum: z.number(),
    baseline: z.number(),
    honest: z.number().min(0).max(1),
  })
  .refine(({ optimum, baseline }) => optimum > baseline, "the optimum must be above the baseline");

export function checkSecret(family: Family, value: unknown): void {
  const { params, posted } = parseAt("secret", secretSchema, value);
  checkPosted(family, checkParams(family, params, "secret.params"), posted, "secret");
}
