import { z } from "zod";
import type { Environment } from "../../core/environment.ts";
import { parseAt } from "../../core/schema.ts";
import { withExhibits } from "../exhibits.ts";
import { environmentOf } from "./environment.ts";
import type { Family, Params } from "./family.ts";

export type { Params as MechanismParams };

export type MechanismDefinition<P extends Params, State extends object, Decision extends object> = Omit<
  Family<P, State, Decision>,
  "band"
> &
  Pick<Environment, "exhibits">;

const FUNCTIONS = ["sample", "text", "decision", "state", "start", "isOver", "step", "horizon", "solve", "random"];

/** A module is run without its types being checked. */
const definitionSchema = z.object({
  name: z.string().min(1),
  summary: z.string(),
  role: z.enum(["good", "place", "party", "job"]),
  verb: z.string().regex(/^\w+$/, "must be one word, since it starts a tool's name"),
  hidden: z.array(z.string()).min(1),
  probes: z.enum(["all", "half", "none"]),
  schema: z.custom((schema) => "safeParse" in Object(schema), "must be a Zod schema"),
  ...Object.fromEntries(FUNCTIONS.map((part) => [part, z.function()])),
});

/** A user's own decision problem, as the environment `mechanism/NAME`. */
export function defineMechanism<P extends Params, State extends object, Decision extends object>(
  definition: MechanismDefinition<P, State, Decision>,
): Environment {
  parseAt("the mechanism", definitionSchema, definition);
  return withExhibits(environmentOf({ ...definition, band: "train" }), definition.exhibits);
}
