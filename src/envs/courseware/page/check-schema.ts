import { z } from "zod";

const name = z.string().regex(/^[A-Za-z_]\w*$/, "must be a name, such as length");
/** Each gives values to variables. NAME is set through #NAME-slider, #NAME or [data-var=NAME], and read from #NAME-display. */
const settings = z.array(z.record(name, z.number()));
/** A share of the expected value, on top of the rounding of what is shown. */
const tolerance = z.number().min(0).max(1).default(0.01);

export const checksSchema = z.array(
  z.discriminatedUnion("type", [
    z.strictObject({ type: z.literal("formula"), read: name, formula: z.string(), at: settings.min(1), tolerance }),
    z.strictObject({ type: z.literal("conserved"), sum: z.array(name).min(2), at: settings.min(2), tolerance }),
    z.strictObject({ type: z.literal("direction"), read: name, goes: z.enum(["up", "down"]), at: settings.min(2) }),
  ]),
);

export type PageChecks = z.input<typeof checksSchema>;
export type PageCheck = z.output<typeof checksSchema>[number];
