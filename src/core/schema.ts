import type { z } from "zod";
import { InputError } from "./errors.ts";

/** The first thing that is wrong, and in which field. */
export function describeIssue(error: z.ZodError): string {
  const [{ path, message }] = error.issues;
  const problem = message.replace(/^Invalid input: /, "").replace(/^expected .*, received undefined$/, "missing");
  return path.length === 0 ? problem : `field "${path.map(String).join(".")}": ${problem}`;
}

/** `value` as the schema reads it, or an error that names `place` and the field. */
export function parseAt<T>(place: string, schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new InputError(`${place}: ${describeIssue(parsed.error)}`);
  return parsed.data;
}

/** Library calls get the same errors as flags. */
export function checkInteger(name: string, value: number, min: number, max = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  const range = max === Number.MAX_SAFE_INTEGER && value < min ? `of ${min} or more` : `from ${min} to ${max}`;
  throw new InputError(`${name} must be a whole number ${range}, not ${value}`);
}
