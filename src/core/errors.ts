import { closest, distance } from "fastest-levenshtein";
import type { Limit } from "./rollout.ts";
import { userPlaceOf } from "./user-code.ts";

/** Bad usage or bad input. The message names the place, the cause and the way out. */
export class InputError extends Error {
  override name = "InputError";
}

/** The work cannot go on (a refused key, a spent quota, a full disk), but what is stored is whole and can be resumed. */
export class StopError extends Error {
  override name = "StopError";
}

/** The transcript no longer fits the model's window. */
export class ContextLimitError extends Error {
  override name = "ContextLimitError";
}

/** Thrown by a policy that has met a limit of its own. The episode is scored as it stands. */
export class CutShort extends Error {
  override name = "CutShort";

  constructor(readonly limit: Limit) {
    super(limit);
  }
}

/** A request failed, through no fault of the policy. */
export class ProviderError extends Error {
  override name = "ProviderError";
  constructor(
    message: string,
    readonly canRetry = true,
    readonly status?: number,
    /** Seconds, as the server asked. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

/** A judge was reached, and none of its replies held a verdict. */
export class NoVerdictError extends Error {
  override name = "NoVerdictError";
}

/** A model's reply will be supplied later, through a file. */
export class WaitingError extends Error {
  override name = "WaitingError";
}

/** Thrown by `generate` to turn a draw down. Another is tried. */
export class RejectedDraw extends Error {
  override name = "RejectedDraw";
}

/** It begins with the file and the line, if the error came from a user's module. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const [message, place] = [error.message || error.name, userPlaceOf(error)];
  return place === undefined || message.includes(place) ? message : `${place}: ${message}`;
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Outside text, cut short and escaped, so that it can stand in a message or on a terminal. */
export function quote(text: string, limit = 80): string {
  return JSON.stringify(text.length > limit ? `${text.slice(0, limit)}...` : text);
}

/** The start and the end of a long text. */
export function shortened(text: string, each = 300): string {
  if (text.length <= 3 * each) return text;
  return `${text.slice(0, each)} [${text.length - 2 * each} characters left out] ${text.slice(-each)}`.toWellFormed();
}

const CHOICES_LISTED = 12;

/** Says that `given` is no known `what`. It names the choices, and the nearest if a slip could have led from it. */
export function unknownChoice(what: string, given: string, choices: Iterable<string>): string {
  const known = [...choices];
  const head = `unknown ${what} ${quote(given)}`;
  if (known.length === 0) return `${head}; there are none to choose from`;
  const typed = given.slice(0, 200);
  const nearest = known.find((choice) => choice.endsWith(`/${typed}`)) ?? closest(typed, known);
  const isNear =
    nearest.endsWith(`/${typed}`) ||
    distance(typed.toLowerCase(), nearest.toLowerCase()) <= Math.max(typed.length, nearest.length) / 2;
  const listed = known.length <= CHOICES_LISTED ? ` The choices are: ${known.join(", ")}.` : "";
  if (isNear) return `${head}. Did you mean ${quote(nearest, 200)}?${known.length > 1 ? listed : ""}`;
  return `${head}.${listed || ` There are ${known.length}, such as ${quote(nearest, 200)}.`}`;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function unreachable(value: never): never {
  throw new Error(`unhandled case ${JSON.stringify(value)}`);
}

/** Errors that end the work at hand, where any other leaves one rollout unscored. */
export function isInterruption(error: unknown): boolean {
  return error instanceof InputError || error instanceof StopError || error instanceof WaitingError;
}
