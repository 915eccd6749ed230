/** The parts that the families' parameter schemas are made of. */

import { z } from "zod";

/** Keeps every sum of products exact in a double. */
export const LARGEST = 1_000_000;

export const whole = z.int().min(0).max(LARGEST);
export const positive = z.int().min(1).max(LARGEST);
export const real = z.number().min(0).max(LARGEST);

export const tooLarge = (most: number): string => `too large for the exact solver, which takes at most ${most}`;
export const INFEASIBLE = "infeasible: not even doing nothing keeps within a negative limit";

/** A budget or a capacity in whole numbers. */
export const limit = (most = LARGEST) => z.int().min(0, INFEASIBLE).max(most, tooLarge(most));

export const listOf = <Entry extends z.ZodType>(entry: Entry, most: number) =>
  z.array(entry).min(1).max(most, tooLarge(most));

/** A refinement: every row's `column` has as many entries as `count` gives, one for each `what`. */
export function oneEach<Column extends string, P extends { items: Record<Column, number[]>[] }>(
  column: Column,
  what: string,
  count: (params: P) => number | undefined,
): (params: P, context: z.RefinementCtx) => void {
  return (params, context) => {
    const index = params.items.findIndex((item) => item[column].length !== count(params));
    if (index < 0) return;
    const message = `needs ${count(params)} entries, one for each ${what}`;
    context.addIssue({ code: "custom", path: ["items", index, column], message });
  };
}

/** The flaw of a figure outside the range that the player is told of. */
export function outsideRange(values: number[], { low, high }: { low: number; high: number }): string | undefined {
  const index = values.findIndex((value) => value < low || value > high);
  return index < 0 ? undefined : `items.${index} is worth ${values[index]}, outside low ${low} and high ${high}`;
}
