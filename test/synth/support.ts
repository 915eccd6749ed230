import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { say } from "../../src/index.ts";
import { fromRoot } from "../support/tools.ts";

/** The reply from which an admitted file was made. */
export function draftOf(path) {
  const { format, kind, name, family, writtenBy, languages, ...draft } = parse(readFileSync(fromRoot(path), "utf8"));
  return draft;
}

export function changed(draft, change) {
  const copy = structuredClone(draft);
  change(copy);
  return copy;
}

/** Gives these replies in order, and keeps the requests. An error is thrown, and a function gives the whole reply. */
export function replaying(...replies) {
  const requests = [];
  return {
    name: "recorded",
    requests,
    async complete({ messages }) {
      const reply = replies[requests.push(messages) - 1];
      if (reply instanceof Error) throw reply;
      if (typeof reply === "function") return reply();
      return {
        ...say(typeof reply === "string" ? reply : JSON.stringify(reply)),
        usage: { inputTokens: 100, outputTokens: 10 },
      };
    },
  };
}
