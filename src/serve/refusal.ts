import type { z } from "zod";
import { messageOf } from "../core/errors.ts";
import { describeIssue } from "../core/schema.ts";

/** OpenEnv's error codes, with the HTTP status that goes with each. */
const STATUS = {
  INVALID_JSON: 400,
  UNKNOWN_TYPE: 400,
  VALIDATION_ERROR: 400,
  SESSION_ERROR: 409,
  CAPACITY_REACHED: 503,
  FACTORY_ERROR: 500,
  EXECUTION_ERROR: 500,
} as const;

/** A request that was not carried out, and has changed nothing. */
export class Refusal extends Error {
  override name = "Refusal";
  readonly status: number;
  readonly field?: string;

  constructor(
    readonly code: keyof typeof STATUS,
    message: string,
    { status = STATUS[code], field }: { status?: number; field?: string } = {},
  ) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

export const refusalOf = (error: unknown): Refusal =>
  error instanceof Refusal ? error : new Refusal("EXECUTION_ERROR", messageOf(error));

export const badField = (field: string, problem: string): Refusal =>
  new Refusal("VALIDATION_ERROR", `field "${field}": ${problem}`, { field });

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal("INVALID_JSON", `not valid JSON (${messageOf(error)})`);
  }
}

export function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  let parsed: z.ZodSafeParseResult<T>;
  try {
    parsed = schema.safeParse(value);
  } catch (error) {
    throw error instanceof RangeError ? new Refusal("VALIDATION_ERROR", "the JSON is nested too deeply") : error;
  }
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0].path.join(".") || undefined;
  throw new Refusal("VALIDATION_ERROR", describeIssue(parsed.error), { field });
}
