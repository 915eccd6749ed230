import { withoutReasoning } from "../core/answer.ts";
import type { Partner } from "../core/environment.ts";
import { ContextLimitError } from "../core/errors.ts";
import type { Message } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import { isRefusal } from "../reward/judge.ts";

const BREAK = "\n\n";
const LONGEST_REACTION = 600;

/** The model reacts in its own words, and the script's line follows, so what is measured does not depend on the model. */
export function modelPartner(model: Model, key: string, signal?: AbortSignal): Partner {
  return async (messages, line) => {
    // A policy must not shed its score by saying what the partner refuses, or more than it can read.
    const reply = await model.complete({ messages, tools: [], key: `partner ${key}`, signal }).catch((error) => {
      if (!isRefusal(error) && !(error instanceof ContextLimitError)) throw error;
    });
    const reaction = withoutReasoning(reply?.content ?? "")
      .slice(0, LONGEST_REACTION)
      .replace(/\p{Cs}$/u, "")
      .trim();
    return reaction === "" ? line : reaction + BREAK + line;
  };
}

/** A model's reaction cannot be computed anew, so a replay keeps it, where the script's line follows it. */
export function recordedPartner(recorded: readonly Message[]): Partner {
  let next = 0;
  return (_, line) => {
    const at = recorded.findIndex(
      ({ role, content }, place) => place >= next && role === "user" && `${BREAK}${content}`.endsWith(BREAK + line),
    );
    if (at < 0) return line;
    next = at + 1;
    return recorded[at].content;
  };
}
